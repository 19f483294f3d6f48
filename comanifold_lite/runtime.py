"""How the core runs: compiled kernels, threads, progress and warnings."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Any
from zlib import crc32

import numba
import numpy as np
import scipy.linalg  # noqa: F401 (loads the BLAS that kernels call, so that it can be limited)
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]

_VERSION = crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("core/*.py")))))
_lock = threading.Lock()
_callers = 0
_limit: Any = None


class ConvergenceWarning(UserWarning):
    """A solver stopped before it reached its tolerance."""


def kernel(function: Callable) -> Any:
    """Compile on first use, and cache. fastmath assumes that no NaN reaches a kernel."""
    # The name keys the cache. numba would not notice a change in a callee from another file.
    function.__qualname__ += f"_{_VERSION:x}"
    return numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function)


def precision(n: int) -> type[np.floating]:
    """The type of an n × n matrix: single precision where double would cost much memory."""
    return np.float64 if n <= 3000 else np.float32


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def computing() -> Iterator[None]:
    """Make Ctrl-C safe, and keep BLAS to one thread, so that it does not compete with ours.

    The limit is global, so among overlapping calls the first sets it and the last lifts it.
    """
    global _callers, _limit
    try:
        with _lock:
            _callers += 1
            _limit = _limit or _aside(lambda: _blas().limit(limits=1))
        with safe_interrupts():
            yield
    finally:
        with _lock:
            _callers -= 1
            if _limit and not _callers:
                _limit = _aside(_limit.restore_original_limits)


def _aside(call: Callable[[], Any]) -> Any:
    """Call in a brief thread. threadpoolctl heeds only the thread that set a limit, while alive."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(call).result()


class _Bar(tqdm):
    monitor_interval = 0  # or tqdm leaves a thread behind


class Team(ThreadPoolExecutor):
    """Threads that stop at their next `tick` after an error, an interrupt or `stop.set()`.

    With a `label`, the ticks of a job that lasts over two seconds show as a progress bar.
    """

    def __init__(
        self, stop: threading.Event | None = None, label: str = "", total: int | None = None
    ) -> None:
        super().__init__(THREADS)
        self._stop, self._leaving = stop, threading.Event()
        self._bar = _Bar(desc=label, total=total, unit=" scales", delay=2, disable=not label)

    def tick(self, done: int = 1) -> None:
        check_stop(self._stop)
        check_stop(self._leaving)
        with _lock:
            self._bar.update(done)

    def __exit__(self, *_: object) -> None:
        self._leaving.set()
        self.shutdown(cancel_futures=True)
        self._bar.close()


def by_rows(job: Callable[[slice], Any], n: int) -> None:
    """Work through an n × n matrix a few rows at a time, on threads if it is large."""
    parts = [slice(first, first + 64) for first in range(0, n, 64)]
    with ThreadPoolExecutor(THREADS) as pool:
        list((pool.map if n > 1000 else map)(job, parts))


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
