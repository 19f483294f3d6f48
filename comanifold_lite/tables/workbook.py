"""One sheet of an xlsx workbook as CSV text, so that a single reader serves both."""

import csv
import io
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any
from zipfile import BadZipFile

from openpyxl import load_workbook

from .cells import is_number
from .limits import check_so_far
from .options import Column, locate, preview, spell


def sheet_as_csv(data: bytes, sheet: Column | None, decimal: str, long: bool) -> tuple[str, str]:
    """Return the sheet's text and its name."""
    try:
        book = load_workbook(io.BytesIO(data), read_only=True)
        page = _choose(book.worksheets, sheet)
        rows: list[list[str]] = []
        n = p = 0
        for cells in _rows(data, page):
            row = [_as_text(cell.value, decimal) for cell in cells]
            while row and not row[-1]:
                row.pop()
            rows.append(row)
            n, p = n + bool(row), max(p, len(row))
            check_so_far(n, p, long)
    except (BadZipFile, KeyError, OSError, SyntaxError, zlib.error) as error:
        raise ValueError(
            f"The file is a zip archive but not a readable xlsx workbook ({error}). "
            "Unpack it, or save it again as xlsx or CSV."
        ) from None
    text = io.StringIO()
    csv.writer(text).writerows(row + [""] * (p - len(row)) if row else [] for row in rows)
    return text.getvalue(), page.title


def _choose(pages: list[Any], sheet: Column | None) -> Any:
    """Take the sheet asked for, or the only visible one that holds rows of numbers."""
    if sheet is not None:
        return pages[locate(sheet, [page.title for page in pages], "sheet")]
    visible = [page for page in pages if page.sheet_state == "visible"] or pages
    tables = [page for page in visible if len(visible) == 1 or _holds_numbers(page)] or visible
    if len(tables) > 1:
        titles = [page.title for page in tables]
        raise ValueError(
            f"The workbook has several sheets: {preview(titles, 12)}. "
            f"Choose one, as in {spell('sheet', titles[0])}."
        )
    return tables[0]


def _holds_numbers(page: Any) -> bool:
    page.reset_dimensions()
    rows = ([str(value) for value in row] for row in islice(page.values, 100))
    return sum(any(is_number(cell) or cell[:1] == "=" for cell in row) for row in rows) > 1


def _rows(data: bytes, page: Any) -> Iterator[list[Any]]:
    """Yield the cells, with each formula's saved result in its place."""
    page.reset_dimensions()  # the size that a file declares may be wrong
    results = None
    for i, row in enumerate(page.iter_rows()):
        if results is None and any(cell.data_type == "f" for cell in row):
            saved = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[page.title]
            saved.reset_dimensions()
            results = islice(saved.iter_rows(), i, None)
        computed = row if results is None else next(results)
        for cell, result in zip(row, computed, strict=True):
            if cell.data_type == "f" and result.value is None and result.data_type != "str":
                raise ValueError(
                    f"Cell {cell.coordinate} holds a formula with no saved result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
        yield computed


def _as_text(value: Any, decimal: str) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text.replace(".", decimal)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
