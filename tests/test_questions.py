"""The analyst's questions: why, near what, how sure, and where new rows go."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.datasets import load_digits, load_wine
from sklearn.impute import KNNImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import silhouette_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import estimator_checks_generator

import comanifold_lite as cl
from comanifold_lite.model import explain
from comanifold_lite.model.maps.tree import silhouette

WHOLE = cl.datasets.checkerboard().data.add_prefix("c").add_prefix("r", axis=0)
X = cl.hide(WHOLE, 0.4)


def fit(data, **params):
    return cl.CoManifold(**params).fit(data)


@pytest.fixture(scope="module")
def model():
    return fit(X)


@pytest.mark.parametrize(("axis", "other"), [("row", "column"), ("column", "row")])
def test_profiles_are_the_observed_means_strongest_first(model, axis, other):
    table, data = getattr(model, f"{axis}_profiles")(), X if axis == "row" else X.T
    labels = getattr(model, f"{axis}_labels_")
    assert list(table) == ["cluster", other, "inside", "outside", "effect", "observed"]
    for cluster, part in table.groupby("cluster"):
        inside, outside = data[labels == cluster], data[labels != cluster]
        part, fewer = part.set_index(other), np.minimum(inside.count(), outside.count())
        effect = (inside.mean() - outside.mean()) / data.std(ddof=0) * (fewer / (fewer + 3)) ** 0.5
        expected = pd.concat([inside.mean(), outside.mean(), effect, inside.count()], axis=1)
        np.testing.assert_allclose(part.iloc[:, 1:], expected.loc[part.index])
        assert part["effect"].abs().is_monotonic_decreasing


@settings(max_examples=15)
@given(st.integers(0, 999))
def test_profiles_find_planted_columns_and_not_gaps(seed):
    data = np.random.default_rng(seed).normal(size=(120, 30)) * np.arange(1, 31)
    data[:40, [3, 8]] += [10, -20]
    data[2:40, 5] = data[:40, 6] = data[41:, 7] = np.nan
    ranked = fit(data).row_profiles(list(range(40)))["column"].tolist()
    assert set(ranked[:2]) == {3, 8} and ranked[-1] == 6


def test_a_selection_is_labels_or_a_mask_and_a_stray_is_named(model):
    mask = pd.Series(X.index.isin(["r1", "r7"]), X.index)
    for same in mask, mask[::-1], mask.to_numpy():
        pd.testing.assert_frame_equal(model.row_profiles(same), model.row_profiles(["r7", "r1"]))
    with pytest.raises(ValueError, match="no row 'r77'"):
        model.row_profiles(["r1", "r77"])


def test_a_group_for_each_row_is_not_mistaken_for_row_labels(model):
    numbered = fit(X.reset_index(drop=True))
    for labels in numbered.row_labels_, numbered.row_labels_[::-1], numbered.row_labels_.tolist():
        pd.testing.assert_frame_equal(numbered.row_profiles(labels), numbered.row_profiles())
    sides = model.row_profiles(model.row_labels_.map({0: "east", 1: "west"}))
    assert list(sides["cluster"].unique()) == ["east", "west"]


def test_new_values_far_outside_the_fitted_range_are_named(model):
    with pytest.warns(UserWarning, match="-999 in row r1, column c2"):
        model.transform(X.iloc[[1]].assign(c2=-999))


def test_drivers_are_correlations_over_the_observed_values(model):
    points = pd.concat([model.row_embedding_, model.row_layout_], axis=1)
    pd.testing.assert_frame_equal(model.row_drivers(), points.apply(X.corrwith))
    assert model.column_drivers().index.equals(X.index)


def test_neighbors_are_the_nearest_in_the_metric(model):
    expected = model.row_distances_["r5"].drop("r5").nsmallest(7)
    pd.testing.assert_series_equal(model.row_neighbors("r5", 7), expected, check_names=False)
    assert X.index[model.row_graph_[0][5, :7]].equals(expected.index)
    assert len(model.column_neighbors("c1", 999)) == 39
    with pytest.raises(ValueError, match="no row 'India'"):
        model.row_neighbors("India")


def test_a_new_row_seen_only_in_an_empty_column_gets_no_place():
    with pytest.warns(UserWarning, match="Nothing is observed"):
        model = fit(X.assign(c0=np.nan))
    new = pd.DataFrame({"c0": [1.0]}, columns=X.columns, dtype=float)
    assert model.transform(new).isna().all(axis=None)
    pd.testing.assert_frame_equal(model.fill(new), new)


def shape(kind, n, rng):
    """Points of a continuum in ten columns, with a little noise."""
    inner = {
        "line": rng.random((n, 1)),
        "plane": rng.random((n, 2)),
        "cloud": rng.normal(size=(n, 3)),
    }
    points = inner.get(kind, np.zeros((n, 1)))
    return 20 * points @ rng.normal(size=(points.shape[1], 10)) + 0.1 * rng.normal(size=(n, 10))


@pytest.mark.parametrize("n", [200, 1000])
@pytest.mark.parametrize("kind", ["line", "plane", "cloud", "noise"])
def test_slices_of_a_continuum_do_not_stand_apart(kind, n):
    for seed in range(3):
        model = fit(cl.hide(shape(kind, n, np.random.default_rng(seed)), 0.1))
        assert not any((model.row_separation(k) > 0.5).any() for k in ("auto", 2, 4, 6))
        assert "Row clusters that stand apart" not in model.summary()


@pytest.mark.parametrize("n", [200, 1000])
@pytest.mark.parametrize("k", [2, 4])
def test_groups_six_standard_deviations_apart_do(k, n):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        centers = np.linalg.qr(rng.normal(size=(10, k)))[0].T * 6 / 2**0.5
        model = fit(cl.hide(centers[np.arange(n) % k] + rng.normal(size=(n, 10)), 0.1))
        assert model.row_separation(k).gt(0.5).all() and model.row_separation(k).le(1).all()


def test_one_cluster_has_neither_stability_nor_separation(model):
    assert model.row_stability(1).isna().all() and model.row_separation(1).isna().all()


def test_stability_tells_blocks_from_noise(model):
    assert model.row_stability().mean() > 0.9 and model.column_stability().mean() > 0.9
    for shape, missing in ((60, 40), 0.2), ((200, 20), 0):
        noise = cl.hide(np.random.default_rng(0).normal(size=shape), missing)
        assert fit(noise).row_stability(4).mean() < 0.7


@pytest.mark.parametrize("level", [0.5, 0.9])
def test_intervals_cover_and_widen_for_noisy_columns_and_thin_rows(level):
    rng, whole = np.random.default_rng(0), cl.datasets.checkerboard(1000, 30).data.to_numpy().copy()
    whole[:, :5] += rng.normal(size=(1000, 5))
    gaps = rng.random(whole.shape) < np.where(np.arange(1000) < 50, 0.8, 0.3)[:, None]
    low, high = fit(np.where(gaps, np.nan, whole)).fill_interval(level)
    assert ((low <= whole) & (whole <= high))[gaps].mean() == pytest.approx(level, abs=0.045)
    assert (low == whole)[~gaps].all() and (high == whole)[~gaps].all()
    widths = np.where(gaps, high - low, np.nan)
    assert np.nanmean(widths[:, :5]) > 1.5 * np.nanmean(widths[:, 5:])
    assert np.nanmean(widths[:50]) > 1.1 * np.nanmean(widths[50:])


def test_intervals_cover_when_gaps_come_in_blocks():
    whole, rng = load_digits().data[:600], np.random.default_rng(0)
    gaps = (np.arange(64) - 16 * rng.integers(4, size=(600, 1))) % 64 < 24
    low, high = fit(np.where(gaps, np.nan, whole)).fill_interval()
    assert 0.85 < ((low <= whole) & (whole <= high))[gaps].mean() < 0.96


@pytest.mark.parametrize("load", [load_wine, load_digits])
def test_new_rows_get_coordinates_as_good_as_a_joint_fits(load):
    whole, y = (part[:800] for part in load(return_X_y=True))
    data = cl.hide(whole, 0.3)
    together, half = fit(data, n_components=8).row_embedding_, fit(data[::2], n_components=8)
    old, placed = half.row_embedding_.copy(), half.transform(data[1::2])
    ours = KNeighborsClassifier().fit(old, y[::2]).score(placed, y[1::2])
    assert (
        ours
        > KNeighborsClassifier().fit(together[::2], y[::2]).score(together[1::2], y[1::2]) - 0.03
    )
    np.testing.assert_array_equal(half.reembed().row_embedding_, old)


def test_new_rows_lie_among_their_kind_in_the_layout_nearly_as_in_all_64_columns():
    whole, y = (part[:1200] for part in load_digits(return_X_y=True))
    data = cl.hide(whole, 0.3)
    half = fit(data[::2])
    voter = KNeighborsClassifier().fit(half.row_layout_, y[::2])
    plain = make_pipeline(KNNImputer(), KNeighborsClassifier()).fit(data[::2], y[::2])
    placed = voter.score(half.transform(data[1::2], layout=True), y[1::2])
    assert placed > plain.score(data[1::2], y[1::2]) - 0.03


@pytest.mark.parametrize("standardize", ["auto", "columns", "rows"])
def test_new_rows_are_filled_better_than_by_knn(standardize):
    half, knn = fit(X[::2], standardize=standardize), KNNImputer().fit(X[::2]).transform(X)
    ours, theirs = ((M - WHOLE)[1::2].stack().std() for M in (half.fill(X), knn))
    assert ours < theirs
    pd.testing.assert_frame_equal(half.fill(X).where(X.notna()), X)


def test_fitted_rows_keep_their_place_and_their_fill(model):
    pd.testing.assert_frame_equal(model.transform(X), model.row_embedding_, atol=1e-5)
    pd.testing.assert_frame_equal(model.transform(X, layout=True), model.row_layout_)
    pd.testing.assert_frame_equal(model.fill(X), model.filled_)


def test_new_columns_are_matched_by_label_and_rows_do_not_affect_each_other(model):
    new = cl.hide(WHOLE, 0.5, 1)
    new.iloc[0] = np.nan
    turned = new.iloc[:, np.random.default_rng(0).permutation(40)]
    pd.testing.assert_frame_equal(model.transform(turned), model.transform(new))
    pd.testing.assert_frame_equal(model.fill(turned), model.fill(new)[turned.columns])
    pd.testing.assert_frame_equal(model.transform(new[5:6]), model.transform(new)[5:6], atol=1e-4)
    assert model.transform(new).iloc[0].isna().all() and model.fill(new).iloc[0].isna().all()
    for bad, message in (
        (new.assign(age=1), "'age' was not"),
        (new.drop(columns="c3"), "'c3' is absent"),
    ):
        with pytest.raises(ValueError, match=message):
            model.transform(bad)


def test_it_is_any_step_of_a_pipeline_and_names_its_output():
    whole, y = load_wine(return_X_y=True)
    data, pipeline = cl.hide(whole, 0.2), make_pipeline(cl.CoManifold(), LogisticRegression())
    assert (
        GridSearchCV(pipeline, {"comanifold__alpha": [-1, 0]}, cv=2).fit(data, y).best_score_ > 0.85
    )
    framed = clone(pipeline[:1].set_output(transform="pandas")).fit(data)
    assert list(framed.transform(data)) == list(framed.get_feature_names_out()) != []
    with sklearn.config_context(transform_output="pandas"):
        assert isinstance(cl.CoManifold().fit_transform(data), pd.DataFrame)


# Each expected failure, with the words of ours that cause it.
TOO_SMALL = "at least 3 rows and 3 columns"
EXPECTED_FAILURES = {
    # These fit two columns, which have no map of their own.
    "check_estimators_overwrite_params": TOO_SMALL,
    "check_estimators_fit_returns_self": TOO_SMALL,
    "check_readonly_memmap_input": TOO_SMALL,
    "check_fit_idempotent": TOO_SMALL,
    "check_fit_check_is_fitted": TOO_SMALL,
    "check_n_features_in": TOO_SMALL,
    # These want scikit-learn's own wording, or its TypeError, for input that we refuse too.
    "check_estimators_empty_data_messages": TOO_SMALL,
    "check_fit2d_1sample": TOO_SMALL,
    "check_fit2d_1feature": TOO_SMALL,
    "check_fit2d_predict1d": "must be 2-D",
    "check_complex_data": "not a real number",
    "check_dtype_object": "not a real number",
}
CHECKS = list(estimator_checks_generator(cl.CoManifold(2)))


@pytest.mark.parametrize(("estimator", "check"), CHECKS, ids=[c.func.__name__ for _, c in CHECKS])
def test_scikit_learns_estimator_checks(estimator, check):
    if cause := EXPECTED_FAILURES.get(check.func.__name__):
        with pytest.raises((ValueError, AssertionError)) as caught:
            check(estimator)
        assert cause in f"{caught.value} {caught.value.__cause__}"
    else:
        check(estimator)


def test_separation_is_the_valley_of_a_plain_count_and_a_stray_makes_no_group_a_slice():
    rng = np.random.default_rng(0)
    groups = [rng.normal(center, 1, (n, 5)) for center, n in ((0, 80), (2, 50), (7, 30))]
    labels = np.repeat([0, 1, 2], [80, 50, 30])

    def valley(A, B):
        line = (line := B.mean(axis=0) - A.mean(axis=0)) / np.linalg.norm(line)
        a, b = A @ line, B @ line
        width = 0.6 * np.sqrt((a.var() + b.var()) / 2) + (b.mean() - a.mean()) / 40
        stops = np.linspace(a.mean(), b.mean(), 40)
        near = [sum(np.exp(-(((x - s) / width) ** 2) / 2) for x in (*a, *b)) for s in stops]
        peaks = [min(max(near[: i + 1]), max(near[i:])) for i in range(40)]
        return max(0, *(1 - (c + (c + 1) ** 0.5) / p for c, p in zip(near, peaks, strict=True)))

    expected = [min(valley(A, B) for B in groups if B is not A) for A in groups]
    points = np.vstack(groups)
    np.testing.assert_allclose(explain.separation(points, labels), expected)
    with_stray = explain.separation(np.vstack([points, np.full(5, 50)]), np.append(labels, 3))
    np.testing.assert_allclose(with_stray, [*expected, 0])


@pytest.mark.parametrize("seed", range(5))
def test_the_silhouette_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    points, labels = rng.normal(size=(15, 3)), np.append(np.arange(14) % 3, 3)  # one is alone
    D = np.linalg.norm(points[:, None] - points, axis=2)
    assert silhouette(D, labels) == pytest.approx(silhouette_score(points, labels))
