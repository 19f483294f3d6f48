"""Every small change to an answer: to an operator, a constant, an axis or a comparison."""

import ast
import copy

from comanifold_lite.course.answers import definitions, namespace

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
}
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
PAIRS = "min max,minimum maximum,argmin argmax,sum mean,nansum nanmean,median mean,std var"
SWAPS = {a: b for pair in PAIRS.split(",") for a, b in (pair.split(), pair.split()[::-1])}
SWAPS |= {"nanmean": "mean", "nanstd": "std", "sqrt": "abs", "mean": "sum"}


def replacements(node):
    def changed(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.BinOp(left, op, right):
            yield from (changed(op=other()) for other in OPERATORS[type(op)])
            yield from (left, right)
            if isinstance(op, ast.Sub | ast.Div):
                yield changed(left=right, right=left)
        case ast.Call(ast.Attribute(_, "where"), [condition, a, b]):
            yield from (changed(args=[condition, b, a]), a, b)
        case ast.AugAssign(target, op, value):
            yield from (changed(op=other()) for other in OPERATORS[type(op)])
            yield ast.Assign([target], value, lineno=0)
        case ast.Compare(_, [op], _):
            yield from (changed(ops=[other()]) for other in COMPARISONS if other is not type(op))
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from map(ast.Constant, (value + 1, value - 1))
        case ast.Constant(float(value)):
            yield from map(ast.Constant, (value * 2, value / 2))
        case ast.keyword("axis", _):
            yield changed(value=ast.Constant(None))
        case ast.Attribute(_, attr) if attr in SWAPS:
            yield changed(attr=SWAPS[attr])
        case ast.Name(id) if id in SWAPS:
            yield changed(id=SWAPS[id])
        case ast.Break():
            yield ast.Pass()


def mutants(name):
    """Yield the changed line, and the function, for each mutant of the part that students write."""
    text = definitions()[name][1]
    tree, given = ast.parse(text), text.partition("### BEGIN SOLUTION")[0].count("\n")
    lines = ast.unparse(tree).splitlines()
    for node in ast.walk(tree):
        for new in replacements(node) if getattr(node, "lineno", 0) > given else []:
            code, names = ast.unparse(copy.deepcopy(tree, {id(node): new})), dict(namespace())
            exec(code, names)
            pairs = zip(lines, code.splitlines(), strict=True)
            yield next(after.strip() for before, after in pairs if before != after), names[name]
