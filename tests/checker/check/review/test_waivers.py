"""A committee's waivers: what they excuse, what they cannot, and the command that adds one."""

import json
import shutil

import pytest

import mlaudit
from generated import (
    BENCHMARK,
    RULESET,
    aborted,
    changed,
    codes,
    power_files,
    valid_events,
    without,
    write_log,
    write_package,
)

RESULT = f"results/box/{BENCHMARK}"
ONE = f"format: 1\nwaivers:\n  - code: fixed-value\n    result: {RESULT}\n    reason: Accepted\n"


def rank_32(index):
    return valid_events(index=index, minutes=10 + index, lora_rank=32)


def failing(count):
    return lambda index: aborted(valid_events(index=index)) if index < count else valid_events(index=index)


@pytest.fixture
def package(tmp_path):
    return write_package(tmp_path / "round", rank_32)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "waivers.yaml"


@pytest.fixture
def check(file):
    def run(path, *waivers, **options):
        entries = [{"result": RESULT, "reason": "Accepted", **each} for each in waivers]
        if entries:
            file.write_text(json.dumps({"format": 1, "waivers": entries}, indent=1))
        return mlaudit.check(path, RULESET, waivers=file, **options)

    return run


@pytest.fixture
def waive(command, file):
    def run(path, code="fixed-value", result=RESULT, *more, reason="Accepted"):
        flags = ["--reason", reason, "--waivers", file, "--ruleset", RULESET, "--jobs", 1]
        return command("waive", path, code, result, *flags, *more)

    return run


def message_of(report, code):
    (finding,) = [each for each in report.findings if each.code == code]
    return finding.message


def test_runs_whose_errors_are_waived_count(package, check):
    assert mlaudit.check(package, RULESET).results[0].score is None
    report = check(package, {"code": "fixed-value", "link": "https://example.org/7"}, werror=True)
    (result,) = report.results
    assert (result.minutes, result.waived, result.hyperparameters["lora_rank"]) == (
        14.5,
        ("fixed-value",),
        32,
    )
    waived = [each for each in report.findings if each.code == "fixed-value"]
    assert len(waived) == 10
    assert {(each.severity, each.waived, each.waiver_link, each.lowered.cause) for each in waived} == {
        ("note", "Accepted", "https://example.org/7", "waiver")
    }


def test_a_key_narrows_a_waiver(tmp_path, check):
    package = write_package(
        tmp_path, lambda index: without(valid_events(index=index), "lora_rank", "lora_alpha")
    )
    report = check(package, {"code": "missing-event", "key": "lora_rank"})
    assert {each.key for each in report.findings if each.severity == "error"} == {"lora_alpha"}
    assert check(package, {"code": "missing-event"}).passed


@pytest.mark.parametrize(
    ("code", "arguments"), [("not-converged", {"runs": failing(2)}), ("run-count", {"count": 9})]
)
def test_no_waiver_passes_a_result_without_a_score(tmp_path, check, code, arguments):
    report = check(write_package(tmp_path, **arguments), {"code": code})
    assert (report.passed, report.results[0].valid, codes(report, "error")) == (False, False, {code})
    assert "has no score" in message_of(report, "unused-waiver")


def test_a_failed_run_stays_dropped(tmp_path, check):
    report = check(write_package(tmp_path, failing(1)), {"code": "not-converged"}, werror=True)
    assert report.passed
    assert [run.valid for run in report.results[0].runs].count(False) == 1


def test_waiving_a_broken_evaluation_does_not_waive_the_target(tmp_path, check):
    def runs(index):
        events = valid_events(index=index)
        last = max(place for place, each in enumerate(events) if each["key"] == "eval_accuracy")
        return [*events[:last], {**events[last], "value": "n/a"}, *events[last + 1 :]]

    report = check(write_package(tmp_path, runs), {"code": "wrong-type"})
    assert (report.passed, report.results[0].score) == (False, None)


def test_a_systems_finding_is_waived_by_its_own_path(tmp_path, check):
    package = write_package(tmp_path, status="for sale")
    assert "about systems/box.json" in message_of(check(package, {"code": "system-field"}), "unused-waiver")
    report = check(package, {"code": "system-field", "result": "systems/box.json"})
    assert (report.passed, report.results[0].waived) == (True, ("system-field",))


@pytest.mark.parametrize(
    ("waiver", "words"),
    [
        ({"code": "seed-missing"}, "there is no such finding"),
        ({"code": "fixed-value", "result": f"results/bax/{BENCHMARK}"}, f"did you mean {RESULT}?"),
        ({"code": "fixed-value", "key": "lora_alpha"}, "about lora_rank, not lora_alpha"),
    ],
)
def test_an_unused_waiver_is_reported_at_its_line(package, check, waiver, words):
    report = check(package, waiver)
    (unused,) = [each for each in report.findings if each.code == "unused-waiver"]
    assert (unused.severity, unused.path, unused.line) == ("warning", "../../waivers.yaml", 4)
    assert words in unused.message
    assert not report.passed


def test_a_rounds_waivers_serve_any_part_of_it(package, check):
    write_package(package.parent, org="Bolt", count=9)
    waivers = [
        {"code": "fixed-value", "result": f"ExampleOrg/{RESULT}/"},
        {"code": "seed-missing", "result": f"Bolt/{RESULT}"},
    ]
    for path in (package, package / RESULT):
        report = check(path, *waivers)
        assert report.passed
        assert "unused-waiver" not in codes(report)
    assert "unused-waiver" in codes(check(package.parent, *waivers))


def test_a_file_in_the_package_has_no_effect(package):
    write_log(package / "waivers.yaml", ONE)
    assert not mlaudit.check(package, RULESET).passed


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("fixed-value", "fixed-valu", ":3: waivers.0.code: no such finding code; did you mean fixed-value?"),
        ("fixed-value", "unused-waiver", "cannot be waived"),
        ("reason", "reasons", "did you mean reason?"),
        ("Accepted", '" "', "must say why"),
        ("Accepted", "x\n    link: javascript:alert(1)", ":6: waivers.0.link: must be an address"),
        ("format: 1", "format: 2", "reads format 1"),
        ("  - code", "\t- code", "not tabs"),
    ],
)
def test_a_mistake_in_the_file_is_named(package, file, command, old, new, words):
    file.write_text(ONE.replace(old, new))
    status, _, errors = command("check", package, "--waivers", file)
    assert status == 2
    assert words in errors


def test_a_waiver_lapses_with_its_logs_and_is_renewed(tmp_path, waive, check, file):
    package = write_package(tmp_path, rank_32, files=power_files(seconds=1200))
    status, output, _ = waive(package)
    assert status == 0
    assert "was invalid with no score, and is now valid with the score 14.500" in output
    log = package / RESULT / "result_2.txt"
    log.write_bytes(log.read_bytes().replace(b"\n", b"\r\n"))
    assert check(package).passed
    for edited in (log, package / RESULT / "power/result_0/node_0.txt"):
        edited.write_bytes(edited.read_bytes() + b"one more line\n")
        report = check(package)
        assert not report.passed
        assert "it was given for have changed" in message_of(report, "lapsed-waiver")
        assert "Renewed" in waive(package)[1]
        assert check(package).passed
    assert file.read_text().count("code:") == 1


def test_without_a_digest_it_does_not_lapse(package, waive, check, file):
    file.touch()
    waive(package, "fixed-value", RESULT, "--no-digest")
    write_log(package / RESULT / "result_2.txt", changed(rank_32(2), "seed", value=5))
    assert check(package).passed


@pytest.mark.parametrize("reason", ["true", "1e5", 'a: "b" # c', "two\nlines, ünï", "[x"])
def test_adding_keeps_the_file_and_the_reason(package, waive, check, file, reason):
    file.write_text("# Decided on Tuesday\n" + ONE.replace("fixed-value", "seed-missing  # see the minutes"))
    assert waive(package, reason=reason)[0] == 0
    assert file.read_text().startswith(
        "# Decided on Tuesday\nformat: 1\nwaivers:\n  - code: seed-missing  # see the"
    )
    assert {each.waived for each in check(package).findings if each.code == "fixed-value"} == {reason}


def test_a_waiver_without_effect_is_not_added(package, waive, file):
    status, _, errors = waive(package, "seed-missing")
    assert (status, file.exists()) == (2, False)
    assert "no such finding" in errors


def test_another_file_is_never_rewritten(package, waive, file):
    shutil.copy(package / RESULT / "result_0.txt", file)
    before = file.read_bytes()
    assert (waive(package)[0], file.read_bytes()) == (2, before)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        (
            "text",
            ["waived[fixed-value]", "reason: Accepted", "valid, waived", "0 errors, 1 warning, 1 waived"],
        ),
        ("json", ['"waived": "Accepted"', '"waived": ["fixed-value"]']),
        ("github", ["::notice ", "waived: Accepted"]),
        ("junit", ["waived[fixed-value]", 'failures="0"']),
        ("markdown", ["- [x] **fixed-value**", "Reason: Accepted"]),
    ],
)
def test_a_waived_finding_stays_visible(package, file, command, form, words):
    file.write_text(ONE)
    status, output, _ = command("check", package, "--waivers", file, "--format", form, "--jobs", 1)
    assert status == 0
    assert [each for each in words if each not in output] == []


def test_two_errors_are_waived_one_after_the_other(tmp_path, waive, check):
    package = write_package(tmp_path, lambda index: without(rank_32(index), "lora_alpha"))
    assert waive(package)[0] == 0
    assert codes(check(package), "error") == {"missing-event"}
    assert waive(package, "missing-event")[0] == 0
    assert (check(package).passed, check(package).results[0].score) == (True, 14.5)


def test_renewing_from_a_package_keeps_the_path_in_the_round(package, waive, check):
    waive(package.parent, "fixed-value", f"ExampleOrg/{RESULT}")
    assert "Renewed" in waive(package)[1]
    assert check(package.parent).passed
