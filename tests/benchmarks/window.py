"""Frames of the real window: the edit, the mathematics, the scene and the painting."""

import itertools
import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from bayescope.models.kinds import engine_of
from bayescope.models.scaled_prior import prior_on
from bayescope.scene.views import scene
from bayescope.study import edits
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_names, load_lesson
from bayescope.study.stepping import go_to
from tests.benchmarks import family_frames
from tests.benchmarks.peer_plots import Blitter, replot
from tests.benchmarks.stage import begin, paint, stage, study_of
from tests.benchmarks.timing import as_long, duration, faster, take_turns

BASES = {2: "poly:1", 10: "rbf:9", 50: "rbf:49"}
RNG = np.random.default_rng()
GESTURES = ("step", "prior slider", "noise slider", "drag", "scrub")


@contextmanager
def gesture(user, name):
    """A function that makes the gesture's next change, to a picture that no cache holds, and paints it."""
    session, count = user.session, user.study.points.count
    steps, sway = itertools.cycle(range(count - 7, count + 1)), itertools.cycle([1, 1, 1, -1, -1, -1])
    slider = {
        "prior slider": user.window.model.sliders["prior_precision"],
        "noise slider": user.window.model.sliders["noise"],
    }.get(name)

    def go(step):
        for memo in (session.fit.cache.for_model.values, session.fit.cache.for_points.values):
            for key in [key for key in memo if step in key[1:]]:
                del memo[key]
        session.go_to(step)

    def drag(study):
        x, y = study.points[count // 3][:2]
        if study.columns.counts:  # a count cannot move by a fraction
            return edits.move_point(study, count // 3, x + RNG.normal(0, 0.01), y)
        return edits.move_point(study, count // 3, x, y + RNG.normal(0, 0.01))

    def frame():
        if slider:
            engine_of.cache_clear()
            if name == "prior slider":
                prior_on.cache_clear()
            slider.slider.setValue(slider.slider.value() + next(sway))
        elif name == "drag":
            session.edit("Drag", drag, "drag")
        else:
            go(
                next(steps)
                if name == "step"
                else (user.study.step + RNG.integers(1, count // 3).item()) % (count // 3) + count - count // 3
            )
        paint(user)

    def hold(on):
        slider.slider.setSliderDown(on) if slider else user.board.hold(on and name == "drag")

    hold(True)
    yield frame
    hold(False)


def frames(user, name, count=40):
    with gesture(user, name) as frame:
        return take_turns(frame, rounds=count)[0]


def peer_canvas():
    canvas = FigureCanvasQTAgg(Figure((14, 9), 100))
    canvas.figure.subplots(2, 2)
    canvas.show()
    QApplication.processEvents()
    return canvas


def against_matplotlib(user, size):
    study, blitting, replotting = study_of(20, BASES[size]), peer_canvas(), peer_canvas()
    scenes = itertools.cycle([scene(Fit(go_to(study, step))) for step in range(17, 21)])
    blitter = Blitter(blitting.figure, next(scenes))

    def blit():
        blitter.show(next(scenes), titles=name in ("step", "scrub"))
        QApplication.processEvents()

    def plot_again():
        replot(replotting.figure, next(scenes))
        replotting.draw()
        QApplication.processEvents()

    for name in GESTURES:
        begin(user, study)
        with gesture(user, name) as frame:
            ours, blitted, replotted = in_bursts((frame, 12), (blit, 12), (plot_again, 1))
        work, taken, peer, result = faster(f"{name}, 20 points, {size} weights", ours, blitted, "blitting")
        yield work, taken, f"{peer}; replotting: {duration(replotted)}", f"{result}; {replotted / ours:.0f}×"
    blitting.close()
    replotting.close()


def in_bursts(*jobs):
    """Median seconds. Each job runs a burst of frames in its turn, as it would in use."""
    times = [[] for _ in jobs]
    for _, ((job, count), taken) in itertools.product(range(5), list(zip(jobs, times, strict=True))):
        taken += take_turns(job, rounds=count)[0]
    return [np.median(taken) for taken in times]


def at_scale(user, small):
    """The gesture that slows most, against the same gesture in a second window with 20 points."""
    for count, size in ((10_000, 2), (1_000_000, 2), (10_000, 10), (1_000_000, 10), (20, 50), (1_000_000, 50)):
        begin(user, study_of(count, BASES[size]))
        begin(small, study_of(20, BASES[min(size, 10)]))
        results, every = [], []
        for name in GESTURES:
            with gesture(user, name) as large_frame, gesture(small, name) as small_frame:
                large, little = in_bursts((large_frame, 10), (small_frame, 10))
                every += take_turns(large_frame, rounds=40)[0]
            results.append((large / little, name, large, little))
        _, name, *times = max(results)
        *row, ratio = as_long(
            f"{count:,} points, {size} weights; worst: {name}", *times, f"20 points, {min(size, 10)} weights"
        )
        yield *row, f"{ratio}; 95% of frames within {duration(np.quantile(every, 0.95))}"


def unknown_noise(user, other):
    for count, size in itertools.product((20, 1000), (2, 10)):
        study = study_of(count, BASES[size])
        begin(user, replace(study, model=replace(study.model, noise=None)))
        begin(other, study)
        with gesture(user, "step") as unknown, gesture(other, "step") as known:
            times = in_bursts((unknown, 16), (known, 16))
        yield as_long(f"step with unknown noise, {count:,} points, {size} weights", *times, "known noise")


def lessons(user):
    for name in lesson_names():
        if load_lesson(name).columns.outcomes:
            continue  # these are timed in `quantity`
        lesson = load_lesson(name)
        begin(user, go_to(lesson, lesson.points.count or 11))
        plot = next(plot for plot in user.board.plots.values() if plot.panel.y.link == "y")

        def hover(plot=plot):
            place = plot.area.topLeft() + QPointF(*RNG.random(2) * plot.area.size().toTuple())
            user.board.viewport.point(plot.pointer_at(place))
            paint(user)

        hovered = take_turns(hover, rounds=60)[0]
        user.board.viewport.point(None)
        dragged = frames(user, "drag", 60)
        medians, slow = (
            f"{duration(measure(hovered))}; {duration(measure(dragged))}"
            for measure in (np.median, lambda t: np.quantile(t, 0.95))
        )
        yield f"lesson {name}: hover with preview; drag", medians, "a frame: 16.7 ms", f"95% within {slow}"


def history(user):
    for size in (2, 10):
        begin(user, study_of(1_000_000, BASES[size], None))
        start, pauses = time.perf_counter(), []
        user.session.view(page="history")
        while user.window.activity.busy or not user.board.settled:
            QApplication.processEvents()
            pauses.append(time.perf_counter())
            time.sleep(0.002)
        pause = np.diff([start, *pauses]).max()
        yield (
            f"history of 1,000,000 points, {size} weights",
            duration(time.perf_counter() - start),
            "1 s",
            f"longest pause {duration(pause)}",
        )


def run():
    with stage() as user:
        for size in (2, 10):
            yield from against_matplotlib(user, size)
        with stage() as other:
            yield from at_scale(user, other)
            yield from unknown_noise(user, other)
        yield from lessons(user)
        yield from history(user)
        yield from family_frames.run(user)
