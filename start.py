"""Set up comanifold-lite in the folder .venv, then use it.

  python start.py                  open the tour in JupyterLab (options go to JupyterLab)
  python start.py test [...]       run the tests and the notebooks (options go to pytest)
  python start.py embed FILE ...   embed the rows and columns of a table
  python start.py lessons DIR ...  write student copies of the notebooks
  python start.py study ...        rerun the comparison of methods
  python start.py nbgrader ...     hand out and grade the lessons (see docs/teaching.md)

Only the first run installs anything. If it is interrupted, run it again.
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from hashlib import sha256
from pathlib import Path

# Old Pythons must get as far as this check. Python 2 stops on the next line, and shows it.
OLDEST: tuple = (3, 14)  # comanifold-lite needs Python 3.14 or newer: try python3 start.py
if sys.version_info < OLDEST:
    sys.exit(
        f"comanifold-lite needs Python {OLDEST[0]}.{OLDEST[1]} or newer, and this is "
        f"{sys.version.split()[0]}. Get one from https://www.python.org/downloads/"
    )

WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
LESSONS = ROOT / "my-lessons"
COMMANDS = ("embed", "lessons", "study")
KIT = ["-P", "-m", "comanifold_lite"]  # -P: files in the user's folder must not shadow modules
NBVAL = [
    "--nbval",
    "--nbval-current-env",
    "--nbval-sanitize-with=tests/nbval.cfg",
    "--nbval-cell-timeout=300",
]
WARM_UP = """
import comanifold_lite as cl

X = cl.datasets.checkerboard(24, 18).data
gappy = cl.hide(X, 0.3)
model = cl.CoManifold(progress=False).fit(gappy)
model.filled_, model.row_layout_, model.row_labels_, model.column_layout_, model.column_labels_
model.row_distances_, model.summary(), model.transform(cl.hide(X, 0.3, 1), layout=True)
cl.sweep(gappy, metric="slides").row_distances()
for majorizer in ("quadratic", "linear"):
    cl.cocluster(gappy, 1.0, 1.0, majorizer=majorizer)
rows, columns = cl.neighbor_graph(X), cl.neighbor_graph(X.T)
cl.convex_bicluster(X, rows, [0.1] * len(rows), columns, [0.1] * len(columns))
cl.plots  # matplotlib lists the fonts on its first import
"""


def main(argv: list[str]) -> int:
    if argv[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    command = argv[0] if argv and not argv[0].startswith("-") else None
    known = "test", *COMMANDS, "nbgrader"
    if command not in (None, *known):
        sys.exit(f"start.py has no command {command!r}. Choose from {', '.join(known)}.")

    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # our kernel, even if the user has their own
    set_up({"test": ".[test,lint]", "nbgrader": ".[grading]"}.get(command or "", "."))
    if command in COMMANDS:
        return hand_over([*KIT, *argv])
    if command == "nbgrader":
        return hand_over(["-P", "-m", *argv])
    os.chdir(ROOT)
    if command == "test":
        os.environ["COMANIFOLD_STILLS"] = "1"  # demos display as they do in the masters
        return hand_over(["-m", "pytest", *NBVAL, *argv[1:]])
    run([*KIT, "lessons", "--update", str(LESSONS)], f"Could not write the lessons into {LESSONS}.")
    say("Starting JupyterLab. Press Ctrl-C twice to stop it.")
    return hand_over(["-m", "jupyterlab", *lab_options(), *argv])


def set_up(target: str) -> None:
    """Bring the environment up to date. A step leaves its stamp only once it has finished."""
    unusable = f"sys.prefix == sys.base_prefix or sys.version_info < {sys.version_info[:2]}"
    if not succeeds(f"import sys; sys.exit({unusable})"):  # absent, broken, or an older Python's
        say(f"Making a Python environment in {VENV}")
        venv.create(VENV, clear=True, symlinks=not WINDOWS)

    project = ROOT / "pyproject.toml"
    installed = stamp(f"installed{target}", [project])
    if not installed.exists():
        install(target)
        installed.touch()
        stamp("installed.", [project]).touch()  # any target includes the plain one

    package = ROOT / "comanifold_lite"
    kernels = sorted([*package.glob("core/**/*.py"), *package.glob("model/**/*.py")])
    compiled = stamp("compiled", [project, *kernels])
    if not compiled.exists():
        say("Compiling the solvers. This happens once.")
        run(["-c", WARM_UP], f"The solvers did not compile. Delete {VENV} and try again.")
        compiled.touch()


def install(target: str) -> None:
    """Install this checkout, in editable mode, with its dependencies."""
    say("Installing packages. The first time, this takes a few minutes.")
    for old in VENV.glob("stamp-*"):
        old.unlink()
    # pip writes INSTALLER last. A package without it was cut short, yet pip would count it as
    # installed; once its record is gone, pip installs it again.
    for record in VENV.glob("Lib/*/*.dist-info" if WINDOWS else "lib/*/*/*.dist-info"):
        if not (record / "INSTALLER").exists():
            shutil.rmtree(record)
    if not succeeds("import importlib.metadata as m; m.version('pip')"):
        run(
            ["-m", "ensurepip", "--default-pip"],
            "This Python cannot set up pip. On Debian or Ubuntu: sudo apt install python3-venv",
        )
    run(
        ["-m", "pip", "install", "--disable-pip-version-check", "--editable", target],
        "The installation failed, and pip gives its reason above. Once that is mended, try again.",
    )


def stamp(step: str, files: list[Path]) -> Path:
    """Name the file that says a step was done on these contents, with the checkout at this path."""
    inputs = [step.encode(), os.fsencode(ROOT), *(file.read_bytes() for file in files)]
    return VENV / f"stamp-{sha256(b''.join(inputs)).hexdigest()[:16]}"


def lab_options() -> list[str]:
    """Serve the student's copies on loopback. JupyterLab makes a token and prints the address."""
    options = [
        "--ip=127.0.0.1",
        "--allow-root",
        "--log-level=WARN",
        f"--ServerApp.root_dir={LESSONS}",
        "--LabApp.default_url=/lab/tree/00_tour.ipynb",
    ]
    display = any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"]))
    return options if display or sys.platform in ("win32", "darwin") else [*options, "--no-browser"]


def succeeds(code: str) -> bool:
    """Whether the environment's Python exists and runs the code."""
    try:
        return subprocess.run([PYTHON, "-I", "-c", code], capture_output=True).returncode == 0
    except OSError:
        return False


def run(arguments: list[str], failure: str) -> None:
    """Run one set-up step. Its output goes to stderr, which leaves stdout to the user's command."""
    if subprocess.call([PYTHON, *arguments], cwd=ROOT, stdout=sys.stderr):
        sys.exit(failure)


def hand_over(arguments: list[str]) -> int:
    """Give the terminal, its signals and the exit status to the environment's Python."""
    if not WINDOWS:
        os.execv(PYTHON, [str(PYTHON), *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec; the child takes Ctrl-C
    return subprocess.call([PYTHON, *arguments])


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        say("\nStopped. Run the same command again to finish setting up.")
        sys.exit(130)
    except OSError as error:
        sys.exit(f"start.py: {error}")
