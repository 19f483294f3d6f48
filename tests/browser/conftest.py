import os

import pytest
from lab import Lab, chromium, serve
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    # Playwright holds an event loop, which must be gone before other tests start kernels.
    with sync_playwright() as playwright:
        if (path := chromium(playwright)) is None:
            refuse = pytest.fail if os.environ.get("CI") else pytest.skip
            refuse("No Chromium found. Install it, or run: python -m playwright install chromium")
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with serve(folder) as address:
        yield Lab(browser, folder, address)
