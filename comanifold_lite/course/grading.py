"""Settings for nbgrader, under which a slip of the mouse costs nobody a mark."""

from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.preprocessors import NbGraderPreprocessor


def configure(c: Any) -> None:
    """Call this from `nbgrader_config.py`."""
    c.CourseDirectory.course_id = "comanifold"
    c.Execute.timeout = 180  # the first cell to call a solver may have to compile it
    c.Autograde.force = True  # or a student who was graded once is skipped, new lessons and all
    c.Autograde.sanitize_preprocessors = [Mend, *Autograde.sanitize_preprocessors.default()]


class Mend(NbGraderPreprocessor):
    """Give a submission each graded cell once. Copied cells stay, but as ordinary ones.

    nbgrader alone stops the whole class at a duplicated cell, fails a notebook that holds a cell
    from another lesson, and gives nothing for an answer whose check was deleted.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        place = resources["nbgrader"]
        with Gradebook(place["db_url"]) as gradebook:
            source = gradebook.find_notebook(place["notebook"], place["assignment"])
            unseen = {cell.name: cell.source for cell in source.source_cells}
            checks = {c.name: c.max_score for c in source.grade_cells if c.cell_type == "code"}
        # Of two copies the later counts, unless it is blank. A check counts only below its answer.
        for cell in sorted(reversed(nb.cells), key=_is_blank):
            name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
            if {name, name.removeprefix("check_")} <= unseen.keys():
                del unseen[name]
            else:
                cell.metadata.pop("nbgrader", None)
        nb.cells = [cell for cell in nb.cells if "nbgrader" in cell.metadata or not _is_blank(cell)]
        for name in sorted(unseen.keys() & checks):
            role = {"grade": True, "solution": False, "locked": True, "schema_version": 3}
            metadata = {"nbgrader": role | {"grade_id": name, "points": checks[name]}}
            nb.cells.append(new_code_cell(unseen[name], metadata=metadata))
        return nb, resources


def _is_blank(cell: NotebookNode) -> bool:
    """Whether it holds no answer. Run after one, a stub would define the function again."""
    stub = "raise NotImplementedError()" in cell.source and "return" not in cell.source
    return (stub and cell.cell_type == "code") or cell.source.strip() in ("YOUR ANSWER HERE", "")
