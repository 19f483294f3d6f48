"""Slow work off the kernel's thread, where only the latest request counts."""

import threading
from collections.abc import Callable
from typing import Any

from IPython import get_ipython

Job = Callable[[threading.Event], None]
_by_cell: dict[str, list[tuple[str | None, Any]]] = {}


class Worker:
    """Runs one job at a time, on a thread that exists only while there is work.

    A job receives a stop flag. A newer job replaces any that still waits, and sets that flag.
    A job that fails does not stop the next, and `wait` raises its error.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next: Job | None = None
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._running = False
        self._failure: BaseException | None = None

    def submit(self, job: Job) -> None:
        with self._lock:
            self._next = job
            self._stop.set()
            if not self._running:
                thread = threading.Thread(target=self._run, name="demo worker", daemon=True)
                thread.start()
                self._thread, self._running = thread, True

    def cancel(self) -> None:
        with self._lock:
            self._next = None
            self._stop.set()

    def wait(self, timeout: float | None = None) -> None:
        if self._thread is not None:
            self._thread.join(timeout)
            if self._thread.is_alive():
                raise TimeoutError(f"The demo was still busy after {timeout} s.")
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _run(self) -> None:
        while True:
            with self._lock:
                job, self._next = self._next, None
                if job is None:
                    self._running = False
                    return
                self._stop = stop = threading.Event()
            try:
                job(stop)
                self._failure = None
            except BaseException as error:
                self._failure = error


def this_run() -> str | None:
    """What identifies the current run of a notebook's cell."""
    return _request().get("header", {}).get("msg_id")


def _request() -> dict[str, Any]:
    return getattr(get_ipython(), "parent_header", {})


def replace_earlier_run(thing: Any) -> None:
    """Call `close` on the things that an earlier run of the current notebook cell passed here."""
    if cell := _request().get("metadata", {}).get("cellId"):
        run, made = this_run(), _by_cell.setdefault(cell, [])
        while made and made[0][0] != run:
            made.pop(0)[1].close()
        made.append((run, thing))
