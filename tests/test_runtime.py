"""Kernels and threads, under the settings and builds that users have."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError

import numpy as np
import pytest
from threadpoolctl import LibController, ThreadpoolController

import comanifold_lite as cl
from comanifold_lite import runtime

FIT = """
import sys
import numpy as np
import comanifold_lite as cl
model = cl.CoManifold().fit(np.load(sys.argv[1]))
model.row_layout_, model.column_layout_, model.summary()
np.savez(sys.argv[2], filled=model.filled_, clusters=model.row_clusters(2))
"""


def test_a_fit_without_compilation_finds_the_same(tmp_path):
    X = cl.hide(cl.datasets.checkerboard(12, 8, 2, 2, noise=0.1).data.to_numpy(), 0.2)
    np.save(tmp_path / "X.npy", X)
    command = [sys.executable, "-c", FIT, tmp_path / "X.npy", tmp_path / "found.npz"]
    subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)
    found, model = np.load(tmp_path / "found.npz"), cl.CoManifold().fit(X)
    np.testing.assert_allclose(found["filled"], model.filled_, atol=0.02)
    np.testing.assert_array_equal(found["clusters"], model.row_clusters(2))


class OpenMPBlas(LibController):
    """A BLAS whose limit binds only the thread that sets it."""

    user_api, internal_api, prefix, filepath = "blas", "mock", "mock", "mock"
    here = threading.local()

    def __init__(self):
        pass

    def get_num_threads(self):
        return getattr(self.here, "limit", 8)

    def set_num_threads(self, num_threads):
        self.here.limit = num_threads

    def get_version(self):
        return "1"


@pytest.fixture
def two_threads(monkeypatch):
    monkeypatch.setattr(runtime, "THREADS", 2)


def test_a_blas_with_a_limit_for_each_thread_is_limited_in_each(monkeypatch, two_threads):
    blas, controller = OpenMPBlas(), ThreadpoolController().select(user_api="none")
    controller.lib_controllers = [blas]
    monkeypatch.setattr(runtime, "_blas", lambda: controller)
    with runtime.computing():
        assert blas.num_threads == 1
        assert list(runtime.each(lambda _: blas.num_threads, range(6))) == [1] * 6
    assert blas.num_threads == 8


def test_few_results_wait_for_a_slow_caller(two_threads):
    begun = []
    results = runtime.each(lambda item: begun.append(item) or item, range(1000))
    assert next(results) == 0
    time.sleep(0.1)
    assert len(begun) <= runtime.AHEAD + 1
    assert list(results) == list(range(1, 1000))


def test_one_jobs_failure_stops_the_others(two_threads):
    running, stopped = threading.Event(), []

    def job(item):
        if item == 0:
            running.wait(30)
            raise ZeroDivisionError
        running.set()
        with pytest.raises(CancelledError):
            for _ in range(3000):
                runtime.check_stop()
                time.sleep(0.01)
        stopped.append(item)

    with pytest.raises(ZeroDivisionError):
        list(runtime.each(job, range(2)))
    assert stopped == [1]
