"""The kit outside its checkout, and the two descriptions of its environment."""

import os
import runpy
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
USE = """
import sys
import comanifold_lite as cl
from comanifold_lite import cli
from comanifold_lite.datasets import resources

assert cl.__file__.startswith(sys.argv[1]), cl.__file__
assert (resources.DATA.parent / "py.typed").exists()
assert cl.datasets.speeches().data.shape == (43, 100) and len(cl.comparison.stored_results())
assert cli.main(["lessons", "lessons"]) == 0
assert cli.main(["embed", str(resources.DATA / "senate.csv"), "--out", "results"]) == 0
cl.widgets.tangent().wait()
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def test_environment_yml_agrees_with_pyproject():
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())
    names = {item.replace("-base", "") for item in conda["dependencies"] if isinstance(item, str)}
    names |= set(conda["dependencies"][-1]["pip"]) - {"--editable ."}
    assert names == {*PROJECT["dependencies"], "pip", f"python{PROJECT['requires-python']}"}
    assert conda["channels"] == ["conda-forge", "nodefaults"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_read_only_install_works_outside_the_checkout(source, tmp_path):
    copy, site, work = (tmp_path / name for name in ("copy", "site", "work"))
    for folder in "comanifold_lite", "data", "notebooks":
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(ROOT / file, copy)
    pip, offline = (
        (sys.executable, "-m", "pip"),
        ("--no-deps", "--no-build-isolation", "--no-index"),
    )
    if source == "wheel":
        run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, copy)
        (target,) = tmp_path.glob("*.whl")
    else:
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        git = "git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@localhost"
        for step in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]:
            run(*git, *step)
        target = f"git+{copy.as_uri()}"
    run(*pip, "install", *offline, "--no-compile", "--target", site, target)
    shutil.rmtree(copy, ignore_errors=True)

    # Root ignores permissions, so make the cache folders impossible to create as well.
    for package in site.rglob("__init__.py"):
        (package.parent / "__pycache__").touch()
    before = sorted(site.rglob("*"))
    work.mkdir()
    env = os.environ | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    run(sys.executable, "-c", USE, site, cwd=work, env=env)
    assert sorted(site.rglob("*")) == before
    assert len(list(work.glob("lessons/*.ipynb"))) == len(list(ROOT.glob("notebooks/*.ipynb")))
    assert (work / "results/filled.csv").exists()


def test_start_py_uses_only_the_standard_library_and_names_its_commands():
    done = subprocess.run([sys.executable, "-S", ROOT / "start.py", "tset"], capture_output=True)
    assert done.returncode == 1 and b"test, embed, lessons, study" in done.stderr


def test_every_file_asks_for_the_pinned_python():
    pinned = (ROOT / ".python-version").read_text().strip()
    assert PROJECT["requires-python"] == f">={pinned}"
    assert runpy.run_path(ROOT / "start.py")["OLDEST"] == tuple(map(int, pinned.split(".")))


@pytest.fixture
def set_up(tmp_path):
    """start.py's set-up in a small checkout. It returns the commands that it would have run."""
    for file in "start.py", "pyproject.toml":
        shutil.copy(ROOT / file, tmp_path)
    function = runpy.run_path(tmp_path / "start.py")["set_up"]

    def call():
        commands = []
        function.__globals__["run"] = lambda arguments, failure: commands.append(arguments)
        function(".")
        return [command[1] if command[0] == "-m" else "compile" for command in commands]

    return call


@pytest.mark.parametrize("newer", [-1, 0, 1])
def test_only_an_older_pythons_environment_is_rebuilt(newer, set_up, tmp_path, monkeypatch):
    venv.create(tmp_path / ".venv", symlinks=os.name != "nt")
    set_up()
    (tmp_path / "my-lessons").mkdir()
    (tmp_path / "my-lessons/00_tour.ipynb").write_text("my answers")
    monkeypatch.setattr(sys, "version_info", (3, sys.version_info.minor + newer, 0))
    assert set_up() == (["ensurepip", "pip", "compile"] if newer > 0 else [])
    assert (tmp_path / "my-lessons/00_tour.ipynb").read_text() == "my answers"


def test_a_change_deep_in_the_model_is_compiled_again(set_up, tmp_path):
    kernel = tmp_path / "comanifold_lite/model/maps/tree.py"
    kernel.parent.mkdir(parents=True)
    kernel.write_text("old")
    set_up()
    kernel.write_text("new")
    assert [set_up(), set_up()] == [["compile"], []]


def test_a_type_checker_sees_the_lazy_names(tmp_path):
    pytest.importorskip("mypy")
    code = "import comanifold_lite as cl\nreveal_type(cl.CoManifold())\nreveal_type(cl.hide)"
    options = "--config-file=", "--follow-imports=silent", "--no-site-packages"
    command = [sys.executable, "-m", "mypy", *options, f"--cache-dir={tmp_path}", "-c", code]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert 'estimator.CoManifold"' in said and '"def (X' in said, said
