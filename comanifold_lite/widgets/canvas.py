"""The picture in the browser: tiles go out as PNG, and pointer events come back."""

from pathlib import Path

import anywidget
import traitlets


class Canvas(anywidget.AnyWidget):
    """The Python end of `canvas.js`.

    Attributes
    ----------
    aspect : float
        Width over height.
    panels : list of dict
        Each panel's `name`, its `box` in shares of the picture and the `gestures` that it takes.
    first : dict
        What to show until the kernel answers: a frame, with its tiles under `images`.
    """

    _esm = Path(__file__).with_suffix(".js")
    _css = Path(__file__).with_suffix(".css")
    aspect = traitlets.Float(1).tag(sync=True)
    panels: traitlets.List = traitlets.List().tag(sync=True)
    first: traitlets.Dict = traitlets.Dict().tag(sync=True)
