"""The numbers and claims that the tour and lessons 05 to 08 rely on."""

import re

import numpy as np
import pandas as pd
import pytest
from course_support import demo as demo  # a fixture
from course_support import rank_agreement, read_master, run_cells, run_lesson
from oracles import agreement, ari

import comanifold_lite as cl
from comanifold_lite import cli
from comanifold_lite.comparison import load_case, neighbor_recall, study
from comanifold_lite.widgets.demos import diffusion


def error(guess, truth, X):
    gaps = np.isnan(X)
    return np.linalg.norm(guess[gaps] - truth[gaps]) / gaps.sum() ** 0.5


def test_the_tour(demo):
    assert run_lesson("00_tour").X.shape == (100, 56)
    assert "calls the talk's version *the slides*" in run_lesson("00_tour").prose
    tour = demo("tour", data="senate")
    parties = tour["table"].row_annotations["party"] == "Republican"
    assert ari(tour["coordinates"][0], parties) > 0.9
    years = tour.set(data="speeches").wait()["table"].row_annotations["year"]
    assert rank_agreement(tour["coordinates"][0][:, 0], years) > 0.9
    effects = []
    for missing in 0, 0.2, 0.8:
        tour.set(data="lung100", missing=missing).wait()
        effects.append(1 - agreement(*(tour.set(alpha=a)["coordinates"][1] for a in (-1, 1))))
    assert effects[0] < 1e-9 < effects[1] < effects[2]


def test_the_photograph(demo):
    photo = demo("photograph")

    def gains(**settings):
        photo.set(**settings).wait()
        fills = [photo["start"], *(photo.set(level=level)["fill"] for level in range(11))]
        start, *scales = (error(fill, photo["truth"], photo["X"]) for fill in fills)
        assert photo.picture.panels["swept"].ax.get_title().endswith(f"{scales[-1]:.3f}")
        return 1 - np.array(scales) / start

    usual, dense, fuller = gains(), gains(neighbors=10), gains(neighbors=3, missing=0.3)
    assert 2 ** usual.argmax() == 32 and usual.max() == pytest.approx(1 / 8, abs=0.02)
    assert usual[-1] < 0 and dense.argmax() < usual.argmax() and dense.max() < usual.max() / 2
    assert fuller.argmax() < usual.argmax() and fuller.max() > 1 / 4

    rng, X = np.random.default_rng(0), photo["X"]
    cells = np.ix_(*map(rng.permutation, X.shape))
    shuffled = cl.sweep(X[cells], 3).at(5, 5).filled
    np.testing.assert_allclose(shuffled, photo.set(level=5)["fill"][cells], atol=1e-3)


def test_the_multiscale_metric(demo):
    lesson, pair = run_lesson("05_multiscale_metric"), demo("pair")
    assert "groups of rows: 1\n" in lesson.output
    assert not np.ptp(lesson.sweep.at(-1, 0).U, axis=0).any()
    assert not np.ptp(lesson.sweep.at(0, -1).U, axis=1).any()
    subtypes = pair.table.column_annotations["subtype"]
    assert list(subtypes.iloc[[0, 40, 41]]) == ["Carcinoid", "Normal", "Normal"]
    for items, sign in ((40, 41), 1), ((0, 40), -1):
        grid = pair.set(pair=items)["distances"]
        assert np.sign(grid[-1][~np.isnan(grid[-1])][-1] - grid[0, 0]) == sign
    means = [np.nansum(grid * pair.set(alpha=a)["weights"]) for a in (-0.5, 0, 0.5, 1)]
    assert (np.diff([np.linalg.norm(pair.whole[0] - pair.whole[40]), *means]) < 0).all()
    assert ari(cl.diffusion_map(pair["sweep"].row_distances(1), 4).coordinates, subtypes) > 0.75


def test_the_slides_metric_keeps_our_start_and_graphs_as_lesson_05_says():
    lesson = run_lesson("05_multiscale_metric")
    assert "Two things are still ours" in lesson.prose
    same = cl.sweep(lesson.X, metric="slides", start=cl.low_rank_fill(lesson.X)).at(0, 0).U
    np.testing.assert_allclose(lesson.sweep.at(0, 0).U, same, atol=1e-3)
    denser = cl.sweep(lesson.X, 20, "slides").at(0, 0).U
    assert abs(denser - same).max() > 0.1


def test_diffusion_maps(demo):
    lesson, spiral = run_lesson("06_diffusion_maps"), demo("walk")
    np.testing.assert_allclose(abs(lesson.yours), abs(lesson.ours), atol=1e-3)
    firsts = (spiral.set(sigma=sigma)["found"].coordinates[:, 0] for sigma in (1, 2.4, 3.4))
    narrow, wider, wide = (rank_agreement(psi, diffusion.ANGLES) for psi in firsts)
    assert min(narrow, wider) > 0.99 and wide < 0.6

    joined, recall = demo("joined"), {}
    for missing in 0.1, 0.9:
        for alpha in 1, -0.5:
            columns = joined.set(missing=missing, alpha=alpha).wait()["coordinates"][1]
            recall[missing, alpha] = neighbor_recall(columns, joined["table"].column_coordinates)
    assert recall[0.9, 1] < 0.15 < 0.4 < recall[0.9, -0.5]
    assert recall[0.9, -0.5] - recall[0.9, 1] > recall[0.1, -0.5] - recall[0.1, 1]
    assert rank_agreement(joined["coordinates"][0][:, 0], np.arange(189)) > 0.9

    mirage = demo("mirage", width=0.3)
    for shape in "a straight line", "a long rectangle":
        first, second = mirage.set(shape=shape)["found"].coordinates.T
        assert abs(np.corrcoef(first**2, second)[0, 1]) > 0.97
    outliers = mirage.set(shape="one round cloud")["found"]
    assert outliers.eigenvalues[0] > 0.9995
    assert np.median(abs(outliers.coordinates)) < 0.03 * abs(outliers.coordinates).max()


def test_the_comparison(demo):
    rivals = demo("rivals")

    def scores(data, missing):
        found = rivals.set(data=data, missing=missing).wait()["found"]
        return {name: float(text.split()[1]) for name, (_, text) in found.items()}

    assert min(scores("linkage rows", 0.9).values()) > 0.9
    assert max(scores("lung100 samples", 0.9).values()) < 0.5
    few, many = scores("helix columns", 0.1), scores("helix columns", 0.9)
    assert max(few, key=few.get) == "FRPCAG γ=1"
    assert sorted(many, key=many.get)[-2:] == ["co-manifold", "NLPCA"]
    assert [name for name in few if many[name] > 0.8 * few[name]] == ["NLPCA", "co-manifold"]
    assert many["co-manifold"] > 0.95 * few["co-manifold"]


def test_the_stored_curves_of_lesson_07():
    lesson = run_lesson("07_comparison")
    stored = lesson.stored.set_index(["dataset", "method", "missing"]).sort_index().ari
    lead = stored["lung500", "co-manifold"] - stored["lung500", "DM-missing"]
    assert lead.loc[:0.8].abs().max() < 0.02 and lead[0.9] > 0.05
    for rival in "FRPCAG γ=1", "FRPCAG γ=100":
        lead = stored["linkage", "co-manifold"] - stored["linkage", rival]
        assert lead.loc[:0.7].between(-0.02, 0.005).all() and lead[0.9] > 0.1
    plane = load_case("helix_columns")
    assert study({"plane": plane}, "NLPCA", 0.9, 1)["recall"][0] < 0.4  # with 20 steps

    rungs = stored["lung500"].unstack().loc[list(lesson.ladder)]
    start, kernel, anchor, checked = rungs.diff().iloc[1:].to_dict("records")
    assert start[0.9] > 0.25 and 0 < kernel[0.5] < 0.1
    assert max(abs(change[share]) for change in (anchor, checked) for share in (0.5, 0.9)) < 0.04
    assert rungs.iloc[0][0.9] < stored["lung500", "DM-missing", 0.9] < rungs.iloc[1][0.9]
    assert (lesson.ratios.filter(list(lesson.ordinary)) - 1).abs().median() < 0.05


def test_the_border_between_winning_and_losing(demo):
    border = demo("border")

    def gain(blocks, noise, missing):
        border.set(blocks=blocks, noise=noise, missing=missing).wait()
        truth, X = border["truth"], border["X"]
        rivals = border["start"], np.full(X.shape, np.nanmean(X))
        expected = 1 - error(border["fill"], truth, X) / min(error(r, truth, X) for r in rivals)
        assert border["gain"] == pytest.approx(expected)
        return expected

    assert gain(12, 1, 0.5) > 0.5 and abs(gain(40, 1, 0.8)) < 0.05
    tried = {text.get_position() for text in border.picture.panels["trials"].ax.texts}
    assert tried == {(4, 50), (12, 50), (40, 80)}
    assert gain(2, 3, 0.5) > 0.3 and gain(12, 3, 0.5) < 0.1


def test_a_second_round_helps_and_the_hold_out_catches_harm():
    lesson = run_lesson("07_comparison")
    start, first, second, third = (error(F, lesson.clean, lesson.board) for F in lesson.fills)
    assert first / start == pytest.approx(0.5, abs=0.05)
    assert second / first == pytest.approx(0.9, abs=0.04) and third > 0.97 * second
    start, finest, summed, checked = (
        error(guess, lesson.whole, lesson.unlike) for guess in lesson.guesses.values()
    )
    assert checked < 1.02 * start and 1.5 * start < finest < summed
    assert "here: 0.0" in lesson.output and re.search("board: (0.9|1.0)", lesson.output)


def test_your_own_data():
    lesson = run_lesson("08_your_own_data")
    X, model, numbers, clusters = lesson.X, lesson.model, lesson.numbers, lesson.clusters
    assert f"{len(X)} countries" in lesson.prose and X.shape[1] == 8
    assert f"left out {len(numbers) - len(X)} places" in lesson.prose
    assert (numbers["population"][lesson.nearest] / numbers["population"]["Nigeria"] > 0.7).all()
    assert "Too thinly observed" in cl.CoManifold(progress=False).fit(numbers).summary()
    trend = model.row_drivers()["coordinate_1"]
    assert trend["birth rate"] * trend["life expectancy"] < -0.8

    real, shuffled = model.hold_out(), lesson.nonsense.hold_out()
    assert real.error < 0.5 * real.baseline_error and shuffled.error > 0.9 * shuffled.baseline_error
    stability = model.row_stability(3)
    assert 0.5 < lesson.nonsense.row_stability(3).mean() < stability.mean() - 0.05
    assert model.row_separation(3).max() < 0.3 and lesson.senate.row_separation(2).min() > 0.5
    parties = cl.datasets.senate().row_annotations["party"] == "Republican"
    assert (pd.crosstab(lesson.senate.row_clusters(2), parties).min(axis=1) <= 4).all()

    means = X.groupby(clusters).mean().loc[clusters[["Niger", "Mexico", "Germany"]]]
    assert means["birth rate"].is_monotonic_decreasing and means["death rate"].argmin() == 1
    assert means["life expectancy"].argmin() == 0 and means["percent online"].argmax() == 2
    assert lesson.gap.sum() > X.isna().sum().sum() / 2
    people = lesson.kept["population"].groupby(lesson.gap).median()
    assert people[False] > 100 * people[True]
    assert lesson.deaths["high"]["Tuvalu"] - lesson.deaths["low"]["Tuvalu"] > 100
    near = model.row_neighbors("Qatar")
    assert {"United Arab Emirates", "Bahrain", "Libya"} <= set(near.index)
    assert near.index.str.contains("Islands").any()
    assert near.min() > 3 * model.row_neighbors("Germany").min()


def test_lesson_08_runs_twice_and_its_command_works_as_printed(tmp_path, monkeypatch):
    cells = read_master("08_your_own_data").cells
    (mine := tmp_path / "my-lessons").mkdir()
    monkeypatch.chdir(mine)
    variables = run_cells(cells)
    exec(next(cell.source for cell in cells if "cl.export(" in cell.source), variables)
    exec(next(cell.source for cell in cells if "shutil.copy(" in cell.source), variables)
    monkeypatch.chdir(tmp_path)
    command = re.search("^python start.py (.*)", "".join(c.source for c in cells), re.M)[1]
    assert cli.main(command.split()) == cli.main(command.split()) == 0
    for name in "results", "again":
        assert (mine / "factbook" / name / "explorer.html").exists()
    ours, again = (pd.read_csv(mine / "factbook" / n / "rows.csv") for n in ("results", "again"))
    assert ours["cluster"].equals(again["cluster"])
