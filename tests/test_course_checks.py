"""Checks refuse what is wrong, accept what is right, and give only true hints."""

import linecache
import re
import textwrap

import nbformat
import numba
import numpy as np
import pandas as pd
import pytest
import right_forms
from course_support import read_master
from mutants import mutants
from scipy import sparse

import comanifold_lite as cl
from comanifold_lite.course import CheckFailed, check, recall
from comanifold_lite.course.answers import definitions, edited, namespace
from comanifold_lite.course.checks import _run, catalog, passes
from comanifold_lite.course.copies import student_copy
from comanifold_lite.course.values import parts

# The mutants that are still right answers, by a piece of the changed line.
STILL_RIGHT = {
    "a length does not depend on the sign": [
        *["X - X[:, None]", "filled - filled[:, None]", "norm(x - y)", "(y - x)[~", "(U - X) ** 2"],
        *["guesses - X", "[edges[:, 1]] - U[edges[:, 0]]", "[edges[:, 1]] - M[edges[:, 0]]"],
        "X[groups[b]].mean(axis=0) - X[groups[a]]",
    ],
    "the same test, on what can occur": [
        *["len(groups) != k", "distances != 0", "k <= 0", "_groups <= 1", "len(nearest) != 0"],
        *["len(differences) <= 0", "isnan(x + y)", "isnan(y - x)", "strict=False"],
    ],
    "the mean of nothing is NaN too": ["len(differences) < 0", "len(differences) == -1"],
    "every cost is divided alike": ["np.mean(shift ** 2)"],
    "an item is not in its other list": ["[:, 0:k + 1]"],
    "A is symmetric": ["degrees = A.sum(axis=0)"],
    "more is computed than is used": ["full_matrices=True", "range(29)", "range(31)"],
    "it stops at an exact tie, or at a residual of 1e-10": [
        *["gaps[-1] < tol", "rho <= 1e-20", "rho < 2e-20", "rho < 5e-21"]
    ],
}
MISTAKES = [(name, edit) for name, exercise in catalog().items() for edit in exercise.mistakes]


def cell(source, names=None):
    """Run code as a notebook does, so that its lines can be looked up. Returns the variables."""
    source, file = textwrap.dedent(source), f"<cell {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    names = {"np": np, "cl": cl} if names is None else names
    exec(compile(source, file, "exec"), names)
    return names


def refusal(name, function):
    with pytest.raises(CheckFailed) as failure:
        check(name, function)
    return " ".join(str(failure.value).split())


@pytest.mark.parametrize("name", catalog())
def test_every_mutant_that_is_wrong_is_refused(name):
    pieces = [piece for group in STILL_RIGHT.values() for piece in group]
    verdicts = [(line, passes(name, function)) for line, function in mutants(name)]
    assert sum(not passed for _, passed in verdicts) >= 3
    assert [line for line, ok in verdicts if ok and not any(p in line for p in pieces)] == []


@pytest.mark.parametrize("rule", ["w >= distance / 3", "w > 1", "w > 4", "w > 0.51 * distance"])
def test_rows_must_fuse_exactly_when_they_meet(rule):
    edit = f"min(w, distance / 2) → (distance / 2 if {rule} else w)"
    assert "not yet" in refusal("fuse_pair", edited("fuse_pair", edit))


@pytest.mark.parametrize("name", catalog())
def test_another_right_form_is_accepted(name, capsys):
    assert check(name, getattr(right_forms, name)) is None
    out, err = capsys.readouterr()
    assert out.startswith(f"✓ {name}") and not err


@pytest.mark.parametrize(("name", "edit"), MISTAKES)
def test_each_mistake_draws_its_own_hint(name, edit):
    assert catalog()[name].mistakes[edit] in refusal(name, edited(name, edit))


@pytest.mark.parametrize(("name", "edit"), MISTAKES)
def test_a_mistake_is_known_by_its_numbers(name, edit):
    """Any number of slips give the same error, or nothing but NaN."""
    results = [parts(result, result) for result in _run(name, edited(name, edit))[0]]
    assert any(found and all(np.isfinite(part).any() for part in found) for found in results)


def slipped(name, *edits):
    """A student's function: the answer with these replacements, in a notebook of right answers."""
    names = cell("from scipy.spatial.distance import cdist\nimport numba")
    text = definitions()[name][1]
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    for other, exercise in catalog().items():
        decorator = "@numba.njit(boundscheck=True)\n" * exercise.compiled
        cell(decorator + (text if other == name else definitions()[other][1]), names)
    return names[name]


BY_COLUMN = """def mean_fill(X):
    F = X.copy()
    for j, gaps in enumerate(np.isnan(X).T):
        F[:, j][gaps] = np.{}(X[:, j])
    return F"""


@pytest.mark.parametrize(
    ("mean", "hint"), [("mean", "is that mean itself NaN"), ("nanmedian", "not its value")]
)
def test_writing_through_a_view_is_not_blamed(mean, hint):
    message = refusal("mean_fill", cell(BY_COLUMN.format(mean))["mean_fill"])
    assert hint in message and "copy" not in message


SHARED = "len(x) * np.mean(differences**2)"
ZEROS = ("_, sizes", "Z = np.nan_to_num(X); _, sizes"), ("rows(X", "rows(Z")


@pytest.mark.parametrize(
    ("name", "edits", "hint"),
    [
        ("shared_distance", [(SHARED, "len(x) / len(x - y) * sum(differences**2)")], "comes to 1"),
        ("shared_distance", [(SHARED, "sum(differences**2) * np.mean(x + y == x + y)")], "by m/p"),
        (
            "mean_fill",
            [("np.where(np.isnan(X), np.nanmean(X, axis=0), X)", "np.nan_to_num(X)")],
            "gets 0",
        ),
        ("fuse_pair", [("x + move, y - move", "x - move, y + move")], "a sign is reversed"),
        ("lower_bound", [("X**2) / 2 - np.sum(U", "U**2) / 2 - np.sum(X")], "minus the bound"),
        ("als", ZEROS, "You fit zeros in the gaps"),
        ("als", [*ZEROS, ("(X - U)", "(Z - U)")], "You fit zeros in the gaps"),
        ("spring_step", [("V, steps)", "X.copy(), steps)")], "gradients from X"),
        ("dual_solver", [("X - D_r.T @ duals_r -", "X + D_r.T @ duals_r +")], "the step or in U"),
        ("merge_groups", [("enumerate(groups)", "enumerate(groups, 1)")], "must be 0 to k − 1"),
        ("choose_by_hold_out", [("[held] = np.nan", "[held] == np.nan")], "neither kept nor"),
        ("spring_step", [("stiffness(V", "stiffness(X")], "holds NaN or infinity"),
        ("als", [("ridge * size", "np.sqrt(-size)")], "holds NaN or infinity"),
        ("multiscale_metric", [("gamma_r * gamma_c", "gamma_r + gamma_c")], "not its value"),
    ],
)
def test_a_slip_draws_a_hint_that_is_true_of_it(name, edits, hint):
    assert hint in refusal(name, slipped(name, *edits))


@pytest.mark.parametrize(
    ("name", "old", "new", "line"),
    [
        ("spring_step", "]], axis=1)", "]])", "springs = spring_forces("),
        ("spring_step", "(U, row_edges, s_r)", "(U, s_r, row_edges)", "springs = spring_forces("),
        ("spring_forces", "forces[l, j] -= pull", "forces[l, j : j + 1] -= [pull]", "forces[l, j"),
        ("spring_forces", "edges[e, 0], edges[e, 1]", "edges[e].tolist()", "k, l = edges[e]"),
        ("lower_bound", "X.copy()", "X; U += 1; U = U[0]", "U[k] -= dual"),
    ],
)
def test_an_error_names_the_students_line(name, old, new, line):
    message = refusal(name, slipped(name, (old, new)))
    assert re.search(rf"at line \d+: {re.escape(line)}", message) and "NoneType" not in message


@pytest.mark.parametrize(("name", "edit"), MISTAKES)
def test_a_known_mistake_that_raises_shows_its_error_too(name, edit):
    raises = any(isinstance(result, Exception) for result in _run(name, edited(name, edit))[0])
    assert raises == (f"in {name}, at line" in refusal(name, edited(name, edit)))


@pytest.mark.parametrize("name", ["fit_rows", "spring_forces", "row_distances"])
@pytest.mark.parametrize("form", [list, pd.DataFrame, sparse.csr_array, np.ma.array])
def test_a_matrix_that_later_cells_could_not_compute_with_is_refused(name, form):
    message = refusal(name, lambda *arguments: form(namespace()[name](*arguments)))
    assert "but should return a NumPy array" in message


@pytest.mark.parametrize("form", [iter, np.array])
def test_scales_that_later_cells_could_not_loop_over_are_refused(form):
    message = refusal("sweep_grid", lambda *given: form(namespace()["sweep_grid"](*given)))
    assert "but should return a list" in message


def test_a_loop_that_later_cells_time_must_be_compiled():
    assert "not compiled" in refusal("spring_forces", namespace()["spring_forces"])


def test_a_sweep_may_copy_its_start():
    assert passes("sweep_grid", slipped("sweep_grid", ("U = start", "U = start.copy()")))


@pytest.mark.parametrize(
    ("name", "code", "hint"),
    [
        (
            "block_means",
            """
            def block_means(X, r, c):
                U = X.copy()
                for a in set(r):
                    for b in set(c):
                        U[r == a][:, c == b] = X[r == a][:, c == b].mean()
                return U""",
            "`U[r == a][:, c == b] = ` writes into a copy",
        ),
        (
            "fill_from",
            """
            def fill_from(X, U):
                np.where(np.isnan(X), U, X)
                return X""",
            "`np.where(np.isnan(X), U, X)` computes a value that is neither kept nor returned",
        ),
        (
            "fill_from",
            "def fill_from(X, U): return np.where(X == np.nan, U, X)",
            "`X == np.nan` finds no gap",
        ),
        (
            "fusion_penalty",
            """
            def fusion_penalty(U, edges, weights):
                total = 0
                for (k, l), w in zip(edges, weights):
                    total += w * np.linalg.norm(U[k] - U[l])
                    return total""",
            "`return total` is inside the loop",
        ),
        (
            "transition",
            "def transition(A): return np.linalg.inv(np.diag(A.sum(axis=1))) * A",
            "The matrix product is `@`",
        ),
        ("transition", "def transition(A): return A", "returns the values of A, unchanged"),
        ("transition", "def transition(A): A /= A.sum(1)[:, None]; return A", "changed its arg"),
        ("transition", "def transition(A): return 3 * A / A.sum(1)[:, None]", "are 3 times the"),
        ("transition", "def transition(A): return 'P'", "a value of type str"),
        ("transition", "def transition(A): A.sum()", "returns None"),
        ("fuse_pair", "def fuse_pair(x, y, w): return x + w", "should return a tuple of 2"),
        ("fuse_pair", "def fuse_pair(x): return x", "TypeError"),
        ("fuse_pair", "def fuse_pair(x, y, w): return [0], [0]", "(a vector of 2, a vector of 2)"),
    ],
)
def test_a_hint_says_what_the_code_does(name, code, hint):
    assert hint in refusal(name, cell(code)[name])


def test_the_wrong_half_of_a_pair_is_named():
    message = refusal("als", slipped("als", ("return U,", "return U + 1,")))
    assert "the second thing that you return is right, but not the first" in message


def test_rounding_noise_is_no_multiple_of_the_answer():
    unsquared = slipped("lower_bound", ("X**2", "X"), ("U**2", "U"))
    assert "times the right ones" not in refusal("lower_bound", unsquared)


@pytest.mark.parametrize("edit", ["right[:rank].T → right[:, :rank]", "(X.T, A → (X, A"])
def test_a_slip_that_square_inputs_hide_is_shown_by_its_error(edit):
    assert "Your function raised" in refusal("als", edited("als", edit))


def test_a_right_pipeline_is_not_blamed_for_an_earlier_exercise():
    names = cell(definitions()["pipeline"][1], dict(namespace()))
    for body in "raise NotImplementedError()", "return np.exp(-distances / sigma)":
        cell(f"def gaussian_affinity(distances, sigma): {body}", names)
        message = refusal("pipeline", names["pipeline"])
        assert message.startswith("✗ pipeline: it calls gaussian_affinity, which must be mended")


def test_a_pasted_function_that_lacks_its_helper_is_told_where_and_what_to_do():
    names = cell(definitions()["pipeline"][1])
    cell("def multiscale_metric(X, scales, alpha):\n    return fill_from(X, scales[0][2])", names)
    message = refusal("pipeline", names["pipeline"])
    assert "in multiscale_metric, at line 2: return fill_from(" in message
    assert 'fill_from = cl.course.recall("fill_from")' in message


def test_a_bad_index_in_a_compiled_loop_is_an_error_and_not_a_crash():
    loop = cell("def f(U, edges, s):\n    V = U.copy()\n    V[10**9, 0] = 1\n    return V")["f"]
    assert "IndexError" in refusal("spring_forces", numba.njit(loop))


def test_right_code_that_numba_cannot_compile_is_told_so():
    def loop(U, edges, stiffness):
        return right_forms.spring_forces.py_func(U, edges, stiffness)

    assert "numba cannot compile" in refusal("spring_forces", numba.njit(loop))


@pytest.mark.parametrize("name", catalog())
def test_the_failing_input_is_shown_whole(name):
    shown = refusal(name, lambda *arguments: "wrong").partition("on this input:")[2]
    first = next(iter(catalog()[name].cases(np.random.default_rng(0))))
    for array in (argument for argument in first if isinstance(argument, np.ndarray)):
        assert "".join(np.array2string(array, 100, 4, True, ",").split()) in shown.replace(" ", "")
    assert "..." not in shown and " at 0x" not in shown


def test_recall_prefers_a_students_own_answer_if_it_passes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    theirs = namespace()["multiscale_metric"]
    assert recall("multiscale_metric") is theirs
    notebook = student_copy(read_master("05_multiscale_metric"))
    nbformat.write(notebook, "05_multiscale_metric.ipynb")
    assert recall("multiscale_metric") is theirs
    assert capsys.readouterr().out.count("Using the course's") == 2

    notebook.cells += map(
        nbformat.v4.new_code_cell,
        [
            "%time this is not Python",
            "from scipy.spatial.distance import pdist, squareform",
            "open('ran', 'w')\ndef fill(X, U): return np.where(X == X, X, U)",
            "def multiscale_metric(X, scales, a):\n"
            "    return sum((r * c)**a * squareform(pdist(fill(X, U))) for r, c, U in scales)",
        ],
    )
    nbformat.write(notebook, "05_multiscale_metric.ipynb")
    assert "squareform" in recall("multiscale_metric").__globals__
    assert "Using your" in capsys.readouterr().out and not (tmp_path / "ran").exists()
