"""A private JupyterLab on loopback and a Chromium to drive it, for tests and benchmarks."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat

PATIENCE = 120  # seconds; only a failure waits this long
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
NOTEBOOK = "jupyterapp.shell.currentWidget"


def chromium(playwright):
    """The path of a Chromium on PATH, or else of Playwright's own, or None."""
    names = "chromium", "google-chrome", "chromium-browser", playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def serve(folder):
    """Run JupyterLab with everything that it writes under `folder`, and yield its address."""
    (folder / "work").mkdir()
    for plugin, values in SETTINGS.items():
        path = folder / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex()
    homes = {f"JUPYTER_{k.upper()}_DIR": str(folder / k) for k in ("config", "data", "runtime")}
    env = os.environ | homes | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(folder / "ipython")}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with (folder / "log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder / "work", env=env, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + PATIENCE
        while not any(path.stat().st_size for path in folder.glob("runtime/jpserver-*.html")):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{(folder / 'log').read_text()}")
            time.sleep(0.1)
        port = json.loads(next(folder.glob("runtime/jpserver-*.json")).read_text())["port"]
        yield f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()
        try:
            server.wait(60)
        finally:
            server.kill()


class Lab:
    """Opens notebooks from the folder `work` in a browser."""

    def __init__(self, browser, folder, address):
        self.browser, self.work, (self.url, self.token) = browser, folder / "work", address

    @contextmanager
    def open(self, notebook, **page_options):
        """Yield a page on a notebook, given as a path under `work` or as a list of code cells."""
        name = secrets.token_hex(4)
        if not isinstance(notebook, Path):
            cells = [nbformat.v4.new_code_cell(source) for source in notebook]
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = self.work / f"{name}.ipynb"
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), notebook)
        page = self.browser.new_page(**{"viewport": {"width": 1300, "height": 1100}} | page_options)
        page.set_default_timeout(1000 * PATIENCE)
        try:
            path = notebook.relative_to(self.work).as_posix()
            page.goto(f"{self.url}/lab/workspaces/{name}/tree/{path}?token={self.token}")
            kernel = f"window.{NOTEBOOK}?.sessionContext?.session?.kernel".replace(
                ".shell", "?.shell"
            )
            page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'", polling=100)
            page.evaluate(f"{kernel}.info.then(() => jupyterapp.shell.collapseLeft())")
            yield page
        finally:
            page.close()
            self._stop_kernels()

    def _stop_kernels(self):
        client = self.browser.new_context(
            extra_http_headers={"Authorization": f"token {self.token}"}
        )
        for session in client.request.get(f"{self.url}/api/sessions", timeout=0).json():
            client.request.delete(f"{self.url}/api/sessions/{session['id']}", timeout=0)
        client.close()


def run(page, cells=None):
    """Run the cells at these positions, by default all, going on past errors. Return their text."""
    return page.evaluate(
        f"""async ([cells, patience]) => {{
            const notebook = {NOTEBOOK}.content, texts = [];
            const late = new Promise((_, fail) => setTimeout(fail, patience, "A cell hung."));
            for (const i of cells ?? notebook.widgets.keys()) {{
                const model = notebook.widgets[i].model;
                if (model.type !== "code") continue;
                notebook.activeCellIndex = i;
                await Promise.race([jupyterapp.commands.execute("notebook:run-cell"), late]);
                texts.push(model.outputs.toJSON().map((o) => o.text ?? o.ename ?? "").join(""));
            }}
            return texts;
        }}""",
        [cells, 2000 * PATIENCE],
    )


def pixels(demo, panel):
    """A fingerprint of one panel of a demo, as the browser has painted it."""
    return demo.locator(f"canvas[data-panel={panel}]").evaluate("c => c.toDataURL()")


def until(condition):
    """Wait for a condition to hold, and return its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "The page never reached the expected state."
        time.sleep(0.1)
    return value


def settled(demo):
    """Wait until a demo has been painted at its own width and is not busy, or shows an error."""
    demo.scroll_into_view_if_needed()
    check = """demo => {
        const part = (name) => demo.querySelector(`.cl-${name}`);
        const sharp = (c) => Math.abs(c.width - c.clientWidth * devicePixelRatio) < 3;
        const idle = demo.dataset.frames > 0 && part("busy").hidden;
        return part("error").textContent
            || (idle && [...demo.querySelectorAll("canvas")].every(sharp));
    }"""
    until(lambda: demo.evaluate(check))
    return demo


def drag_slider(demo, label, share):
    """Drag the slider of this label, with the mouse, to a share of its length."""
    page, slider = demo.page, demo.get_by_role("slider", name=label, exact=True)
    slider.hover()
    track = slider.bounding_box()
    page.mouse.down()
    page.mouse.move(track["x"] + share * track["width"], track["y"] + track["height"] / 2, steps=8)
    page.mouse.up()
