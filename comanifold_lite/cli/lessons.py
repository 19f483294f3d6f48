"""`comanifold-lite lessons DIR`: copies of the notebooks to work in, or to grade with."""

import argparse
from pathlib import Path

HELP = "copy the tour and the lessons into a folder, with the exercises left blank"
CONFIG = "from comanifold_lite.course.grading import configure\n\nconfigure(get_config())\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="made if need be; no work in it is replaced")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--solutions", action="store_true", help="keep the answers and outputs")
    mode("--update", action="store_true", help="renew the old copies that were never edited")
    mode("--grading", action="store_true", help="make DIR an nbgrader course")


def run(args: argparse.Namespace) -> None:
    from ..course.copies import update_copies, write_copies

    if args.update:
        for line in update_copies(args.folder):
            print(line)
        return
    folder = Path(args.folder, "source/course" if args.grading else "")
    written = write_copies(folder, args.solutions or args.grading)
    new = sum(written.values())
    print(f"Wrote {new} of {len(written)} notebooks to {folder}.")
    if new < len(written):
        print("The others are there already and were left alone. Rename one to get a fresh copy.")
    if args.grading:
        config = Path(args.folder, "nbgrader_config.py").expanduser()
        if not config.exists():
            config.write_text(CONFIG, encoding="utf-8")
        elif "course.grading" not in config.read_text(encoding="utf-8"):
            print(f"{config} was left alone. Put these lines at its top:\n{CONFIG}")
