"""The defaults on raw tables: mixed units, offsets, batches, absurd cells and skewed amounts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import agreement
from sklearn.datasets import load_diabetes, load_wine
from sklearn.impute import KNNImputer
from sklearn.metrics import adjusted_rand_score, roc_auc_score

import comanifold_lite as cl
from comanifold_lite.model.fill import holdout
from comanifold_lite.model.prepare.units import Units

WHOLE = cl.datasets.checkerboard(60, 40).data.to_numpy()
X = cl.hide(WHOLE, 0.4)
GAPS = np.isnan(X)


def fit(data, **params):
    return cl.CoManifold(**params).fit(data)


def rms(errors):
    return np.sqrt(np.nanmean(np.square(errors), axis=0))


@pytest.mark.parametrize("unit", [1e-3, 1 / 15, 15, 1e4])
def test_one_column_in_a_unit_of_its_own_standardizes(unit):
    units = np.where(np.arange(40) == 7, unit, 1)
    model = fit(X * units)
    assert model.standardize_ == "columns" and "were standardized" in model.summary()
    assert agreement(model.row_embedding_, fit(X).row_embedding_) > 0.99
    assert rms((model.filled_ / units - WHOLE)[GAPS]) < 0.6  # the noise is 0.5


@pytest.mark.parametrize("data", ["lung100", "senate", "speeches", "helix", "checkerboard"])
def test_a_table_in_one_unit_is_left_alone(data):
    model = fit(cl.hide(getattr(cl.datasets, data)().data, 0.5))
    assert model.standardize_ is None and "Units: left alone" in model.summary()


@pytest.mark.downloaded
def test_chance_alone_seldom_makes_thin_columns_look_like_mixed_units():
    genes = cl.datasets.lung500().data.T.to_numpy()
    assert sum(Units(cl.hide(genes, 0.9, seed), "columns").degree > 0 for seed in range(20)) <= 3


def test_none_leaves_the_maps_alone_but_does_not_spoil_the_fill():
    units = np.where(np.arange(40) < 2, 1e4, 1)
    model = fit(X * units, standardize=None)
    np.testing.assert_array_equal(model.standardized_, X * units)
    assert model.row_distances_.max() > 1e4 and "differ widely" in model.summary()
    assert rms((model.filled_ / units - WHOLE)[GAPS]) < 0.6


@pytest.mark.parametrize("missing", [0.1, 0.5])
@pytest.mark.parametrize("whole", [load_wine().data, load_diabetes(scaled=False).data])
def test_a_real_mixed_table_fills_better_than_by_knn_and_no_column_badly(whole, missing):
    gappy = cl.hide(whole, missing)
    center, spread = np.nanmean(gappy, axis=0), np.nanstd(gappy, axis=0)
    knn = KNNImputer(n_neighbors=10).fit_transform((gappy - center) / spread) * spread + center
    ours, theirs, means = (
        rms(np.where(np.isnan(gappy), (guess - whole) / spread, np.nan))
        for guess in (fit(gappy).filled_, knn, center)
    )
    assert rms(ours) < rms(theirs) and (ours < 1.1 * means).all()


@settings(max_examples=10)
@given(st.integers(0, 999), st.sampled_from([1, 30, 1000]), st.booleans())
def test_a_constant_added_to_each_column_changes_neither_rows_nor_fill(seed, size, transposed):
    shifts = np.random.default_rng(seed).uniform(-size, size, 40)
    model = fit((X + shifts).T if transposed else X + shifts)
    rows = model.column_embedding_ if transposed else model.row_embedding_
    assert agreement(rows, fit(X).row_embedding_) > 0.99
    if not transposed:  # where a fill must keep to a range that the rows' constants set
        assert rms((model.filled_ - shifts - WHOLE)[GAPS]) < 1.05 * rms(
            (fit(X).filled_ - WHOLE)[GAPS]
        )


@pytest.mark.parametrize("axis", ["row", "column"])
@pytest.mark.parametrize("seed", range(4))
def test_batches_that_lack_different_columns_are_not_found_as_groups(seed, axis):
    rng, half = np.random.default_rng(seed), np.arange(120) < 60
    data = rng.normal(size=(120, 40)) + rng.normal(0, 1 + seed, 40)
    data[half, :15] = data[~half, 25:] = np.nan
    model = fit(data if axis == "row" else data.T)
    for coordinate in getattr(model, f"{axis}_embedding_").T:
        assert abs(roc_auc_score(half, coordinate) - 0.5) < 0.2
    for count in "auto", 2:
        assert adjusted_rand_score(half, getattr(model, f"{axis}_clusters")(count)) < 0.1


@pytest.mark.parametrize("missing", [0, 0.3])
@pytest.mark.parametrize(("value", "cells"), [(9999, 1), (-999, 2), (1e20, 1), (9.97e36, 30)])
def test_absurd_cells_harm_nothing_else_and_are_named(value, cells, missing):
    without = cl.hide(cl.datasets.lung100().data, missing)
    without.iloc[5 : 5 + cells, 7] = np.nan
    spoiled = without.copy()
    spoiled.iloc[5 : 5 + cells, 7] = value
    model, clean = fit(spoiled), fit(without)
    assert f"{value:g} at {spoiled.index[5]}, {spoiled.columns[7]}" in model.summary()
    pd.testing.assert_frame_equal(model.row_embedding_, clean.row_embedding_)
    pd.testing.assert_frame_equal(model.filled_, spoiled.fillna(clean.filled_))


def test_a_code_for_gaps_is_pointed_out_and_an_ordinary_99_is_not():
    assert "missing=-999" in fit(np.nan_to_num(X, nan=-999)).summary()
    assert "missing=" not in fit(np.round(95 + 3 * X)).summary()


def test_the_bare_sweep_ends_on_a_huge_cell():
    data = X.copy()
    data[3, 3] = 9.97e36
    assert cl.sweep(data).at(-1, -1).row_labels.max() == 0


@settings(max_examples=15)
@given(st.integers(0, 999), st.sampled_from(["counts", "ratings", "votes"]))
def test_fills_and_bounds_keep_the_observed_values_and_stay_on_their_scale(seed, kind):
    counts = np.random.default_rng(seed).poisson(np.exp(WHOLE))
    whole, least, most = {
        "counts": (counts, 0, np.inf),
        "ratings": (counts.clip(1, 5), 1, 5),
        "votes": (np.sign(counts - 1.5), -1, 1),
    }[kind]
    gappy = cl.hide(whole, 0.5, seed)
    model = fit(gappy)
    for M in model.filled_, *model.fill_interval():
        np.testing.assert_array_equal(np.where(np.isnan(gappy), np.nan, M), gappy)
        assert least <= M.min() and M.max() <= most


def test_the_bounds_of_skewed_amounts_are_asymmetric_and_clear_of_zero():
    rng = np.random.default_rng(0)
    whole = np.exp(7 + 0.4 * rng.normal(size=(500, 1)) + 0.7 * rng.normal(size=(500, 6)))
    gappy = cl.hide(whole, 0.3)
    model, gaps = fit(gappy), np.isnan(gappy)
    (low, high), filled = model.fill_interval(), model.filled_
    assert low.min() > whole.min() / 2 and (high - filled > 2 * (filled - low))[gaps].all()
    assert ((low <= whole) & (whole <= high))[gaps].mean() == pytest.approx(0.9, abs=0.045)


@pytest.mark.parametrize("seed", range(3))
def test_populations_fill_as_well_as_by_low_rank_for_small_countries_too(seed):
    rng, years = np.random.default_rng(seed), np.arange(12)
    sizes, growth = rng.normal(15, 1.7, (140, 1)), rng.normal(0.1, 0.05, (140, 1))
    whole = np.exp(sizes + growth * years + rng.normal(0, 0.015, (140, 12)).cumsum(axis=1))
    gappy = cl.hide(whole, 0.3, seed)
    ours, low_rank = (
        np.abs(guess / whole - 1) for guess in (fit(gappy).filled_, cl.low_rank_fill(gappy))
    )
    for rows in sizes < 14, sizes > 0:
        cells = np.isnan(gappy) & rows
        assert ours[cells].mean() <= low_rank[cells].mean() and np.median(ours[cells]) < 0.03


@pytest.mark.parametrize("seed", range(3))
def test_noise_plus_a_constant_for_each_row_is_not_called_structure(seed):
    rng = np.random.default_rng(seed)
    model = fit(cl.hide(rng.normal(size=(100, 30)) + rng.normal(0, 3, (100, 1)), 0.3))
    assert model.hold_out().baseline_error < 0.4 and "do about as well" in model.summary()


def test_the_held_out_error_is_that_of_the_fill_in_each_columns_own_spread():
    whole = cl.datasets.checkerboard(300, 20).data * 10.0 ** (np.arange(20) % 5)
    whole[3] = np.random.default_rng(0).normal(size=300)
    gappy = cl.hide(whole, 0.3)
    model = fit(gappy)
    held, errors = model.hold_out(), ((model.filled_ - whole) / whole.std()).where(gappy.isna())
    fits = [fit(cl.hide(whole, 0.3, seed)) for seed in range(8)]  # one estimate is off by about 6%
    true = [rms(((m.filled_ - whole) / whole.std()).to_numpy()[m.data_.isna()]) for m in fits]
    assert np.mean([m.hold_out().error for m in fits]) == pytest.approx(np.mean(true), rel=0.05)
    assert held.column_errors.idxmax() == 3 and held.column_errors.corr(errors.std()) > 0.8
    assert held.error < 0.7 * held.baseline_error and "as well" not in model.summary()
    assert sum(held.weights.values()) == pytest.approx(1) and min(held.weights.values()) >= 0


def test_the_hold_out_never_sees_what_it_predicts(monkeypatch):
    seen = []

    class Spy(holdout.Guesses):
        def __init__(self, rest, *options):
            seen.append(rest.copy())
            assert options == (("auto", 4, [None, None]),)  # and so nothing of the whole table
            super().__init__(rest, *options)

    monkeypatch.setattr(holdout, "Guesses", Spy)
    model = fit(X)
    count, trial = model.hold_out().n_entries, model._fill.trial
    assert sum(np.isnan(rest).sum() - GAPS.sum() for rest in seen) == count >= 400
    assert np.isnan([rest[trial.i, trial.j] for rest in seen]).any(axis=0).all()


def test_the_summary_counts_values_and_flags_thin_items():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 500))).rename(index={4: "Oslo"})
    data.iloc[4, 1:] = np.nan
    text = fit(data).summary()
    assert "499 of 10,000 values missing" in text and "placed afterwards: row Oslo" in text


def test_findings_are_data_and_leave_out_what_tells_nothing():
    nearly_whole = WHOLE.copy()
    nearly_whole[0, 0] = np.nan
    model = fit(nearly_whole)
    assert {found.kind for found in model.findings()} <= {
        "size",
        "units",
        "error",
        "clusters",
        "alpha",
        "means",
    }
    assert model.summary().splitlines() == [found.text for found in model.findings()]
    assert "α changes nothing" in fit(WHOLE).summary() and not fit(WHOLE).alpha_matters_


def test_an_identifier_is_named_and_a_measurement_in_whole_numbers_is_not():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(80, 1)) + rng.normal(size=(80, 4)))
    data["MRN"], data["rank"] = rng.choice(10**6, 80, replace=False), data[0].rank()
    named = [found.text for found in fit(data).findings() if found.kind == "identifier"]
    assert len(named) == 1 and "text='MRN'" in named[0]


def test_far_rows_leave_the_fill_of_the_rest_as_it_was():
    data = X.copy()
    data[:3] += 1e3 * np.random.default_rng(0).normal(size=(3, 40))
    assert rms((fit(data).filled_ - WHOLE)[3:][GAPS[3:]]) < 0.7  # the noise is 0.5
