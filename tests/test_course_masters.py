"""What holds for every master notebook and every exercise, without starting a kernel."""

import ast
import copy
import re

import nbformat
import numpy as np
import pytest
from course_support import is_demo, read_master

from comanifold_lite.course import CheckFailed, check, refresh
from comanifold_lite.course.checks import catalog
from comanifold_lite.course.copies import masters, student_copy

NAMES = [path.stem for path in masters()]
LESSONS = [name for name in NAMES if 1 <= int(name[:2]) <= 6]
MISTAKES = [
    pytest.param(name, hint, id=f"{name}-{i}")
    for name, exercise in catalog().items()
    for i, hint in enumerate(exercise.mistakes)
]


def role(cell, name):
    return cell.metadata.get("nbgrader", {}).get(name, False)


def answers(notebook):
    """The functions of the solution cells, run with nothing else of the notebook but imports."""
    variables, names = {}, []
    for cell in notebook.cells:
        if role(cell, "solution"):
            exec(cell.source, variables)
            names.append(role(cell, "grade_id"))
        elif cell.cell_type == "code":
            body = ast.parse(cell.source).body
            imports = [node for node in body if isinstance(node, ast.Import | ast.ImportFrom)]
            exec("\n".join(map(ast.unparse, imports)), variables)
    return {name: variables[name] for name in names}


@pytest.mark.parametrize("name", NAMES)
def test_solutions_pass_and_blanks_fail(name, capsys):
    master = read_master(name)
    for exercise, function in answers(master).items():
        assert check(exercise, function) is None
        out, err = capsys.readouterr()
        assert out.startswith(f"✓ {exercise}") and not err
    for exercise, function in answers(student_copy(master)).items():
        with pytest.raises(CheckFailed, match="not written yet"):
            check(exercise, function)


@pytest.mark.parametrize(("name", "hint"), MISTAKES)
def test_each_mistake_draws_its_own_hint(name, hint):
    mistakes = catalog()[name].mistakes
    with pytest.raises(CheckFailed) as failure:
        check(name, mistakes[hint])
    message = "".join(str(failure.value).split())
    assert "".join(hint.split()) in message


@pytest.mark.parametrize("name", catalog())
def test_an_exercise_has_several_inputs_and_mistakes(name):
    exercise = catalog()[name]
    assert len(list(exercise.cases(np.random.default_rng(0)))) >= 3
    assert len(exercise.mistakes) >= 2


def test_each_exercise_is_set_exactly_once():
    cells = [cell for name in NAMES for cell in read_master(name).cells]
    assert sorted(role(c, "grade_id") for c in cells if role(c, "solution")) == sorted(catalog())


@pytest.mark.parametrize("name", NAMES)
def test_a_check_follows_each_solution_and_does_not_halt_run_all(name):
    cells = read_master(name).cells
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        assert ("BEGIN SOLUTION" in cell.source) == role(cell, "solution")
        if role(cell, "solution"):
            exercise = role(cell, "grade_id")
            assert following.source == f'cl.course.check("{exercise}", {exercise})'
            assert role(following, "grade") and role(following, "points") > 0
            assert "raises-exception" in following.metadata.tags


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_the_house_shape(name):
    cells = read_master(name).cells
    demos = [i for i, cell in enumerate(cells) if is_demo(cell)]
    assert len(demos) >= 2
    assert all("**Predict" in cells[i - 1].source for i in demos)
    assert sum(role(cell, "solution") for cell in cells) >= 3
    assert "Objectives" in cells[0].source
    assert any(re.search("^## Summary", cell.source, re.MULTILINE) for cell in cells[-2:])


@pytest.mark.parametrize("name", NAMES)
def test_a_master_is_executed_and_tidy(name):
    """If not, run `python -m comanifold_lite.course.refresh`."""
    master = read_master(name)
    nbformat.validate(master)
    tidied = copy.deepcopy(master)
    refresh.tidy(tidied)
    assert tidied == master
    assert not list(refresh.faults(master))
    for cell in filter(is_demo, master.cells):
        assert any("image/png" in output.get("data", {}) for output in cell.outputs)
    assert len(nbformat.writes(master)) < 1_000_000
