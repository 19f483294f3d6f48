"""Execute master notebooks in place, and leave them fit to commit.

python -m comanifold_lite.course.refresh [NOTEBOOK ...]
"""

import base64
import io
import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

from .answers import masters
from .copies import save

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Run a notebook in an empty folder and save it, unless a cell fails."""
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(
            notebook, kernel_name="python3", force_raise_errors=True, coalesce_streams=True
        )
        client.execute(cwd=folder, env=os.environ | {"COMANIFOLD_STILLS": "1"})
    tidy(notebook)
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


def _shrink(png: str) -> str:
    image = Image.open(io.BytesIO(base64.b64decode(png)))
    if image.mode == "P":
        return png
    opaque = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    small, stream = opaque.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE), io.BytesIO()
    small.save(stream, "png", optimize=True)
    return base64.b64encode(stream.getvalue()).decode()


if __name__ == "__main__":
    for master in [Path(name) for name in sys.argv[1:]] or masters():
        refresh(master)
        print(f"{master.name}: {master.stat().st_size // 1000} kB")
