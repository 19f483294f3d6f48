"""`comanifold-lite embed FILE --out DIR`: from a table to coordinates, clusters and fills."""

import argparse
import sys
import warnings
from pathlib import Path

from . import reading

HELP = "embed the rows and columns of a table with gaps"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="CSV, TSV, xlsx, xls, ods or Parquet, compressed or not")
    add("--out", metavar="DIR", required=True, help="the folder for the results")
    add("--overwrite", action="store_true", help="replace earlier results")
    units = ["auto", "none", "columns", "rows"]
    add("--standardize", choices=units, default="auto", help="auto: columns, if their units differ")
    ways = ["values", "pattern", "unsigned"]
    add("--compare", choices=ways, nargs="+", default=ways[:1], help="one, or for rows and columns")
    add("--components", type=int, metavar="N", help="coordinates for each item")
    add("--alpha", type=float, help="from -1 to 1; below 0 favors fine scales")
    add("--neighbors", type=int, metavar="N", help="for each item in the graphs")
    add("--slides", action="store_true", help="the authors' own distances and kernel")
    counts = "a number, 'auto' (the default), or 'fused' for the fusion at the held-out scale"
    for axis in "row", "column":
        add(f"--{axis}-clusters", type=_clusters, default="auto", metavar="N", help=counts)
    add("--stability", action="store_true", help="refit to see how firm the clusters are")
    add("--color", metavar="COLUMN", help="color the rows by this column")
    add("--coordinates", type=int, nargs=2, metavar="N", help="draw these in place of the layout")
    add("--format", choices=["png", "pdf", "svg"], action="append", default=[], help="besides PNG")
    reading.add_arguments(parser)


def _clusters(text: str) -> int | str | None:
    if text not in ("auto", "fused") and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"takes a number from 1, 'auto' or 'fused', not {text!r}")
    return int(text) if text.isdecimal() else None if text == "fused" else text


def run(args: argparse.Namespace) -> None:
    from .. import tables
    from ..exporting import export, folder
    from ..model.estimator import CoManifold
    from ..tables import options

    paths, source = folder.check_folder(args.out, args.overwrite, args.format), Path(args.file)
    if source.expanduser().resolve() in [path.resolve() for path in paths]:
        raise ValueError(f"The results would replace {source} itself. Name another folder.")
    table = tables.read_table(source, **reading.options_from(args), quiet=True)
    print(f"Read {tables.describe(table)}.", flush=True)
    X, notes = tables.split(table)
    if args.color not in (None, "cluster", *notes):  # a measurement, which is still fitted
        values = table.iloc[:, options.locate(args.color, [*map(str, table)])]
        notes = notes.assign(**{args.color: values})
    params = {"n_components": args.components, "alpha": args.alpha, "n_neighbors": args.neighbors}
    model = CoManifold(
        standardize=None if args.standardize == "none" else args.standardize,
        compare=args.compare[0] if len(args.compare) == 1 else tuple(args.compare),
        **{name: value for name, value in params.items() if value is not None},
    )
    if args.slides:
        model.set_params(metric="slides", bandwidth="median")
    same = "row_clusters", "column_clusters", "stability", "coordinates", "overwrite"
    view: dict = {name: getattr(args, name) for name in same} | {"color": (args.color, None)}
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
        model.fit(X)
        export(model, args.out, table=table, annotations=notes, formats=args.format, **view)
        findings = model.findings(args.row_clusters, args.column_clusters)
    print(*(finding.text for finding in findings), sep="\n")
    print(f"Wrote {', '.join(path.name for path in paths)} to {paths[0].parent}.")
