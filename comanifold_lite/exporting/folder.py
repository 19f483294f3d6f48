"""Put a set of files into a folder: all of them, or none."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

FILES = "rows.csv", "columns.csv", "filled.csv", "fills.csv", "profiles.csv", "explorer.html"
FORMATS = "png", "pdf", "svg"


def check_folder(
    folder: str | os.PathLike[str], overwrite: bool, formats: Sequence[str]
) -> list[Path]:
    """Return the paths of the results, if the folder can take them and nothing would be lost."""
    if unknown := set(formats) - set(FORMATS):
        raise ValueError(f"The figure's formats are png, pdf and svg, not {unknown.pop()!r}.")
    folder = Path(folder).expanduser()
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"{nearest} is not a folder that you can write to. Name another.")
    figures = {kind: folder / f"figure.{kind}" for kind in FORMATS}
    paths = [folder / name for name in FILES] + [
        figures[k] for k in FORMATS if k in ("png", *formats)
    ]
    for path in filter(os.path.lexists, [*paths, *figures.values()]):
        if path.is_dir():
            raise ValueError(f"{path} is a folder. Name another place for the results.")
        if not overwrite or path not in paths:  # an old figure must not stand among new results
            way = "overwrite=True (--overwrite)" if path in paths else f"--format {path.suffix[1:]}"
            raise FileExistsError(f"{path} is already there. Name another folder, or use {way}.")
    return paths


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in, locked while this lasts. Those of killed runs are removed."""
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob(".unfinished-*"):
        with suppress(sqlite3.Error):
            _lock(old).close()
            shutil.rmtree(old, ignore_errors=True)
    with (
        tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as draft,
        ExitStack() as stack,
    ):
        with suppress(sqlite3.Error):  # where there are no locks, no draft counts as killed either
            stack.enter_context(closing(_lock(Path(draft))))
        yield Path(draft)


def _lock(draft: Path) -> sqlite3.Connection:
    """SQLite's file lock works on every platform, and ends with its process."""
    return sqlite3.connect(draft / "lock", timeout=0).execute("begin exclusive").connection


def publish(draft: Path, paths: list[Path]) -> None:
    """Move every old file out, then every new one in. If a move fails, undo those before it."""
    moves = [(path, draft / f"old-{path.name}") for path in paths if os.path.lexists(path)]
    with ExitStack() as undo:
        for source, target in moves + [(draft / path.name, path) for path in paths]:
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()
