"""Fetch code into a lesson: the student's own from an earlier one, or the package's to read."""

import ast
import inspect
import pkgutil
import textwrap
from contextlib import suppress
from pathlib import Path

from .answers import Function, definitions, namespace, statements
from .checks import exercise_named, passes


def recall(name: str) -> Function:
    """Your answer to an earlier exercise, from its saved notebook in this folder.

    Only that notebook's imports and functions are run. If your answer does not pass its check,
    you get the course's.
    """
    exercise_named(name)
    lesson = definitions()[name][0].stem
    for path in sorted(Path().glob(f"{lesson}*.ipynb")):
        names = dict(namespace())
        with suppress(OSError, ValueError):
            for node, _ in statements(path):
                if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef):
                    with suppress(Exception):
                        exec(ast.unparse(node), names)
        if names[name] is not namespace()[name] and passes(name, names[name]):
            print(f"Using your {name}, from {path}.")
            return names[name]
    print(f"Using the course's {name}, until you save one that passes in lesson {lesson[:2]}.")
    return namespace()[name]


def show(name: str) -> None:
    """Display the source of one of the package's functions, such as "core.penalty.omega"."""
    from IPython.display import Markdown, display

    function = inspect.unwrap(pkgutil.resolve_name(f"comanifold_lite.{name}"))
    file = function.__module__.replace(".", "/")
    source = textwrap.dedent(inspect.getsource(function))
    display(Markdown(f"From `{file}.py`:\n\n```python\n{source}```"))
