"""No event is lost or doubled, whatever the process goes through."""

import os
import shutil
import signal
import time

import pytest

import mllog

START = """
import logging, os, signal, sys, threading
import mllog
mllog.config(filename="result_0.txt")
logger = mllog.get_mllogger()
"""


def values(events):
    return [event["value"] for event in events]


def test_threads(python, read, log):
    done = python(
        START
        + """
sys.setswitchinterval(1e-5)
def work(first):
    for number in range(first, first + 300):
        logger.event("n", number, {"pad": "x" * (number % 3 * 5000)})
threads = [threading.Thread(target=work, args=(i * 300,)) for i in range(8)]
for thread in threads: thread.start()
for thread in threads: thread.join()
"""
    )
    assert sorted(values(read(log))) == sorted(values(read(done.stdout))) == list(range(2400))


def test_processes_share_a_file(python, read, log):
    python("""
        import multiprocessing, mllog
        def work(first, everyone):
            mllog.config(filename="result_0.txt", stdout=False)
            everyone.wait()
            for number in range(first, first + 500):
                mllog.get_mllogger().event("n", number, {"pad": "x" * (number % 2 * 20_000)})
        if __name__ == "__main__":
            spawn = multiprocessing.get_context("spawn")
            everyone = spawn.Barrier(3)
            workers = [spawn.Process(target=work, args=(i * 500, everyone)) for i in range(3)]
            for worker in workers: worker.start()
            for worker in workers: worker.join()
    """)
    assert sorted(values(read(log))) == list(range(1500))


def test_fork_while_another_thread_logs(python, read, log):
    done = python(
        START
        + """
thread = threading.Thread(target=lambda: [logger.event("n", number) for number in range(3000)])
thread.start()
for number in range(3000, 3020):
    if os.fork() == 0:
        logger.event("n", number)
        sys.exit()
    os.wait()
thread.join()
"""
    )
    assert sorted(values(read(log))) == sorted(values(read(done.stdout))) == list(range(3020))


def test_kill_9(python, read, log):
    code = START + "for n in range(50): logger.event('n', n)\nos.kill(os.getpid(), signal.SIGKILL)"
    done = python(code, status=-signal.SIGKILL)
    assert values(read(log)) == values(read(done.stdout)) == list(range(50))


def test_a_signal_handler_may_log_in_the_middle_of_an_event(python, read, log):
    done = python(
        START
        + """
ticks = []
def tick(*_):
    ticks.append(1)
    logger.event("n", -1)
signal.signal(signal.SIGALRM, tick)
signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
number = 0
while len(ticks) < 50:
    logger.event("n", number)
    number += 1
signal.setitimer(signal.ITIMER_REAL, 0)
print(len(ticks), number, file=sys.stderr)
"""
    )
    ticks, count = map(int, done.stderr.split())
    assert sorted(values(read(log))) == sorted(values(read(done.stdout))) == [-1] * ticks + list(range(count))


@pytest.mark.parametrize(
    "before",
    ["", "logger.logger", "own = logging.getLogger('own'); mllog.config(logger=own)"],
    ids=["plain", "logger-touched", "own-logger"],
)
@pytest.mark.parametrize(
    "silencer",
    [
        "logging.disable(logging.CRITICAL)",
        "import logging.config; logging.config.dictConfig({'version': 1})",
        "logging.basicConfig(level=logging.ERROR, force=True); logging.shutdown()",
    ],
    ids=["disable", "dictConfig", "shutdown"],
)
def test_silencing_logging_loses_nothing(python, read, log, before, silencer):
    python(f"{START}{before}\nlogger.event('n', 0)\n{silencer}\nlogger.event('n', 1)")
    assert values(read(log)) == [0, 1]


def test_a_second_config_doubles_nothing(python, read, log):
    done = python(
        START
        + """
logger.event("n", 0)
os.symlink("result_0.txt", "link.txt")
for name in ("result_0.txt", "./result_0.txt", "link.txt"):
    mllog.config(filename=name)
mllog.config(default_namespace="worker")
mllog.MLLogger().event("n", 1)
mllog.config(filename="second.txt")
logger.event("n", 2)
logger.close()
logger.event("n", 3)
"""
    )
    assert values(read(log)) == [0, 1, 2]
    assert values(read(log.with_name("second.txt"))) == [2]
    assert values(read(done.stdout)) == [0, 1, 2, 3]
    assert done.stderr == ""


def test_standard_output_redirected_to_the_log_itself(python, log):
    with log.open("w") as stdout:
        python(START + "logger.event('n', 0); print('chatter'); logger.event('n', 1)", stdout=stdout)
    lines = log.read_text().splitlines()
    assert len(lines) == 3
    assert "chatter" in lines


def test_prints_and_events_keep_their_order(python):
    lines = python(START + "print('a'); logger.event('n'); print('b')").stdout.splitlines()
    assert [line[0] for line in lines] == ["a", ":", "b"]


def test_an_exit_handler_can_log(python, read, log):
    python("import atexit; atexit.register(lambda: logger.event('n', 0))" + START)
    assert values(read(log)) == [0]


def test_appending_to_an_earlier_run_warns_and_ends_its_cut_line(log, read):
    log.write_text(':::MLLOG {"key": "run_start", "val')
    with pytest.warns(mllog.LogWarning, match="already holds events"):
        logger = mllog.MLLogger(filename=log, stdout=False)
    logger.event("n", 0)
    logger.close()
    cut, new = log.read_text().splitlines()
    assert cut.endswith('"val')
    assert values(read(new)) == [0]


def test_what_a_launch_script_wrote_is_no_earlier_run(log, recwarn):
    log.write_text('Starting job\n:::MLLOG {"key": "cache_clear", "value": true}\n')
    mllog.MLLogger(filename=log).close()
    assert not recwarn


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_reported_once_and_the_events_are_printed(python, read):
    done = python("""
        import mllog
        mllog.config(filename="/dev/full", stdout=False)
        for number in range(3):
            mllog.get_mllogger().event("n", number)
        print("trained")
    """)
    assert done.stdout == "trained\n"
    assert done.stderr.count("No space left on device") == 1
    assert "lacks 3 events" in done.stderr
    assert values(read(done.stderr[done.stderr.index(":::MLLOG") :])) == [0, 1, 2]


def test_events_are_written_whole_and_in_order_once_there_is_room(python, read, log):
    done = python(
        START
        + """
import resource
_, most = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (500, most))
for number in range(10): logger.event("n", number)
assert os.path.getsize("result_0.txt") == 500
resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
logger.event("n", 10)
"""
    )
    assert "cannot write" in done.stderr
    assert values(read(log)) == list(range(11))


def test_a_closed_standard_output_does_not_stop_the_file(python, read, log):
    done = python(START + "sys.stdout.close(); logger.event('n', 0); logger.event('n', 1)")
    assert values(read(log)) == [0, 1]
    assert done.stderr.count("cannot write events to standard output") == 1


def test_a_misspelt_option_is_an_error():
    with pytest.raises(TypeError, match="file_name"):
        mllog.config(file_name="x")
    with pytest.raises(TypeError, match="meta_data"):
        mllog.get_mllogger().event("x", meta_data={})


@pytest.mark.parametrize("option", [{"logger": "name"}, {"default_clear_line": "yes"}, {"root_dir": 1}])
def test_a_bad_option_changes_nothing(option, log):
    with pytest.raises(ValueError, match=f"{next(iter(option))} must be"):
        mllog.config(filename=log, default_namespace="changed", **option)
    assert not log.exists()
    assert mllog.get_mllogger().default_namespace == ""


def copy_over(log):
    copy = log.with_name("copy")
    copy.write_bytes(log.read_bytes())
    copy.replace(log)


def put_empty_file(log):
    log.rename(log.with_name("rotated"))
    log.touch()


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        (lambda log: log.unlink(), "was deleted"),
        (lambda log: shutil.rmtree(log.parent), "was deleted"),
        (lambda log: log.rename(log.with_name(".nfs00001")), "was deleted"),
        (copy_over, "was replaced"),
        (put_empty_file, "was replaced"),
    ],
    ids=["deleted", "folder-deleted", "deleted-on-nfs", "saved-by-an-editor", "rotated"],
)
@pytest.mark.parametrize("pause", [0, 0.01])
def test_a_log_that_is_deleted_or_replaced_ends_up_whole(tmp_path, read, mishap, words, pause):
    log = tmp_path / "logs/result_0.txt"
    logger = mllog.MLLogger(filename=log, stdout=False)
    with pytest.warns(mllog.LogWarning, match=words) as caught:  # noqa: PT031
        for number in range(6):
            if number in (2, 4) and log.exists():
                mishap(log)
            time.sleep(pause)
            logger.event("n", number)
            assert not pause or values(read(log)) == list(range(number + 1))
        logger.close()
    assert (values(read(log)), len(caught) <= 2) == (list(range(6)), True)


def log_around(log, mishap, words):
    logger = mllog.MLLogger(filename=log, stdout=False)
    logger.event("a_long_key_" * 5, 0)
    mishap()
    time.sleep(0.01)
    with pytest.warns(mllog.LogWarning, match=words):
        logger.event("n", 1)
    logger.close()


def test_another_log_in_its_place_is_left_alone(log, read):
    def replace():
        log.unlink()
        log.write_text(':::MLLOG {"key": "n", "value": 7}\n')

    log_around(log, replace, "replaced by another log")
    (recovered,) = log.parent.glob("result_0.txt.recovered-*")
    assert (values(read(log)), values(read(recovered))) == ([7], [0, 1])


def test_a_moved_log_is_followed(log, read):
    log_around(log, lambda: log.rename("moved.txt"), "was moved")
    assert (log.exists(), values(read(log.with_name("moved.txt")))) == (False, [0, 1])


def test_a_log_that_was_emptied_is_reported(log, read):
    log_around(log, lambda: log.write_text(""), "was cut")
    assert values(read(log)) == [1]


def test_a_log_that_is_deleted_after_its_last_event_stays_deleted(python, log):
    done = python(START + "import time; logger.event('n'); time.sleep(0.05); os.remove('result_0.txt')")
    assert (log.exists(), done.stderr) == (False, "")


def test_processes_that_share_a_deleted_log_restore_each_event_once(log, read):
    loggers = [mllog.MLLogger(filename=log, stdout=False) for _ in range(2)]
    with pytest.warns(mllog.LogWarning):  # noqa: PT031
        for number in range(8):
            if number == 4:
                log.unlink()
            time.sleep(0.003)
            loggers[number % 2].event("n", number)
    assert values(read(log)) == list(range(8))
    for logger in loggers:
        logger.close()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("start", "last_key"),
    [
        ("mllog.config(filename='/dev/full')", "n"),
        ("mllog.Run('a', '/dev/full', org='o', platform='p').__enter__()", "run_stop"),
    ],
)
def test_sigterm_on_a_full_disk_prints_the_backlog(python, read, start, last_key):
    code = f"import os, mllog; {start}; mllog.mllogger.event('n'); os.kill(os.getpid(), 15); print('went on')"
    done = python(code, status=-signal.SIGTERM)
    assert read(done.stderr[done.stderr.index(":::MLLOG") :]) == read(done.stdout)
    assert read(done.stdout)[-1]["key"] == last_key


@pytest.mark.parametrize("closing", ["sys.stderr.close()", "sys.stderr = None"])
def test_a_closed_standard_error_stops_nothing(python, read, log, closing):
    python(f"{START}{closing}\nlogger.event('n', object()); logger.event('n', 1)")
    assert len(read(log)) == 2
