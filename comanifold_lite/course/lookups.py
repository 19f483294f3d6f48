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
    """Display the source of one of the package's functions, such as "core.penalty.omega".

    It is found by its own name, wherever it lives now. The path only chooses between namesakes.
    """
    from IPython.display import Markdown, display

    path, root = name.split("."), Path(__file__).parents[1]
    own = ".".join(path[-2:]) if path[-2:][0][:1].isupper() else path[-1]
    files = [f for f in sorted(root.rglob("*.py")) if f"def {path[-1]}(" in f.read_text("utf-8")]
    modules = [(root.name, *file.relative_to(root).with_suffix("").parts) for file in files]
    for module in sorted(modules, key=lambda parts: len(set(path) - set(parts))):
        with suppress(AttributeError):
            function = pkgutil.resolve_name(f"{'.'.join(module).removesuffix('.__init__')}:{own}")
            source = textwrap.dedent(inspect.getsource(function))
            return display(Markdown(f"From `{'/'.join(module)}.py`:\n\n```python\n{source}```"))
    raise ValueError(f"The package has no function named {own}.")
