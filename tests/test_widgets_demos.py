"""Checks that hold for every demo in widgets/demos/, found by name."""

import gc
import threading
import weakref

import ipywidgets as ipw
import pytest
from ipywidgets.widgets.widget import _instances as open_widgets
from matplotlib import pyplot

from comanifold_lite import widgets


def ends(control):
    """The two extreme values of a control."""
    if isinstance(control, ipw.FloatLogSlider):
        return control.base**control.min, control.base**control.max
    if hasattr(control, "min"):
        return control.min, control.max
    if hasattr(control, "options"):
        return control._options_values[0], control._options_values[-1]
    return (False, True) if isinstance(control.value, bool) else ("", "a")


def looks(demo):
    return dict(demo.wait().picture.tiles), demo._caption


@pytest.fixture(params=dir(widgets))
def make(request):
    return getattr(widgets, request.param)


@pytest.fixture
def demo(make):
    demo = make().wait()
    yield demo
    demo.close()


def test_every_control_runs_over_its_whole_range(demo):
    start, effects = looks(demo), []
    for name, control in demo.widgets.items():
        before = control.value
        for value in getattr(control, "_options_values", None) or ends(control):
            control.value = value
            effects.append(looks(demo) != start)
            assert demo[name] == control.value
        control.value = before
        demo.wait()
    assert any(effects) or not demo.widgets


@pytest.mark.parametrize("end", [0, 1], ids=["low", "high"])
def test_all_controls_at_one_end_together(demo, end):
    demo.set(**{name: ends(control)[end] for name, control in demo.widgets.items()})
    assert looks(demo)[0].keys() == demo.picture.panels.keys()


def test_every_gesture_is_answered(demo):
    lasso = [[0.2, 0.2], [0.8, 0.2], [0.8, 0.7], [0.2, 0.7]]
    for panel in demo.canvas.panels:
        for gesture in panel["gestures"]:
            for points in lasso, lasso[::-1], [[0.5, 0.5]] * 3, [[0.0, 0.0]] * 3:
                demo.receive({"gesture": gesture, "panel": panel["name"], "points": points})
                demo.wait()
    bundle = demo._repr_mimebundle_()
    assert bundle.keys() == {"application/vnd.jupyter.widget-view+json", "image/png", "text/plain"}
    assert bundle["text/plain"] == f"<{type(demo).__name__} demo>"


def test_a_burst_ends_on_the_last_value(demo):
    for name, control in demo.widgets.items():
        if hasattr(control, "min"):
            last = control.value
            for value in *ends(control), last:
                control.value = value
            assert demo.wait()[name] == control.value


def test_closing_leaves_no_thread_figure_or_widget(make):
    before = set(open_widgets), pyplot.get_fignums()
    demo = make()
    figures = [weakref.ref(panel.figure) for panel in demo.picture.panels.values()]
    demo.set(**{name: ends(control)[1] for name, control in demo.widgets.items()})
    demo.close()
    demo.wait()
    del demo
    gc.collect()
    assert (set(open_widgets), pyplot.get_fignums()) == before
    assert not any(figure() for figure in figures)
    assert "demo worker" not in [thread.name for thread in threading.enumerate()]
