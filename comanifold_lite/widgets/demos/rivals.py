"""The demo of lesson 07."""

from functools import partialmethod

from matplotlib.axes import Axes

from ... import datasets
from ...comparison import METHODS, cluster_score, neighbor_recall
from ...model.prepare.inputs import hide
from ...runtime import check_stop
from ..controls import menu, missing_slider
from ..demo import Demo
from ..live import LiveEmbedding
from ..steps import Update, slow

KINDS = {
    "NLPCA": "nonlinear, uncoupled",
    "FRPCAG γ=1": "linear, coupled",
    "DM-missing": "nonlinear, uncoupled",
    "co-manifold": "nonlinear, coupled",
}
VIEWS = {  # the data set, the axis to embed, its colors, and the settings that suit a rival there
    "linkage rows": ("linkage", "row", "cluster", {}),
    "helix rows": ("helix", "row", "t", {"NLPCA": {"steps": 1500}}),
    "helix columns": ("helix", "column", "x", {"NLPCA": {"steps": 1500}}),
    "lung100 samples": ("lung100", "column", "subtype", {"FRPCAG γ=1": {"weighted": True}}),
}


class Rivals(Demo):
    """Linear or not, coupled or not, as more goes missing."""

    layout, height = ["nlpca", "frpcag", "dm_missing", "comanifold"], 3.0
    controls = {
        "data": menu("data", VIEWS.keys()),
        "missing": missing_slider(0.5, telling=0.9),
    }
    caption = (
        "One mask, the same for all four. Each score uses more coordinates than the two shown. "
        "Each rival has the setting that suits the data: on the helix, NLPCA takes 1,500 steps."
    )

    def case(self, data: str) -> tuple:
        name, axis, color, best = VIEWS[data]
        table = getattr(datasets, name)()
        X = (table.data if axis == "row" else table.data.T).to_numpy()
        return X, table[f"{axis}_annotations"][color], table[f"{axis}_coordinates"], best

    @slow
    def found(self, case: tuple, missing: float) -> dict[str, tuple]:
        (whole, colors, truth, best), results = case, {}
        X, classes = hide(whole, missing), colors.dtype.kind != "f"
        for name in KINDS:
            check_stop()
            Z = METHODS[name](X, colors.nunique() if classes else 3, **best.get(name, {}))
            score = cluster_score(Z, colors) if classes else neighbor_recall(Z, truth)
            results[name] = Z, f"{'ARI' if classes else 'recall'} {score:.2f}"
        return results

    def nlpca(self, ax: Axes, case: tuple, name: str = "NLPCA") -> Update:
        dots = LiveEmbedding(ax, len(case[0]), case[1], legend=False)
        ax.set_xlabel(KINDS[name])
        return lambda found: (ax.set_title(f"{name}: {found[name][1]}"), dots.show(found[name][0]))

    frpcag = partialmethod(nlpca, name="FRPCAG γ=1")
    dm_missing = partialmethod(nlpca, name="DM-missing")
    comanifold = partialmethod(nlpca, name="co-manifold")
