"""The diffusion map against spectra in closed form and the definition of diffusion distance."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist, squareform

import comanifold_lite as cl
from comanifold_lite.core import diffusion

BANDWIDTHS = ["balanced", "local", "median", 1.5]


def cloud(n, seed=0):
    points = np.random.default_rng(seed).gamma(2, size=(n, 3)) * (1, 0.7, 0.5)
    return cdist(points, points)


@pytest.mark.parametrize(("n", "tolerance"), [(40, 1e-12), (600, 1e-10), (3100, 1e-5)])
def test_a_circle_has_the_spectrum_of_a_circulant_matrix(n, tolerance):
    angles = 2 * np.pi * np.arange(n) / n
    D = 2 * np.abs(np.sin((angles[:, None] - angles) / 2))
    row = np.exp(-(D[0] ** 2) / 0.25)
    spectrum = [row @ np.cos(m * angles) / row.sum() for m in (1, 1, 2, 2)]
    result = cl.diffusion_map(D, 4, 0.5)
    np.testing.assert_allclose(result.eigenvalues, spectrum, atol=tolerance)
    radii = np.hypot(*result.coordinates[:, :2].T)
    np.testing.assert_allclose(radii, np.sqrt(2) * spectrum[0], rtol=tolerance**0.5)


@settings(max_examples=30)
@given(st.integers(0, 9999), st.integers(2, 30), st.sampled_from(BANDWIDTHS))
def test_distances_in_the_full_map_are_diffusion_distances(seed, n, bandwidth):
    D = cloud(n, seed)
    A = cl.affinity(D, bandwidth)
    P, stationary = A / A.sum(axis=1, keepdims=True), A.sum(axis=1) / A.sum()
    psi = cl.diffusion_map(D, n - 1, bandwidth).coordinates
    np.testing.assert_allclose(pdist(psi), pdist(P / np.sqrt(stationary)), atol=1e-8)


def test_each_kernel_is_as_defined():
    D = cloud(31)
    D[0, 1] = D[1, 0] = 0
    sigma, positive = [np.median(row[row > 0]) for row in D], squareform(D)[squareform(D) > 0]
    exponent = D**2 / np.outer(sigma, sigma)
    np.testing.assert_allclose(cl.affinity(D, 2.0), np.exp(-(D**2) / 4))
    np.testing.assert_allclose(cl.affinity(D, "median"), np.exp(-((D / np.median(positive)) ** 2)))
    np.testing.assert_allclose(cl.affinity(D, "local"), np.exp(-exponent))
    expected = np.exp(-exponent / 0.3) * (1 - np.eye(31))
    for _ in range(2000):
        expected = (expected / expected.sum(axis=0)).T
    np.testing.assert_allclose(cl.affinity(D) * (1 - np.eye(31)), expected, rtol=1e-3)
    np.testing.assert_array_equal(cl.affinity(D[:9, :9]), cl.affinity(D[:9, :9], "local"))


@pytest.mark.parametrize("bandwidth", BANDWIDTHS)
@pytest.mark.parametrize("n", [30, 400])
def test_coordinates_are_eigenvectors_of_p_whatever_the_order(n, bandwidth):
    D, order = cloud(n), np.random.default_rng(1).permutation(n)
    A, result = cl.affinity(D, bandwidth), cl.diffusion_map(D, 3, bandwidth)
    P, psi = A / A.sum(axis=1, keepdims=True), result.coordinates
    np.testing.assert_allclose(P @ psi, psi * result.eigenvalues, atol=1e-6)
    np.testing.assert_allclose(result.eigenvalues, np.sort(np.linalg.eigvals(P).real)[-2:-5:-1])
    shuffled = cl.diffusion_map(D[np.ix_(order, order)], 3, bandwidth)
    np.testing.assert_allclose(shuffled.coordinates, psi[order], atol=1e-5)


@pytest.mark.parametrize("n", [5, 150, 330])
def test_islands_repeat_the_eigenvalue_one_but_bring_no_constant_vector(n):
    points = (np.linspace(0, 1, n) + [[0], [100], [200]]).reshape(-1, 1)
    result = cl.diffusion_map(cdist(points, points), 2, 1.0)
    np.testing.assert_allclose(result.eigenvalues, 1)
    np.testing.assert_allclose(pdist(result.coordinates[::n]), np.sqrt(6))


@pytest.mark.parametrize("bandwidth", BANDWIDTHS)
def test_an_item_without_distances_is_left_out(bandwidth):
    D = np.insert(np.insert(cloud(20), 3, np.nan, axis=0), 3, np.nan, axis=1)
    found = cl.diffusion_map(D, 2, bandwidth).coordinates
    assert np.isnan(found[3]).all()
    expected = cl.diffusion_map(cloud(20), 2, bandwidth).coordinates
    np.testing.assert_allclose(np.delete(found, 3, axis=0), expected)


@pytest.mark.parametrize("n", [4, 12, 300])
def test_identical_items_all_sit_at_the_origin(n):
    np.testing.assert_allclose(cl.diffusion_map(np.zeros((n, n)), 2).coordinates, 0, atol=1e-9)


@given(st.integers(0, 199), st.integers(1, 199))
def test_one_asymmetric_entry_anywhere_is_refused(i, shift):
    D = cloud(200)
    D[i, (i + shift) % 200] += 0.01
    with pytest.raises(ValueError, match="symmetric"):
        cl.diffusion_map(D)


@pytest.mark.parametrize("bandwidth", ["balanced", 0.3, 0.02])
def test_a_large_matrix_never_goes_to_the_cubic_solver(bandwidth, monkeypatch):
    monkeypatch.setattr(diffusion, "eigh", lambda *_, **__: pytest.fail("A cubic solve."))
    D = cloud(900)
    A, found = cl.affinity(D, bandwidth), cl.diffusion_map(D, 3, bandwidth)
    sums, psi = A.sum(axis=1), found.coordinates
    residuals = A @ psi / sums[:, None] - psi * found.eigenvalues
    assert np.sqrt(sums @ residuals**2 / sums.sum()).max() < (
        1e-8 if bandwidth == "balanced" else 2e-3
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.ones((3, 4)), 1), "square"),
        ((-cloud(4), 1), "negative"),
        ((np.triu(cloud(4)), 1), "symmetric"),
        ((np.exp(-cloud(4)), 1), "diagonal"),
        ((np.where(cloud(4) == cloud(4).max(), np.nan, cloud(4)), 1), "missing"),
        ((cloud(4), 4), "at most 3"),
        ((cloud(4), 1, "wide"), "bandwidth"),
        ((cloud(4), 1, 0), "bandwidth"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        cl.diffusion_map(*arguments)
