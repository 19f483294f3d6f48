"""`comanifold-lite embed FILE --out DIR`: from a table to coordinates, clusters and a figure."""

import argparse
import sys
import warnings
from pathlib import Path

from . import reading

HELP = "embed the rows and columns of a table with gaps"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="CSV, TSV, whitespace-separated text, gzip or xlsx")
    add("--out", metavar="DIR", required=True, help="the folder for the results")
    add("--overwrite", action="store_true", help="replace earlier results")
    add("--standardize", choices=["columns", "rows"], help="for values in different units")
    add("--components", type=int, metavar="N", help="coordinates for each item (3)")
    add("--alpha", type=float, default=-0.5, help="below 0 favors fine scales (-0.5)")
    add("--neighbors", type=int, default=10, metavar="N", help="in each graph (10)")
    add("--slides", action="store_true", help="use the metric and kernel as published")
    for axis in "row", "column":
        add(
            f"--{axis}-clusters",
            type=_clusters,
            default="auto",
            metavar="N",
            help="a number, 'auto' (the default), or 'fused' for the fusion at the held-out scale",
        )
    reading.add_arguments(parser)


def _clusters(text: str) -> int | str | None:
    if text not in ("auto", "fused") and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"takes a number from 1, 'auto' or 'fused', not {text!r}")
    return int(text) if text.isdecimal() else None if text == "fused" else text


def run(args: argparse.Namespace) -> None:
    from .. import tables
    from ..model.estimator import CoManifold, usual_components
    from ..model.standardize import advice
    from ..tables import results

    folder, source = results.check_folder(args.out, args.overwrite), Path(args.file).expanduser()
    if source.resolve() in [(folder / name).resolve() for name in results.FILES]:
        raise ValueError(f"The results would replace {source} itself. Name another folder.")
    table = tables.read_table(source, **reading.options_from(args), quiet=True)
    print(f"Read {tables.describe(table)}.", flush=True)
    X, annotations = tables.split(table)
    model = CoManifold(
        usual_components(X) if args.components is None else args.components,
        alpha=args.alpha,
        n_neighbors=args.neighbors,
        standardize=args.standardize,
    )
    if args.slides:
        model.set_params(metric="slides", bandwidth="median")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: print(message, file=sys.stderr)
        model.fit(X)
        if args.standardize is None and (line := advice(X)):
            print(f"{line} (--standardize columns).", flush=True)
        print("Embedded both axes. Filling the gaps and writing the results.", flush=True)
        results.export(
            model,
            folder,
            row_clusters=args.row_clusters,
            column_clusters=args.column_clusters,
            annotations=annotations,
            overwrite=args.overwrite,
        )
    for line in model.summary().splitlines()[1:]:
        if "hold_out()" not in line:
            print(line)
    print(f"Wrote {', '.join(results.FILES)} to {folder}.")
