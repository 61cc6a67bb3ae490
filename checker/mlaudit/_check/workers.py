"""Spreads the reading of files over processes, and notices one that dies.

ProcessPoolExecutor is as fast, but its workers share one pipe, so it waits for ever when one is killed in the
middle of an answer. Here each has its own. benchmarks/workers.py measures both; see docs/performance.md.
"""

import contextlib
import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec import Struct

from mlaudit._base.errors import MlauditError

if TYPE_CHECKING:
    from multiprocessing import Process
    from multiprocessing.connection import Connection

_BYTES_WORTH_A_PROCESS = 6 << 20
_BYTES_A_MESSAGE = 8 << 20
_COST_OF_A_FILE = 60_000  # in bytes that take as long to read
_MOST_PROCESSES = 32

_INTERRUPTS = {signal.SIGINT, signal.SIGTERM}

Progress: TypeAlias = Callable[[int, int], None]


class Job(Struct, frozen=True):
    size: int
    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    @property
    def cost(self) -> int:
        return self.size + _COST_OF_A_FILE

    def run(self) -> Any:
        return self.function(*self.arguments)


_Share: TypeAlias = dict[int, Job]  # one worker's jobs, by their places among all


class _Worker(Struct):
    process: "Process"
    answers_owed: int


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def running(jobs: Sequence[Job], processes: int, progress: Progress | None) -> Iterator[Iterator[Any]]:
    """Starts the jobs, and gives their answers in their order. Leaving the block ends the workers."""
    total = sum(job.cost for job in jobs)
    processes = min(processes, len(jobs), total // _BYTES_WORTH_A_PROCESS, _MOST_PROCESSES)
    with contextlib.ExitStack() as cleanup:
        answers = _in_processes(jobs, processes, cleanup) if processes > 1 else map(Job.run, jobs)
        yield _with_progress(answers, jobs, total, progress) if progress else answers


def _with_progress(
    answers: Iterator[Any], jobs: Sequence[Job], total: int, progress: Progress
) -> Iterator[Any]:
    done = 0
    for job, answer in zip(jobs, answers, strict=True):
        done += job.cost
        progress(done, total)
        yield answer


def _in_processes(jobs: Sequence[Job], count: int, cleanup: contextlib.ExitStack) -> Iterator[Any]:
    import multiprocessing

    workers: dict[Connection, _Worker] = {}
    for share in _even_shares(jobs, count):
        reader, writer = multiprocessing.Pipe(duplex=False)
        cleanup.enter_context(reader)
        _widen(reader)
        process = multiprocessing.Process(target=_work, args=(share, writer, [*workers, reader]), daemon=True)
        workers[reader] = _Worker(process, len(share))
        with _interrupts_held(), writer:
            process.start()
            cleanup.callback(process.join)
            cleanup.callback(process.kill)
    return _in_order(workers, len(jobs))


def _even_shares(jobs: Sequence[Job], count: int) -> list[_Share]:
    shares: list[_Share] = [{} for _ in range(count)]
    loads = [0] * count
    for index, job in enumerate(jobs):
        lightest = loads.index(min(loads))
        shares[lightest][index] = job
        loads[lightest] += job.cost
    return shares


def _widen(pipe: "Connection") -> None:
    """So that a worker need not wait while this process is busy. Only Linux can."""
    with contextlib.suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def _in_order(workers: "dict[Connection, _Worker]", count: int) -> Iterator[Any]:
    from multiprocessing.connection import wait

    arrived: dict[int, Any] = {}
    for index in range(count):
        while index not in arrived:
            ready = wait([reader for reader, worker in workers.items() if worker.answers_owed])
            for reader, worker in workers.items():
                if reader in ready:
                    answers = _receive(reader, worker.process)
                    worker.answers_owed -= len(answers)
                    arrived.update(answers)
        yield arrived.pop(index)


def _receive(reader: "Connection", process: "Process") -> dict[int, Any]:
    try:
        answers: dict[int, Any] = reader.recv()
    except (EOFError, OSError):
        process.join(5)
        status = process.exitcode or 0
        if status < 0:
            fate = f"was killed by signal {-status}, perhaps for want of memory"
        else:
            fate = f"stopped with status {status}"
        raise MlauditError(
            f"a worker {fate}, so there is no verdict; run again, with --jobs 1 if need be"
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


def _work(share: _Share, writer: "Connection", readers: "list[Connection]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)
    gc.disable()  # checking a log leaves next to no cycles, and collecting takes a tenth of the time
    for reader in readers:
        reader.close()  # so that the pipe breaks, and we end, if the parent dies
    answers = {}
    size = 0
    with contextlib.suppress(BrokenPipeError):
        for index, job in share.items():
            answers[index] = job.run()
            size += job.cost
            if size > _BYTES_A_MESSAGE:
                writer.send(answers)
                answers = {}
                size = 0
        if answers:
            writer.send(answers)
