"""A demo in the browser: tiles go out as PNG, and moves of the controls and pointer come back."""

import base64
from html import escape
from pathlib import Path

import anywidget
import traitlets
from IPython.display import display

_HERE = Path(__file__).parent
# A saved notebook keeps a widget's place but not the widget, so Jupyter shows an error there.
# This style hides a place that holds nothing live, and else the still that follows it.
_STILL = """<div class="cl-still"><style>
.jp-OutputArea-child:has(+ * .cl-still):not(:has(.cl-live)),
.jp-OutputArea-child:has(.cl-live) + :has(.cl-still) {{ display: none; }}
</style><p><em>This is a still. To bring it to life, run the cells down to this one.</em></p>
{image}</div>"""


def still(png: bytes | None, text: str) -> dict[str, str]:
    """What to display after a widget whose root has the class `cl-live`, for when it is gone."""
    source = base64.b64encode(png or b"").decode()
    image = f'<img src="data:image/png;base64,{source}" alt="{escape(text)}">' if png else ""
    return {"text/html": _STILL.format(image=image), "text/plain": text}


class Canvas(anywidget.AnyWidget):
    """The Python end of `canvas.js`. Its `plan` is the panels, the controls and a first frame."""

    _esm = "".join(path.read_text("utf-8") for path in sorted(_HERE.glob("*.js")))
    _css = (_HERE / "canvas.css").read_text("utf-8")
    plan: traitlets.Dict = traitlets.Dict().tag(sync=True)

    def show(self, text: str, png: bytes, frame: dict | None) -> None:
        """Display the widget, and a still for when it is gone. Without a frame, only the still."""
        if frame is None:
            return display({"image/png": png, "text/plain": text}, raw=True)
        self.plan = self.plan | {"first": frame}
        display(self._repr_mimebundle_()[0] | {"text/plain": text}, raw=True)  # type: ignore[index]
        display(still(png, text), raw=True)
