"""A demo in the browser: tiles go out as PNG, and moves of the controls and pointer come back."""

import base64
from html import escape
from pathlib import Path

import anywidget
import traitlets
from IPython.display import display

_HERE = Path(__file__).parent
# A saved notebook keeps a widget's place but not the widget, so Jupyter shows an error there.
# This style hides a place without a live demo, and a live demo hides its still.
_STILL = """<div class="cl-still cl-still-{id}"><style>
.jp-OutputArea-child:has(+ * .cl-still):not(:has(.cl-demo)) {{ display: none; }}
</style><p><em>This is a still. To use the demo, run the cells down to this one.</em></p>
<img src="data:image/png;base64,{png}" alt="{text}"></div>"""


class Canvas(anywidget.AnyWidget):
    """The Python end of `canvas.js`. Its `plan` is the panels, the controls and a first frame."""

    _esm = "".join(path.read_text("utf-8") for path in sorted(_HERE.glob("*.js")))
    _css = (_HERE / "canvas.css").read_text("utf-8")
    plan: traitlets.Dict = traitlets.Dict().tag(sync=True)

    def show(self, text: str, still: bytes, frame: dict | None) -> None:
        """Display the widget, and a still for when it is gone. Without a frame, only the still."""
        png = base64.b64encode(still).decode()
        if frame is None:
            return display({"image/png": png, "text/plain": text}, raw=True)
        self.plan = self.plan | {"id": self.model_id, "first": frame}
        page = _STILL.format(id=self.model_id, png=png, text=escape(text))
        display(self._repr_mimebundle_()[0] | {"text/plain": text}, raw=True)  # type: ignore[index]
        display({"text/html": page, "text/plain": text}, raw=True)
