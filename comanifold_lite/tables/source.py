"""From a path or a binary file to text, whatever the container."""

import gzip
import io
import os
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes

from .options import spell

Source = str | os.PathLike[str] | IO[bytes] | bytes

FIRST_LOOK = 4 << 20  # bytes read before the size is first checked


def read_bytes(source: Source, check_start: Callable[[bytes], None]) -> bytes:
    """Read a file, unpacking gzip. `check_start` may refuse it before the end is reached."""
    with ExitStack() as stack:
        stream: Any
        if isinstance(source, str | os.PathLike):
            stream = stack.enter_context(Path(source).expanduser().open("rb"))
        elif isinstance(source, bytes | bytearray | memoryview):
            stream = io.BytesIO(source)
        elif hasattr(source, "read") and isinstance(source.read(0), bytes):
            stream = source
        else:
            raise TypeError(
                f"Give a path, bytes or a file opened with 'rb', not {type(source).__name__}."
            )
        if not stream.seekable():
            stream = io.BytesIO(stream.read())
        stream.seek(0)
        packed = stream.read(2) == b"\x1f\x8b"
        stream.seek(0)
        if packed:
            stream = stack.enter_context(gzip.GzipFile(fileobj=stream, mode="rb"))
        try:
            size = FIRST_LOOK
            while len(data := stream.read(size)) == size:
                if not is_workbook(data):
                    check_start(data)
                size *= 16
                stream.seek(0)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise ValueError(f"The gzip file is damaged or incomplete ({error}).") from None
    if data.startswith((b"\xd0\xcf\x11\xe0", b"%PDF-", b"\x89PNG", b"\x89HDF", b"PAR1\x15")):
        raise ValueError(
            "The file is neither text nor xlsx. Save it as CSV, or as xlsx with no password."
        )
    return data


def is_workbook(data: bytes) -> bool:
    """An xlsx file is a zip archive."""
    return data.startswith(b"PK\x03\x04")


def decode(data: bytes, encoding: str | None) -> bytes:
    """Turn text in any encoding into UTF-8."""
    if encoding is not None:
        try:
            return data.decode(encoding).encode()
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"{spell('encoding', encoding)} does not fit: {error}.") from None
    # A table is not prose, so scoring it as prose misleads: sample as little as possible.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=100.0,
    ).best()
    if match is None:
        raise ValueError(
            "The file is not UTF-8, UTF-16 or Windows-1252 text. "
            f"Name its encoding with {spell('encoding')}."
        )
    return data if match.encoding == "utf_8" else str(match).encode()


def to_lines(data: bytes) -> bytes:
    """Give UTF-8 text LF line ends. NUL, which would cut a cell short, becomes a space."""
    data = data.removeprefix(BOM_UTF8).removeprefix(BOM_UTF8).replace(b"\0", b" ")
    if b"\r" in data:
        data = b"\n".join(data.splitlines())
    return data
