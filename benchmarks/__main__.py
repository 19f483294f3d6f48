"""Print each benchmark as rows of a Markdown table."""

import argparse
import os
import platform
from importlib import import_module

from .timing import Row

NAMES = (
    "job",
    "startup",
    "convex",
    "diffusion",
    "reading",
    "sliders",
    "explorer",
    "features",
    "inside",
    "scale",
)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def line(row: Row) -> str:
    ratio = "" if row.ratio is None else f"{row.ratio:.{1 + (row.ratio < 1)}f}×"
    cells = row.case, duration(row.ours), row.rival, duration(row.theirs), ratio, row.note
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; by default, all")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark {min(unknown)!r}")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| case | ours | beside | its time | ratio | note |\n" + "| --- " * 6 + "|")
    for name in names:
        try:
            for row in import_module(f"{__package__}.{name}").run():
                print(line(row), flush=True)
        except ModuleNotFoundError as error:
            print(f"| {name} | | | | | needs {error.name}: see docs/performance.md |")


if __name__ == "__main__":
    main()
