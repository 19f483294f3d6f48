"""Execute master notebooks in place, and leave them fit to commit.

python -m comanifold_lite.course.refresh [NOTEBOOK ...]
"""

import argparse
import base64
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from PIL import Image

from .answers import masters
from .copies import save

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Run a notebook in an empty folder and save it, unless a cell fails or has a fault."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook, kernel_name="python3", force_raise_errors=True, coalesce_streams=True
        )
        client.execute(cwd=folder, env=os.environ | {"COMANIFOLD_STILLS": "1"})
    tidy(notebook)
    if found := list(faults(notebook)):
        raise ValueError("\n".join(found))
    save(notebook, path)


def tidy(notebook: NotebookNode) -> None:
    """Drop timings and versions, and bring pictures down to 256 colors."""
    notebook.metadata = nbformat.from_dict(_METADATA)
    for cell in notebook.cells:
        kept = cell.metadata.keys() & {"nbgrader", "tags"}
        cell.metadata = NotebookNode({key: cell.metadata[key] for key in kept})
        for output in cell.get("outputs", []):
            if "image/png" in (data := output.get("data", {})):
                data["image/png"] = _shrink(data["image/png"])


def faults(notebook: NotebookNode) -> Iterator[str]:
    """What `tidy` cannot mend, since a rerun under nbval would bring it back."""
    places = sys.prefix, Path.home(), tempfile.gettempdir(), masters()[0].parents[1]
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for count, cell in enumerate(code, 1):
        if cell.execution_count != count:
            yield f"Code cell {count} was not run in its turn. Refresh the notebook."
        for output in cell.outputs:
            text = output.get("text") or output.get("data", {}).get("text/plain", "")
            if output.output_type == "error" or output.get("name") == "stderr":
                yield f"Code cell {count} fails or warns. Remove the cause: {text}"
            elif " at 0x" in text or any(str(Path(place, "_"))[:-1] in text for place in places):
                yield f"Code cell {count} shows a path or an address. Leave it out: {text}"


def _shrink(png: str) -> str:
    image = Image.open(io.BytesIO(base64.b64decode(png)))
    if image.mode == "P":
        return png
    opaque = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    small, stream = opaque.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE), io.BytesIO()
    small.save(stream, "png", optimize=True)
    return base64.b64encode(stream.getvalue()).decode()


def main() -> None:
    parser = argparse.ArgumentParser(description="Execute master notebooks in place.")
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, all of them")
    for path in parser.parse_args().notebooks or masters():
        try:
            refresh(path)
        except (CellExecutionError, OSError, ValueError) as error:
            sys.exit(f"{path.name} is unchanged.\n{error}")
        print(f"{path.name}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
