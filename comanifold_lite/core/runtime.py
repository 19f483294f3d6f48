"""How the core runs: compiled kernels, threads, interrupts and warnings."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any

import numba
from threadpoolctl import ThreadpoolController

# Compiled on first use and cached. fastmath assumes that no NaN reaches a kernel.
kernel: Callable[[Callable], Any] = numba.njit(
    cache=True, nogil=True, fastmath=True, error_model="numpy"
)
THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]

_lock = threading.Lock()
_blas_limits: list[Any] = []


class ConvergenceWarning(UserWarning):
    """A solver stopped before it reached its tolerance."""


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS to one thread, so that it does not compete with ours.

    The limit is global, so overlapping calls share a stack and the last one out lifts it.
    """
    with _lock:
        _blas_limits.append(_blas().limit(limits=1))
    try:
        yield
    finally:
        with _lock:
            _blas_limits.pop().restore_original_limits()


class Team(ThreadPoolExecutor):
    """Threads that stop at their next `check` after an error, an interrupt or `stop.set()`."""

    def __init__(self, stop: threading.Event | None = None) -> None:
        super().__init__(THREADS)
        self._stop, self._leaving = stop, False

    def check(self) -> None:
        if self._leaving or (self._stop is not None and self._stop.is_set()):
            raise CancelledError

    def __exit__(self, *_: object) -> None:
        self._leaving = True
        self.shutdown(cancel_futures=True)
