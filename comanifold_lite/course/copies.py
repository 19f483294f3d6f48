"""Student copies of the master notebooks."""

import copy
import re
from hashlib import sha256
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .answers import masters

_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION$.*?### END SOLUTION$", re.MULTILINE | re.DOTALL)
_STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"  # the same as nbgrader's
_STAMP = "comanifold_lite_original"  # in a copy's metadata: its fingerprint when it was written
# The fingerprints of the copies that version 0.1.0 wrote, which carry no stamp.
_UNSTAMPED = "f207295b 912a2f46 52347451 531c4a85 71105376 d2bd8a7b 8cdb283e 3e97d7e5 087ffaf3"


def student_copy(master: NotebookNode) -> NotebookNode:
    """The notebook with a stub for each answer, and no output: that would spoil predictions."""
    notebook = copy.deepcopy(master)
    for cell in notebook.cells:
        role = cell.metadata.get("nbgrader", {})
        if role:
            cell.metadata.update(deletable=False, editable=role["solution"])
        if cell.cell_type == "code":
            cell.update(source=_SOLUTION.sub(_STUB, cell.source), outputs=[], execution_count=None)
        elif role.get("solution"):
            cell.source = "YOUR ANSWER HERE"
    notebook.metadata[_STAMP] = _fingerprint(notebook)
    return notebook


def write_copies(folder: str | Path, solutions: bool = False) -> dict[Path, bool]:
    """Copy each master into `folder`, unless a file has its name. Returns whether each is new."""
    folder = Path(folder).expanduser()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder for the lessons.")
    folder.mkdir(parents=True, exist_ok=True)
    written = {}
    for path in masters():
        master, target = nbformat.read(path, as_version=4), folder / path.name
        written[target] = not target.exists()
        if written[target]:
            save(master if solutions else student_copy(master), target)
    return written


def update_copies(folder: str | Path) -> list[str]:
    """Renew old copies that were never edited, and put the new version beside those that were."""
    write_copies(folder)
    news = []
    for master in masters():
        latest = student_copy(nbformat.read(master, as_version=4))
        path = first = Path(folder).expanduser() / master.name
        while path.exists():
            original, now = _history(path)
            if original == latest.metadata[_STAMP]:
                break
            if now == original or now in _UNSTAMPED.split():
                save(latest, path)
                news.append(f"{path.name} had no edits, and is now the new version.")
                break
            path = path.with_suffix(".new.ipynb")
        else:
            save(latest, path)
            news.append(f"{first.name} holds your work. Its new version is {path.name}.")
    return news


def save(notebook: NotebookNode, path: Path) -> None:
    """Write all or nothing. Half a notebook would be kept for ever, as if it were someone's."""
    draft = path.with_suffix(".draft")
    nbformat.write(notebook, draft)
    draft.replace(path)


def _history(path: Path) -> tuple[str | None, str]:
    """A copy's fingerprint when it was written, and now. What cannot be read counts as edited."""
    try:
        notebook = nbformat.read(path, as_version=4)
        return notebook.metadata.get(_STAMP), _fingerprint(notebook)
    except Exception:
        return None, ""


def _fingerprint(notebook: NotebookNode) -> str:
    """Of the text alone. Running a notebook, which may add an empty cell, is not editing it."""
    sources = [cell.source for cell in notebook.cells if cell.source]
    return sha256("\0".join(sources).encode()).hexdigest()[:8]
