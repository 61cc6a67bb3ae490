"""Forms that published logs have, and that once gave a wrong answer."""

import pytest

from generated import as_round_0_6, changed, codes, event, start_ms, valid_events

EVENTS = valid_events()


def test_an_event_with_an_empty_key_is_ignored(check_log):
    assert check_log([*EVENTS, event(start_ms(0), "", "closed")]).findings == ()


def test_events_without_a_time_are_one_fault_if_all_are_such(check_log):
    without_time = [{name: value for name, value in each.items() if name != "time_ms"} for each in EVENTS]
    (finding,) = check_log(without_time).findings
    assert (finding.line, finding.message.endswith("nor can any other: it has no time_ms")) == (1, True)
    (finding,) = check_log([*EVENTS, without_time[0]]).findings
    assert (finding.line, "time_ms" in finding.help) == (len(EVENTS) + 1, True)


def test_round_0_6_may_quote_its_metadata_as_python_does(check_log):
    plain = as_round_0_6(valid_events("training-0.6", "resnet"))
    halves = (line.partition('"metadata": ') for line in plain.splitlines())
    quoted = "".join(head + name + rest.replace('"', "'") + "\n" for head, name, rest in halves)
    report = check_log(quoted, "training-0.6")
    assert (report.findings, report.results) == ((), check_log(plain, "training-0.6").results)


def test_minigos_time_in_0_6_is_its_checkpoints_age_even_beside_a_run_stop(check_log):
    events = valid_events("training-0.6", "minigo")
    events.insert(-1, event(events[-1]["time_ms"], "eval_result", iteration=3, timestamp=120.0))
    assert check_log(as_round_0_6(events), "training-0.6").results[0].runs[0].minutes == 2


@pytest.mark.parametrize(("ruleset", "found"), [("training-0.6", set()), ("training-0.7", {"wrong-type"})])
def test_mask_could_log_its_qualities_as_a_pair(ruleset, found, check_log):
    events = changed(valid_events(ruleset, "maskrcnn"), "eval_accuracy", value=[0.38, 0.34])
    report = check_log(as_round_0_6(events) if ruleset == "training-0.6" else events, ruleset)
    assert codes(report) == found
    assert report.results[0].quality == (None if found else {"BBOX": 0.38, "SEGM": 0.34})


def test_a_deferred_value_of_0_5_is_no_value(check_log):
    lines = ['opt_learning_rate: "DEFERRED: 1a2b"', "opt_momentum: 0.9", "run_start", "run_stop"]
    log = "".join(
        f":::MLPv0.5.0 ssd {1540000000 + second} (a.py:1) {line}\n" for second, line in enumerate(lines)
    )
    settings = check_log(log, "training-0.5").results[0].hyperparameters
    assert settings == {"opt_momentum": 0.9}


@pytest.mark.parametrize(("size", "found"), [([10000], set()), ([9999], {"written-rule"})])
def test_a_list_of_one_number_is_that_number_to_a_written_rule(size, found, check_log):
    assert codes(check_log(valid_events("training-1.1", "bert", eval_samples=size), "training-1.1")) == found
