"""What students saved with each earlier release still opens, runs and passes."""

import re
import tempfile

import nbformat
import pytest
from course_support import RELEASED, released, run_cells

import comanifold_lite as cl


@pytest.mark.parametrize(("version", "name"), RELEASED)
def test_a_solved_notebook_still_runs(version, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    nbformat.validate(notebook := released("solved", name, version))
    cells = notebook.cells
    assert run_cells(cells)["output"].count("✓") == sum("course.check" in c.source for c in cells)
    for demo_name in re.findall(r"cl\.widgets\.(\w+)\(\)", "".join(c.source for c in cells)):
        assert demo_name in dir(cl.widgets)


def shown(name, monkeypatch):
    displayed = []
    monkeypatch.setattr("IPython.display.display", displayed.append)
    cl.course.show(name)
    return displayed[0].data


@pytest.mark.parametrize("path", ["", "core.", "a.module.that.has.gone."])
@pytest.mark.parametrize("name", ["_factorize", "Scaling.of", "omega_prime"])
def test_show_finds_a_function_by_its_own_name(path, name, monkeypatch):
    assert f"def {name.rpartition('.')[2]}(" in shown(path + name, monkeypatch)


@pytest.mark.parametrize("place", ["core.diffusion", "model.steps"])
def test_the_path_chooses_between_namesakes(place, monkeypatch):
    file = f"comanifold_lite/{place.replace('.', '/')}.py"
    assert shown(f"{place}.diffusion_map", monkeypatch).startswith(f"From `{file}`")


@pytest.mark.parametrize("name", ["core.nothing", "Nothing.of", ""])
def test_show_says_when_there_is_no_such_function(name):
    with pytest.raises(ValueError, match="no function named"):
        cl.course.show(name)
