"""Drive the explorer's viewer with a mouse, and read what it has painted."""

import io

import numpy as np
from PIL import Image

CROWDING = """root => {
    const parts = [...root.querySelectorAll("select, input, output, b, canvas, .cx-legend, table")]
        .filter((part) => part.checkVisibility() && part.type !== "file");
    const pen = document.createElement("canvas").getContext("2d"), faults = [];
    const name = (part) => part.name || part.ariaLabel || part.textContent;
    for (const [i, part] of parts.entries()) {
        const a = part.getBoundingClientRect();
        pen.font = getComputedStyle(part).font;
        const text = part.selectedOptions?.[0].text;
        if (text && pen.measureText(text).width + 22 > a.width) faults.push(`${name(part)} is cut`);
        if (a.right > root.getBoundingClientRect().right) faults.push(`${name(part)} sticks out`);
        for (const other of parts.slice(0, i)) {
            const b = other.getBoundingClientRect();
            const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
            const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
            if (across > 1 && down > 1) faults.push(`${name(part)} is over ${name(other)}`);
        }
    }
    return faults;
}"""


class Viewer:
    def __init__(self, page):
        self.page, self.root = page, page.locator(".cx").last
        self.root.locator(".cx-legend > *").first.wait_for()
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
        return self.tip()

    def tip(self):
        tip = self.root.locator(".cx-tip").evaluate("tip => tip.hidden ? '' : tip.textContent")
        return dict(line.partition(": ")[::2] for line in tip.splitlines())

    def lasso(self, corners):
        self.page.mouse.move(*map(float, corners[0]))
        self.page.mouse.down()
        for corner in corners[1:]:
            self.page.mouse.move(*map(float, corner))
        self.page.mouse.up()

    def touch(self, *frames):
        """Put fingers down at the first frame's points, move them through the rest, and lift."""
        session = self.page.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * (len(frames) - 1), "touchEnd"]
        for kind, points in zip(kinds, [*frames, []], strict=True):
            fingers = [{"x": float(x), "y": float(y), "id": i} for i, (x, y) in enumerate(points)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
            self.settle()

    def crowding(self):
        """What overlaps, is cut short or sticks out, among the controls and the panels."""
        self.settle()
        return self.root.evaluate(CROWDING)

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
