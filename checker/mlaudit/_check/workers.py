"""Spreads the reading of files over processes, and notices one that dies.

ProcessPoolExecutor is as fast, but its workers share one pipe, so it waits for ever when one is killed in the
middle of an answer. Here each has its own. benchmarks/workers.py measures both; see docs/performance.md.
"""

import contextlib
import gc
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection, wait
from typing import Any, TypeAlias

from msgspec import Struct

from mlaudit._base.errors import MlauditError
from mlaudit._packages.sources import Source

_BYTES_WORTH_A_PROCESS = 6 << 20
_BYTES_A_BATCH = 5 << 20
_BATCHES_AHEAD = 3  # of orders, which a worker works through while this process is busy
_COST_OF_A_FILE = 60_000  # in bytes that take as long to read
_MOST_PROCESSES = 32

_INTERRUPTS = {signal.SIGINT, signal.SIGTERM}

Progress: TypeAlias = Callable[[int, int], None]


class Workers(Struct, frozen=True):
    """What there is to read, and with how many processes."""

    source: Source
    processes: int
    progress: Progress | None = None


class Job(Struct, frozen=True):
    size: int
    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    @property
    def cost(self) -> int:
        return self.size + _COST_OF_A_FILE

    def run(self) -> Any:
        return self.function(*self.arguments)


class _Worker(Struct):
    process: Process
    orders: Connection  # for the numbers of its batches
    answers: Connection
    batches_owed: int = 0

    def order_next(self, numbers: Iterator[int]) -> None:
        if (number := next(numbers, None)) is not None:
            self.batches_owed += 1
            with contextlib.suppress(OSError):  # its death is noticed when the answer is due
                self.orders.send(number)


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
    """Each worker gets its next batch when it has finished one, because cores are seldom equally fast."""
    batches = _in_batches(jobs)
    numbers = iter(range(len(batches)))
    workers: list[_Worker] = []
    for _ in range(count):
        workers.append(_started(batches, workers, cleanup))
    for worker in workers * _BATCHES_AHEAD:
        worker.order_next(numbers)
    return _in_order(workers, numbers, len(batches))


def _in_batches(jobs: Sequence[Job]) -> list[list[Job]]:
    batches: list[list[Job]] = []
    room = 0
    for job in jobs:
        if job.cost > room:
            batches.append([])
            room = _BYTES_A_BATCH
        batches[-1].append(job)
        room -= job.cost
    return batches


def _started(batches: list[list[Job]], others: list[_Worker], cleanup: contextlib.ExitStack) -> _Worker:
    its_orders, orders = Pipe(duplex=False)
    answers, its_answers = Pipe(duplex=False)
    cleanup.enter_context(orders)
    cleanup.enter_context(answers)
    our_ends = [orders, answers, *(end for other in others for end in (other.orders, other.answers))]
    process = Process(target=_work, args=(batches, its_orders, its_answers, our_ends), daemon=True)
    with _interrupts_held(), its_orders, its_answers:
        process.start()
        cleanup.callback(process.join)
        cleanup.callback(process.kill)
    return _Worker(process, orders, answers)


def _in_order(workers: list[_Worker], numbers: Iterator[int], count: int) -> Iterator[Any]:
    arrived: dict[int, list[Any]] = {}
    for number in range(count):
        while number not in arrived:
            ready = wait([worker.answers for worker in workers if worker.batches_owed])
            for worker in workers:
                if worker.answers in ready:
                    arrived.update(_receive(worker.answers, worker.process))
                    worker.batches_owed -= 1
                    worker.order_next(numbers)
        yield from arrived.pop(number)


def _receive(reader: Connection, process: Process) -> dict[int, list[Any]]:
    try:
        answers: dict[int, list[Any]] = reader.recv()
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


def _work(
    batches: list[list[Job]], orders: Connection, answers: Connection, parents_ends: list[Connection]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends us
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)
    gc.disable()  # checking a log leaves next to no cycles, and collecting takes a tenth of the time
    for end in parents_ends:
        end.close()  # so that the pipes break, and we end, if the parent dies
    with contextlib.suppress(BrokenPipeError, EOFError):
        while True:
            number = orders.recv()
            answers.send({number: [job.run() for job in batches[number]]})
