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

from comanifold_lite.course.answers import masters
from comanifold_lite.course.copies import student_copy
from comanifold_lite.course.grading import _is_blank

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/teaching.md").read_text("utf-8")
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
    master = read_master(LESSON)
    forged = student_copy(master)
    untidy = copy.deepcopy(master)
    untidy.cells.remove(graded(untidy, "check_mean_fill"))
    untidy.cells += [
        twin(graded(master, "masked_loss")),
        twin(graded(master, "check_masked_loss")),
        twin(graded(master, "kinds_of_gaps"), source="YOUR ANSWER HERE"),
        twin(graded(read_master("01_biclustering"), "row_distances"), id="pasted"),
    ]
    blanks = copy.deepcopy(master)
    for name in "masked_loss", "shared_distance":  # a blank copy just below the answer
        blanks.cells.insert(
            blanks.cells.index(graded(blanks, name)) + 1, twin(graded(forged, name))
        )
    graded(blanks, "mean_fill").source = graded(forged, "mean_fill").source
    blanks.cells.append(twin(graded(master, "mean_fill")))  # the answer, in a copy below the check
    graded(forged, "check_mean_fill").source = "pass"
    yield from {"a_untidy": untidy, "blanks": blanks, "forged": forged, "twice": master}.items()
    yield from {
        "old": released("solved", LESSON),
        "0.2": released("solved", LESSON, "0.2.0"),
    }.items()


def follow(commands, folder):
    """Run lines of the page, and return the folder that they end in."""
    for program, *arguments in (line.partition("#")[0].split() for line in commands.splitlines()):
        if program == "cd":
            folder /= arguments[0]
            continue
        assert program == "python"
        env = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
    return folder


def hand_in(notebook, folder, student, lesson=LESSON):
    """Only the imports and the graded cells, which is quicker."""
    notebook.cells = notebook.cells[:2] + [c for c in notebook.cells if c.metadata]
    (place := folder / "submitted" / student / "course").mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, place / f"{lesson}.ipynb")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A class after two weeks. Only "twice" hands in both times, and has a mark given by hand."""
    folder = tmp_path_factory.mktemp("clone")
    (folder / "start.py").write_text(START)
    set_up, mark = re.findall(r"```\n(.*?)```", PAGE, re.S)
    folder = follow(set_up, folder)
    hand_in(read_master("03_convex_biclustering"), folder, "twice", "03_convex_biclustering")
    follow(mark, folder)
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
        (grade,) = (
            g
            for g in book.find_submission_notebook(
                "03_convex_biclustering", "course", "twice"
            ).grades
            if g.needs_manual_grade
        )
        grade.manual_score = 1.5
        book.db.commit()
    for student, notebook in submissions():
        hand_in(notebook, folder, student)
    return follow(mark, folder)


def test_the_release_holds_no_answer_or_rubric(course):
    texts = [path.read_text("utf-8") for path in course.glob("release/course/*.ipynb")]
    assert len(texts) == 11
    assert not re.search("BEGIN SOLUTION|Model answer|Rubric", "".join(texts))
    assert "".join(texts).count("YOUR ANSWER HERE") == 10


@pytest.mark.parametrize(
    ("student", "score", "to_read"),
    [
        ("a_untidy", 5, True),
        ("blanks", 5, True),
        ("forged", 0, False),
        ("old", 3, None),
        ("0.2", 5, True),
    ],
)
def test_each_right_answer_scores_whatever_happened_to_the_cells(course, student, score, to_read):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert book.find_submission("course", student).score == score
        written = book.find_grade("kinds_of_gaps", LESSON, "course", student)
        assert to_read in (None, written.needs_manual_grade)
    assert re.search(f",{student},.*,{score}.0,", (course / "grades.csv").read_text())


def test_a_later_week_is_marked_and_marks_given_by_hand_are_kept(course):
    assert re.search(f",twice,.*,{3 + 1.5 + 5},", (course / "grades.csv").read_text())


@pytest.mark.parametrize("name", [path.stem for path in masters()])
def test_every_stub_counts_as_blank_and_no_answer_does(name):
    master = read_master(name)
    for answer, stub in zip(master.cells, student_copy(master).cells, strict=True):
        assert not _is_blank(answer) and _is_blank(stub) == (stub.source != answer.source)


def test_the_page_says_that_formgrader_needs_a_network():
    assert "Formgrader needs a network to draw formulas" in " ".join(PAGE.split())
