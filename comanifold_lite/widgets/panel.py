"""One tile of a demo's picture: a persistent Agg figure that redraws only what moves."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist, setp
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image


class Panel:
    """A still background, drawn by `build`, under moving artists, drawn by `move`.

    `left`, its place in the whole picture, and `size` are in inches.
    """

    def __init__(self, left: float, size: tuple[float, float], three_d: bool, dpi: float) -> None:
        self.left, self.three_d = left, three_d
        self.figure = Figure(size, dpi, facecolor="white")
        self.canvas = FigureCanvasAgg(self.figure)
        self.ax: Any = None
        self.update: Callable[..., Any] | None = None
        self.moving: list[Artist] = []
        self.changed = False
        self._added: list[Artist] = []
        self._background: Any = None
        self._frame: tuple[Any, ...] = ()

    def build(self, draw: Callable[..., Any], arguments: list[Any]) -> None:
        """Start from blank axes. If `draw` returns a function, that becomes `update`."""
        self.update, self.moving, self._added, self._frame = None, [], [], ()
        for old in self.figure.axes:  # dropping axes is much quicker than clearing them
            self.figure.delaxes(old)
        self.figure.clear()
        self.figure.set_layout_engine("constrained")
        self.ax = self.figure.add_subplot(projection="3d" if self.three_d else None)
        update = draw(self.ax, *arguments)
        self.update = update if callable(update) else None
        self._title = self.ax.get_title()
        self.changed = True

    def move(self, arguments: list[Any]) -> None:
        """Call `update`. What it adds or returns is moving, and what it added last time goes."""
        assert self.update is not None
        for artist in self._added:
            artist.remove()
        before = set(self.ax.get_children())
        try:
            returned = self.update(*arguments)
        finally:
            self._added = [artist for artist in self.ax.get_children() if artist not in before]
        returned = returned if isinstance(returned, list | tuple) else [returned]
        title = self.ax.title if self.ax.get_title() != self._title else None
        moving = (a for a in (*returned, *self._added, title) if isinstance(a, Artist))
        self.moving = sorted(dict.fromkeys(moving), key=Artist.get_zorder)
        self.changed = True

    def turn(self, dx: float, dy: float) -> None:
        """Rotate a 3-D panel by a drag, given as shares of its width and height."""
        self.ax.view_init(np.clip(self.ax.elev + 180 * dy, -90, 90), self.ax.azim - 180 * dx)
        self.changed = True

    def to_data(self, point: list[float]) -> list[float]:
        """Data coordinates of a point given as shares of the tile, from its top left."""
        shares = point[0], 1 - point[1]
        return (self.figure.transFigure - self.ax.transData).transform(shares).tolist()

    def render(self) -> None:
        """Blit the moving artists, after a new background if the limits or resolution changed."""
        self.changed = False
        if not self.figure.legends:
            _legend_below(self.ax)
        if self.update is None or self.three_d:
            self.canvas.draw()
            return
        if self._frame != self._current_frame():
            self._draw_background()
        self.canvas.restore_region(self._background)
        for artist in self.moving:
            self.figure.draw_artist(artist)

    def image(self) -> Image.Image:
        return Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")

    def _current_frame(self) -> tuple[Any, ...]:
        ax, titled = self.ax, self.ax.title in self.moving
        return self.figure.dpi, ax.viewLim.bounds, ax.get_xlabel(), ax.get_ylabel(), titled

    def _draw_background(self) -> None:
        shown: Any = [a for a in self.moving if a.get_visible() and a is not self.ax.title]
        setp(shown, visible=False)
        self.ax.title.set_alpha(int(self.ax.title not in self.moving))  # the layout leaves it room
        self.canvas.draw()
        self.ax.title.set_alpha(1)
        setp(shown, visible=True)
        self._background = self.canvas.copy_from_bbox(self.figure.bbox)
        self._frame = self._current_frame()


def _legend_below(ax: Any) -> None:
    """Under the axes, a legend covers no data, wherever the controls send them."""
    handles, names = ax.get_legend_handles_labels()
    if legend := ax.get_legend():
        handles, names = legend.legend_handles, [text.get_text() for text in legend.get_texts()]
        legend.remove()
    if names:
        rows = np.ceil(len(names) * (max(map(len, names)) + 5) / 13 / ax.figure.get_figwidth())
        ax.figure.legend(
            handles, names, loc="outside lower center", ncols=-int(-len(names) // rows)
        )


def png(image: Image.Image, compression: int = 1) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "png", compress_level=compression)
    return stream.getvalue()
