"""Which of several open runs an event belongs to, where they share a logger."""

import itertools
import threading


class EventOwners:
    """A run's events are its own. A library's go to the run that last logged, on its thread if any did."""

    def __init__(self) -> None:
        self._turns = itertools.count()
        self._last_turn: dict[object, int] = {}  # of each open run
        self._of_thread = threading.local()

    def claim(self, run: object) -> None:
        self._of_thread.run = run
        self._last_turn[run] = next(self._turns)

    def release(self, run: object) -> None:
        self._last_turn.pop(run, None)

    def owns_next_event(self, run: object) -> bool:
        last_turn = self._last_turn.copy()  # other threads change it
        owner = getattr(self._of_thread, "run", None)
        if owner not in last_turn:
            owner = max(last_turn, key=last_turn.__getitem__, default=run)
        return owner is run
