"""Open a file, whatever holds the table: an archive, a workbook, Parquet or text."""

import bz2
import gzip
import io
import lzma
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
from charset_normalizer import from_bytes

from ..model.prepare.inputs import MAX_CELLS
from .lines import TOO_LARGE, Lines
from .options import Choice, preview
from .workbook import sheet_rows

_SAVE = "Save the table as one CSV or xlsx file."
_PACKED: dict[bytes, Any] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}


def open_lines(source: Any, given: Any) -> Lines:
    """`given` holds the options of `read_table`, and collects the guesses."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            if not (path := Path(source).expanduser()).exists():
                raise FileNotFoundError(f"There is no {path.name!r} in {path.absolute().parent}.")
            source = stack.enter_context(path.open("rb"))
        elif isinstance(source, bytes | bytearray | memoryview):
            source = io.BytesIO(source)
        elif not (hasattr(source, "read") and isinstance(source.read(0), bytes)):
            raise TypeError(f"Give a path, bytes or a file opened with 'rb', not {type(source)}.")
        try:
            return _lines(source if source.seekable() else io.BytesIO(source.read()), given, stack)
        except UnicodeError:
            cause = f"The text is not {given.encoding or 'UTF-8, UTF-16 or Windows-1252'}."
            others = ({"encoding": name} for name in ("gbk", "shift_jis", "cp1251", "mac_roman"))
            raise Choice(f"{cause} Name its encoding, which may be another.", *others) from None
        except ImportError:
            raise ValueError("Parquet needs pyarrow. Install that, or save it as CSV.") from None
        except Exception as error:  # each library has errors of its own for a damaged file
            if type(error) in (ValueError, Choice, MemoryError):
                raise
            cause = "The file is damaged, cut short or locked with a password."
            raise ValueError(f"{cause} Get it again, or save it as plain CSV.") from error


def _lines(stream: Any, given: Any, stack: ExitStack) -> Lines:
    """Go by the first bytes, since an upload has no name."""
    start, files = _start(stream, 4), []
    if start[:3] in _PACKED:
        return _lines(stack.enter_context(_PACKED[start[:3]](stream)), given, stack)
    if start == b"PK\x03\x04":
        archive = zipfile.ZipFile(stream)
        files = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.", name)]
        if len(files) == 1:
            return _lines(stack.enter_context(archive.open(files[0])), given, stack)
    if start == b"\xd0\xcf\x11\xe0" or "content.xml" in files or "xl/workbook.xml" in files:
        stream.seek(0)
        xlsx = archive if "xl/workbook.xml" in files else None
        merges = "content.xml" not in files  # calamine knows none in ods
        return Lines(sheet_rows(stream, xlsx, merges, given), "", given)
    if files:
        raise ValueError(f"The archive of {preview(files, 3)} is not a supported format. {_SAVE}")
    if given.sheet is not None:
        raise ValueError("The file is not a workbook, so leave out sheet= (--sheet).")
    if start == b"PAR1":
        given.header = True
        return Lines(_parquet_rows(stream), "", given)
    encoding = given.encoding or _encoding(stream)
    head = _start(stream, 2000).decode(encoding, "replace")
    binary = len(re.findall(r"[\0-\x08\x0e-\x19]", head)) > 1 + len(head) / 50
    if binary or re.match(r'%PDF|\s*(<[?!]|<html|<table|[\[{]\s*["\[{])', head):
        raise ValueError(f"The file is not in a supported format. {_SAVE}")
    given.guesses += [f"encoding assumed: {encoding}"] * (encoding not in (given.encoding, "utf_8"))
    stack.callback((text := io.TextIOWrapper(stream, encoding)).detach)  # the caller's stays open
    return Lines(text, given.sep, given)


def _start(stream: Any, size: int) -> bytes:
    return (stream.seek(0), stream.read(size), stream.seek(0))[1]


def _encoding(stream: Any) -> str:
    """Judge the first block that is not plain ASCII, cut after a whole character."""
    blocks = islice(iter(partial(stream.read, 1 << 20), b""), 256)
    block = next((block for block in blocks if not block.isascii()), b"ascii")
    block = block.rstrip(bytes(range(128, 256))) if len(block) == 1 << 20 else block
    known = ["utf_8", "utf_16", "cp1252"]  # a table is not prose, so score as little as possible
    block += b"\0" * (len(block) % 2)
    match = from_bytes(block, 1, 1, 100.0, cp_isolation=known, preemptive_behaviour=False).best()
    return match.encoding if match else "utf_8"


def _parquet_rows(stream: Any) -> Iterator[list[Any]]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(stream)
    if file.metadata.num_rows * file.metadata.num_columns > 4 * MAX_CELLS:
        raise ValueError(TOO_LARGE)
    frame = file.read(use_pandas_metadata=True).to_pandas(integer_object_nulls=True)
    if frame.index.name or not isinstance(frame.index, pd.RangeIndex):
        frame = frame.rename_axis([name or "" for name in frame.index.names]).reset_index()
    return map(list, chain([frame.columns], frame.itertuples(index=False, name=None)))
