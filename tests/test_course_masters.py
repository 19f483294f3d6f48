"""What holds for every master notebook and every exercise, without starting a kernel."""

import ast
import copy
import re
import sys
import tempfile
from pathlib import Path

import nbformat
import numpy as np
import pytest
from course_support import is_demo, read_master

from comanifold_lite.course import CheckFailed, check, refresh
from comanifold_lite.course.answers import definitions, masters, statements
from comanifold_lite.course.checks import catalog
from comanifold_lite.course.copies import student_copy

NAMES = [path.stem for path in masters()]
LESSONS = NAMES[1:]


def role(cell, name):
    return cell.metadata.get("nbgrader", {}).get(name, False)


def is_exercise(cell):
    return cell.cell_type == "code" and role(cell, "solution")


def answers(notebook):
    """The functions of the exercises, run with the notebook's imports and what it recalls."""
    variables = {}
    for cell in notebook.cells:
        if is_exercise(cell) or cell is notebook.cells[1] or "course.recall(" in cell.source:
            exec(cell.source, variables)
    names = [role(cell, "grade_id") for cell in filter(is_exercise, notebook.cells)]
    return {name: variables[name] for name in names}


@pytest.mark.parametrize("name", NAMES)
def test_solutions_pass_and_blanks_fail(name, capsys):
    master = read_master(name)
    for exercise, function in answers(master).items():
        assert check(exercise, function) is None
        out, err = capsys.readouterr()
        assert f"✓ {exercise}" in out and not err
    for exercise, function in answers(student_copy(master)).items():
        with pytest.raises(CheckFailed, match="not written yet"):
            check(exercise, function)


@pytest.mark.parametrize("name", catalog())
def test_an_exercise_has_several_inputs_and_mistakes(name):
    exercise = catalog()[name]
    assert len(list(exercise.cases(np.random.default_rng(0)))) >= 3
    assert len(exercise.mistakes) >= 2


def test_each_exercise_is_set_exactly_once():
    cells = [cell for name in NAMES for cell in read_master(name).cells]
    assert sorted(role(c, "grade_id") for c in cells if is_exercise(c)) == sorted(catalog())


@pytest.mark.parametrize("name", NAMES)
def test_a_check_follows_each_solution_and_does_not_halt_run_all(name):
    cells = read_master(name).cells
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        assert ("BEGIN SOLUTION" in cell.source) == is_exercise(cell)
        if is_exercise(cell):
            exercise = role(cell, "grade_id")
            assert following.source == f'cl.course.check("{exercise}", {exercise})'
            assert role(following, "grade_id") == f"check_{exercise}"
            assert role(following, "grade") and role(following, "points") > 0
            assert "raises-exception" in following.metadata.tags


def test_no_two_lessons_define_one_name():
    nodes = [node for path in masters() for node, _ in statements(path)]
    assert sum(isinstance(node, ast.FunctionDef) for node in nodes) == len(definitions())


def test_there_are_enough_exercises_and_enough_long_ones():
    written = (definitions()[name][1].partition("BEGIN SOLUTION")[2] for name in catalog())
    lengths = [sum(map(bool, text.splitlines())) for text in written]
    assert len(lengths) >= 28 and sum(length >= 10 for length in lengths) >= 8


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_has_the_house_shape(name):
    cells = read_master(name).cells
    text = "\n".join(cell.source for cell in cells)
    assert all("**Predict" in cells[i - 1].source for i, c in enumerate(cells) if is_demo(c))
    assert text.count("**Predict") >= 2 and sum(map(is_exercise, cells)) >= 2
    assert "Objectives" in cells[0].source and "**In small numbers.**" in text
    assert text.index("cl.course.check(") < text.index("cl.course.show(")
    assert re.findall("^## (.*)", text, re.M)[-3:] == ["Summary", "Written question", "Reading"]
    question, answer, reading = cells[-3:]
    assert "click it and press Enter" in question.source and "ouble-click" not in question.source
    assert role(answer, "solution") and role(answer, "points") == 2
    assert "**Model answer.**" in answer.source and "**Rubric** (2 points)" in answer.source
    assert reading.source.count("](https://") >= 2


@pytest.mark.parametrize("name", NAMES)
def test_links_between_lessons_lead_somewhere(name):
    text = "".join(cell.source for cell in read_master(name).cells)
    assert set(re.findall(r"\]\((\w+)\.ipynb\)", text)) <= set(NAMES)


def test_the_syllabus_gives_each_lessons_minutes_and_points():
    syllabus = (masters()[0].parents[1] / "docs/teaching.md").read_text(encoding="utf-8")
    for name in LESSONS:
        cells = read_master(name).cells
        minutes = int(re.search(r"About (\d+) minutes", cells[0].source)[1])
        points = sum(role(cell, "points") for cell in cells if cell.cell_type == "code")
        assert minutes < 60
        assert re.search(rf"^\| {name[:2]} .*\| {minutes} \| {points} \+ 2 \|$", syllabus, re.M)


@pytest.mark.parametrize("name", NAMES)
def test_a_master_is_executed_and_tidy(name):
    """If not, run `python -m comanifold_lite.course.refresh`."""
    master = read_master(name)
    nbformat.validate(master)
    tidied = copy.deepcopy(master)
    refresh.tidy(tidied)
    assert tidied == master
    code = [cell for cell in master.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    places = sys.prefix, Path.home(), tempfile.gettempdir(), masters()[0].parents[1]
    for output in (output for cell in code for output in cell.outputs):
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        assert output.output_type != "error" and output.get("name") != "stderr", text
        assert " at 0x" not in text
        assert not any(str(Path(place, "_"))[:-1] in text for place in places), text
    for cell in filter(is_demo, master.cells):
        assert any("image/png" in output.get("data", {}) for output in cell.outputs)
    assert len(nbformat.writes(master)) < 1_000_000
