"""Find the table in a file from its first and last lines: separator, titles, header, notes."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from .cells import clean, is_gap, is_near_number, is_number, is_text, is_word, number
from .options import preview, spell
from .records import Record, filled, is_blank, is_comment, offset, records

GLANCE = 40  # guesses look at this many columns
_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|identifier|uuid)|id[\W_].*|index|key|code|no\.|nr\.?|#|unnamed: 0"
    r"|(row|user|item|sample|subject|patient|gene|respondent)id)|.*[a-z]I[Dd]"
)
_NOTE = re.compile(r"[#*†©]\s|\*|```|(?i:sources?|notes?)\s*:")


@dataclass
class Layout:
    """Where the table is, and what its first rows hold."""

    sep: str
    width: int
    names: list[str] | None  # None without a header
    first_line: int  # of the values
    rows: list[list[str]]  # a sample, padded to the width
    titles: list[str]  # the lines above the table

    @property
    def column_names(self) -> list[str]:
        """The names by which options and messages know the columns."""
        return self.names or [str(j) for j in range(self.width)]

    def is_used(self, j: int) -> bool:
        """Has column j a name, or content in the sample?"""
        return bool(self.names and self.names[j]) or any(row[j].strip() for row in self.rows)


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name.strip()))


def increases(values: list[float]) -> bool:
    return all(a < b for a, b in pairwise(values))


def sample(data: bytes, sep: str, most: int = 100) -> list[Record]:
    """Return the first records that are not blank; fewer if they are very wide."""
    found: list[Record] = []
    n = size = 0
    for line, cells in records(data, sep):
        if not is_blank(cells):
            found.append((line, cells))
            n, size = n + (not cells[0].startswith("#")), size + len(cells)
            if n >= most or len(found) >= 20 * most or (n >= 12 and size > 200 * most):
                break
    return found


def _usual_width(rows: list[list[str]]) -> int:
    """The commonest number of cells. Comments and one-cell titles vote only if alone."""
    voters = [row for row in rows if len(row) > 1 and not row[0].startswith("#")] or rows
    counts = Counter(len(row) for row in voters if any(map(is_number, row[:GLANCE])))
    counts = counts or Counter(map(len, voters))
    return max(counts, key=lambda width: (counts[width], width), default=0)


def find_separator(data: bytes) -> str:
    """Choose the separator that gives rows of equal length, and the most numbers."""
    start = data[: 1 << 20]
    scores = {",": 0.0}
    for sep in "\t;,| ":
        if sep.encode() not in start and not (sep == " " and b"\t" in start):
            continue
        with suppress(ValueError):
            rows = [cells for _, cells in sample(data, sep, 40)]
            rows = [row for row in rows if not row[0].startswith("#")] or rows
            if (width := _usual_width(rows)) > 1:
                even = [row for row in rows if len(row) == width]
                cells = [cell for row in even for cell in row[:GLANCE] if cell]
                share = sum(not is_word(cell) for cell in cells) / max(len(cells), 1)
                # Spaces occur inside labels and commas inside numbers, so both must do better.
                handicap = {" ": 0.25, ",": 0.05}.get(sep, 0)
                if sep == "," and width == 2:  # as when the one number of a line has a comma
                    handicap = 0.6
                scores[sep] = len(even) / len(rows) * (0.5 + share) * (1 - handicap)
    return max(scores, key=scores.__getitem__)


def find_layout(data: bytes, sep: str, header: bool | None, find_titles: bool) -> Layout:
    """Tell the titles, the header and the first values apart."""
    found = sample(data, sep)
    if not found:
        raise ValueError("The file is empty.")
    width = _usual_width([cells for _, cells in found])
    titles = []
    if find_titles:
        start = _find_start([cells for _, cells in found], width, sep, header)
        titles = [" ".join(cells).strip() for _, cells in found[:start]]
        found = found[start:]
    line, top = found[0]
    below = [(i, cells) for i, cells in found[1:] if not is_comment(cells, width, sep)]
    rows = [cells + [""] * (width - len(cells)) for _, cells in below]
    if header is None:
        header = _is_header(top, rows, width, sep)
    if header is None:
        raise ValueError(
            f"Line {line} ({preview(top, 4)}) could be the header or a row of values. "
            f"Say which with {spell('header', True)} or {spell('header', False)}."
        )
    if not header:
        return Layout(sep, width, None, line, [top + [""] * (width - len(top)), *rows], titles)
    if not rows:
        raise ValueError(f"The file has a header ({preview(top, 4)}) but no rows of values.")
    names = _names(top, rows, width, sep)
    if len(names) < width and any(row[len(names)].strip() for row in rows):
        raise ValueError(
            f"The header on line {line} has {len(names)} cells but the rows have {width}. "
            f"Correct it, or give the number of lines above the header with {spell('skip')}."
        )
    names += [""] * (width - len(names))
    rows = [row + [""] * (len(names) - len(row)) for row in rows]
    first_line = line + 1 + sum(cell.count("\n") for cell in top)
    return Layout(sep, len(names), names, first_line, rows, titles)


def _names(top: list[str], rows: list[list[str]], width: int, sep: str) -> list[str]:
    """Line a header up with its columns."""
    names = [clean(cell) for cell in top]
    if sep == " " and names[0] == "#" and len(names) == width + 1:  # from numpy.savetxt
        return names[1:]
    names[0] = names[0].removeprefix("# ")
    while len(names) > width and not names[-1]:
        names.pop()
    if len(names) == width - 1 and any(row[width - 1].strip() for row in rows):
        first = [row[0] for row in rows]
        whole = [float(cell) for cell in first if cell.strip().isdecimal()]
        if is_text(first) or len(set(whole)) == len(first):  # R leaves out the labels' cell
            return ["", *names]
    return names


def _find_start(rows: list[list[str]], width: int, sep: str, header: bool | None) -> int:
    """Count the titles. Each is a comment, a sentence, a lone word or a line above a header."""

    def fullness(i: int) -> float:
        row = rows[i]
        if len(row) > width + 1 and filled(row) > width:
            return 0
        corner = not row[0].strip() or len(row) == width - 1
        return min(filled(row) + corner, width) - row[0].startswith("#") / 2

    def holds_values(row: list[str]) -> bool:
        fits = len(row) >= width and not is_comment(row, width, sep)
        return fits and filled(row) >= min(width, 3) and any(map(is_number, row[:GLANCE]))

    last = next((i for i, row in enumerate(rows) if holds_values(row)), 0)
    for i in sorted(range(last + 1), key=lambda i: -fullness(i))[:10]:
        if header is False or len(rows[i]) < width - 1 or filled(rows[i]) < min(2, width - 1):
            continue
        if rows[i][0].startswith("#") and len(rows[i]) not in (width, width + (sep == " ")):
            continue
        below = [row for row in rows[i + 1 :] if len(row) >= width]
        if below and _is_header(rows[i], below, width, sep):
            return i
    for i, row in enumerate(rows):
        sentence = (len(row) < width or filled(row) == 1) and _is_sentence(" ".join(row))
        alone = len(row) == 1 < width - 1 and is_word(row[0])
        if not (sentence or alone or is_comment(row, width, sep)):
            return i
    return 0


def _is_header(top: list[str], rows: list[list[str]], width: int, sep: str) -> bool | None:
    """Does the top row differ from the rows below it? None if that cannot be told."""
    if not rows:
        return not any(map(is_number, top))
    names = _names(top, rows, width, sep)
    if len(names) < width and any(row[len(names)].strip() for row in rows):
        return any(map(is_word, top))
    if names[0] == "" and len(top) == width - 1:
        return True
    columns = list(zip(names[:GLANCE], *rows, strict=False))
    while len(columns) > 1 and is_blank(list(columns[0])):
        del columns[0]
    (corner, *first), others = columns[0], columns[1:]
    numeric = [column for column in others if not is_text(column[1:])]
    heads = [column[0] for column in numeric if not is_gap(column[0])]
    values = [value for value in map(number, heads) if value is not None]
    labeled = is_text(first)
    typos = sum(is_near_number(head) for head in heads if not is_number(head))
    if (heads and 2 * (len(values) + typos) <= len(heads)) or (labeled and not numeric):
        return True
    if is_identifier(corner) and not any(map(is_identifier, first)):
        return True
    if (corner == "" and labeled) or (is_word(corner) and not labeled):
        if is_near_number(corner):
            return False
        return None if re.match(r"-?\d+[.,]", corner) else True

    # The top row holds numbers: years, doses or positions, or else the first values.
    if not labeled and (value := number(corner)) is not None:
        numeric, values = [columns[0], *numeric], [value, *values]
    if len(values) < 2 or any(is_gap(column[0]) and any(column[1:]) for column in numeric):
        return False
    body = [
        [value for value in map(number, row) if value is not None]
        for row in zip(*(column[1:] for column in numeric), strict=True)
    ]
    cells = [value for row in body for value in row]
    whole = all(value.is_integer() for value in values)
    years = whole and all(1700 <= value <= 2200 for value in values)
    if years and len(set(values)) == len(values):
        in_order = increases(values) or increases(values[::-1])
        alike = 2 * sum(1700 <= cell <= 2200 for cell in cells) >= len(cells)
        if in_order or not alike:
            return None if alike else True
    unlike = whole and len(values) > 2 and 2 * sum(c.is_integer() for c in cells) < len(cells)
    ordered = increases(values) and 2 * sum(map(increases, body)) < len(body)
    if ordered and (unlike or len(values) >= 8):
        return True
    if ordered and corner == "" and increases([number(cell) or 0 for cell in first]):
        return True  # pandas' default labels on both axes
    doubtful = (ordered and len(values) > 2) or (unlike and len(set(values)) == len(values))
    return None if labeled and doubtful else False


def _is_sentence(text: str) -> bool:
    words = text.split()
    prose = 2 * sum(map(is_word, words)) > len(words)
    return bool(_NOTE.match(text)) or (prose and (len(words) > 3 or ": " in text))


def cut_body(data: bytes, layout: Layout, find_notes: bool) -> tuple[bytes, list[str]]:
    """Return the lines of values, and the notes below them."""
    start, end = offset(data, layout.first_line), len(data)
    notes: list[str] = []
    padding = b' \t"\x1a' + layout.sep.encode()
    while end > start:
        begin = max(data.rfind(b"\n", start, end) + 1, start)
        line = data[begin:end]
        if line.count(b'"') % 2:
            break
        if line.strip(padding):
            _, cells = next(records(line, layout.sep))
            above = data[max(data.rfind(b"\n", start, max(begin - 1, 0)) + 1, start) : begin]
            apart = begin > start and not above.strip(padding + b"\n")
            if not (find_notes and _is_note(cells, layout, apart)):
                break
            notes.insert(0, " ".join(cells).strip())
        end = begin - 1
    return data[start : max(end, start)], notes


def _is_note(cells: list[str], layout: Layout, apart: bool) -> bool:
    """A named row with no values stays a row unless it is marked or set apart as a note."""
    text = " ".join(cells).strip()
    if len(cells) == layout.width and filled(cells) > 1:
        return layout.sep == " " and bool(_NOTE.match(text)) and not is_number(cells[-1])
    if len(cells) == layout.width:
        return bool(_NOTE.match(text)) or (apart and _is_sentence(text))
    if is_comment(cells, layout.width, layout.sep) and filled(cells) == 1:
        return True
    prose = layout.sep == " " or not any(map(is_number, cells[1:]))
    return bool(_NOTE.match(text)) or (prose and _is_sentence(text))
