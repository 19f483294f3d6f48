"""The kit outside its checkout, and the two descriptions of its environment."""

import os
import shutil
import subprocess
import sys
import tomllib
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
