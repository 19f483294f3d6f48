"""The right answers, read from the one place that holds them: the master notebooks."""

import ast
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ..datasets import resources

Function = Callable[..., Any]


def masters() -> list[Path]:
    """The master notebooks, in the order of the course."""
    return sorted(resources.NOTEBOOKS.glob("*.ipynb"))


def statements(notebook: Path) -> Iterator[tuple[ast.stmt, str]]:
    """Each top-level statement of the cells that are plain Python, with its text."""
    for cell in json.loads(notebook.read_bytes())["cells"]:
        with suppress(SyntaxError):
            source = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            for node in ast.parse(source).body:
                yield node, ast.get_source_segment(source, node) or ""


@cache
def definitions() -> dict[str, tuple[Path, str]]:
    """The lesson and the text, less decorators, of each function that the masters define."""
    found = ((path, *statement) for path in masters() for statement in statements(path))
    return {n.name: (path, text) for path, n, text in found if isinstance(n, ast.FunctionDef)}


@cache
def namespace() -> dict[str, Any]:
    """All those functions together, so that one may call another from an earlier lesson."""
    names = {"np": np, "cdist": cdist, "cl": import_module("..", __package__)}
    exec("\n".join(text for _, text in definitions().values()), names)
    return names


def edited(name: str, edits: str) -> Function:
    """An answer after the edits "old → new ;; old → new". With no arrow, code is put first."""
    text, names = definitions()[name][1], dict(namespace())
    for edit in edits.split(" ;; "):
        old, _, new = edit.rpartition(" → ")
        if (old := old or "### BEGIN SOLUTION") not in text:
            raise ValueError(f"The answer to {name} no longer holds {old!r}. Update its mistakes.")
        text = text.replace(old, new)
    exec(text, names)
    return names[name]
