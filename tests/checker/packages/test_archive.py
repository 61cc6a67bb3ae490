import gzip
import io
import json
import tarfile
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlaudit
from generated import RULESET, write_package
from mlaudit._commands.pack.archive import write_archive
from mlaudit._commands.pack.contents import Contents
from mlaudit._packages.archive import limits
from mlaudit._packages.archive.unpacking import unpacked

BENCHMARK, MANIFEST = "llama31_405b", "mlaudit-manifest.json"
ONE, TWO = (f"ExampleOrg/results/{system}/{BENCHMARK}" for system in ("one", "two"))


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed")
    for system in ("one", "two"):
        package = write_package(folder, benchmark=BENCHMARK, system=system)
    write_archive(Contents(package), mlaudit.check(package, RULESET), [], folder / "good.tar.gz")
    return folder / "good.tar.gz"


@pytest.fixture
def files(packed):
    with tarfile.open(packed) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where archives are unpacked. It is deep, so that even an escape would stay in tmp_path."""
    folder = tmp_path / "a/b/scratch"
    folder.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def header(name, **fields):
    member = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(member, field, value)
    return member


def write_tar(path, files, *others):
    with tarfile.open(path, "w") as tar:
        for name, data in files.items():
            tar.addfile(header(name, size=len(data)), io.BytesIO(data))
        for member in others:
            tar.addfile(member)
    return path


def refusal(archive):
    with pytest.raises(mlaudit.MlauditError) as caught:
        mlaudit.check(archive)
    return str(caught.value)


@pytest.mark.parametrize(
    ("path", "how", "still_valid"),
    [
        (f"{ONE}/result_1.txt", "changed", [TWO]),
        (f"{ONE}/scaling.json", "added", [TWO]),
        (f"{ONE}/power/notes/x.txt", "added", [TWO]),
        (f"{TWO}/result_2.txt", "removed", [ONE]),
        ("ExampleOrg/systems/two.json", "changed", [ONE]),
        ("ExampleOrg/results/one/package_checker_params", "added", [TWO]),
        ("package_checker_params", "added", []),
        (f"ExampleOrg/benchmarks/{BENCHMARK}/implementations/README.md", "changed", [ONE, TWO]),
    ],
)
def test_a_change_fails_the_archive_and_the_results_that_rest_on_it(tmp_path, files, path, how, still_valid):
    content = files.pop(path, b'{"scaling_factor": 1}') + b"\n"
    report = mlaudit.check(
        write_tar(tmp_path / "a.tar", files | ({} if how == "removed" else {path: content}))
    )
    changes = {(each.path, each.severity) for each in report.findings if each.code == "archive-changed"}
    assert changes == {(path, "error")}
    assert any(f"was {how} after packing" in each.message for each in report.findings)
    assert [result.path for result in report.results if result.valid] == still_valid


def test_a_file_appended_under_the_same_name_is_noticed(tmp_path, files):
    report = mlaudit.check(write_tar(tmp_path / "a.tar", files, header(f"./{ONE}/result_0.txt")))
    assert "archive-changed" in {each.code for each in report.findings}


def test_the_same_files_in_another_tar_pass_and_leave_nothing_behind(tmp_path, files, scratch):
    assert mlaudit.check(write_tar(tmp_path / "a.tar", {f"./{name}": files[name] for name in files})).passed
    assert not list(scratch.iterdir())


def test_an_archive_without_a_manifest_is_checked_with_a_warning(tmp_path, files):
    del files[MANIFEST]
    report = mlaudit.check(write_tar(tmp_path / "training_results_v5.1.tar", files))
    assert report.passed
    assert "named after it" in report.ruleset_reason
    assert [each.severity for each in report.findings if each.code == "archive-changed"] == ["warning"]


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ("{", "not valid JSON"),
        ("[" * 200_000, "not valid JSON"),
        ("[]", "is damaged"),
        (json.dumps({"format": 1, "ruleset": RULESET, "files": {"a": 1}}), "is damaged at $.files.a"),
        (json.dumps({"format": 2}), "has the format 2"),
    ],
    ids=range(5),
)
def test_a_broken_manifest_is_refused(tmp_path, files, manifest, message):
    assert message in refusal(write_tar(tmp_path / "a.tar", files | {MANIFEST: manifest.encode()}))


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("../../out", {}, "could lead outside"),
        ("a/../../../out", {}, "could lead outside"),
        ("{tmp}/out", {}, "could lead outside"),
        ("..\\..\\out", {}, "could lead outside"),
        ("./C:/out", {}, "could lead outside"),
        ("link", {"type": tarfile.SYMTYPE, "linkname": "../.."}, "is a link"),
        ("link", {"type": tarfile.LNKTYPE, "linkname": "../../out"}, "is a link"),
        ("device", {"type": tarfile.CHRTYPE}, "not a plain file"),
        ("pipe", {"type": tarfile.FIFOTYPE}, "not a plain file"),
        ("a/" * 100 + "b", {}, "64 folders"),
        ("a", {"pax_headers": {"comment": "x" * 100_000}}, "header is over the limit"),
        ("ExampleOrg", {}, "cannot be unpacked"),
    ],
)
def test_an_unsafe_member_is_refused(tmp_path, files, scratch, name, fields, message):
    archive = write_tar(tmp_path / "a.tar", files, header(name.format(tmp=tmp_path), **fields))
    assert message in refusal(archive)
    assert sorted(tmp_path.rglob("*")) == sorted([archive, scratch, *scratch.parents[:2]])


@pytest.mark.parametrize(("size", "message"), [(9 << 30, "8 GiB"), (1 << 30, "200 times its size")])
def test_a_size_over_the_limit_is_refused_from_its_header(tmp_path, size, message):
    archive = tmp_path / "a.tgz"
    archive.write_bytes(gzip.compress(header("zeros", size=size).tobuf()))
    assert message in refusal(archive)


@pytest.mark.parametrize("names", [[str(n) for n in range(51)], [f"{n}/a/b/c/d/e" for n in range(9)]])
def test_files_and_the_folders_they_imply_count_towards_the_limit(tmp_path, monkeypatch, names):
    monkeypatch.setattr(limits, "MAX_MEMBERS", 50)
    assert "limit of 50 files" in refusal(write_tar(tmp_path / "a.tar", dict.fromkeys(names, b"")))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not an archive" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:-8] + bytes(8),
        lambda data: gzip.decompress(data)[:1024],
        lambda data: gzip.decompress(data) * 2,
    ],
    ids=["empty", "text", "cut", "checksum", "cut between members", "a second archive after the end"],
)
def test_a_damaged_archive_is_refused(tmp_path, packed, damage):
    (tmp_path / "a.tgz").write_bytes(damage(packed.read_bytes()))
    assert "damaged or not a tar archive" in refusal(tmp_path / "a.tgz")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data())
def test_no_changed_byte_gives_other_files_unnoticed(packed, data):
    original = gzip.decompress(packed.read_bytes())
    position = data.draw(st.integers(0, len(original) - 1))
    changed = bytearray(original)
    changed[position] ^= data.draw(st.integers(1, 255))

    def unnoticed_files(content):
        (packed.parent / "changed.tar").write_bytes(content)
        try:
            with unpacked(packed.parent / "changed.tar") as archive:
                paths = archive.root.glob("*/**/*.*")
                return None if archive.changes != {} else sorted(path.read_bytes() for path in paths)
        except mlaudit.MlauditError:
            return None

    found = unnoticed_files(changed)
    assert found is None or found == unnoticed_files(original)


def test_a_change_is_noticed_under_a_target_that_is_named_afterwards(tmp_path, files):
    def codes(archive):
        report = mlaudit.check(archive, question=mlaudit.Question(metric="eval_accuracy", at_most=100))
        return [each.code for each in report.findings if each.severity == "error"]

    assert codes(write_tar(tmp_path / "same.tar", files)) == []
    files[f"{ONE}/result_1.txt"] += b"\n"
    assert codes(write_tar(tmp_path / "changed.tar", files)) == ["archive-changed"]
    del files[MANIFEST]  # other tools' records come without one
    assert codes(write_tar(tmp_path / "plain.tar", files)) == []
