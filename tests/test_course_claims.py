"""The numbers and claims that the prose of lessons 01 to 04, 09 and 10 relies on."""

import numpy as np
import pytest
from course_support import demo as demo  # a fixture
from course_support import rank_agreement, run_lesson
from oracles import agreement, ari

import comanifold_lite as cl
from comanifold_lite.widgets.demos import biclustering, convex


def test_biclustering(demo):
    prose, trees = run_lesson("01_biclustering").prose, demo("dendrograms")
    assert f"2 × 2 blocks explain {trees['explained']:.0%} of" in prose
    assert f"2 × 1 blocks explain {trees.set(column_groups=1)['explained']:.0%}." in prose
    turns = demo("coupling")
    low, middle, high = (
        [turns.score(turns.set(noise=noise)[name]) for name in ("apart", "coupled")]
        for noise in (1, 4.5, 8)
    )
    assert "alone score {:.2f}, and taking turns scores {:.2f}.".format(*middle) in prose
    assert low == [1, 1] and max(high) < 0.35
    curve = demo("continuum")
    years = curve["table"].row_annotations["year"]
    assert rank_agreement(curve["points"][:, 0], years) > 0.95
    points = curve.set(data="checkerboard")["points"]
    assert ari(points, biclustering.ward(curve["table"].data, 4)) == 1


def test_missing_data(demo):
    lesson, fills = run_lesson("02_missing_data"), demo("fills", missing=0.5)
    assert f"has {lesson.whole.size:,} entries" in lesson.prose
    true, (zero, mean, shared) = fills["true"], fills["estimates"]
    close, far = true < np.quantile(true, 0.1), true > np.quantile(true, 0.9)
    assert (zero[close] > 3 * true[close]).all() and (mean[far] < true[far]).all()
    assert mean[close].mean() > 2 * true[close].mean()
    assert shared.mean() == pytest.approx(true.mean(), rel=0.01)
    assert np.nanstd(fills.set(missing=0.9)["estimates"][2] - true) < 0.1 * true.std()
    shared = fills.set(data="lung100 samples")["estimates"][2]
    assert f"{np.isnan(shared).mean():.0%} of the pairs have no distance" in lesson.prose
    assert np.nanstd(shared - fills["true"]) > fills["true"].std()
    assert lesson.strangers > 0.2
    for pattern in cl.course.patterns.PATTERNS:
        gaps = np.isnan(cl.course.hide_by(lesson.whole, 0.9, pattern))
        assert gaps.mean() == pytest.approx(0.9)
        assert gaps.all(axis=1).any() == (pattern not in ("random", "two batches"))


def test_convex_biclustering(demo):
    lesson, points = run_lesson("03_convex_biclustering"), demo("fusion")
    three = convex.GAMMAS[np.equal(points["counts"], 3)]
    assert three.max() > 10 * three.min()
    assert 3 not in points.set(neighbors=23)["counts"]
    assert 3 in points.set(weights="exp(−distance²/4)")["counts"]
    path = demo("convex_path")
    before = path["row_path"][:, 2]
    after = path.set(gamma_c=1)["row_path"][:, 2]
    assert (after <= before).all() and after.mean() < before.mean() - 1
    for result in path.set(gamma_r=1)["result"], lesson.result:
        assert (result.row_labels.max() + 1, result.column_labels.max() + 1) == (4, 3)
    assert [ax.get_title() for ax in lesson.axes] == ["the truth", "U"]
    crossing = lesson.rows[lesson.rows[:, 0] // 6 != lesson.rows[:, 1] // 6]
    assert len(np.unique(crossing)) == 24 and lesson.result.U.std() < 0.75 * lesson.truth.std()


def test_majorization_minimization(demo):
    lesson, line = run_lesson("04_majorization_minimization"), demo("tangent")
    assert lesson.concave.U.std() > 0.9 * lesson.truth.std() > 1.2 * lesson.convex.U.std()
    assert lesson.ends["linear"] == pytest.approx(lesson.ends["quadratic"], rel=0.01)
    assert lesson.stuck.objective[-1] > 2 * lesson.concave.objective[-1]
    for _ in range(30):
        line.click_objective(0, 0)
    v = line["v"]
    assert f"it settles near {v:.1f}," in lesson.prose and (3 - v) ** 2 / 2 + 3 * v**0.5 > 4.5
    assert line.set(v=0.2)["following"] == 0
    steps, first_step = demo("descent"), []
    for missing in 0.2, 0.8:
        runs = steps.set(missing=missing).wait()["runs"]
        F = runs["linear"].objective
        first_step.append((F[0] - F[3]) / (F[0] - F[-1]))
        assert runs["quadratic"].objective[1] < F[1]
    assert first_step[1] < first_step[0] < 0.7


def test_filling_by_low_rank(demo):
    lesson, fits = run_lesson("09_low_rank"), demo("low_rank")
    assert (np.diff(lesson.losses) < 0).all()
    assert f"to fit {np.sum(~np.isnan(lesson.X)):,} observed" in lesson.prose
    observed, held_out = fits.wait()["errors"].T
    assert (np.diff(observed) < 0).all() and observed[-1] < 0.2
    assert 1 <= held_out.argmin() <= 5 and held_out[-1] > 1.3 * held_out.min()
    assert fits.set(missing=0.85).wait()["errors"][:, 1].argmin() < held_out.argmin()
    assert fits.set(missing=0.6, ridge=5).wait()["errors"][-1, 1] < held_out.min()
    assert fits.set(missing=0.9, ridge=0.1).wait()["errors"][:, 1].argmin() == 0
    assert abs(fits.set(missing=0.6, ridge=100).wait()["fits"]).max() < 0.01

    true = np.array([lesson.true_error(lesson.als_fill(lesson.X, s)) for s in lesson.settings])
    assert (lesson.errors > true).all() and true[lesson.errors.argmin()] < 1.01 * true.min()
    assert np.ptp(true[2::3]) < 0.005 and lesson.best == (10, 5)
    means, start, scale, blend = lesson.found["lung"]
    assert start == pytest.approx(true.min(), rel=0.05) and means - start > 0.85 * (means - blend)
    assert 0.9 * start < scale < start and 0.9 * start < blend < min(start, 1.15 * scale)
    _, start, scale, blend = lesson.found["blocks"]
    assert max(scale, blend) < start / 2 and blend < 1.15 * scale
    assert np.linalg.matrix_rank(lesson.clean) == 12
    for axis in 0, 1:
        assert set(np.unique(lesson.clean, axis=axis, return_counts=True)[1]) == {10}


def test_build_the_solver():
    lesson = run_lesson("10_build_the_solver")
    board = cl.datasets.checkerboard(24, 18, noise=0.8, shuffle=False).data.to_numpy()
    graphs = lesson.D_r, lesson.w_r, lesson.D_c, lesson.w_c
    safe, bold, wild = (
        lesson.dual_solver(board, *graphs, size / lesson.C, 1e-4, 400)[1] for size in (1, 1.5, 3)
    )
    assert len(bold) < len(safe) < 400 and wild.min() > 0.5
    assert lesson.slow > 30 * lesson.fast
    with pytest.raises(IndexError):  # and not a dead kernel
        lesson.spring_forces(board, np.array([[0, 24]]), np.ones(1))
    groups = [lesson.count_groups(U) for _, gamma_c, U in lesson.scales if gamma_c == 0.25]
    assert groups[0] == 56 and groups[-1] == 1 and (np.diff(groups) <= 0).all()
    assert agreement(lesson.yours, lesson.ours) > 0.99
