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
) -> list[Any]:
    """The jobs' answers, in their order. `meanwhile` is work for this process while it waits."""
    total = sum(map(_cost, jobs))
    processes = min(processes, len(jobs), total // _BYTES_WORTH_A_PROCESS, _MOST_PROCESSES)
    answers: list[Any] = [None] * len(jobs)
    numbered, done = list(enumerate(jobs)), 0
    source = (
        _in_processes(numbered, processes, meanwhile)
        if processes > 1
        else _in_this_process(numbered, meanwhile)
    )
    with contextlib.closing(source):
        for index, answer in source:
            answers[index] = answer
            done += _cost(jobs[index])
            if progress:
                progress(done, total)
    return answers


def _cost(job: Job) -> int:
    return job.size + _COST_OF_A_FILE


def _in_this_process(
    jobs: list[tuple[int, Job]], meanwhile: Callable[[], None]
) -> Generator[tuple[int, Any], None, None]:
    meanwhile()
    for index, job in jobs:
        yield index, job.function(*job.arguments)


def _in_processes(
    jobs: list[tuple[int, Job]], count: int, meanwhile: Callable[[], None]
) -> Generator[tuple[int, Any], None, None]:
    import multiprocessing
    from multiprocessing.connection import wait

    shares: list[list[tuple[int, Job]]] = [[] for _ in range(count)]
    loads = [0] * count
    for index, job in sorted(jobs, key=lambda pair: -pair[1].size):
        lightest = loads.index(min(loads))
        shares[lightest].append((index, job))
        loads[lightest] += _cost(job)
    workers: dict[Any, multiprocessing.Process] = {}
    owed: dict[Any, int] = {}
    try:
        for share in shares:
            reader, writer = multiprocessing.Pipe(duplex=False)
            workers[reader] = multiprocessing.Process(
                target=_work, args=(share, writer, [*workers, reader]), daemon=True
            )
            owed[reader] = len(share)
            with _interrupts_held():
                workers[reader].start()
            writer.close()
        meanwhile()
        while waiting := [reader for reader, left in owed.items() if left]:
            for ready in wait(waiting):
                answers = _received(ready, workers[ready])
                owed[ready] -= len(answers)
                yield from answers
    finally:
        for reader, worker in workers.items():
            if worker.pid:
                worker.kill()
                worker.join()
            reader.close()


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
            answers.append((index, job.function(*job.arguments)))
            size += _cost(job)
            if size > _BYTES_A_MESSAGE or index == share[-1][0]:
                writer.send(answers)
                answers, size = [], 0
