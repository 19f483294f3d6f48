"""Lines of text as lists of cells."""

import csv
import io
from collections.abc import Iterator

from .options import spell

Record = tuple[int, list[str]]  # the line on which it starts, counted from 1, and its cells


def records(data: bytes, sep: str, first_line: int = 1) -> Iterator[Record]:
    """Split lazily. A space as `sep` stands for any run of spaces and tabs."""
    lines: Iterator[str] = map(bytes.decode, io.BytesIO(data))
    if sep == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error:
        raise ValueError(
            f"Line {line} has a cell that does not end. Close its quotation mark, or name the "
            f"separator with {spell('sep')}."
        ) from None


def is_blank(cells: list[str]) -> bool:
    return not any(map(str.strip, cells))


def filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def is_comment(cells: list[str], width: int, sep: str) -> bool:
    """A line that starts with ``#`` is a comment, unless it has the shape of a row."""
    if not cells or not cells[0].startswith("#"):
        return False
    return len(cells) != width or (sep == " " and not cells[0].strip("#"))


def offset(data: bytes, line: int) -> int:
    """Return the byte at which a line starts."""
    position = 0
    for _ in range(line - 1):
        position = data.find(b"\n", position) + 1
        if not position:
            return len(data)
    return position


def without_lines(data: bytes, skip: int, footer: int, drop: list[int]) -> bytes:
    """Empty the lines that the user leaves out, so that the others keep their numbers."""
    if not (skip or footer or drop):
        return data
    lines = data.rstrip(b"\n").split(b"\n")
    if drop and max(drop) > len(lines):
        raise ValueError(f"{spell('drop', max(drop))} is past the last line, {len(lines)}.")
    unwanted = set(drop)
    kept = enumerate(lines[: max(len(lines) - footer, 0)], 1)
    return b"\n".join(b"" if i <= skip or i in unwanted else line for i, line in kept)
