"""`comanifold-lite study`: rerun the comparison whose results ship in data/study.csv."""

import argparse
from pathlib import Path

HELP = "rerun the comparison of methods; after an interrupt, the same command resumes"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", default="study.csv", metavar="FILE", help="the summary to write (study.csv)")
    add("--overwrite", action="store_true", help="replace that file")
    add("--datasets", nargs="+", metavar="NAME", help="by default, all but those for tuning")
    add("--masks", type=int, metavar="N", help="for each share hidden (1 to 12, by the task)")
    add("--jobs", type=int, default=-1, metavar="N", help="processes (one for each core)")


def run(args: argparse.Namespace) -> None:
    from ..comparison import METHODS, available_methods, cases
    from ..comparison.protocol import full_study
    from ..model.prepare.inputs import check_count

    if args.masks is not None:
        check_count("--masks", args.masks)
    out = Path(args.out).expanduser()
    if out.is_dir() or (out.exists() and not args.overwrite):
        raise ValueError(f"{out} exists. Name another file, or replace a file with --overwrite.")
    reported = [name for name in cases.CASES if name not in cases.TUNING]
    datasets = list(dict.fromkeys(args.datasets or reported))
    for name in datasets:  # a missing package or download should not surface halfway
        cases.load_case(name)
    if absent := [name for name in METHODS if name not in available_methods()]:
        print(f'Leaving out {" and ".join(absent)}. To add them: pip install ".[rivals]"')
    out.parent.mkdir(parents=True, exist_ok=True)
    checkpoint, draft = (out.with_name(f"{out.name}.{end}") for end in ("progress", "draft"))
    summary = full_study(datasets, args.masks, checkpoint=checkpoint, n_jobs=args.jobs)
    summary.round(4).to_csv(draft, index=False)
    draft.replace(out)
    checkpoint.unlink()
    print(f"Wrote {out}.")
