"""The rows of one sheet of a workbook, with numbers as numbers."""

import io
import posixpath
import re
from functools import reduce
from itertools import product
from typing import Any
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from ..model.prepare.inputs import MAX_CELLS
from .cells import as_text, is_number
from .lines import TOO_LARGE
from .options import Choice, locate, preview


def sheet_rows(stream: Any, xlsx: ZipFile | None, merges: bool, given: Any) -> list[list[Any]]:
    """Take the sheet asked for, or the only visible one that holds numbers."""
    import python_calamine as calamine

    def rows(name: str, most: int | None = None) -> list[list[Any]]:
        own = calamine.load_workbook(_vetted(xlsx, name, most is None)) if xlsx else book
        page = own.get_sheet_by_name(name, load_merged_cells=merges)
        table = page.to_python(False, most, preserve_errors=True, empty_as_none=True)
        for (top, left), (bottom, right) in page.merged_cell_ranges if merges else []:
            for row, j in product(table[top : bottom + 1], range(left, right + 1)):
                # Text that spans columns is a title, a heading or a note, and is said once.
                if j < len(row) and (j == left or not isinstance(table[top][left], str)):
                    row[j] = table[top][left]
        return [[getattr(cell, "value", cell) for cell in row] for row in table]

    def holds_numbers(name: str) -> bool:
        return sum(any(map(is_number, map(as_text, row))) for row in rows(name, 100)) > 1

    book = calamine.load_workbook(stream)
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [s.name for s in sheets]
    visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible] or names
    names = visible if given.sheet is None else [names[locate(given.sheet, names, "sheet")]]
    names = [name for name in names if len(names) == 1 or holds_numbers(name)] or names
    if len(names) > 1:
        cause = f"The workbook has several sheets: {preview(names, 12)}."
        raise Choice(cause, *({"sheet": name} for name in names))
    given.guesses.append(f"sheet {names[0]!r}")
    return rows(names[0])


def _vetted(xlsx: ZipFile, name: str, chosen: bool) -> io.BytesIO:
    """A copy without the sheet's blank texts, since calamine allocates every cell out to the last.
    It would also read a formula that was never calculated as a gap or a zero."""
    parts = {part: xlsx.read(part) for part in xlsx.namelist() if "/worksheets/" not in part}
    book, links = map(fromstring, (parts["xl/workbook.xml"], parts["xl/_rels/workbook.xml.rels"]))
    sheet = next(s for s in book.iterfind(".//{*}sheet") if s.get("name") == name)
    link = next(link for link in links if link.get("Id") in sheet.attrib.values())
    path = posixpath.join("/xl", link.attrib["Target"])[1:]
    texts = fromstring(parts.get("xl/sharedStrings.xml", "<none/>"))
    blank = b"|".join(b"%d" % k for k, t in enumerate(texts) if not "".join(t.itertext()).strip())
    empty = rb'<c [^>]*(t="s"[^>]*><v>(%b)</v>|><is><t[^>]*>\s*</t></is>)</c>' % blank
    parts[path] = xml = re.sub(empty, b"", xlsx.read(path))
    cells = re.findall(rb'<c r="([A-Z]+)(\d+)[^>]*[^/]>', xml) or [(b"A", b"1")]
    width = max(reduce(lambda n, c: 26 * n + c - 64, column, 0) for column in dict(cells))
    if width * int(cells[-1][1]) > 2 * MAX_CELLS:
        raise ValueError(f"{TOO_LARGE} Or clear any stray cell far from the table.")
    formulas = re.findall(rb'<c r="(\w+)"([^>]*)><f[^>]*>(?:[^<]*</f>)?(?:<v>([^<]+))?', xml)
    stale = b'fullCalcOnLoad="1"' in parts["xl/workbook.xml"] and {f[2] for f in formulas} == {b"0"}
    for cell, kind, result in formulas if chosen else []:
        if stale or not result and b't="str"' not in kind:
            raise ValueError(
                f"Cell {cell.decode()} holds a formula with no saved result. "
                "Open the workbook in a spreadsheet program and save it again."
            )
    with ZipFile(copy := io.BytesIO(), "w") as archive:
        for part, content in parts.items():
            archive.writestr(part, content)
    return io.BytesIO(copy.getvalue())
