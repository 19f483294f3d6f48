"""Settings that all tests share."""

import os
import sys

import matplotlib
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

matplotlib.use("Agg")

UNBUILT = {"anndata": "h5py", "cvxpy": "osqp"}  # and what each lacks on Python 3.15

# No deadline: the first example pays for compiling the kernels.
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")
# Hypothesis also draws the constants of whatever modules are imported, so that a test's examples
# would change with the tests that ran before it. It has no setting against that.
providers._get_local_constants = lambda: providers._local_constants


def pytest_configure(config):
    config.addinivalue_line("markers", "downloaded: needs the data sets in COMANIFOLD_DATA")


def pytest_runtest_setup(item):
    if item.get_closest_marker("downloaded") and not os.environ.get("COMANIFOLD_DATA"):
        pytest.skip("set COMANIFOLD_DATA to a folder that holds the downloaded data sets")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    """Say why `pytest.importorskip` found one of `UNBUILT` absent."""
    if call.excinfo and call.excinfo.type is pytest.skip.Exception and sys.version_info >= (3, 15):
        for name, lacking in UNBUILT.items():
            if call.excinfo.value.msg.startswith(f"could not import {name!r}"):
                call.excinfo.value.msg = f"{name} needs {lacking}, which has no build for 3.15 yet"
    return (yield)


@pytest.fixture(autouse=True, scope="module")
def live_widgets():
    """`start.py test` asks for stills, but only for the sake of the notebooks' stored outputs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COMANIFOLD_STILLS", raising=False)
        yield
