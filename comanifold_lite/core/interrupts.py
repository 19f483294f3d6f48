"""Stopping a computation: by Ctrl-C, or by a flag that another thread sets."""

import signal
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

_held = threading.local()


def check_stop(stop: threading.Event | None = None) -> None:
    """Raise if the work should end. Long loops call this between kernels."""
    if vars(_held).pop("interrupt", False):
        raise KeyboardInterrupt
    if stop is not None and stop.is_set():
        raise CancelledError


@contextmanager
def safe_interrupts() -> Iterator[None]:
    """Hold a Ctrl-C that lands inside numba until the next `check_stop`.

    numba runs Python code to hand back a kernel's result, and crashes if that code raises.
    """
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield
        return

    def handler(number: int, frame: FrameType | None) -> None:
        if any(f.f_globals.get("__name__", "").startswith("numba.") for f, _ in walk_stack(frame)):
            _held.interrupt = True
        else:
            previous(number, frame)

    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        check_stop()
