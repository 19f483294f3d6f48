"""What can be told of a wrong function from its code, and from the error that it raises."""

import ast
import inspect
import linecache
import textwrap
import traceback
from collections.abc import Collection, Iterator

from .answers import Function


def syntax(function: Function) -> ast.Module:
    """A function's code, which is empty if it cannot be had."""
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function)))
    except OSError, TypeError, SyntaxError:
        return ast.parse("")


def slips(function: Function) -> Iterator[str]:
    """Lines that cannot do what they seem to."""
    for node in ast.walk(syntax(function)):
        match node:
            case ast.For(body=[*_, ast.Return() as last]) if "continue" not in ast.unparse(node):
                yield f"`{ast.unparse(last)}` is inside the loop, so the loop runs only once."
            case ast.Expr(ast.Compare() | ast.BinOp() | ast.Call(ast.Attribute(_, "where"))):
                yield f"`{ast.unparse(node)}` computes a value that is neither kept nor returned."
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("np"), "append"))):
                yield "`np.append` makes a new array, and you do not keep it."
            case ast.Subscript(ast.Subscript(_, index), _, ast.Store()) if _has_mask(index):
                yield f"`{ast.unparse(node)} = ` writes into a copy, made by the mask. Index once."
            case ast.Compare(_, [ast.Eq() | ast.NotEq()], [ast.Attribute(_, "nan")]):
                yield f"NaN equals nothing, so `{ast.unparse(node)}` finds no gap. Use `np.isnan`."


def _has_mask(index: ast.expr) -> bool:
    """Only a comparison is sure to be one. A name may be a number, which gives a view."""
    return any(isinstance(each, ast.Compare) for each in getattr(index, "elts", [index]))


def explain(error: Exception, function: Function, exercises: Collection[str]) -> str:
    """An error, with the lines of the student's own that it passed through."""
    plain, frames = inspect.unwrap(function), list(traceback.walk_tb(error.__traceback__))
    notebook = getattr(plain, "__globals__", None)
    lines = [(frame.f_code, line) for frame, line in frames if frame.f_globals is notebook]
    compiler = [f for f, _ in frames if f.f_globals.get("__name__", "").startswith("numba.")]
    message = f"Your function raised {type(error).__name__}: {error}"
    if compiler and lines:
        message = "numba cannot compile the function that you call, for the arguments that you "
        message += "pass. Are they in the right order, and is each an array of the right shape?"
    elif compiler:
        message = "It is right as Python, but numba cannot compile it. Keep to single numbers."
        # Not every error of numba's says where it arose, but the step that was at work does.
        for suspect in *(frame.f_locals.get("self") for frame in compiler), error:
            if (at := getattr(suspect, "loc", None)) and at.filename == plain.__code__.co_filename:
                lines = [(plain.__code__, at.line)]
    text = textwrap.fill(message, 90, max_lines=4)
    for code, line in lines:
        place = f"line {line}: {linecache.getline(code.co_filename, line).strip()}"
        if place not in text:
            text += f"\n  in {code.co_name}, at {place}"
    if isinstance(error, NameError) and (name := error.name) in exercises:
        text += (
            f"\nThis notebook has not defined {name}. Run its cell or, if it is from another "
            f'lesson,\nfetch it with: {name} = cl.course.recall("{name}")'
        )
    return text
