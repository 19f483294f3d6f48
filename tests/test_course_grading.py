"""Grading with nbgrader itself, by the commands of docs/teaching.md."""

import copy
import os
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from course_support import read_master, released
from nbgrader.api import Gradebook

from comanifold_lite.course.copies import student_copy

ROOT = Path(__file__).parents[1]
LESSON = "02_missing_data"
# start.py, less the set-up: this environment stands in for its .venv.
START = f"""
import sys
from pathlib import Path

sys.path.insert(0, {str(ROOT)!r})
import start

start.set_up, start.PYTHON = lambda target: None, Path(sys.executable)
sys.exit(start.main(sys.argv[1:]))
"""


def graded(notebook, name):
    return next(c for c in notebook.cells if c.metadata.get("nbgrader", {}).get("grade_id") == name)


def twin(cell, **changes):
    return nbformat.from_dict(copy.deepcopy(cell) | {"id": "twin-" + cell.id} | changes)


def submissions():
    """Only the imports and the graded cells, which is quicker."""
    master = read_master(LESSON)
    untidy = copy.deepcopy(master)
    untidy.cells.remove(graded(untidy, "check_mean_fill"))
    untidy.cells += [
        twin(graded(master, "masked_loss")),
        twin(graded(master, "check_masked_loss")),
        twin(graded(master, "kinds_of_gaps"), source="YOUR ANSWER HERE"),
        twin(graded(read_master("01_biclustering"), "row_distances"), id="pasted"),
    ]
    forged = student_copy(master)
    graded(forged, "check_mean_fill").source = "pass"
    found = {"a_untidy": untidy, "forged": forged, "old": released("solved", LESSON)}
    for name, notebook in (found | {"solved": master}).items():
        notebook.cells = notebook.cells[:2] + [c for c in notebook.cells if c.metadata]
        yield name, notebook


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    (folder / "start.py").write_text(START)
    blocks = re.findall(r"```\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S)
    lines = [line.partition("#")[0].split() for line in "".join(blocks).splitlines()]
    for program, *arguments in lines:
        if program == "cd":
            folder /= arguments[0]
            continue
        if "autograde" in arguments:
            for student, notebook in submissions():
                (place := folder / "submitted" / student / "course").mkdir(parents=True)
                nbformat.write(notebook, place / f"{LESSON}.ipynb")
        assert program == "python"
        env = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
    return folder


def test_the_release_holds_no_answer_or_rubric(course):
    texts = [path.read_text("utf-8") for path in course.glob("release/course/*.ipynb")]
    assert len(texts) == 11
    assert not re.search("BEGIN SOLUTION|Model answer|Rubric", "".join(texts))
    assert "".join(texts).count("YOUR ANSWER HERE") == 10


@pytest.mark.parametrize(
    ("student", "score", "to_read"),
    [("a_untidy", 5, True), ("forged", 0, False), ("old", 3, None), ("solved", 5, True)],
)
def test_each_right_answer_scores_whatever_happened_to_the_cells(course, student, score, to_read):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert book.find_submission("course", student).score == score
        written = book.find_grade("kinds_of_gaps", LESSON, "course", student)
        assert to_read in (None, written.needs_manual_grade)
    assert re.search(f",{student},.*,{score}.0,", (course / "grades.csv").read_text())
