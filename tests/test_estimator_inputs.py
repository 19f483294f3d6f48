"""The awkward matrices that users bring to `CoManifold.fit`."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import agreement, ari
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import comanifold_lite as cl
from comanifold_lite.model.fill import scales

BOARD = cl.datasets.checkerboard(60, 40)
WHOLE, CLUSTERS = BOARD.data.to_numpy(), BOARD.row_annotations["cluster"].to_numpy()
X = cl.hide(WHOLE, 0.4)
GAPS = np.isnan(X)


def fit(data, **params):
    return cl.CoManifold(**params).fit(data)


def pictures(model):
    return np.asarray(model.row_embedding_), np.asarray(model.column_embedding_)


def table(seed):
    """A curved surface, blocks or tumors, with a share of gaps that varies."""
    sets = (
        cl.datasets.helix(50, 35, 0.05, seed),
        cl.datasets.checkerboard(45, 30, random_state=seed),
    )
    whole = (*sets, cl.datasets.lung100())[seed % 3].data.to_numpy()
    return cl.hide(whole, seed % 7 / 10, seed)


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame(X).astype("Float64"),
        np.where(GAPS, None, X),
        np.where(GAPS, None, X).tolist(),
        np.ma.array(WHOLE, mask=GAPS),
        np.ma.array(np.where(GAPS, np.inf, X), mask=GAPS),
        np.asfortranarray(X),
        pd.DataFrame(X, ["twin"] * 60, ["twin"] * 40),
    ],
    ids=["pd.NA", "None", "lists", "masked", "masked inf", "Fortran", "duplicate labels"],
)
def test_every_way_to_write_a_matrix_gives_equal_results(data):
    for found, expected in zip(pictures(fit(data)), pictures(fit(X)), strict=True):
        np.testing.assert_array_equal(found, expected)


def test_a_read_only_input_works_and_later_changes_to_it_do_not_reach_the_model():
    data = X.copy()
    data.flags.writeable = False
    model = fit(data)
    np.testing.assert_array_equal(data, X)
    data.flags.writeable = True
    data[:] = 0
    np.testing.assert_array_equal(model.filled_, fit(X).filled_)


def test_zero_is_a_value():
    model = fit(np.nan_to_num(X))
    assert model.row_observed_.min() == 1 and not model.filled_[GAPS].any()


def test_a_complete_matrix_is_euclidean_and_needs_no_sweep(monkeypatch):
    monkeypatch.setattr(scales, "Grid", lambda *_, **__: pytest.fail("A sweep ran."))
    model = fit(WHOLE)
    np.testing.assert_allclose(model.row_distances_, cdist(WHOLE, WHOLE), rtol=1e-4)
    np.testing.assert_allclose(model.column_distances_, cdist(WHOLE.T, WHOLE.T), rtol=1e-4)
    np.testing.assert_array_equal(model.filled_, WHOLE)


@pytest.mark.parametrize("data", [X, WHOLE], ids=["gaps", "otherwise complete"])
def test_an_empty_row_and_column_are_named_once_and_affect_nothing(data):
    frame = pd.DataFrame(np.insert(np.insert(data, 5, np.nan, axis=0), 2, np.nan, axis=1))
    with pytest.warns(UserWarning, match="row Oslo, or in column May") as caught:
        model = fit(frame.rename(index={5: "Oslo"}, columns={2: "May"}))
    assert len(caught) == 1
    for found, expected, i in zip(pictures(model), pictures(fit(data)), (5, 2), strict=True):
        assert np.isnan(found[i]).all()
        np.testing.assert_allclose(np.delete(found, i, axis=0), expected, atol=1e-4)
    assert model.row_labels_["Oslo"] == model.column_clusters(3)["May"] == -1
    assert model.filled_.shape == frame.shape and model.filled_.isna().sum().sum() == 61 + 41 - 1


def test_rows_that_share_no_column_get_a_finite_distance():
    data = X.copy()
    data[0, :20] = data[1, 20:] = np.nan
    assert 0 < fit(data).row_distances_[0, 1] < np.inf


@pytest.mark.parametrize("copies", [1, 15, 300])
@pytest.mark.parametrize("data", [X, WHOLE], ids=["gaps", "complete"])
def test_constant_and_identical_rows(data, copies):
    data = np.vstack([data, np.repeat(data[[7]], copies, axis=0)])
    data[3], data[:, 4] = 2.0, 2.0
    rows, columns = pictures(fit(data))
    assert np.isfinite(rows).all() and np.isfinite(columns).all()
    np.testing.assert_allclose(rows[60:] - rows[7], 0, atol=1e-6)


def test_only_two_kinds_of_row():
    rows, _ = pictures(fit(np.tile([[1, np.nan, 3, 4], [0, 5, np.nan, 1]], (20, 1))))
    np.testing.assert_allclose(rows - np.tile(rows[:2], (20, 1)), 0, atol=1e-6)
    assert abs(rows[0, 0] - rows[1, 0]) > 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.full((5, 5), 3.0), "constant"),
        (np.full((5, 5), np.nan), "Nothing is observed"),
        (X[:2], "at least 3 rows"),
        (X[:, :2], "3 columns"),
        (X[0], "2-D"),
        (X[None], "2-D"),
        ("table.csv", "read_table"),
        ([[1, 2, 3], [4, 5], [6]], "equal length"),
        (csr_array(np.eye(4)), "toarray"),
        (np.eye(4) * 1j, "not numeric"),
        (pd.DataFrame(WHOLE).assign(coast="yes"), "coast"),
        (pd.DataFrame(np.diag([1, 1, -np.inf]), [*"ab", "Porto"], [*"xy", "Sep"]), "Porto.*Sep"),
        (np.broadcast_to(1.0, (200_001, 3)), "200,000.*sample"),
        (np.broadcast_to(1.0, (4000, 4000)), "10,000,000"),
    ],
    ids=range(14),
)
def test_a_bad_matrix_is_refused_by_cause(data, message):
    with pytest.raises(ValueError, match=message):
        fit(data)


@pytest.mark.parametrize("distance", [50, 1e4])
def test_far_apart_groups_are_bridged_and_separate(distance):
    group = np.arange(60) % 3
    model = fit(X + distance * group[:, None])
    assert model.sweep_.at(-1, -1).row_labels.max() == 0
    assert ari(model.row_embedding_, group) == 1


@pytest.mark.parametrize("size", [30, 1e3, 1e6])
@pytest.mark.parametrize("kind", ["shifted rows", "noisy rows", "cells"])
def test_a_few_far_outliers_leave_the_rest_their_structure(kind, size):
    data = X.copy()
    if kind == "cells":
        data[[0, 1, 2], [0, 1, 2]] = size * np.array([1, -2, 3])
    else:
        data[:3] += size * np.random.default_rng(0).normal(size=(3, 40 if "noisy" in kind else 1))
    model = fit(data, n_components=4)
    assert ari(model.row_embedding_[3:], CLUSTERS[3:]) == 1
    clean = fit(X).row_distances_
    assert np.corrcoef(model.row_distances_[3:, 3:].ravel(), clean[3:, 3:].ravel())[0, 1] > 0.95


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from([(1e-9, 0), (1e9, 0), (1, 1e9), (-3, 5), (1e-100, 0)]))
def test_units_do_not_matter(seed, change):
    data = table(seed)
    pairs = zip(pictures(fit(data)), pictures(fit(change[0] * data + change[1])), strict=True)
    assert all(agreement(a, b) > 0.99 for a, b in pairs)


@pytest.mark.parametrize("kind", ["float32", "int16", "uint8", "bool"])
def test_number_types_do_not_matter(kind):
    values = (WHOLE > 0) if kind == "bool" else (20 * (WHOLE + 5)).astype(kind)
    expected = fit(np.where(GAPS, np.nan, values.astype(float))).row_embedding_
    np.testing.assert_array_equal(fit(np.ma.array(values, mask=GAPS)).row_embedding_, expected)


@settings(max_examples=20)
@given(st.integers(0, 999))
def test_order_does_not_matter_even_to_signs_and_fills(seed):
    data = table(seed).round(seed % 2 * 9)  # whole numbers bring ties
    orders = [np.random.default_rng(seed).permutation(n) for n in data.shape]
    plain, shuffled = fit(data), fit(data[np.ix_(*orders)])
    for a, b, order in zip(pictures(plain), pictures(shuffled), orders, strict=True):
        np.testing.assert_array_equal(a[order], b)
    np.testing.assert_array_equal(plain.filled_[np.ix_(*orders)], shuffled.filled_)
    np.testing.assert_array_equal(plain.row_layout_[orders[0]], shuffled.row_layout_)
    np.testing.assert_array_equal(plain.row_labels_[orders[0]], shuffled.row_labels_)


@settings(max_examples=20)
@given(st.integers(0, 999))
def test_the_transpose_swaps_the_pictures(seed):
    data = table(seed)
    pairs = zip(pictures(fit(data)), pictures(fit(data.T))[::-1], strict=True)
    assert all(agreement(a, b) > 0.99 for a, b in pairs)


@settings(max_examples=150)
@given(st.integers(0, 9999), st.integers(3, 14), st.integers(3, 14), st.integers(2, 4))
def test_small_tables_full_of_ties_give_finite_results(seed, n, p, values):
    rng = np.random.default_rng(seed)
    data = cl.hide(rng.integers(values, size=(n, p)), rng.uniform(0, 0.8), seed)
    data[:, 0], data[0], data[0, 0] = rng.integers(2, size=n), 0, 1
    model = fit(data, n_components=2)
    assert all(
        np.isfinite(part).all()
        for part in (*pictures(model), model.filled_, model.row_layout_, model.column_layout_)
    )
    assert model.row_labels_.min() == model.column_labels_.min() == 0 and model.summary()
    low, high = model.fill_interval(0.5)
    assert (low <= model.filled_).all() and (model.filled_ <= high).all()


def test_neighbors_are_capped_and_components_are_refused():
    assert agreement(*(fit(X, n_neighbors=k).row_embedding_ for k in (59, 999))) > 1 - 1e-12
    assert fit(X, n_components=39).column_embedding_.shape == (40, 39)
    with pytest.raises(ValueError, match="at most 39"):
        fit(X, n_components=40)


@pytest.mark.parametrize("standardize", ["columns", "rows"])
def test_standardizing_undoes_different_units(standardize):
    units = 10.0 ** np.random.default_rng(0).integers(-4, 5, (2, 60))
    a, b = units[:, :40] if standardize == "columns" else units[:, :, None]
    plain, mixed = (fit(data, standardize=standardize) for data in (X, a * X + b))
    assert agreement(plain.row_embedding_, mixed.row_embedding_) > 0.99
    np.testing.assert_allclose((mixed.filled_ - b) / a, plain.filled_, atol=0.01)
