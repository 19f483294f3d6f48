"""Checks that hold for every demo in widgets/demos/, found by name, then those of single demos."""

import ast
import gc
import itertools
import re
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipywidgets.widgets.widget import _instances as open_widgets
from matplotlib import pyplot
from scipy.cluster.hierarchy import fclusterdata
from scipy.stats import ortho_group

from comanifold_lite import widgets
from comanifold_lite.widgets.controls import ALPHA
from comanifold_lite.widgets.demos import convex
from comanifold_lite.widgets.demos.missing_data import alternate
from comanifold_lite.widgets.demos.tour import DATA


def looks(demo):
    return tuple(demo.wait().picture.tiles.values())


def all_at(demo, end):
    for i, (_, control) in enumerate(demo.inputs):
        if control.kind != "button":
            demo.receive({"control": i, "index": end % len(control.values)})


@pytest.fixture(params=dir(widgets))
def make(request):
    return getattr(widgets, request.param)


@pytest.fixture
def opened():
    made = []
    yield lambda make, **settings: made.append(make(**settings).wait()) or made[-1]
    for demo in made:
        demo.close()


@pytest.fixture
def telling(opened, monkeypatch):
    monkeypatch.setenv("COMANIFOLD_STILLS", "1")
    return opened


@pytest.fixture
def demo(make, telling):
    return telling(make)


def test_every_control_changes_the_picture(demo):
    for i, (name, control) in enumerate(demo.inputs):
        before, last = control.state()["index"], len(control.values) - 1
        seen = [looks(demo)] if control.kind == "button" else []
        for index in range(last + 1) if control.kind in ("menu", "button") else (0, last):
            if index in (*range(6), last):  # of the 56 samples, a few
                demo.receive({"control": i, "index": index})
                seen.append(looks(demo))
        assert len(set(seen)) == len(seen) > 1, name
        demo.receive({"control": i, "index": before})


@pytest.mark.parametrize("end", [0, -1], ids=["low", "high"])
def test_all_controls_at_one_end_together(demo, end):
    all_at(demo, end)
    assert len(looks(demo)) == len(demo.picture.panels)
    for name, control in demo.inputs:
        assert control.value == control.values[end] and control.value in np.ravel([demo[name]])


def test_every_gesture_has_an_effect(demo):
    replies = []
    demo.canvas.send = lambda message, images=(): replies.append(message.get("tip") or images)
    for panel in demo.canvas.plan["panels"]:
        for gesture in panel["gestures"]:
            replies.clear()
            for point in itertools.product(np.arange(0, 1, 0.05), repeat=2):
                demo.receive({"gesture": gesture, "panel": panel["name"], "point": point})
                demo.wait()
                if any(replies):
                    break
            assert demo.error is None and any(replies), (gesture, panel["name"])


def test_no_legend_covers_the_axes(demo):
    for panel in demo.picture.panels.values():
        assert panel.ax.get_legend() is None
        for legend in panel.figure.legends:
            box = legend.get_window_extent()
            assert not box.overlaps(panel.ax.get_tightbbox())
            assert 0 <= box.x0 < box.x1 <= panel.figure.bbox.x1


def test_no_demo_imports_an_exercise():
    for path in Path(widgets.__file__).parent.rglob("*.py"):
        imports = [
            n for n in ast.walk(ast.parse(path.read_bytes())) if "Import" in type(n).__name__
        ]
        for line in map(ast.unparse, imports):
            assert "course" not in line or "course.patterns" in line, path


@pytest.mark.parametrize("majorizer", ["linear", "quadratic"])
def test_the_tangent_reaches_zero_and_stays(opened, majorizer):
    demo = opened(widgets.tangent, gamma=3, v=0.2, majorizer=majorizer)
    for _ in range(1 if majorizer == "linear" else 40):
        demo.click_objective()
    assert demo["caption"] == "At v = 0.00, F = 4.50. MM steps to 0.00, where F = 4.50."
    assert demo.set(v=0, gamma=0).wait()["following"] == 3


@pytest.mark.parametrize("data", ["lung100", "senate", "speeches"])
def test_the_panels_of_the_tour_match_and_its_caption_is_plain(opened, data):
    demo = opened(widgets.tour, data=data, row_level=15, column_level=15)
    boxes = [p.ax.bbox.bounds for name, p in demo.picture.panels.items() if name != "shares"]
    np.testing.assert_allclose(boxes, [boxes[0]] * 4)
    assert boxes[0][2] == pytest.approx(boxes[0][3])
    assert demo["caption"].endswith("missing. U has 1 row group and 1 column group.")


@pytest.mark.parametrize("data", DATA)
def test_the_tour_draws_as_many_different_rows_and_columns_as_its_caption_counts(opened, data):
    demo = opened(widgets.tour, data=data)
    for levels in (15, 3), (3, 15), (9, 9):
        demo.set(row_level=levels[0], column_level=levels[1]).wait()
        (shown,) = (a.values for a in demo.picture.panels["smooth"].moving)
        counts = [*map(int, re.findall(r"(\d+) (?:row|column) group", demo["caption"]))]
        different = (fclusterdata(M, 1e-9, "distance").max() for M in (shown, shown.T))
        assert all(drawn <= said for drawn, said in zip(different, counts, strict=True))


def test_typing_what_a_box_shows_goes_to_that_place(make):
    for control in np.hstack(list(make.controls.values())):
        for value in control.values if control.kind in ("slider", "player") else []:
            assert control.read(control.text(value)) == pytest.approx(value, rel=0.01)


def test_the_gamma_boxes_hold_gamma_and_not_a_step_number(opened):
    tour, fusion = opened(widgets.tour, row_level=0), opened(widgets.fusion)
    finest = tour["scale"].gamma_r
    tour.receive({"control": 0, "typed": "32"})
    assert tour["scale"].gamma_r == pytest.approx(32 * finest)
    fusion.receive({"control": 0, "typed": "10"})
    assert convex.GAMMAS[fusion["level"]] == pytest.approx(10)


@pytest.mark.parametrize("name", ["tour", "pair"])
def test_every_step_of_alpha_moves_the_weights_and_a_map(opened, name):
    demo, seen = opened(getattr(widgets, name)), []
    for alpha in ALPHA.values:
        tiles = demo.set(alpha=alpha).wait().picture.tiles
        seen += [tiles["shares"], tiles["columns" if name == "tour" else "samples"]]
    assert len(set(seen)) == 2 * len(ALPHA.values)


def test_the_sliders_of_the_grid_end_where_it_does(opened):
    demo = opened(widgets.scales)
    ends = [control.values[-1] for _, control in demo.inputs]
    assert ends == np.max(list(demo["sweep"].scales), axis=0).tolist()


def test_no_still_has_other_data_than_the_text_introduces(make):
    for name in make.controls.keys() & {"data", "pair", "shape"}:
        assert all(control.telling is None for control in np.ravel(make.controls[name]))


def test_the_parties_have_their_usual_colors(opened):
    demo = opened(widgets.tour, data="senate")
    party, colors = demo["table"].row_annotations["party"], demo.dots_0.dots.get_facecolor()
    for name, channel in ("Republican", 0), ("Independent", 1), ("Democrat", 2):
        assert (colors[party == name, :3].argmax(axis=1) == channel).all()


def test_two_similar_samples_get_the_whole_color_scale(opened):
    image = opened(widgets.pair, pair=(40, 41)).picture.panels["across"].ax.images[0]
    assert np.ptp(image.norm(image.get_array()).compressed()) > 0.9


def test_the_walk_opens_with_a_stretch_of_the_spiral_in_color(opened):
    dots = opened(widgets.walk).picture.panels["walker"].ax.collections[0]
    assert np.sum(dots.norm(dots.get_array()) > 0.3) >= 12


def test_the_stills_of_fills_and_mirage_show_their_point(telling):
    fills = telling(widgets.fills)
    zero, mean, shared = (np.abs(d - fills["true"]).mean() for d in fills["estimates"])
    assert min(zero, mean) > 10 * shared
    spread = telling(widgets.mirage)["found"].coordinates.std(axis=0)
    assert spread[1] > spread[0] / 2


@given(st.integers(0, 1000), st.integers(1, 4), st.floats(0.1, 5))
@settings(max_examples=15)
def test_without_gaps_alternating_shrinks_the_singular_values(seed, rank, ridge):
    U, V = (ortho_group.rvs(n, random_state=seed)[:, :4] for n in (9, 6))
    values = np.array([40.0, 30, 20, 10])
    expected = (U * (values - ridge))[:, :rank] @ V[:, :rank].T
    found = alternate(U * values @ V.T, rank, ridge, rounds=1500)
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_high_rank_overfits_unless_the_ridge_holds_it(opened):
    demo = opened(widgets.low_rank)
    observed, held_out = demo["errors"].T
    assert (np.diff(observed) < 0).all() and 1 <= held_out.argmin() <= 5
    assert held_out[-1] > 1.3 * held_out.min() and held_out[-1] > 5 * observed[-1]
    assert demo.set(ridge=5).wait()["errors"][-1, 1] < 1.05 * held_out.min()


def test_closing_leaves_no_thread_figure_or_widget(make):
    before = set(open_widgets), pyplot.get_fignums()
    demo = make()
    figures = [weakref.ref(panel.figure) for panel in demo.picture.panels.values()]
    all_at(demo, -1)
    demo.close()
    demo.wait()
    del demo
    gc.collect()
    assert (set(open_widgets), pyplot.get_fignums()) == before
    assert not any(figure() for figure in figures)
    assert "demo worker" not in [thread.name for thread in threading.enumerate()]
