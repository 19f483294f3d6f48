"""What can be told of a wrong function from its code, and from the error that it raises."""

import ast
import inspect
import textwrap
import traceback
from collections.abc import Collection, Iterator

from .answers import Function


def syntax(function: Function) -> list[ast.AST]:
    """Every node of a function's code, or none if the code cannot be had."""
    try:
        return list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
    except (OSError, TypeError, SyntaxError):
        return []


def slips(function: Function) -> Iterator[str]:
    """Lines that cannot do what they seem to."""
    for node in syntax(function):
        match node:
            case ast.For(body=[*_, ast.Return() as last]) if "continue" not in ast.unparse(node):
                yield f"`{ast.unparse(last)}` is inside the loop, so the loop runs only once."
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("np"), "where" | "append") as call)):
                yield f"`{ast.unparse(call)}` makes a new array, and you do not keep it."
            case ast.Subscript(ast.Subscript(_, i), j, ast.Store()) if _two_axes(i, j):
                yield (
                    f"You assign to `{ast.unparse(node)}`. Picking by a mask or a list makes a "
                    "copy, so the second [ ] writes into that copy. Index once: see `np.ix_`."
                )
            case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.Attribute(_, "nan")]):
                yield f"NaN equals nothing, so `{ast.unparse(node)}` finds no gap. Use `np.isnan`."


def _two_axes(*indices: ast.expr) -> bool:
    return any(isinstance(index, ast.Tuple) for index in indices)


def explain(error: Exception, function: Function, exercises: Collection[str]) -> str:
    """An error, with the last line of the student's own that it passed through."""
    if type(error).__module__.startswith("numba"):
        return "numba cannot compile your code. Keep to plain loops over single numbers."
    text = f"{type(error).__name__}: {textwrap.shorten(str(error), 400)}"
    own = getattr(function, "__globals__", None)
    frames = [pair for pair in traceback.walk_tb(error.__traceback__) if pair[0].f_globals is own]
    for frame in traceback.StackSummary.extract(iter(frames[-1:])):
        text += f"\nin {frame.name}, at line {frame.lineno}: {frame.line}"
    if isinstance(error, NameError) and (name := error.name) in exercises:
        text += (
            f"\nThis notebook has not defined {name}. Run its cell or, if it is from another "
            f'lesson,\nfetch it with: {name} = cl.course.recall("{name}")'
        )
    return f"Your function raised {text}"
