"""The rows of one sheet of a workbook, with numbers as numbers."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from .cells import as_text, is_number
from .options import Choice, locate, preview


def sheet_rows(stream: Any, xlsx: bool, given: Any) -> Iterator[list[Any]]:
    """Take the sheet asked for, or the only visible one that holds numbers."""
    import openpyxl
    import python_calamine as calamine

    def rows(name: str) -> Iterator[list[Any]]:
        if not xlsx:
            page = book.get_sheet_by_name(name, load_merged_cells=False)
            return (
                [getattr(c, "value", c) for c in r] for r in page.iter_rows(preserve_errors=True)
            )
        # calamine would allocate all cells out to a stray one, and read a bare formula as a gap.
        saved = openpyxl.load_workbook(stream, read_only=True, data_only=True)[name]
        typed = openpyxl.load_workbook(stream, read_only=True)[name]
        return _results(saved, typed)

    def holds_numbers(name: str) -> bool:
        return sum(any(map(is_number, map(as_text, row))) for row in islice(rows(name), 100)) > 1

    book = calamine.load_workbook(stream)
    names = [s.name for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    hidden = [
        s.name for s in book.sheets_metadata if s.visible != calamine.SheetVisibleEnum.Visible
    ]
    if given.sheet is not None:
        names = [names[locate(given.sheet, names, "sheet")]]
    names = [name for name in names if name not in hidden] or names
    names = [name for name in names if len(names) == 1 or holds_numbers(name)] or names
    if len(names) > 1:
        cause = f"The workbook has several sheets: {preview(names, 12)}."
        raise Choice(cause, *({"sheet": name} for name in names))
    given.guesses.append(f"sheet {names[0]!r}")
    return rows(names[0])


def _results(saved: Any, typed: Any) -> Iterator[list[Any]]:
    saved.reset_dimensions(), typed.reset_dimensions()  # a file may misstate its size
    for results, cells in zip(saved.iter_rows(), typed.iter_rows(), strict=True):
        for result, cell in zip(results, cells, strict=True):
            if cell.data_type == "f" and result.value is None and result.data_type != "str":
                raise ValueError(
                    f"Cell {cell.coordinate} holds a formula with no saved result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
        yield [result.value for result in results]
