"""What a fitted `CoManifold` offers."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import jedi
import numpy as np
import pandas as pd
import pytest
import seaborn
from matplotlib import pyplot
from oracles import ari
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.exceptions import NotFittedError
from sklearn.manifold import TSNE
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

import comanifold_lite as cl

BOARD = cl.datasets.checkerboard()
X = cl.hide(BOARD.data.add_prefix("c").add_prefix("r", axis=0), 0.4)
CLUSTERS = BOARD.row_annotations["cluster"]


@pytest.fixture(scope="module")
def model():
    return cl.CoManifold().fit(X)


def test_results_are_labeled_when_x_is(model):
    assert model.row_embedding_.index.equals(X.index)
    assert model.column_distances_.columns.equals(X.columns)
    pd.testing.assert_series_equal(model.row_observed_, X.notna().mean(axis=1), check_names=False)
    plain = cl.CoManifold().fit(X.to_numpy())
    assert type(plain.row_embedding_) is type(plain.filled_) is np.ndarray
    np.testing.assert_array_equal(plain.column_embedding_, model.column_embedding_)


def test_under_the_slides_metric_a_fit_is_the_three_public_steps():
    D = cl.sweep(X, metric="slides").row_distances(0.3)
    model = cl.CoManifold(2, alpha=0.3, metric="slides", bandwidth="median").fit(X)
    np.testing.assert_allclose(model.row_distances_, D, rtol=1e-4)
    psi = cl.diffusion_map(D, 2, "median").coordinates
    np.testing.assert_allclose(model.row_embedding_, psi, atol=1e-5)


def test_by_default_every_map_is_measured_on_the_checked_fill(model):
    F = model.filled_.to_numpy()
    np.testing.assert_allclose(model.column_distances_, cdist(F.T, F.T), rtol=1e-4)
    psi = cl.diffusion_map(cdist(F, F), 3).coordinates
    np.testing.assert_allclose(model.row_embedding_, psi, atol=1e-4)


def test_reembed_refuses_a_setting_that_needs_a_new_sweep():
    with pytest.raises(ValueError, match="metric needs a new sweep"):
        cl.CoManifold().fit(X).set_params(metric="slides").reembed()


def test_results_are_copies(model):
    before = model.filled_.copy()
    model.hold_out().weights.clear()
    assert model.hold_out().weights and model.reembed().filled_.equals(before)


def test_an_editor_completes_every_row_and_column_name():
    source = "from comanifold_lite.model.estimator import CoManifold\nCoManifold()."
    offered = {found.name for found in jedi.Script(source).complete()}
    names = {name for name in dir(cl.CoManifold) if name.startswith(("row_", "column_"))}
    assert len(names) == 34 and names <= offered and isinstance(cl.CoManifold(), BaseEstimator)


def test_a_polars_frame_is_matched_by_name(model):
    frame = pytest.importorskip("polars").DataFrame(X.to_dict("list")).fill_nan(None)
    ours, turned = cl.CoManifold().fit(frame), frame.select(frame.columns[::-1])
    np.testing.assert_array_equal(ours.row_embedding_, model.row_embedding_)
    assert ours.column_labels_.index.equals(X.columns)
    pd.testing.assert_frame_equal(ours.transform(turned), ours.transform(frame))
    pd.testing.assert_frame_equal(ours.fill(turned)[X.columns], ours.fill(frame))


def test_a_backed_view_is_fitted_and_a_sparse_anndata_gets_advice(model, tmp_path):
    anndata = pytest.importorskip("anndata")
    anndata.AnnData(X, obs=X[["c0"]]).write_h5ad(tmp_path / "x.h5ad")
    view = cl.CoManifold().fit(anndata.read_h5ad(tmp_path / "x.h5ad", backed="r")[:50])
    pd.testing.assert_frame_equal(view.filled_, cl.CoManifold().fit(X[:50]).filled_)
    assert list(view.annotations_[0]) == ["c0"]
    with pytest.raises(ValueError, match=r"to_df\(\)"):
        cl.CoManifold().fit(anndata.AnnData(csr_array(np.eye(4))))


def test_scikit_learns_conventions(model):
    assert clone(cl.CoManifold(2, alpha=1)).get_params()["alpha"] == 1
    assert make_pipeline(StandardScaler(), cl.CoManifold(2)).fit_transform(X).shape == (60, 2)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).filled_, model.filled_)
    with pytest.raises(NotFittedError):
        clone(model).row_clusters(2)


@pytest.mark.parametrize(
    "bad",
    [
        {"alpha": np.nan},
        {"metric": "x"},
        {"bandwidth": -1},
        {"n_neighbors": 0},
        {"standardize": 1},
        {"compare": "x"},
        {"metric": "guided"},
    ],
)
def test_a_failed_fit_names_the_parameter_and_keeps_the_last_results(bad):
    model = cl.CoManifold().fit(X)
    before = model.row_embedding_
    with pytest.raises(ValueError, match=next(iter(bad))):
        model.set_params(**bad).fit(BOARD.data)
    assert model.row_embedding_ is before


def test_reembed_equals_a_new_fit(model):
    expected = cl.CoManifold(2, alpha=1).fit(X).row_embedding_
    pd.testing.assert_frame_equal(model.reembed(alpha=1, n_components=2).row_embedding_, expected)
    assert model.alpha == -0.5


def test_clusters_by_number_by_themselves_and_by_fusion_find_the_blocks(model):
    assert adjusted_rand_score(model.row_clusters(4), CLUSTERS) == 1
    assert adjusted_rand_score(model.row_labels_, CLUSTERS) == 1
    assert adjusted_rand_score(model.column_labels_, BOARD.column_annotations["cluster"]) == 1
    assert adjusted_rand_score(model.row_clusters(None), CLUSTERS) == 1
    expected = hierarchy.fcluster(model.row_linkage_, 7, "maxclust")
    assert adjusted_rand_score(model.row_clusters(7), expected) == 1
    with pytest.raises(ValueError, match="only 60 rows"):
        model.row_clusters(61)


@pytest.mark.filterwarnings("ignore:Nothing is observed")
@pytest.mark.parametrize("empty", [0, 1, 5])
def test_seaborn_takes_the_linkages(empty):
    data = X.copy()
    data.iloc[:empty] = np.nan
    model = cl.CoManifold().fit(data)
    assert hierarchy.is_valid_linkage(model.row_linkage_)
    grid = seaborn.clustermap(
        data, row_linkage=model.row_linkage_, col_linkage=model.column_linkage_
    )
    assert sorted(grid.dendrogram_row.reordered_ind) == list(range(60))
    pyplot.close("all")


def test_the_distances_serve_as_precomputed(model):
    found = AgglomerativeClustering(4, metric="precomputed", linkage="average")
    assert adjusted_rand_score(found.fit_predict(model.row_distances_), CLUSTERS) == 1
    tsne = TSNE(metric="precomputed", init="random", perplexity=10, random_state=0)
    assert ari(tsne.fit_transform(model.row_distances_), CLUSTERS) == 1


def test_anndata_receives_both_embeddings(model):
    adata = pytest.importorskip("anndata").AnnData(X)
    cl.CoManifold().fit(adata)
    np.testing.assert_array_equal(adata.obsm["X_comanifold"], model.row_embedding_)
    np.testing.assert_array_equal(adata.varm["X_comanifold"], model.column_embedding_)
    np.testing.assert_array_equal(adata.obsm["X_comanifold_layout"], model.row_layout_)
    np.testing.assert_array_equal(adata.varm["X_comanifold_layout"], model.column_layout_)
    np.testing.assert_array_equal(adata.X, X)


def test_the_display_is_short_and_labels_stay_text():
    data = X.rename(index=lambda label: f"<script>{label}")
    data.iloc[0] = data.iloc[0].where(data.iloc[0].notna().cumsum() < 3)  # so that it is named
    html = cl.CoManifold().fit(data)._repr_html_()
    assert "60 rows × 40 columns; " in html
    assert "&lt;script&gt;" in html and "<script>" not in html


def test_fits_in_several_threads_equal_fits_alone_and_restore_blas():
    tables = [cl.hide(cl.datasets.helix(90, 70).data.to_numpy(), 0.5, seed) for seed in range(6)]
    alone = [cl.CoManifold().fit_transform(table) for table in tables]
    before = threadpool_info()
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda table: cl.CoManifold().fit_transform(table), tables))
    np.testing.assert_array_equal(together, alone)
    assert threadpool_info() == before


@pytest.mark.downloaded
@pytest.mark.filterwarnings("ignore:Nothing is observed")
@pytest.mark.parametrize(("missing", "least"), [(0.5, 0.88), (0.8, 0.88), (0.9, 0.8)])
def test_a_part_of_lung500_is_enough_to_find_the_subtypes(missing, least):
    lung = cl.datasets.lung500()
    fits = (cl.CoManifold(4).fit(cl.hide(lung.data, missing, seed)) for seed in range(15))
    subtypes = lung.column_annotations["subtype"]
    assert np.mean([ari(fit.column_embedding_, subtypes) for fit in fits]) >= least


def test_a_fit_of_an_array_imports_no_plotting_or_widgets():
    code = """
import sys, numpy as np, comanifold_lite as cl
cl.CoManifold().fit(cl.hide(np.random.default_rng(0).normal(size=(20, 9)), 0.2))
print(*{"matplotlib", "IPython", "ipywidgets"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
