"""Slow work off the kernel's thread, where only the latest request counts."""

import threading
from collections.abc import Callable

Job = Callable[[threading.Event], None]


class Worker:
    """Runs one job at a time, on a thread that exists only while there is work.

    A job receives a stop flag. A newer job replaces any that still waits, and may set that flag.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._next: Job | None = None
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._running = False

    @property
    def pending(self) -> bool:
        return self._next is not None

    def submit(self, job: Job, interrupt: bool = True) -> None:
        with self._lock:
            self._next = job
            if interrupt:
                self._stop.set()
            if not self._running:
                self._running = True
                self._thread = threading.Thread(target=self._run, name="demo worker", daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        with self._lock:
            self._next = None
            self._stop.set()

    def wait(self, timeout: float | None = None) -> None:
        if self._thread is not None:
            self._thread.join(timeout)
            if self._thread.is_alive():
                raise TimeoutError(f"The demo was still busy after {timeout} s.")

    def _run(self) -> None:
        while True:
            with self._lock:
                job, self._next = self._next, None
                if job is None:
                    self._running = False
                    return
                self._stop = stop = threading.Event()
            job(stop)
