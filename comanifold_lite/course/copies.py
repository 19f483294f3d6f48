"""Student copies of the master notebooks."""

import copy
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..datasets import resources

_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION$.*?### END SOLUTION$", re.MULTILINE | re.DOTALL)
_STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"  # the same as nbgrader's


def masters() -> list[Path]:
    """The master notebooks, in the order of the course."""
    return sorted(resources.NOTEBOOKS.glob("*.ipynb"))


def student_copy(master: NotebookNode) -> NotebookNode:
    """The notebook with a stub for each solution, and no output: that would spoil predictions."""
    notebook = copy.deepcopy(master)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(source=_SOLUTION.sub(_STUB, cell.source), outputs=[], execution_count=None)
    return notebook


def write_copies(folder: str | Path, solutions: bool = False) -> dict[Path, bool]:
    """Copy each master into `folder`, unless a file has its name. Returns whether each is new."""
    folder = Path(folder).expanduser()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    written = {}
    for path in masters():
        master = nbformat.read(path, as_version=4)
        text = nbformat.writes(master if solutions else student_copy(master)) + "\n"
        written[folder / path.name] = _create(folder / path.name, text)
    return written


def _create(path: Path, text: str) -> bool:
    try:
        file = path.open("x", encoding="utf-8")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(text)
    except BaseException:
        path.unlink()  # half a notebook would be kept for ever, as if it were the student's work
        raise
    return True
