"""Student copies, and grading with nbgrader itself."""

import subprocess
import sys

import nbformat
import pandas as pd

from comanifold_lite import cli
from comanifold_lite.course.copies import masters


def test_copies_hold_no_solution_or_output(tmp_path):
    assert cli.main(["lessons", str(tmp_path)]) == 0
    assert len(masters()) == 9
    for path in masters():
        master, copy = (nbformat.read(file, 4) for file in (path, tmp_path / path.name))
        for before, after in zip(master.cells, copy.cells, strict=True):
            assert not after.get("outputs")
            given, _, solution = before.source.partition("    ### BEGIN SOLUTION")
            stub = "    # YOUR CODE HERE\n    raise NotImplementedError()" if solution else ""
            assert after.source == given + stub


def test_a_students_file_is_never_replaced(tmp_path):
    (mine := tmp_path / masters()[1].name).write_text("my work")
    assert cli.main(["lessons", str(tmp_path), "--solutions"]) == 0
    assert mine.read_text() == "my work"
    assert nbformat.read(tmp_path / masters()[2].name, 4) == nbformat.read(masters()[2], 4)


def test_nbgrader_gives_a_solved_copy_full_marks_and_a_blank_one_none(tmp_path):
    def nbgrader(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments], cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()

    for place, options in [
        ("source", ["--solutions"]),
        ("submitted/solved", ["--solutions"]),
        ("submitted/blank", []),
    ]:
        cli.main(["lessons", str(tmp_path / place / "course"), *options])
    (tmp_path / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'comanifold'")
    nbgrader("generate_assignment", "course")
    assert not any("BEGIN SOLUTION" in p.read_text() for p in tmp_path.glob("release/course/*"))
    nbgrader("autograde", "course")
    nbgrader("export")
    grades = pd.read_csv(tmp_path / "grades.csv", index_col="student_id")
    assert grades.loc["solved", "score"] == grades.loc["solved", "max_score"] >= 22
    assert grades.loc["blank", "score"] == 0
