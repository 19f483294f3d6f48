"""Refuse a file that is far past the size limits while most of it is still unread."""

from ..model.inputs import MAX_CELLS, check_size
from .layout import find_separator, sample
from .records import is_blank, records
from .source import to_lines

SLACK = 1_000  # lines that may turn out to be titles or notes


def check_so_far(n: int, p: int, long: bool) -> None:
    """Judge n lines of p cells. Half of the columns may yet be set aside as text."""
    if long:
        if n - SLACK > MAX_CELLS:
            raise ValueError(
                f"The long table has more lines than the limit of {MAX_CELLS:,} cells. "
                "Keep a random sample, or the rows and columns that vary most."
            )
        return
    try:
        check_size(max(n - SLACK, 1), max(p // 2, 1))
    except ValueError:
        try:
            check_size(n, p)
        except ValueError as error:
            hint = " If it has one value a line, use long= (--long)." if p < 10 else ""
            raise ValueError(f"Stopped reading early. {error}{hint}") from None


def check_start(start: bytes, sep: str | None, long: bool) -> None:
    """Judge the first bytes of a text file. Only separators and line ends matter here."""
    head = to_lines(start[: 1 << 20].replace(b"\0", b"").decode("ascii", "ignore").encode())
    sep = sep or find_separator(head)
    widths = sorted(len(cells) for _, cells in sample(head, sep)) or [0]
    p = widths[len(widths) // 2]
    try:
        check_so_far(start.count(b"\n" if b"\n" in start else b"\r"), p, long)
    except ValueError:  # a rough count: blank lines and quoted line breaks are not rows
        lines = to_lines(start.replace(b"\0", b"").decode("ascii", "ignore").encode())
        rows = (cells for _, cells in records(lines, sep) if not is_blank(cells))
        check_so_far(sum(1 for _ in rows), p, long)
