"""The examples in the docs and docstrings run, and the docs' links lead somewhere."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest
from matplotlib import pyplot

import comanifold_lite as cl

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", ["reference.md", "files.md"])
def test_a_pages_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), False, encoding="utf-8")
    pyplot.close("all")
    assert tried and not failed


@pytest.mark.parametrize("module", ["tables.reader", "tables.summary", "widgets.explorer"])
def test_a_docstrings_examples(module):
    failed, tried = doctest.testmod(import_module(f"comanifold_lite.{module}"))
    assert tried and not failed


def test_the_reference_names_every_public_function():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in cl._HOMES if name not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
