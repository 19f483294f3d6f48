"""What JupyterLab itself does to a student's copy."""

import nbformat
from lab import NOTEBOOK, run

from comanifold_lite.course import copies
from comanifold_lite.course.answers import masters


def test_a_check_survives_the_delete_key_and_running_is_not_editing(lab, tmp_path, monkeypatch):
    copies.write_copies(lab.work)
    master = nbformat.read(masters()[2], 4)
    path = lab.work / masters()[2].name
    at = next(i for i, cell in enumerate(master.cells) if "course.check(" in cell.source)
    with lab.open(path) as page:
        assert run(page, [1, at - 1, at])[-1] == "CheckFailed"
        for i in at - 1, at, len(master.cells) - 2:
            page.locator(".jp-Cell").nth(i).locator(".jp-InputPrompt").click()
            page.keyboard.type("dd")
        assert page.locator(".jp-Cell").count() == len(master.cells)
        page.evaluate(f"{NOTEBOOK}.context.save()")
        page.locator(".jp-Cell").nth(1).locator(".jp-InputPrompt").click()
        page.keyboard.type("dd")
        assert page.locator(".jp-Cell").count() == len(master.cells) - 1
    assert nbformat.read(path, 4).cells[at].outputs

    master.cells[0].source += " Revised."
    nbformat.write(master, tmp_path / path.name)
    monkeypatch.setattr(copies, "masters", lambda: [tmp_path / path.name])
    assert "had no edits" in copies.update_copies(lab.work)[0]


def test_a_written_answer_is_typed_by_doing_what_the_question_says(lab):
    copies.write_copies(lab.work)
    path = lab.work / masters()[3].name
    before = nbformat.read(path, 4).cells
    assert "click it and press Enter. Shift+Enter" in before[-3].source
    with lab.open(path) as page:
        page.get_by_role("paragraph").filter(has_text="YOUR ANSWER HERE").click()
        page.keyboard.press("Enter")
        page.wait_for_function(f"{NOTEBOOK}.content.mode === 'edit'")
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(
            answer := "add a bad axis"
        )  # in command mode these would add and cut cells
        page.keyboard.press("Shift+Enter")
        page.get_by_role("paragraph").filter(has_text=answer).wait_for()
        page.evaluate(f"{NOTEBOOK}.context.save()")
    before[-2].source = answer
    assert [c.source for c in nbformat.read(path, 4).cells] == [c.source for c in before]
