"""The saved page in Firefox, driven by WebDriver BiDi: Playwright needs a build of its own."""

import base64
import io
import itertools
import json
import os
import shutil
import subprocess
from contextlib import closing

import numpy as np
import pytest
import websocket
from lab import PATIENCE, until
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path
from PIL import Image
from viewer import CROWDING

import comanifold_lite as cl

SENATE = cl.datasets.senate()


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers = socket, itertools.count()
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.numbers), "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, path, width):
        size = {"width": width, "height": 900}
        self.call("browsingContext.setViewport", context=self.tab, viewport=size)
        self.call("browsingContext.navigate", context=self.tab, url=path.as_uri(), wait="complete")
        until(lambda: self.read("viewer.dots[0].width"))

    def read(self, expression):
        script = f"""(async () => {{
            for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
            const root = document.querySelector(".cx"), {{ viewer }} = root;
            return JSON.stringify({expression});
        }})()"""
        target = {"context": self.tab}
        reply = self.call("script.evaluate", expression=script, target=target, awaitPromise=True)
        return json.loads(reply["result"]["value"])

    def drag(self, points):
        first, *rest = ({"type": "pointerMove", "x": int(x), "y": int(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self.call("input.performActions", context=self.tab, actions=[mouse])

    def screen(self):
        png = self.call("browsingContext.captureScreenshot", context=self.tab)["data"]
        return Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Firefox found on PATH.")
    profile = tmp_path_factory.mktemp("firefox")
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    process = subprocess.Popen([program, *options], stderr=subprocess.DEVNULL)
    try:
        notice = profile / "WebDriverBiDiServer.json"
        port = json.loads(until(lambda: notice.exists() and notice.read_text()))["ws_port"]
        address = f"ws://127.0.0.1:{port}/session"
        with closing(websocket.create_connection(address, PATIENCE, suppress_origin=True)) as line:
            yield Firefox(line)
    finally:
        process.terminate()
        process.wait(PATIENCE)


@pytest.mark.parametrize("width", [390, 900, 1280])
def test_firefox_lays_out_paints_and_answers_a_lasso(firefox, width, tmp_path):
    explorer = cl.explore(SENATE)
    firefox.open(explorer.save(tmp_path / "senate.html"), width)
    assert firefox.read(f"({CROWDING})(root)") == []
    assert firefox.read("document.documentElement.scrollWidth") <= width
    box = firefox.read("viewer.dots[0].canvas.getBoundingClientRect()")
    corner = np.floor(np.add([box["x"], box["y"]], 0.5))
    dots = np.transpose(firefox.read("[[...viewer.dots[0].xs], [...viewer.dots[0].ys]]")) + corner
    party = ["Democrat", "Republican"].index(SENATE.row_annotations["party"].iloc[-1])
    color = firefox.screen().getpixel(tuple(dots[-1].astype(int)))
    np.testing.assert_allclose(color, 255 * to_rgba_array(cl.plots.PALETTE)[party, :3], atol=1)
    size = box["width"] // 2, box["height"] - 8
    outline = corner + 4 + np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    firefox.drag(outline := outline.astype(int))
    inside = Path(outline).contains_points(dots)
    assert firefox.read("viewer.chosen[0]") == list(np.flatnonzero(inside)) and inside.sum() > 10
    effects = firefox.read("[...root.querySelectorAll('td:last-child')].map((td) => td.innerText)")
    expected = explorer.model.row_profiles(inside)["effect"].abs()[:12]
    np.testing.assert_allclose(np.abs(np.array(effects, float)), expected, atol=0.0051)
    firefox.screen().save(tmp_path / "firefox.png")  # to look at, with pytest's --basetemp
