"""Student copies: what they hold, and how they are kept up to date."""

import os
import runpy
from pathlib import Path

import nbformat
import pytest
from course_support import released

from comanifold_lite import cli
from comanifold_lite.course import copies
from comanifold_lite.course.answers import masters

LESSON = "01_biclustering.ipynb"


def update(folder, capsys):
    capsys.readouterr()
    assert cli.main(["lessons", "--update", str(folder)]) == 0
    return capsys.readouterr().out.splitlines()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_copies_hold_no_answer_or_output_and_graded_cells_cannot_be_deleted(tmp_path):
    assert cli.main(["lessons", str(tmp_path)]) == 0
    assert len(masters()) == 11
    for path in masters():
        master, copy = (nbformat.read(file, 4) for file in (path, tmp_path / path.name))
        for before, after in zip(master.cells, copy.cells, strict=True):
            given, _, solution = before.source.partition("    ### BEGIN SOLUTION")
            stub = "    # YOUR CODE HERE\n    raise NotImplementedError()" if solution else ""
            written = before.source.startswith("**Model answer.**")
            assert after.source == ("YOUR ANSWER HERE" if written else given + stub)
            assert not after.get("outputs")
            assert after.metadata.get("deletable", True) == ("nbgrader" not in before.metadata)
            assert after.metadata.get("editable", True) == ("course.check(" not in after.source)


def test_a_students_file_is_never_replaced(tmp_path):
    (mine := tmp_path / masters()[1].name).write_text("my work")
    assert cli.main(["lessons", str(tmp_path), "--solutions"]) == 0
    assert mine.read_text() == "my work"
    assert nbformat.read(tmp_path / masters()[2].name, 4) == nbformat.read(masters()[2], 4)


@pytest.mark.parametrize(("version", "count"), [("0.1.0", 9), ("0.2.0", 11)])
def test_unedited_old_copies_are_renewed_even_if_they_were_run(version, count, tmp_path, capsys):
    (old := tmp_path / "old").mkdir()
    for path in masters()[:count]:
        notebook = released("blank", path.name, version)
        notebook.cells[1].outputs = [nbformat.v4.new_output("stream", text="it ran")]
        notebook.cells.append(nbformat.v4.new_code_cell())
        nbformat.write(notebook, old / path.name)
    assert len(update(old, capsys)) == count
    assert update(tmp_path / "new", capsys) == []
    assert contents(old) == contents(tmp_path / "new")


@pytest.mark.parametrize("work", [nbformat.writes(released("solved", LESSON)), "{", ""], ids=len)
def test_an_edited_copy_stays_with_the_new_version_beside_it(work, tmp_path, capsys):
    (tmp_path / LESSON).write_text(work, encoding="utf-8")
    (line,) = update(tmp_path, capsys)
    assert line == f"{LESSON} holds your work. Its new version is 01_biclustering.new.ipynb."
    assert (tmp_path / LESSON).read_text(encoding="utf-8") == work
    beside = nbformat.read(tmp_path / "01_biclustering.new.ipynb", 4)
    assert beside == copies.student_copy(nbformat.read(masters()[1], 4))
    before = contents(tmp_path)
    assert update(tmp_path, capsys) == [] and contents(tmp_path) == before


def test_start_py_updates_the_copies_before_it_opens_them(tmp_path, monkeypatch):
    main = runpy.run_path(str(Path(__file__).parents[1] / "start.py"))["main"]
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.chdir(tmp_path)
    nbformat.write(released("blank", LESSON), LESSON)
    main.__globals__.update(
        LESSONS=tmp_path,
        set_up=lambda target: None,
        run=lambda arguments, failure: cli.main(arguments[3:]),
        hand_over=lambda arguments: (tmp_path / LESSON).read_text("utf-8"),
    )
    assert "merge_groups" in main([])


def test_work_survives_any_number_of_new_versions(tmp_path, capsys, monkeypatch):
    def revise(path, text):
        notebook = nbformat.read(path, 4)
        notebook.cells[0].source += text
        nbformat.write(notebook, path)

    nbformat.write(nbformat.read(masters()[1], 4), master := tmp_path / LESSON)
    monkeypatch.setattr(copies, "masters", lambda: [master])
    update(folder := tmp_path / "mine", capsys)
    revise(master, " v2")
    assert update(folder, capsys) == [f"{LESSON} had no edits, and is now the new version."]
    revise(folder / LESSON, " mine")
    assert update(folder, capsys) == []
    revise(master, " v3")
    update(folder, capsys)
    revise(folder / "01_biclustering.new.ipynb", " mine too")
    revise(master, " v4")
    update(folder, capsys)
    texts = [nbformat.read(path, 4).cells[0].source for path in sorted(folder.iterdir())]
    assert [text.partition(" v2 ")[2] for text in texts] == ["mine", "v3 mine too", "v3 v4"]
