"""Makes SIGTERM unwind the command as Ctrl-C does, which is what removes workers and scratch files."""

import os
import signal
import sys
import threading

_SECONDS_TO_LEAVE_A_FINALISER = 0.01


def unwind_on_interrupts() -> None:
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    sys.unraisablehook = _send_again_if_interrupt


def _send_again_if_interrupt(dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that comes while a finaliser runs, as one does after every import."""
    number = {SystemExit: signal.SIGTERM, KeyboardInterrupt: signal.SIGINT}.get(dropped.exc_type)
    if number is None:
        sys.__unraisablehook__(dropped)
        return
    threading.Timer(_SECONDS_TO_LEAVE_A_FINALISER, os.kill, (os.getpid(), number)).start()
