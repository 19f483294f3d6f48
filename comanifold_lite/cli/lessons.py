"""`comanifold-lite lessons DIR`: copies of the notebooks to work in."""

import argparse

HELP = "copy the tour and the lessons into a folder, with the exercises left blank"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="made if need be; no file in it is replaced")
    parser.add_argument("--solutions", action="store_true", help="keep the answers and outputs")


def run(args: argparse.Namespace) -> None:
    from ..course.copies import write_copies

    written = write_copies(args.folder, args.solutions)
    new = sum(written.values())
    print(f"Wrote {new} of {len(written)} notebooks to {args.folder}.")
    if new < len(written):
        print("The others are there already and were left alone. Rename one to get a fresh copy.")
