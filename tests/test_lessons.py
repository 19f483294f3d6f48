"""The numbers and claims that each lesson's prose relies on."""

import re

import numpy as np
import pandas as pd
import pytest
from course_support import read_master, run_cells, run_lesson
from oracles import agreement, ari
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr

import comanifold_lite as cl
from comanifold_lite import cli
from comanifold_lite.comparison import neighbor_recall
from comanifold_lite.widgets.demos import diffusion


@pytest.fixture
def demo():
    made = []
    yield lambda name, **settings: made.append(getattr(cl.widgets, name)(**settings)) or made[-1]
    for each in made:
        each.close()


def rank_agreement(a, b):
    return abs(spearmanr(a, b).statistic)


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
        effects.append(1 - agreement(*(tour.set(alpha=a)["coordinates"][1] for a in (-2, 2))))
    assert effects[0] < 1e-9 < effects[1] < effects[2]


def test_the_multiscale_metric(demo):
    lesson, pair = run_lesson("05_multiscale_metric"), demo("pair")
    assert "groups of rows: 1\n" in lesson.output
    fit = {name: np.corrcoef(d, lesson.true)[0, 1] for name, d in lesson.estimates.items()}
    assert fit["low-rank fill"] >= fit["α = -0.5"] > fit["α = 0"] > fit["α = 2"]
    assert 0 < fit["α = 2"] - fit["mean fill"] < 0.04
    assert not np.ptp(lesson.sweep.at(-1, 0).U, axis=0).any()
    assert not np.ptp(lesson.sweep.at(0, -1).U, axis=1).any()
    subtypes = pair.table.column_annotations["subtype"]
    assert list(subtypes.iloc[[0, 40, 41]]) == ["Carcinoid", "Normal", "Normal"]
    for items, sign in ((0, 40), -1), ((40, 41), 1):
        grid = pair.set(pair=items)["distances"]
        assert np.sign(grid[-1][~np.isnan(grid[-1])][-1] - grid[0, 0]) == sign
    assert ari(cl.diffusion_map(pair["sweep"].row_distances(0), 4).coordinates, subtypes) > 0.75
    weights = pair["sweep"].weights(2)
    few = [
        min(s.row_labels.max(), s.column_labels.max()) < 2 for s in pair["sweep"].scales.values()
    ]
    assert np.average(few, weights=[weights[place] for place in pair["sweep"].scales]) > 0.95
    mean_filled = pdist(np.nan_to_num(pair["X"], nan=np.nanmean(pair["X"])))
    assert np.corrcoef(squareform(pair["sweep"].row_distances(2)), mean_filled)[0, 1] > 0.97


def test_diffusion_maps(demo):
    lesson, spiral = run_lesson("06_diffusion_maps"), demo("walk")
    np.testing.assert_allclose(abs(lesson.yours), abs(lesson.ours), atol=1e-3)
    firsts = (spiral.set(sigma=sigma)["found"].coordinates[:, 0] for sigma in (1, 2.4, 3.4))
    narrow, wider, wide = (rank_agreement(psi, diffusion.ANGLES) for psi in firsts)
    assert min(narrow, wider) > 0.99 and wide < 0.6

    joined, recall = demo("joined"), {}
    for missing in 0.1, 0.9:
        for alpha in 2, -0.5:
            columns = joined.set(missing=missing, alpha=alpha).wait()["coordinates"][1]
            recall[missing, alpha] = neighbor_recall(columns, joined["table"].column_coordinates)
    assert recall[0.9, 2] < 0.15 < 0.4 < recall[0.9, -0.5]
    assert recall[0.9, -0.5] - recall[0.9, 2] > recall[0.1, -0.5] - recall[0.1, 2]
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
    assert max(scores("lung100 samples", 0.9).values()) < 0.4
    few, many = scores("helix columns", 0.1), scores("helix columns", 0.9)
    assert max(few, key=few.get) == "FRPCAG γ=1"
    assert sorted(many, key=many.get)[-2:] == ["co-manifold", "NLPCA"]
    assert [name for name in few if many[name] > 0.8 * few[name]] == ["NLPCA", "co-manifold"]
    assert many["co-manifold"] > 0.95 * few["co-manifold"]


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
    neighbors = clusters.to_numpy()[model.row_graph_[0][:, :10]]
    border = (neighbors != clusters.to_numpy()[:, None]).any(axis=1)
    assert border[stability < 0.7].mean() > 0.7 > border.mean()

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
