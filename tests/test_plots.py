import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

import comanifold_lite as cl
from comanifold_lite import plots

ODD = [r"$\oops$", "_under", "$5 or $6"]


@pytest.fixture
def ax():
    return Figure(layout="constrained").add_subplot()


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(12, 7))


def test_embedding_colors_categories_and_names_them(ax, X):
    groups = ["b", "a", None] * 4
    assert plots.embedding(X, groups, ax=ax) is ax
    dots = ax.collections[0]
    np.testing.assert_array_equal(dots.get_offsets(), X[:, :2])
    expected = [to_rgba(c) for c in (plots.PALETTE[1], plots.PALETTE[0], plots.GAP_COLOR)] * 4
    np.testing.assert_allclose(dots.get_facecolors(), expected)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["a", "b", "no value"]


def test_embedding_gives_values_a_color_bar(ax, X):
    plots.embedding(X, pd.Series([*range(11), None], dtype="Float64"), ax=ax)
    assert ax.figure.axes[1].get_ylim() == (0, 10)
    assert tuple(ax.collections[0].get_facecolors()[-1]) == to_rgba(plots.GAP_COLOR)


def test_embedding_makes_its_own_3d_figure(X):
    ax = plots.embedding(X, dimensions=3)
    pyplot.close(ax.figure)
    assert ax.get_zlabel() == "coordinate 3"


def test_wrong_shapes_are_named(ax, X):
    with pytest.raises(ValueError, match="n_components"):
        plots.embedding(X[:, :1], ax=ax)
    with pytest.raises(ValueError, match="2 entries for 12"):
        plots.embedding(X, [0, 1], ax=ax)
    with pytest.raises(ValueError, match="2-D"):
        plots.heatmap(X[0], ax=ax)
    with pytest.raises(ValueError, match="7 rows and 12 columns"):
        plots.clustermap(X, hierarchy.linkage(X.T), hierarchy.linkage(X), ax=ax)


@pytest.mark.parametrize("shift", [0, 10])
def test_gaps_have_one_color_under_either_scale(ax, X, shift):
    X[2, 3] = np.nan
    image = plots.heatmap(X + shift, np.arange(12)[::-1], ax=ax).images[0]
    gray = (image.to_rgba(image.get_array()) == to_rgba(plots.GAP_COLOR)).all(axis=2)
    assert np.argwhere(gray).tolist() == [[9, 3]]
    assert image.cmap.name == ("viridis" if shift else "RdBu_r")


def test_labels_are_never_mathtext():
    table = pd.DataFrame(np.eye(3), ODD, ODD)
    figure = Figure()
    a, b, c = figure.subplots(3)
    plots.heatmap(table, ax=a, title=ODD[0])
    plots.embedding(table, ODD, ax=b, title=ODD[0])
    plots.embedding(table, pd.Series([0.5, 1, 2], name=ODD[0]), ax=c)
    figure.savefig(io.BytesIO(), format="pdf")  # mathtext would raise at \oops
    assert [text.get_text() for text in a.get_yticklabels()] == ODD
    assert [text.get_text() for text in b.get_legend().get_texts()] == sorted(ODD)


def test_clustermap_draws_scipys_tree_in_scipys_order(ax, X):
    trees = hierarchy.linkage(X, "average"), hierarchy.linkage(X.T, "average")
    rows, columns = (hierarchy.dendrogram(tree, no_plot=True) for tree in trees)
    plots.clustermap(X, *trees, ax=ax)
    np.testing.assert_array_equal(ax.images[0].get_array(), X[rows["leaves"]][:, columns["leaves"]])
    drawn = np.array(ax.child_axes[1].collections[0].get_segments())
    expected = np.stack([(np.array(columns["icoord"]) - 5) / 10, columns["dcoord"]], axis=2)
    np.testing.assert_allclose(*(a[np.argsort(a[:, 1, 1])] for a in (drawn, expected)))


def test_a_chain_of_thousands_does_not_overflow_the_stack(ax):
    tree = hierarchy.linkage(np.arange(3000.0)[:, None] ** 2, "single")
    assert len(plots.dendrogram(tree, ax=ax).collections[0].get_segments()) == 2999


def test_scale_grid_puts_each_scale_in_its_cell(ax, X):
    sweep = cl.sweep(cl.hide(X, 0.2))
    image = plots.scale_grid(sweep, range(12), range(7), ax=ax, most=None).images[0]
    np.testing.assert_array_equal(image.get_array()[24:36, 7:14], sweep.at(2, 1).U)
    assert image.get_extent()[1] == len(sweep.gamma_c) - 0.5


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.sampled_from([0.0, 10.0, 30.0, np.nan]), min_size=1, max_size=20))
def test_leaf_order_keeps_groups_together_and_unplaced_items_last(places):
    points = np.array(places)[:, None] + 1e-3 * np.arange(len(places))[:, None]
    order = plots.leaf_order(cdist(points, points))
    assert sorted(order) == list(range(len(places)))
    if np.isfinite(places).sum() > 1:
        groups = np.nan_to_num(places, nan=-1)[order]
        assert np.count_nonzero(np.diff(groups)) == len(set(groups)) - 1
        assert -1 not in groups or groups[-1] == -1


def test_leaf_order_leaves_a_line_as_it_is():
    points = np.sort(np.random.default_rng(0).random((50, 1)), axis=0)
    assert plots.leaf_order(cdist(points, points)).tolist() == list(range(50))


def test_colors_follow_labels_and_a_few_items_are_named():
    points = pd.DataFrame([[0.0, 0], [1, 0], [0, 1]], ["a", "$b", "c"])
    color = pd.Series(["x", "y", "y"], points.index)
    first, second = (
        plots.embedding(points, c, ax=Figure().subplots()) for c in (color, color[::-1])
    )
    np.testing.assert_array_equal(*(ax.collections[0].get_facecolor() for ax in (first, second)))
    assert [(t.get_text(), t.get_parse_math()) for t in first.texts][1] == ("$b", False)


def test_rare_categories_share_one_named_color():
    color = [f"c{i:02}" for i in [*range(11), *range(19)]]
    ax = plots.embedding(np.eye(30), color, ax=Figure().subplots())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [*color[:11], "others"]


def test_a_mistyped_label_is_named_and_never_matched_by_position(ax):
    points = pd.DataFrame(np.eye(3), ["ann", "bob", "cy"])
    with pytest.raises(ValueError, match="'bbo'.*'bob'"):
        plots.embedding(points, pd.Series([1, 2, 3], ["cy", "bbo", "ann"]), ax=ax)


@given(st.permutations(range(8)), st.integers(1, 8), st.sampled_from([int, str]))
def test_matched_takes_more_labels_or_fewer_in_any_order(order, count, kind):
    squares = pd.Series([i * i for i in order], order)
    some = pd.Index([kind(i) for i in order[::-1][:count]])
    assert plots.matched(squares, some).tolist() == [int(i) ** 2 for i in some]
    few = plots.matched(squares.iloc[:count].rename(str), pd.Index(range(8)))
    assert few.dropna().to_dict() == {i: i * i for i in order[:count]}


def test_what_has_no_labels_goes_by_position():
    labels = pd.Index([3, 1, 2])
    for given_ in ["a", "b", "c"], pd.Series(["a", "b", "c"]):
        assert plots.matched(given_, labels).to_dict() == {3: "a", 1: "b", 2: "c"}
    assert plots.matched(pd.Series([5, 6], ["y", "x"]), 2).tolist() == [5, 6]


def test_the_senates_parties_get_their_usual_colors():
    key = plots.coloring(cl.datasets.senate().row_annotations["party"])
    colors = dict(zip(key.names, key.palette, strict=False))
    assert (colors["Democrat"], colors["Republican"]) == ("#0072b2", "#d55e00")


def test_the_names_of_crowded_points_do_not_overprint(ax):
    points = np.vstack([np.zeros((12, 2)), np.random.default_rng(0).normal(size=(8, 2))])
    plots.embedding(pd.DataFrame(points).add_prefix("Sample no. ", axis=0), ax=ax)
    ax.figure.draw_without_rendering()
    boxes = [Text.get_window_extent(text) for text in ax.texts]
    assert len(boxes) == 20 and all(box.count_overlaps(boxes) == 1 for box in boxes)


@pytest.mark.parametrize("place", [0, 10, 16, 20, 28, 40])
def test_shortened_labels_stay_distinct(ax, place):
    names = [f"{'x' * place}{word}{'y' * (40 - place)}" for word in ("Male", "Female")]
    plots.heatmap(pd.DataFrame(np.eye(2), columns=names), ax=ax)
    texts = {text.get_text() for text in ax.get_xticklabels()}
    assert len(texts) == 2 and max(map(len, texts)) == 24


@pytest.mark.parametrize("n", [12, 57, 400, 5000])
def test_a_long_axis_has_some_labels_each_at_its_own_item(ax, n):
    years, order = range(1960, 1960 + n), np.random.default_rng(0).permutation(n)
    plots.heatmap(pd.DataFrame(np.eye(n, 3), years), order, ax=ax)
    ax.figure.draw_without_rendering()
    texts = ax.get_yticklabels()
    assert [int(text.get_text()) for text in texts] == [years[order[i]] for i in ax.get_yticks()]
    boxes = [text.get_window_extent() for text in texts]
    assert len(boxes) >= 12 and all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_dates_are_labeled_without_a_time_of_day(ax):
    plots.heatmap(pd.DataFrame(np.eye(3), pd.date_range("2024-02-28", periods=3)), ax=ax)
    assert ax.get_yticklabels()[1].get_text() == "2024-02-29"
