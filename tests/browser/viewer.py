"""Drive the explorer's viewer with a mouse, and read what it has painted."""

import io

import numpy as np
from PIL import Image


class Viewer:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".cx").last
        self.root.locator(".cx-legend div").first.wait_for()
        self.root.scroll_into_view_if_needed()
        self.settle()

    def __getitem__(self, name):
        return self.root.locator(f"[name={name}]")

    def settle(self):
        frame = "await new Promise(requestAnimationFrame);"
        self.page.evaluate(f"async () => {{ {frame * 3} }}")

    def read(self, expression):
        self.settle()
        return self.root.evaluate(f"({{viewer}}) => {expression}")

    def corner(self, surface):
        box = self.read(f"viewer.{surface}.canvas.getBoundingClientRect().toJSON()")
        return np.floor(np.add([box["x"], box["y"]], 0.5)).astype(int)

    def cells(self, smoothed=False):
        """The left, top, width and height of a heatmap on the page."""
        (top, left), (height, width) = self.read("[viewer.heatmap.start, viewer.heatmap.size]")
        x, y = self.corner("heatmap") + (left + smoothed * (width + 10), top)
        return int(x), int(y), width, height

    def dots(self, axis=0):
        """Where each item's dot is on the page."""
        found = self.read(f"[[...viewer.dots[{axis}].xs], [...viewer.dots[{axis}].ys]]")
        return np.transpose(found) + self.corner(f"dots[{axis}]")

    def screen(self):
        self.page.mouse.move(0, 0)
        self.settle()
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"), int)

    def hover(self, x, y):
        """The tooltip's lines, as a dict. The first line of a dot's has no value."""
        self.page.mouse.move(float(x), float(y))
        tip = self.root.locator(".cx-tip").evaluate("tip => tip.hidden ? '' : tip.textContent")
        return dict(line.partition(": ")[::2] for line in tip.splitlines())

    def lasso(self, corners):
        self.page.mouse.move(*map(float, corners[0]))
        self.page.mouse.down()
        for corner in corners[1:]:
            self.page.mouse.move(*map(float, corner))
        self.page.mouse.up()

    def search(self, text):
        self["search"].fill(text)
        self.settle()

    def chosen(self, axis=0):
        return self.read(f"viewer.chosen[{axis}]")

    def answer(self):
        """The cells of the table beside the maps."""
        self.settle()
        lines = self.root.locator("aside tr:has(td)")
        return lines.evaluate_all("rows => rows.map((r) => [...r.cells].map((c) => c.textContent))")
