"""Past the size limit the kit refuses before it allocates. Below it, Ctrl-C works."""

import os
import shutil
import signal
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import comanifold_lite as cl

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's /proc and signals")

CAPPED = """
import resource, sys
import numpy as np
import comanifold_lite as cl
from comanifold_lite import cli

from comanifold_lite import exporting

cl.explore(cl.hide(cl.datasets.checkerboard().data, 0.2)).wait()  # loads all that will be needed
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28,) * 2)
long = ["--long", "user", "item", "stars"]
for shape in (200_001, 3), (10_000, 10_000), (3, 10**8):
    X = np.broadcast_to(1.0, shape)
    print(cl.explore(X).error)
    try:
        cl.CoManifold().fit(X)
    except ValueError as error:
        print(error)
print(cl.explore("long.csv", long=long[1:]).error)
sys.stderr = sys.stdout
assert cli.main(["embed", "long.csv", "--out", "out", *long]) == 1
assert cli.main(["embed", "tall.csv", "--out", "out"]) == 1
"""
LONG_FIT = """
import signal, threading
import numpy as np
import comanifold_lite as cl
from comanifold_lite.core import mm

cl.CoManifold(progress=False).fit(cl.hide(np.eye(9), 0.2))
X = cl.hide(np.random.default_rng(0).normal(size=(3000, 300)), 0.5)
ticks, check_stop = [], mm.check_stop

def counting():
    check_stop()
    ticks.append(1)
    if len(ticks) == 3:
        print("under way", flush=True)

mm.check_stop = counting
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
try:
    cl.CoManifold(metric="slides", progress=False).fit(X)
except KeyboardInterrupt:
    print(len(ticks), threading.active_count())
"""


def test_a_table_past_the_limit_is_refused_under_a_cap_on_memory(tmp_path):
    pairs = "".join(f"u{i},m{i},3\n" for i in range(20_000))  # 3 GB once pivoted
    (tmp_path / "long.csv").write_text("user,item,stars\n" + pairs)
    (tmp_path / "tall.csv").write_text("a,b,c\n" + "1,2,3.5\n" * 200_001)
    said = subprocess.check_output([sys.executable, "-c", CAPPED], cwd=tmp_path, text=True)
    refusals = [
        line for line in said.splitlines() if "limit of 200,000" in line and "sample" in line
    ]
    assert len(refusals) == 9, said


@pytest.mark.parametrize("call", ["cocluster(X, 1, 1)", "convex_bicluster(*convex)"])
def test_an_interrupt_stops_a_solver_without_a_crash(call):
    code = f"""
import _thread, signal, threading
import numpy as np
import comanifold_lite as cl

signal.signal(signal.SIGINT, signal.default_int_handler)
for n in 20, 300, 300, 300:
    X = np.random.default_rng(0).normal(size=(n, n))
    convex = X, cl.neighbor_graph(X), 1, cl.neighbor_graph(X.T), 1
    cl.{call}
    try:
        threading.Timer(0.05, _thread.interrupt_main).start()
        while True:
            cl.{call}
    except KeyboardInterrupt:
        print("stopped")
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"stopped"] * 4


def test_an_interrupt_stops_a_fit_within_a_few_steps_and_leaves_no_thread():
    with subprocess.Popen([sys.executable, "-c", LONG_FIT], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"under way\n"
        child.send_signal(signal.SIGINT)
        steps, threads = map(int, child.stdout.read().split())
    assert steps < 30 and threads == 1  # a whole fit takes some hundreds


@pytest.mark.parametrize("shape", [(30_000, 3), (3, 30_000)])
def test_a_long_axis_takes_memory_in_proportion(shape):
    X = cl.hide(np.random.default_rng(0).normal(size=shape), 0.02)
    tracemalloc.start()
    try:
        model = cl.CoManifold(2, progress=False).fit(X)
        assert min(model.row_labels_.max(), model.column_labels_.max()) >= 0
        assert np.isfinite(model.filled_).all()
        assert tracemalloc.get_traced_memory()[1] < 2**29  # all distances would take 3.4 GiB
    finally:
        tracemalloc.stop()


def test_the_kernels_run_where_there_is_nowhere_to_cache_them(tmp_path):
    shutil.copytree(
        Path(cl.__file__).parent,
        tmp_path / "comanifold_lite",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    for package in tmp_path.rglob(
        "__init__.py"
    ):  # root ignores permissions, but not a file in the way
        (package.parent / "__pycache__").touch()
    (tmp_path / "home").touch()
    env = {name: str(tmp_path / "home") for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")}
    code = "import comanifold_lite as cl; print(cl.__file__, cl.neighbor_graph([[0], [1]]))"
    env = os.environ | env | {"PYTHONPATH": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert said.startswith(str(tmp_path)) and said.endswith("[[0 1]]\n")
