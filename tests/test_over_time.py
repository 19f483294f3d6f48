"""Tables whose rows or columns are labeled by dates or numbers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import comanifold_lite as cl
from comanifold_lite.model.prepare.times import times_of

DAYS = pd.date_range("2020-01-20", periods=150)


def walks(seed=0):
    """Six series that wander, partly together."""
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        (rng.normal(size=(150, 6)) + rng.normal(size=(150, 1))).cumsum(axis=0), DAYS
    )


def with_runs(whole, seed):
    gappy, rng = whole.copy(), np.random.default_rng(seed)
    for j in np.arange(whole.shape[1]).repeat(3):
        first = rng.integers(len(whole) - 10)
        gappy.iloc[first : first + 10, j] = np.nan
    return gappy


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize("gaps", [with_runs, lambda whole, seed: cl.hide(whole, 0.2, seed)])
def test_the_fill_beats_straight_lines_and_its_bounds_hold(gaps, across):
    ours, lines, held = [], [], []
    for seed in range(4):
        whole = walks(seed)
        gappy = gaps(whole, seed).dropna(how="all")
        whole, hidden = whole.loc[gappy.index], gappy.isna().to_numpy()
        model = cl.CoManifold().fit(gappy.T if across else gappy)
        filled, low, high = (M.T if across else M for M in (model.filled_, *model.fill_interval()))
        ours += [*(filled - whole).to_numpy()[hidden]]
        lines += [*(gappy.interpolate("time", limit_direction="both") - whole).to_numpy()[hidden]]
        held += [*((low <= whole) & (whole <= high)).to_numpy()[hidden]]
    assert np.std(ours) < np.std(lines) and np.mean(held) > 0.85


@settings(max_examples=5)
@given(st.integers(0, 99))
def test_shuffling_changes_nothing_and_the_heatmap_keeps_the_order(seed):
    gappy = cl.hide(walks(seed), 0.1, seed)
    shuffled = gappy.sample(frac=1, random_state=seed)
    plain, model = cl.CoManifold().fit(gappy), cl.CoManifold().fit(shuffled)
    pd.testing.assert_frame_equal(
        model.filled_, plain.filled_.loc[shuffled.index], check_exact=True
    )
    assert model.row_ordered_ and not model.column_ordered_
    assert shuffled.index[model.row_order_].is_monotonic_increasing
    assert "order of the row labels helps" in model.summary()


def test_numbers_that_are_no_order_earn_nothing():
    board = cl.datasets.checkerboard(200, 30).data
    model = cl.CoManifold().fit(cl.hide(board.set_axis(np.arange(200) * 7 + 1000), 0.3))
    assert not model.row_ordered_ and "order of" not in model.summary()


def test_random_identifiers_are_no_order_in_a_small_table_either():
    for seed in range(12):
        rng = np.random.default_rng(seed)
        data = rng.normal(size=(60, 2)) @ rng.normal(size=(2, 6)) + rng.normal(size=(60, 6))
        table = pd.DataFrame(cl.hide(data, 0.1), rng.choice(10**5, 60, replace=False))
        assert not cl.CoManifold().fit(table).row_ordered_


def test_a_new_series_is_filled_along_its_years():
    whole = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 40)).cumsum(axis=1))
    whole.columns += 1980
    gappy = cl.hide(whole, 0.2)
    filled = cl.CoManifold().fit(gappy[:40]).fill(gappy[40:])
    lines = gappy[40:].interpolate(axis=1, limit_direction="both")
    assert (filled - whole).std(axis=None) < 1.1 * (lines - whole).std(axis=None)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%Y%m%d", "%d %b %Y"])
def test_dates_are_read_as_people_write_them(form):
    np.testing.assert_array_equal(np.diff(times_of(DAYS.strftime(form))), 1)


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m", "%YM%m", "%b-%y"])
def test_months_are_read_as_months(form):
    months = pd.date_range("2009-03-01", periods=30, freq="MS")
    np.testing.assert_array_equal(
        np.diff(times_of(months.strftime(form))), months.days_in_month[:-1]
    )


@pytest.mark.parametrize(
    "labels", [range(9), range(1, 9), [3, 1, 0, 2], [*"abcd"], [1, 1, 2, 2], ["May", "2", "3", "4"]]
)
def test_other_labels_are_no_order(labels):
    assert times_of(pd.Index(labels)) is None
