"""The parsed copy of the bundled YAML files says what they say."""

import json

from mlaudit._rules.bundled import DATA, bundled_file, ruleset_names
from mlaudit._rules.reading import PARSED, checksum, read_bundled, read_document
from snapshots import assert_snapshot

READ_BY_A_CHECK = [
    *map(bundled_file, ruleset_names()),
    DATA / "accelerators.yaml",
    DATA / "code.yaml",
    DATA / "history" / "compatibility.yaml",
]


def test_the_copy_is_current():
    entries = [f'"{checksum(file)}": {json.dumps(read_document(file).data)}' for file in READ_BY_A_CHECK]
    assert len({checksum(file) for file in READ_BY_A_CHECK}) == len(entries)
    assert_snapshot(PARSED, "{\n" + ",\n".join(entries) + "\n}\n")


def test_an_edited_file_is_read_as_it_stands(tmp_path):
    edited = tmp_path / "training-5.0.yaml"
    edited.write_text(bundled_file("training-5.0").read_text().replace("2025-06", "2025-07"))
    assert read_bundled(edited).data["runs_until"] == "2025-07"
