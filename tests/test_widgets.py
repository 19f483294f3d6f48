"""The widget kit, on a small demo of its own."""

import io
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from scipy.stats import ortho_group

from comanifold_lite import plots, widgets
from comanifold_lite.runtime import check_stop
from comanifold_lite.widgets.controls import missing_slider, number, slider
from comanifold_lite.widgets.demo import Demo
from comanifold_lite.widgets.live import LiveHeatmap, align
from comanifold_lite.widgets.steps import slow
from comanifold_lite.widgets.worker import Worker


class Line(Demo):
    """A line whose slope is slow to compute: it waits for `gate`."""

    layout = ["line", "bar"]
    controls = {"root": slider("root", 0, 9, 1), "shift": slider("shift", 0, 9, 0, telling=7)}

    def __init__(self, **settings):
        self.gate, self.entered = threading.Event(), threading.Event()
        self.computed, self.drawn = [], []
        super().__init__(**settings)

    @slow
    def slope(self, root):
        if root > 1:
            self.entered.set()
            while not self.gate.wait(0.005):
                check_stop()
        if root == 0:
            raise ValueError("<b>Flat</b> will not do.")
        self.computed.append(root)
        return root**2

    def caption(self, root, slope, shift):
        return f"{root} {slope} {shift}"

    def line(self, ax):
        ax.set(xlim=(0, 2), ylim=(0, 100))
        (line,) = ax.plot([0, 1], [0, 0])

        def update(slope, shift):
            self.drawn.append("line")
            ax.set_title(f"slope {slope}")
            ax.axhline(10 * shift + 5)
            line.set_ydata([shift, shift + slope])
            return line

        return update

    def bar(self, ax, slope):
        self.drawn.append("bar")
        ax.bar(0, slope)

    def click_line(self, x, y):
        self.clicked = x, y


@pytest.fixture
def demo():
    demo = Line()
    demo.sent = []
    demo.canvas.send = lambda frame, images=None: "tip" in frame or demo.sent.append(frame)
    yield demo
    demo.close()


def test_only_what_depends_on_a_setting_is_redone_and_sent(demo):
    demo.drawn.clear()
    demo.set(shift=3).wait()
    assert (demo.drawn, demo.computed, demo.sent[-1]["names"]) == (["line"], [1], ["line"])


def test_blitting_leaves_no_trace_of_earlier_frames(demo):
    demo.gate.set()
    for root, shift in (4, 7), (9, 1), (3, 2):
        demo.set(root=root, shift=shift).wait()
    fresh = Line()
    fresh.gate.set()
    assert fresh.set(root=3, shift=2).wait().picture.tiles == demo.picture.tiles
    fresh.close()


def test_the_latest_request_wins_and_the_rest_are_stopped(demo):
    demo.set(root=2)
    assert demo.entered.wait(60)
    for root in range(3, 8):
        demo.receive({"control": 0, "index": root})
    assert demo.sent[-1]["busy"]
    demo.set(root=1).wait(60)  # returns though the gate never opened
    assert demo.computed == [1]
    assert (demo.sent[-1]["caption"], demo.sent[-1]["busy"]) == ("1 1 0", False)


def test_quick_controls_act_on_the_old_result_during_slow_work(demo):
    demo.set(root=3).set(shift=4)
    assert (demo.sent[-1]["caption"], demo.sent[-1]["busy"]) == ("1 1 4", True)
    demo.gate.set()
    assert demo.wait()["caption"] == "3 9 4"


def test_an_error_is_shown_until_its_cause_is_gone(demo):
    with pytest.raises(ValueError, match="Flat"):
        demo.set(root=0).set(shift=1).wait()
    assert (demo.sent[-1]["error"], demo.sent[-1]["busy"]) == ("<b>Flat</b> will not do.", False)
    assert "Flat" in repr(demo)
    demo.set(root=1).wait()
    assert demo.sent[-1]["error"] == ""


def test_closing_stops_slow_work(demo):
    demo.set(root=5)
    computed = demo.computed
    demo.close()
    demo.wait(60)
    assert computed == [1]


@pytest.mark.parametrize("pixels", [700, 2200])
def test_tiles_and_clicks_follow_the_width_of_the_canvas(demo, pixels):
    demo.receive({"pixels": pixels})
    tile = Image.open(io.BytesIO(demo.picture.tiles["line"]))
    assert tile.width == pytest.approx(pixels / 2, abs=1)
    x, y = demo.picture.panels["line"].ax.transData.transform((0.5, 80))
    point = [x / tile.width, 1 - y / tile.height]
    demo.receive({"gesture": "click", "panel": "line", "point": point})
    assert demo.clicked == pytest.approx((0.5, 80), rel=0.01)


def test_a_frame_fetched_ahead_is_that_of_the_move_and_changes_nothing(demo):
    images, before = [], dict(demo.picture.tiles)
    demo.canvas.send = lambda frame, tiles=(): (
        "tip" in frame or images.append((frame["caption"], tiles))
    )
    demo.receive({"foresee": 1, "index": 6})
    assert (demo["shift"], demo["caption"]) == (0, "1 1 0")
    demo.receive({"control": 1, "index": 0})
    assert demo.picture.tiles == before
    demo.receive({"control": 1, "index": 6})
    assert images[0] == images[2] == ("1 1 6", [demo.picture.tiles["line"]])
    assert images[1] == ("1 1 0", [])


def test_fetching_a_slow_frame_ahead_keeps_the_present_result(demo):
    demo.gate.set()
    demo.receive({"foresee": 0, "index": 3})
    assert demo.sent[-1]["caption"] == "3 9 0"
    demo.set(shift=1).wait()
    assert (demo.sent[-1]["caption"], demo.computed) == ("1 1 1", [1, 3])


def test_a_slow_result_is_kept_so_that_a_return_to_it_is_at_once(demo, monkeypatch):
    monkeypatch.setattr("comanifold_lite.widgets.demo.KEPT", 3)
    demo.gate.set()
    for root in 2, 3:
        demo.set(root=root).wait()
    demo.set(root=1)
    assert (demo.sent[-1]["caption"], demo.sent[-1]["busy"]) == ("1 1 0", False)
    for root in 4, 1:  # which pushes out the oldest
        demo.set(root=root).wait()
    assert demo.computed == [1, 2, 3, 4, 1]


@pytest.mark.parametrize("error", [RuntimeError, SystemExit])
def test_a_job_that_fails_is_reported_and_the_next_one_runs(error):
    def fail(stop):
        raise error("no good")

    worker, done = Worker(), []
    worker.submit(fail)
    with pytest.raises(error, match="no good"):
        worker.wait(60)
    worker.submit(done.append)
    worker.wait(60)
    assert len(done) == 1


def test_a_worker_whose_thread_cannot_start_tries_again(monkeypatch):
    worker, done = Worker(), []
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(threading.Thread, "start", None)
        worker.submit(done.append)
    worker.submit(done.append)
    worker.wait(60)
    assert len(done) == 1


@given(st.integers(1, 90), st.sampled_from(["{}%", "{}", " {} % ", "0.{:02}"]))
def test_a_share_may_be_typed_in_any_usual_way(percent, form):
    assert missing_slider(0.5).read(form.format(percent)) == pytest.approx(percent / 100)


def test_typed_text_stops_at_the_ends_and_must_be_a_number(demo):
    assert [missing_slider(0.5).read(typed) for typed in ("0.5%", "-3", "200")] == [0.005, 0, 0.9]
    for typed in "", "nan", "inf", "two":
        demo.receive({"control": 1, "typed": typed})
        assert demo.sent[-1]["error"] == "Type a number for shift, such as 0."
    demo.receive({"control": 1, "typed": "4"})
    assert (demo.sent[-1]["error"], demo.sent[-1]["caption"]) == ("", "1 1 4")


def test_a_still_is_of_the_telling_setting_and_a_live_demo_is_not(demo, monkeypatch):
    shown = []
    monkeypatch.setattr("comanifold_lite.widgets.canvas.display", lambda x, raw: shown.append(x))
    monkeypatch.setenv("COMANIFOLD_STILLS", "1")
    still, given = Line(), Line(shift=2)
    assert (demo["shift"], still["shift"], given["shift"]) == (0, 7, 2)
    still._ipython_display_()
    assert [bundle.keys() for bundle in shown] == [{"image/png", "text/plain"}]
    still.close()
    given.close()


def test_numbers_have_three_digits_and_no_exponent():
    assert [*map(number, (2649.7, 0.000012345, 1.0, 31.62))] == ["2650", "0.0000123", "1", "31.6"]


def test_unknown_names_get_the_list_of_known_ones():
    with pytest.raises(TypeError, match="root, shift"):
        Line(rot=2)
    with pytest.raises(AttributeError, match="tour"):
        widgets.tuor()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 1000), st.integers(2, 3))
def test_align_undoes_any_rotation_or_reflection(seed, d):
    old = np.random.default_rng(seed).normal(size=(10, d))
    new = old @ ortho_group.rvs(d, random_state=seed)
    new[0] = np.nan
    np.testing.assert_allclose(align(new, old)[1:], old[1:], atol=1e-9)


def test_the_live_heatmap_paints_what_imshow_paints():
    X = np.random.default_rng(0).normal(size=(6, 4))
    X[1, 2] = np.nan
    orders = [5, 1, 0, 2, 4, 3], [2, 0, 3, 1]
    figure = Figure()
    canvas, (a, b) = FigureCanvasAgg(figure), figure.subplots(2)
    plots.heatmap(X, *orders, ax=a)
    live = LiveHeatmap(b, X).show(X, *orders)
    canvas.draw()
    image = np.asarray(canvas.buffer_rgba())[::-1]
    centers = np.argwhere(np.ones((4, 6)))
    x, y = np.array([ax.transData.transform(centers) for ax in (a, b)]).astype(int).T
    np.testing.assert_array_equal(image[y[:, 0], x[:, 0]], image[y[:, 1], x[:, 1]])
    assert live.cell(0.2, 1.3) == (1, 2)
