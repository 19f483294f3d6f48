"""Tables on which a threshold would give a confident wrong answer."""

import numpy as np
import pandas as pd
import pytest
from oracles import agreement
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_breast_cancer, make_blobs
from sklearn.metrics import adjusted_rand_score as ari

import comanifold_lite as cl


def fit(data, **params):
    return cl.CoManifold(**params).fit(data)


def rms(errors, axis=None):
    return np.sqrt(np.nanmean(np.square(errors), axis))


@pytest.mark.parametrize("labeled", [False, True])
def test_a_growing_series_is_filled_past_its_range_with_bounds_that_hold(labeled):
    held, years = [], np.arange(20)[:, None]
    for seed in range(12):
        rng = np.random.default_rng(seed)
        whole = rng.uniform(50, 150, 12) * 1.08**years * rng.normal(1, 0.01, (20, 12))
        gappy = whole.copy()
        gappy[-5:, 3] = np.nan
        model = fit(pd.DataFrame(gappy, 2000 + years[:, 0]) if labeled else gappy)
        np.testing.assert_allclose(model.filled_, whole, rtol=0.06)
        low, high = map(np.asarray, model.fill_interval(0.9))
        held += [*((low <= whole) & (whole <= high))[-5:, 3]]
    assert np.mean(held) > 0.8


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_table_of_low_rank_fills_as_well_as_by_low_rank(seed):
    rng = np.random.default_rng(seed)
    whole = rng.normal(size=(12, 2)) @ rng.normal(size=(2, 300)) + rng.normal(0, 0.02, (12, 300))
    gappy = cl.hide(whole, 0.2, seed)
    assert rms(fit(gappy).filled_ - whole) < 1.05 * rms(cl.low_rank_fill(gappy) - whole)


@pytest.mark.parametrize("apart", [30, 300, 4000])
@pytest.mark.parametrize(("k", "size"), [(2, 300), (4, 300), (4, 800)])
def test_far_groups_are_not_split_by_which_column_a_row_lacks(k, size, apart):
    rng, groups = np.random.default_rng(k), np.arange(k * size) % k
    centers = rng.normal(size=(k, 15)) * apart / 30**0.5
    model = fit(cl.hide(centers[groups] + rng.normal(size=(k * size, 15)), 0.2))
    assert ari(model.row_labels_, groups) == ari(model.row_clusters(k), groups) == 1


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("sizes", [[2000, 10], [50] * 20, [15] * 20, [30] * 35])
def test_a_small_far_group_and_many_clear_groups_are_found(sizes, missing):
    data, groups = make_blobs(sizes, 20, random_state=len(sizes))
    model = fit(cl.hide(data, missing))
    assert ari(model.row_labels_, groups) == ari(model.row_clusters(len(sizes)), groups) == 1


@pytest.mark.parametrize("rare", [5, 10, 20, 21])
def test_rows_that_share_a_high_marker_are_a_group(rare):
    rng = np.random.default_rng(rare)
    data = rng.normal(5, 1, (1000, 8))
    data[:rare, 2] = rng.normal(60, 3, rare)
    model = fit(data)
    assert not model.distrusted_.any()
    assert ari(model.row_labels_, np.arange(1000) < rare) == 1
    assert model.row_profiles().query("cluster == 1")["column"].iloc[0] == 2


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("sizes", "missing"), [([2000, 10], 0.2), ([500, 6], 0.4)])
def test_a_small_far_group_with_gaps_is_found_and_not_filled_like_the_crowd(sizes, missing, seed):
    data, groups = make_blobs(sizes, 20, random_state=seed)
    model = fit(gappy := cl.hide(data, missing))
    assert ari(model.row_labels_, groups) == ari(model.row_clusters(2), groups) == 1
    gaps, crowd = np.isnan(gappy) & (groups == 1)[:, None], data[groups == 0].mean(axis=0)
    assert np.linalg.norm((model.filled_ - data)[gaps]) < np.linalg.norm((crowd - data)[gaps]) * 0.6


def test_a_marker_for_each_tissue_is_data():
    rng = np.random.default_rng(0)
    data = rng.normal(5, 1, (12, 40))
    data[np.arange(12), np.arange(12)] = rng.normal(60, 5, 12)
    model = fit(data)
    assert not model.distrusted_.any()
    assert [model.row_profiles([i])["column"][0] for i in range(12)] == list(range(12))


def test_a_survey_with_an_age_is_grouped_by_its_answers():
    for seed in range(20):
        rng, groups = np.random.default_rng(seed), np.arange(80) % 2
        answers = np.round(rng.normal(2.2 + 1.6 * groups[:, None], 0.9, (80, 10))).clip(1, 5)
        data = np.column_stack([answers, rng.integers(18, 70, 80)])
        assert ari(fit(data).row_clusters(2), groups) > 0.8


def three_groups(seed):
    rng, groups = np.random.default_rng(seed), np.arange(240) % 3
    return rng.normal(size=(240, 6)) + 3.5 * np.eye(3).repeat(2, axis=1)[groups], groups, rng


def test_a_column_of_noise_in_any_unit_gives_much_the_same_clusters_and_no_jump():
    data, groups, rng = three_groups(0)
    noise, gaps = rng.normal(size=240), rng.random((240, 7)) < 0.1
    tables = [np.column_stack([data, noise * unit]) for unit in np.geomspace(1, 30, 19)]
    models = [fit(np.where(gaps, np.nan, table)) for table in tables]
    assert min(ari(model.row_clusters(3), groups) for model in models) > 0.85
    steps = zip(models, models[1:], strict=False)
    assert min(agreement(a.row_embedding_, b.row_embedding_) for a, b in steps) > 0.95


@pytest.mark.parametrize("unit", [1, 2.5, 3, 3.5, 4, 5, 10])
def test_one_more_gap_never_changes_the_picture(unit):
    data, _, rng = three_groups(1)
    data = cl.hide(np.column_stack([data, unit * rng.normal(size=240)]), 0.1)
    fewer = cl.hide(data, 1 / np.isfinite(data).sum(), 5)
    assert agreement(fit(data).row_embedding_, fit(fewer).row_embedding_) > 0.99


@pytest.mark.parametrize("unit", [0.01, 1, 100])
def test_the_dummies_of_an_unrelated_category_are_not_blown_up(unit):
    data, groups, rng = three_groups(2)
    model = fit(np.hstack([unit * data, np.eye(12)[rng.integers(12, size=240)]]))
    assert ari(model.row_clusters(3), groups) > 0.9


def test_nearly_empty_rows_are_no_cluster_and_do_not_shape_the_map():
    data = cl.datasets.factbook().data
    model, empty = fit(data), data.count(axis=1) <= 3
    assert empty.sum() == 30 and model.row_thin_[empty].all()
    assert np.isfinite(model.row_layout_).all(axis=None)
    for k in "auto", 2, 5, 8:
        assert empty.groupby(model.row_clusters(k)).mean().max() < 0.5
    solid = ~model.row_thin_
    assert agreement(model.row_embedding_[solid], fit(data[solid]).row_embedding_) > 0.99


def test_variables_in_rows_are_filled_in_their_own_units():
    whole = load_breast_cancer().data.T
    gappy = cl.hide(whole, 0.2)
    model, means = fit(gappy), np.nanmean(gappy, axis=1, keepdims=True)
    ours, theirs = (
        rms(np.where(np.isnan(gappy), guess - whole, np.nan), 1) for guess in (model.filled_, means)
    )
    assert (ours < theirs).all() and 'standardize="rows"' in model.summary()


@pytest.mark.parametrize("shape", [(3, 3), (3, 50), (50, 3)])
def test_three_rows_or_columns_work_under_the_defaults(shape):
    data = np.random.default_rng(0).normal(size=shape)
    data[0, 0] = np.nan
    model = fit(data)
    assert model.row_embedding_.shape == (shape[0], 2) and np.isfinite(model.filled_).all()
    assert np.isfinite(model.column_layout_).all() and model.summary()


@pytest.mark.parametrize("name", ["senate", "factbook", "lung100"])
@pytest.mark.parametrize("layout", [False, True])
def test_a_row_that_hardly_moves_keeps_its_place(name, layout):
    data = cl.hide(getattr(cl.datasets, name)().data, 0.2).dropna(how="all")
    model = fit(data)
    fitted = model.row_layout_ if layout else model.row_embedding_
    for shift, most in (1e-9, 0.01), (1e-4, 0.02):
        moves = np.linalg.norm(model.transform(data + shift, layout=layout) - fitted, axis=1)
        assert moves.max() < most * fitted.std().max()


@pytest.mark.parametrize("seed", range(6))
def test_with_few_items_the_clusters_are_wards_on_the_distances(seed):
    rng = np.random.default_rng(seed)
    data = rng.normal(size=(300, 3)) @ rng.normal(size=(3, 12)) + rng.normal(size=(300, 12))
    model = fit(cl.hide(data, 0.1), standardize=None)
    for k in 2, 3, 5:
        ward = AgglomerativeClustering(k).fit_predict(model.filled_.T)
        assert ari(model.column_clusters(k), ward) == 1
