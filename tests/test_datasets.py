"""The loaders, against the definitions and counts of their sources."""

import numpy as np
import pytest
from matplotlib.cbook import get_sample_data
from matplotlib.image import imread
from scipy.spatial.distance import cdist

from comanifold_lite import datasets
from comanifold_lite.datasets import resources


@pytest.mark.parametrize(
    ("name", "shape", "missing"),
    [
        ("lung100", (100, 56), 0),
        ("factbook", (259, 10), 0.13),
        ("speeches", (43, 100), 0),
        ("senate", (101, 645), 0.03),
        ("helix", (189, 300), 0),
        ("linkage", (200, 300), 0),
        ("checkerboard", (60, 40), 0),
        ("band", (300, 300), 0),
        ("photograph", (300, 256), 0),
        pytest.param("lung500", (500, 56), 0, marks=pytest.mark.downloaded),
        pytest.param("cuisines", (1373, 40), 0.56, marks=pytest.mark.downloaded),
    ],
)
def test_shape_gaps_and_annotations(name, shape, missing):
    table = getattr(datasets, name)()
    assert table.data.shape == shape
    assert table.data.isna().to_numpy().mean() == pytest.approx(missing, abs=0.01)
    assert table.row_annotations.index.equals(table.data.index)
    assert table.column_annotations.index.equals(table.data.columns)


@pytest.mark.parametrize("load", [datasets.helix, datasets.linkage])
def test_a_generated_matrix_holds_the_distances_between_its_coordinates(load):
    table = load()
    np.testing.assert_allclose(table.data, cdist(table.row_coordinates, table.column_coordinates))


def test_the_band_is_a_ridge_where_the_places_meet_under_noise_of_the_given_size():
    clean, noisy = datasets.band(noise=0), datasets.band(noise=0.5)
    apart = cdist(clean.row_coordinates, clean.column_coordinates, "sqeuclidean")
    np.testing.assert_allclose(clean.data, 3 * np.exp(-100 * apart))
    assert (noisy.data - clean.data).to_numpy().std() == pytest.approx(0.5, abs=0.01)


def test_the_photograph_is_the_sample_in_gray_at_half_its_size():
    color = imread(get_sample_data("grace_hopper.jpg", asfileobj=False)) / 255
    gray = (color @ [0.299, 0.587, 0.114]).reshape(300, 2, 256, 2).mean(axis=(1, 3))
    np.testing.assert_allclose(datasets.photograph().data, gray, atol=0.005)


def test_the_lung_subtypes():
    counts = datasets.lung100().column_annotations["subtype"].value_counts()
    assert counts.to_dict() == {"Carcinoid": 20, "Normal": 17, "Colon": 13, "SmallCell": 6}


def test_a_local_copy_with_the_wrong_checksum_is_refused(tmp_path, monkeypatch):
    (tmp_path / "lung500.csv").write_text("a,b\n1,2\n")
    monkeypatch.setenv("COMANIFOLD_DATA", str(tmp_path))
    with pytest.raises(ValueError, match="checksum"):
        datasets.lung500()


def test_the_shipped_data_stay_under_a_megabyte():
    assert sum(path.stat().st_size for path in resources.DATA.rglob("*.*")) < 1e6
