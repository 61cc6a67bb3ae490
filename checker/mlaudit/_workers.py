"""Spreads the reading of files over processes, and notices one that dies."""

import contextlib
import gc
import os
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, NamedTuple

from ._errors import MlauditError

_BYTES_WORTH_A_PROCESS = 6 << 20
_BYTES_A_MESSAGE = 8 << 20
_COST_OF_A_FILE = 60_000  # in bytes that take as long to read
_MOST_PROCESSES = 32

_INTERRUPTS = {signal.SIGINT, signal.SIGTERM}

Progress = Callable[[int, int], None]


class Job(NamedTuple):
    size: int
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(
    jobs: Sequence[Job], processes: int, progress: Progress | None, meanwhile: Callable[[], None]
) -> Generator[Any, None, None]:
    """The jobs' answers, in their order. `meanwhile` is work for this process before the first comes."""
    total, done = sum(map(_cost, jobs)), 0
    processes = min(processes, len(jobs), total // _BYTES_WORTH_A_PROCESS, _MOST_PROCESSES)
    with contextlib.ExitStack() as cleanup:
        answers = _in_processes(jobs, processes, cleanup) if processes > 1 else map(_done, jobs)
        meanwhile()
        for job, answer in zip(jobs, answers, strict=True):
            done += _cost(job)
            if progress:
                progress(done, total)
            yield answer


def _cost(job: Job) -> int:
    return job.size + _COST_OF_A_FILE


def _done(job: Job) -> Any:
    return job.function(*job.arguments)


def _in_processes(jobs: Sequence[Job], count: int, cleanup: contextlib.ExitStack) -> Iterator[Any]:
    import multiprocessing

    shares: list[list[tuple[int, Job]]] = [[] for _ in range(count)]
    loads = [0] * count
    for index, job in enumerate(jobs):
        lightest = loads.index(min(loads))
        shares[lightest].append((index, job))
        loads[lightest] += _cost(job)
    workers: dict[Any, Any] = {}
    for share in shares:
        reader, writer = multiprocessing.Pipe(duplex=False)
        _widen(cleanup.enter_context(reader))
        worker = multiprocessing.Process(target=_work, args=(share, writer, [*workers, reader]), daemon=True)
        workers[reader] = worker
        with _interrupts_held(), writer:
            worker.start()
            cleanup.callback(worker.join)
            cleanup.callback(worker.kill)
    return _collected(workers, dict(zip(workers, map(len, shares), strict=True)))


def _widen(pipe: Any) -> None:
    """So that a worker need not wait while this process is busy. Only Linux can."""
    with contextlib.suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def _collected(workers: dict[Any, Any], owed: dict[Any, int]) -> Iterator[Any]:
    from multiprocessing.connection import wait

    early: dict[int, Any] = {}
    for index in range(sum(owed.values())):
        while index not in early:
            for ready in wait([reader for reader, left in owed.items() if left]):
                answers = _received(ready, workers[ready])
                owed[ready] -= len(answers)
                early.update(answers)
        yield early.pop(index)


def _received(reader: Any, worker: Any) -> list[tuple[int, Any]]:
    try:
        answers: list[tuple[int, Any]] = reader.recv()
    except (EOFError, OSError):
        worker.join(5)
        code = worker.exitcode or 0
        how = (
            f"was killed by signal {-code}, perhaps for want of memory"
            if code < 0
            else f"stopped with status {code}"
        )
        raise MlauditError(
            f"a worker {how}, so there is no verdict; run again, with --jobs 1 if need be"
        ) from None
    return answers


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """While a worker starts: we could not yet end it, and it has not yet chosen to ignore Ctrl-C."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(share: list[tuple[int, Job]], writer: Any, readers: list[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)
    gc.disable()  # checking a log leaves next to no cycles, and collecting takes a tenth of the time
    for reader in readers:
        reader.close()  # so that the pipe breaks, and we end, if the parent dies
    answers, size = [], 0
    with contextlib.suppress(BrokenPipeError):
        for index, job in share:
            answers.append((index, _done(job)))
            size += _cost(job)
            if size > _BYTES_A_MESSAGE or index == share[-1][0]:
                writer.send(answers)
                answers, size = [], 0
