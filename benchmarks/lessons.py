"""The slowest cell of each notebook, in a new kernel."""

import tempfile
from collections.abc import Iterator
from datetime import datetime

import nbformat
from nbclient import NotebookClient

from comanifold_lite.course.answers import masters

from .timing import Row


def duration(cell: nbformat.NotebookNode) -> float:
    times = cell.metadata.execution
    start, end = (times[key] for key in ("iopub.execute_input", "shell.execute_reply"))
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


def run() -> Iterator[Row]:
    for path in masters():
        notebook = nbformat.read(path, as_version=4)
        with tempfile.TemporaryDirectory() as folder:
            NotebookClient(notebook, kernel_name="python3").execute(cwd=folder)
        times = [duration(cell) for cell in notebook.cells if cell.cell_type == "code"]
        yield Row(f"slowest cell, {path.stem}", max(times), note=f"all cells {sum(times):.1f} s")
