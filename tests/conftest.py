"""Settings that all tests share."""

import os

import matplotlib
import pytest
from hypothesis import settings

matplotlib.use("Agg")

# No deadline: the first example pays for compiling the kernels.
settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_configure(config):
    config.addinivalue_line("markers", "downloaded: needs the data sets in COMANIFOLD_DATA")


def pytest_runtest_setup(item):
    if item.get_closest_marker("downloaded") and not os.environ.get("COMANIFOLD_DATA"):
        pytest.skip("set COMANIFOLD_DATA to a folder that holds the downloaded data sets")


@pytest.fixture(autouse=True, scope="module")
def live_widgets():
    """`start.py test` asks for stills, but only for the sake of the notebooks' stored outputs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("COMANIFOLD_STILLS", raising=False)
        yield
