"""`comanifold-lite study`: rerun the comparison whose results ship in data/study.csv."""

import argparse
from pathlib import Path

HELP = "rerun the comparison of methods; after an interrupt, the same command resumes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", default="study.csv", metavar="FILE", help="the summary to write (study.csv)")
    add("--overwrite", action="store_true", help="replace that file")
    add("--datasets", nargs="+", metavar="NAME", help="by default, all of them")
    add("--masks", type=int, default=30, metavar="N", help="for each missing fraction (30)")
    add("--jobs", type=int, default=-1, metavar="N", help="processes (one for each core)")


def run(args: argparse.Namespace) -> None:
    from ..comparison import CASES, METHODS, available_methods, load_case
    from ..comparison.tables import full_study
    from ..model.inputs import check_count

    check_count("--masks", args.masks)
    out = Path(args.out).expanduser()
    if out.is_dir() or (out.exists() and not args.overwrite):
        raise ValueError(f"{out} exists. Name another file, or replace a file with --overwrite.")
    datasets = list(dict.fromkeys(args.datasets or CASES))
    for name in datasets:  # a missing package or download should not surface an hour in
        load_case(name)
    if absent := [name for name in METHODS if name not in available_methods()]:
        print(f'Leaving out {" and ".join(absent)}. To add them: pip install ".[rivals]"')
    out.parent.mkdir(parents=True, exist_ok=True)
    checkpoint, draft = (out.with_name(f"{out.name}.{end}") for end in ("progress", "draft"))
    summary = full_study(datasets, args.masks, checkpoint, args.jobs)
    summary.round(4).to_csv(draft, index=False)
    draft.replace(out)
    checkpoint.unlink()
    print(f"Wrote {out}.")
