"""The examples in the docs and docstrings run, and the docs' links lead somewhere."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest
from matplotlib import pyplot

import comanifold_lite as cl

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", [page.name for page in PAGES if ">>>" in page.read_text("utf-8")])
def test_a_pages_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), False, encoding="utf-8")
    pyplot.close("all")
    assert tried and not failed


# Each release's examples that now print something else, as the changelog says.
CHANGED = {
    "0.1.0": ["np.allclose", "sorted"],
    "0.2.0": ["np.allclose", "print", "model.row_profiles", "[round", "print"],
}


@pytest.mark.parametrize("release", CHANGED)
def test_the_examples_of_earlier_releases_still_run(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, differing = (ROOT / f"tests/examples-{release}.txt").read_text("utf-8"), []

    class Runner(doctest.DocTestRunner):
        def report_failure(self, out, test, example, got):
            differing.append(example.source.split("(")[0])

        def report_unexpected_exception(self, out, test, example, exc_info):
            raise exc_info[1]

    result = Runner().run(doctest.DocTestParser().get_doctest(text, {}, release, None, 0))
    pyplot.close("all")
    assert result.attempted > 40
    assert differing == CHANGED[release]


@pytest.mark.parametrize("module", ["tables.reader", "explorer"])
def test_a_docstrings_examples(module):
    failed, tried = doctest.testmod(import_module(f"comanifold_lite.{module}"))
    assert tried and not failed


def test_the_reference_names_every_public_function():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in cl.__all__ if name not in text and callable(getattr(cl, name))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def anchors(page):
    """Those that GitHub makes from the headings, and those written out."""
    text = page.read_text("utf-8")
    headings = re.findall(r"^#+ (.+)", text, re.MULTILINE)
    made = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return made + re.findall(r'<a (?:id|name)="(.+?)"', text)
