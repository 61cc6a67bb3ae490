"""`mlaudit watch`. The job writes its next piece whenever the watcher waits."""

import time

import pytest

from generated import aborted, changed, line_of, log_text, valid_events, without

EVENTS = valid_events()


@pytest.fixture
def watch(command, tmp_path, monkeypatch):
    """Returns the status, the output, and how many pieces the job had not yet written."""

    def follow(pieces, *flags):
        log, waiting = tmp_path / "result_0.txt", list(pieces)

        def write_next(_):
            with log.open("a") as stream:
                stream.write(waiting.pop(0))

        monkeypatch.setattr(time, "sleep", write_next)
        status, output, _ = command("watch", log, *flags)
        return status, output, len(waiting)

    return follow


def lines(events):
    return log_text(events).splitlines(keepends=True)


def test_a_valid_run_shows_its_progress_and_passes(watch):
    text = log_text(EVENTS)
    status, output, _ = watch([text[start : start + 97] for start in range(0, len(text), 97)])
    assert (status, "error" in output, "warning" in output) == (0, False, False)
    assert "target at most 0.925; samples_count 1536, 48% of the reference's" in output
    assert output.count("meets the target") == 1
    assert output.endswith("PASS: the run is valid, in 10.000 minutes\n")


def test_a_wrong_value_fails_as_soon_as_it_is_logged(watch):
    events = changed(EVENTS, "lora_rank", value=32)
    status, output, unwritten = watch(lines(events), "--ruleset", "training-5.1")
    assert (status, unwritten) == (1, len(events) - line_of(events, "lora_rank"))
    assert "lora_rank is 32" in output


def test_keep_going_reports_each_finding_once(watch, tmp_path):
    status, output, unwritten = watch(lines(aborted(changed(EVENTS, "lora_rank", value=32))), "--keep-going")
    assert (status, unwritten, output.count("[fixed-value]"), output.count("[not-converged]")) == (1, 0, 1, 1)


def test_a_late_key_is_a_warning_until_the_run_ends_without_it(watch):
    events = without(EVENTS, "lora_rank")
    status, output, unwritten = watch(lines(events))
    assert (status, unwritten) == (1, 0)
    assert (
        output.index("warning[missing-event]")
        < output.index("meets the target")
        < output.index("error[missing-event]")
    )


@pytest.mark.parametrize("benchmark", ["llama2_70b_lora", "llama31_405b", "flux1"])
def test_nothing_is_certain_before_the_division_and_the_inputs_are_known(benchmark, watch):
    events = valid_events(benchmark=benchmark)
    setup = line_of(events, "init_stop") - 1
    assert watch(lines([*events[:2], *events[2:setup][::-1], *events[setup:]]), "--ruleset", "5.1")[0] == 0


def test_evaluation_off_the_clock_is_waited_for(watch):
    events = valid_events("training-5.0", "stable_diffusion")
    late = [each for each in events if each["key"] == "eval_accuracy"]
    assert watch(lines([*without(events, "eval_accuracy"), *late]), "--ruleset", "5.0")[::2] == (0, 0)


def test_a_silent_job_is_taken_for_dead(command, tmp_path):
    (tmp_path / "log").write_text(log_text(EVENTS[:-1]))
    status, output, _ = command("watch", tmp_path / "log", "--timeout", "0")
    assert (status, "[unfinished-run]" in output) == (1, True)
    assert command("watch", tmp_path / "absent", "--timeout", "0")[0] == 2
