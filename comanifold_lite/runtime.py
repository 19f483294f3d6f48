"""How the mathematics runs: compiled kernels, threads, stopping, progress and warnings."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache, partial
from traceback import walk_stack
from types import FrameType
from typing import Any

import numba
import scipy.linalg  # noqa: F401 (loads SciPy's own BLAS, so that it can be limited)
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

THREADS: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
AHEAD = 4 * THREADS  # results that may wait in memory: enough that a slow job idles no thread

_stops: ContextVar[tuple[threading.Event, ...]] = ContextVar("stops", default=())
_bar: ContextVar[Any] = ContextVar("bar", default=None)
_here = threading.local()
_lock = threading.Lock()
_callers = 0
_limit: Any = None


class ConvergenceWarning(UserWarning):
    """A solver stopped before it reached its tolerance."""


def kernel(function: Callable) -> Any:
    """Compile on first use, and cache if there is anywhere to write.

    fastmath assumes that no NaN reaches a kernel. numba's cache does not notice a change in a
    callee from another file, so a kernel calls only kernels of its own file.
    """
    jit = partial(numba.njit, nogil=True, fastmath=True, error_model="numpy")
    try:
        return jit(cache=True)(function)
    except RuntimeError:
        return jit()(function)


def check_stop() -> None:
    """Raise if the work should end. Long loops call this between kernels."""
    if vars(_here).pop("interrupt", False):
        raise KeyboardInterrupt
    if any(stop.is_set() for stop in _stops.get()):
        raise CancelledError
    if (bar := _bar.get()) is not None:
        bar.update(0)  # so that it appears, and its clock runs, within a long stage


@contextmanager
def computing(stop: threading.Event | None = None) -> Iterator[None]:
    """Make Ctrl-C safe, and keep BLAS to one thread, so that it does not compete with ours.

    Once `stop` is set, from another thread, the work raises `concurrent.futures.CancelledError`.
    Some builds of BLAS have one limit for the process, which the first of overlapping calls sets
    and the last lifts. Others, such as OpenMP's, have one for each thread, which each call sets.
    """
    global _callers, _limit
    outer = _stops.set(_stops.get() + ((stop,) if stop else ()))
    try:
        with _lock:
            _callers += 1
            _limit = _limit or _aside(lambda: _blas().limit(limits=1))
        with _blas().limit(limits=1), safe_interrupts():
            yield
    finally:
        _stops.reset(outer)
        with _lock:
            _callers -= 1
            if _limit and not _callers:
                _limit = _aside(_limit.restore_original_limits)


@contextmanager
def progress(label: str, stages: int, shown: bool) -> Iterator[None]:
    """`computing`, with a bar of the stages that `advance` has marked, once it takes two seconds.

    Only the outermost call counts, and only a terminal or a notebook gets the bar.
    """
    watched = sys.stderr and (sys.stderr.isatty() or "ipykernel" in type(sys.stderr).__module__)
    hidden = not (shown and watched) or _bar.get() is not None
    form = "{desc}: stage {n} of {total} |{bar}| {elapsed}" if stages > 1 else "{desc}: {elapsed}"
    with _Bar(
        None, label, stages, False, bar_format=form, delay=2, miniters=0, disable=hidden
    ) as bar:
        outer = _bar.set(bar)
        try:
            with computing():
                yield
        finally:
            _bar.reset(outer)


def advance(label: str) -> None:
    """Mark the beginning of the next stage of the innermost `progress`."""
    if (bar := _bar.get()) is not None:
        bar.set_description_str(label, refresh=False)
        bar.update()


def each[T](job: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
    """`map` on threads. If the caller fails or is interrupted, the jobs stop too."""
    items, leaving = list(items), threading.Event()
    if min(len(items), THREADS) < 2 or hasattr(_here, "worker"):
        yield from map(job, items)
        return
    context, limited = copy_context(), computing(leaving)(job)
    pool = ThreadPoolExecutor(THREADS, initializer=setattr, initargs=(_here, "worker", True))
    try:
        yield from pool.map(lambda item: context.copy().run(limited, item), items, buffersize=AHEAD)
    finally:
        leaving.set()
        pool.shutdown(cancel_futures=True)


class _Bar(tqdm):
    monitor_interval = 0  # or tqdm leaves a thread behind
    _lock = threading.RLock()  # tqdm's own starts a process


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _aside(call: Callable[[], Any]) -> Any:
    """Call in a brief thread. threadpoolctl heeds only the thread that set a limit, while alive."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(call).result()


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
            _here.interrupt = True
        else:
            previous(number, frame)

    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if vars(_here).pop("interrupt", False):
            raise KeyboardInterrupt
