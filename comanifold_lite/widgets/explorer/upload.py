"""A place to drop a file. It arrives in pieces, as Jupyter drops any message over 10 MB."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget


class Upload(anywidget.AnyWidget):
    """The Python end of `upload.js`. Calls `received` with the bytes of each whole file."""

    _esm = Path(__file__).with_suffix(".js")
    _css = Path(__file__).with_suffix(".css")

    def __init__(self, received: Callable[[bytes], object]) -> None:
        super().__init__()
        self._received, self._pieces = received, list[memoryview]()
        self.on_msg(self._piece)

    def _piece(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._pieces = [*([] if message["first"] else self._pieces), *buffers]
        if message["last"]:
            content, self._pieces = b"".join(self._pieces), []
            self._received(content)
        self.send({})
