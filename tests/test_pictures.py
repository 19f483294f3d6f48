"""The layout, the tree, the clusters, `compare` and the landmarks of long axes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits, make_blobs
from sklearn.manifold import TSNE
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import NearestNeighbors

import comanifold_lite as cl
from comanifold_lite.model import neighbors, side
from comanifold_lite.model.maps import chart

DIGITS, NAMES = (part[:600] for part in load_digits(return_X_y=True))


def fit(data, **params):
    return cl.CoManifold(**params).fit(data)


def near(points):
    return NearestNeighbors(n_neighbors=10).fit(points).kneighbors()[1]


def shared(a, b):
    return (a[:, :, None] == b[:, None]).sum() / a.size


@pytest.fixture(scope="module")
def digits():
    return fit(cl.hide(DIGITS, 0.2))


def test_the_layout_keeps_about_as_many_neighbors_as_scikit_learns_tsne(digits):
    tsne = TSNE(metric="precomputed", init="random", random_state=0, max_iter=500)
    ours, theirs, diffusion = (
        shared(near(points), near(DIGITS))
        for points in (
            digits.row_layout_,
            tsne.fit_transform(digits.row_distances_),
            digits.row_embedding_[:, :2],
        )
    )
    assert ours > 0.95 * theirs and ours > 1.5 * diffusion


def test_the_layout_is_the_same_on_every_run_and_glides_with_alpha(digits):
    np.testing.assert_array_equal(fit(cl.hide(DIGITS, 0.2)).row_layout_, digits.row_layout_)
    picture = cl.hide(cl.datasets.photograph().data.to_numpy()[::2, ::2], 0.6)
    model = fit(picture)
    frames = [model.reembed(alpha=alpha).row_layout_ for alpha in np.arange(-1, 0.6, 0.25)]
    moves = np.linalg.norm(np.diff(frames, axis=0), axis=2).mean(axis=1)
    assert moves.min() > 0 and moves.max() < 0.15 * frames[0].std()
    np.testing.assert_array_equal(fit(picture, alpha=0).row_layout_, frames[4])


def test_clusters_tree_order_and_picture_agree(digits):
    np.testing.assert_array_equal(digits.row_order_, hierarchy.leaves_list(digits.row_linkage_))
    for k in 2, 5, 10:
        labels = digits.row_clusters(k)
        assert np.count_nonzero(np.diff(labels[digits.row_order_])) == k - 1
        assert (labels[near(digits.row_layout_)] == labels[:, None]).mean() > 0.93
        assert (np.diff(np.bincount(labels)) <= 0).all()
    assert adjusted_rand_score(NAMES, labels) > 0.65


@pytest.mark.parametrize("shape", [(60, 40), (200, 30), (500, 12), (1500, 25)])
@pytest.mark.parametrize("missing", [0, 0.3])
def test_noise_is_one_cluster(shape, missing):
    model = fit(cl.hide(np.random.default_rng(1).normal(size=shape), missing))
    assert not model.row_labels_.any() and not model.column_labels_.any()


@settings(max_examples=15)
@given(st.integers(2, 9), st.sampled_from([150, 400, 1200]), st.integers(0, 99))
def test_auto_counts_clear_groups(k, n, seed):
    data, groups = make_blobs(n, 30, centers=k, random_state=seed)
    assert adjusted_rand_score(fit(cl.hide(data, 0.3)).row_labels_, groups) == 1


@pytest.mark.parametrize("seed", range(3))
def test_small_islands_are_set_apart_before_a_large_cloud_is_halved(seed):
    data, groups = make_blobs([500, 30, 25, 20], 8, cluster_std=[2, 1, 1, 1], random_state=seed)
    assert adjusted_rand_score(fit(cl.hide(data, 0.1)).row_clusters(4), groups) > 0.9


@pytest.mark.filterwarnings("ignore:Nothing is observed")
@pytest.mark.parametrize("n", [30, 1100])
def test_any_number_of_clusters_can_be_cut_despite_twins_and_empty_rows(n):
    data = np.random.default_rng(0).integers(3, size=(n, 5)).astype(float)
    data[[2, 9, 11]] = np.nan
    model = fit(data)
    assert hierarchy.is_valid_linkage(model.row_linkage_) and hierarchy.is_monotonic(
        model.row_linkage_
    )
    assert set(model.row_order_[-3:]) == {2, 9, 11}
    for k in 1, 2, 20, n - 3:
        assert set(model.row_clusters(k)) == set(range(-1, k))


def test_pattern_and_unsigned_are_distances_of_correlation():
    data = np.random.default_rng(0).normal(size=(30, 12))
    model = fit(data, compare=("pattern", "unsigned"))
    np.testing.assert_allclose(model.row_distances_**2, 2 - 2 * np.corrcoef(data), atol=1e-5)
    np.testing.assert_allclose(
        model.column_distances_**2, 2 - 2 * abs(np.corrcoef(data.T)), atol=1e-5
    )


def test_unsigned_finds_traits_with_reversed_items():
    rng, traits = np.random.default_rng(0), np.arange(20) % 4
    answers = rng.normal(size=(300, 4))[:, traits] * rng.choice([-1, 1], 20)
    model = fit(cl.hide(answers + rng.normal(0, 0.7, answers.shape), 0.3))
    assert adjusted_rand_score(traits, model.column_clusters(4)) < 0.6
    assert adjusted_rand_score(traits, model.reembed(compare="unsigned").column_clusters(4)) == 1


def test_a_map_of_means_says_so_and_its_remedy_works():
    rng, board = np.random.default_rng(0), cl.datasets.checkerboard(120, 40)
    model = fit(cl.hide(board.data + rng.normal(0, 3, (120, 1)), 0.3))
    assert "Diffusion coordinate 1 of the rows follows each row's mean" in model.summary()
    assert 'compare="pattern"' in model.summary()
    patterns = model.reembed(compare="pattern")
    assert "follows" not in patterns.summary()
    assert (
        "follows"
        not in fit(cl.hide(board.data.sub(board.data.mean(axis=1), axis=0), 0.5)).summary()
    )
    assert adjusted_rand_score(board.row_annotations["cluster"], patterns.row_clusters(4)) == 1


def test_a_map_of_gaps_says_so():
    data = np.random.default_rng(0).normal(size=(200, 40))
    data = np.where(data > np.where(np.arange(200) < 100, -0.5, 9)[:, None], np.nan, data)
    assert "On the row map, neighbors also have similar gaps" in fit(data).summary()


@pytest.mark.parametrize("compare", ["values", "unsigned"])
def test_landmarks_give_the_exact_paths_results(compare, monkeypatch):
    data = cl.hide(DIGITS, 0.3)
    exact = fit(data, compare=compare)
    wanted = exact.row_graph_, exact.row_layout_, exact.row_embedding_
    monkeypatch.setattr(chart, "EXACT", 100)
    monkeypatch.setattr(chart, "LANDMARKS", 300)
    rough = fit(data, compare=compare)
    positions, distances = rough.row_graph_
    assert shared(positions[:, :10], wanted[0][0][:, :10]) > 0.99
    np.testing.assert_allclose(
        distances, np.take_along_axis(exact.row_distances_, positions, 1), 1e-3
    )
    kept = [shared(near(points), near(DIGITS)) for points in (rough.row_layout_, wanted[1])]
    assert kept[0] > 0.97 * kept[1]
    apart = [cdist(points, points).ravel() for points in (rough.row_embedding_, wanted[2])]
    assert np.corrcoef(*apart)[0, 1] > 0.9


def test_the_search_by_cells_finds_nearly_all_neighbors(monkeypatch):
    points = np.random.default_rng(0).normal(size=(3000, 6))
    monkeypatch.setattr(neighbors, "EXACT", 2000)
    monkeypatch.setattr(neighbors, "CELL", 100)
    assert shared(neighbors.neighbors(points, 10), near(points)) > 0.95


def test_a_distance_matrix_is_whole_across_bands_or_refused_with_its_size(monkeypatch):
    points = np.random.default_rng(0).normal(size=(3100, 4))
    model = fit(points)
    np.testing.assert_allclose(model.row_distances_, cdist(points, points), rtol=1e-3)
    monkeypatch.setattr(side, "LARGEST_MATRIX", 2**20)
    with pytest.raises(ValueError, match="3,100 items would take .* GiB.*row_neighbors"):
        _ = model.reembed().row_distances_
