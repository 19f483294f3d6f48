"""Run a master's code in the test's own process, to check the numbers that its prose relies on."""

import contextlib
import functools
import io
import tempfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from matplotlib import pyplot
from scipy.stats import spearmanr

import comanifold_lite as cl
from comanifold_lite.datasets import resources

RELEASED = [("0.1.0", f"{i:02}") for i in range(9)] + [("0.2.0", f"{i:02}") for i in range(11)]


@pytest.fixture
def demo():
    made = []
    yield lambda name, **settings: made.append(getattr(cl.widgets, name)(**settings)) or made[-1]
    for each in made:
        each.close()


def rank_agreement(a, b):
    return abs(spearmanr(a, b).statistic)


def read_master(name):
    return nbformat.read(resources.NOTEBOOKS / f"{name}.ipynb", as_version=4)


def released(kind, name, version="0.1.0"):
    """A notebook as a release left it with a student, "blank" or "solved"."""
    with zipfile.ZipFile(Path(__file__).with_name(f"lessons-{version}.zip")) as archive:
        (file,) = (file for file in archive.namelist() if file.startswith(f"{kind}/{name}"))
        return nbformat.reads(archive.read(file).decode(), as_version=4)


def is_demo(cell):
    return cell.cell_type == "code" and (
        "cl.widgets." in cell.source or "cl.explore(" in cell.source
    )


def run_cells(cells):
    """The variables after all the cells but the demos, and what they printed as `output`."""
    variables = {}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        for cell in cells:
            if cell.cell_type == "code" and not is_demo(cell):
                exec(cell.source, variables)
                pyplot.close("all")
    return variables | {"output": output.getvalue()}


@functools.cache
def run_lesson(name):
    """A lesson's variables, and its markdown as `prose`."""
    cells = read_master(name).cells
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        variables = run_cells(cells)
    prose = " ".join(" ".join(c.source for c in cells if c.cell_type == "markdown").split())
    return SimpleNamespace(**variables | {"prose": prose})
