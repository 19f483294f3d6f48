"""Put a set of files into a folder: all of them, or none."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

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
    figures = [folder / f"figure.{kind}" for kind in FORMATS]
    paths = [folder / name for name in FILES]
    paths += [path for path in figures if path.suffix[1:] in ("png", *formats)]
    for path in filter(os.path.lexists, paths + figures):
        if path.is_dir():
            raise ValueError(f"{path} is a folder. Name another place for the results.")
        if not overwrite or path not in paths:  # an old figure must not stand among new results
            way = "overwrite=True (--overwrite)" if path in paths else f"--format {path.suffix[1:]}"
            raise FileExistsError(f"{path} is already there. Name another folder, or use {way}.")
    return paths


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden folder to write in. tempfile's would make the files private on Windows."""
    (draft := folder / f".unfinished-{uuid4().hex[:8]}").mkdir(parents=True)
    try:
        yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def publish(draft: Path, paths: list[Path]) -> None:
    """Move every old file out, then every new one in. If a move fails, undo those before it."""
    moves = [(path, draft / f"old-{path.name}") for path in paths if os.path.lexists(path)]
    with ExitStack() as undo:
        for source, target in moves + [(draft / path.name, path) for path in paths]:
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()
