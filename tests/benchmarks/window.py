"""Frames of the real window: the edit, the mathematics, the scene and the painting."""

import itertools
import time
from dataclasses import replace

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from bayescope.progress import unwatched
from bayescope.scene.views import scene
from bayescope.study import edits
from bayescope.study.fit import Fit
from bayescope.study.stepping import go_to
from bayescope_gui.documents import prepared
from bayescope_gui.lessons import lesson_names, load_lesson
from tests.benchmarks.peer_plots import Blitter, replot
from tests.benchmarks.stage import paint, stage, study_of
from tests.benchmarks.timing import as_long, duration, faster, take_turns

BASES = {2: "poly:1", 10: "rbf:9", 50: "rbf:49"}
RNG = np.random.default_rng()


def gestures(user):
    """Each makes a change that no cache has seen."""
    session, count = user.session, user.study.points.count
    steps = itertools.cycle(range(count - 7, count + 1))

    def go(step):
        session.fit._memo.pop(("summary", step), None)
        session.fit._memo.pop(("posterior", step, 1.0), None)
        session.go_to(step)

    def slide(**change):
        session.edit("Slide", lambda study: replace(study, model=replace(study.model, **change)), "slide")

    def drag():
        x, y = user.study.points[count // 3][:2]
        session.edit(
            "Drag", lambda study: edits.move_point(study, count // 3, x, y + RNG.normal(0, 0.01)), "drag"
        )

    return {
        "step": lambda: go(next(steps)),
        "prior slider": lambda: slide(prior_precision=(RNG.uniform(0.9, 1.1),)),
        "noise slider": lambda: slide(noise=RNG.uniform(9, 11)),
        "drag": drag,
        "scrub": lambda: go(count - int(RNG.integers(count // 3)) - (user.study.step == count)),
    }


def frames(user, change, count=40):
    def frame():
        change()
        paint(user)

    return take_turns(frame, rounds=count)[0]


def begin(user, study):
    user.window.documents.begin(prepared(study, unwatched))
    user.settle()


def peer_times(study):
    scenes = [scene(Fit(go_to(study, step))) for step in range(study.step - 3, study.step + 1)]
    canvas, cycle = FigureCanvasQTAgg(Figure((14, 9), 100)), itertools.cycle(scenes)
    canvas.figure.subplots(2, 2)
    canvas.show()
    QApplication.processEvents()

    def replotting():
        replot(canvas.figure, next(cycle))
        canvas.draw()
        QApplication.processEvents()

    replotted = take_turns(replotting, rounds=7)[0]
    blitter = Blitter(canvas.figure, scenes[0])
    blitted = take_turns(lambda: (blitter.show(next(cycle)), QApplication.processEvents()), rounds=40)[0]
    canvas.close()
    return np.median(blitted), np.median(replotted)


def against_matplotlib(user):
    for size in (2, 10):
        study = study_of(20, BASES[size])
        blitted, replotted = peer_times(study)
        for name in gestures(user):
            begin(user, study)
            ours = np.median(frames(user, gestures(user)[name]))
            work, time_taken, peer, result = faster(
                f"{name}, 20 points, {size} weights", ours, blitted, "blitting"
            )
            yield (
                work,
                time_taken,
                f"{peer}; replotting: {duration(replotted)}",
                f"{result}; {replotted / ours:.0f}×",
            )


def at_scale(user):
    """Each case is the slowest of the five gestures, against that gesture on a small study just before."""
    for count, size in (
        (10_000, 2),
        (1_000_000, 2),
        (10_000, 10),
        (1_000_000, 10),
        (20, 50),
        (1_000_000, 50),
    ):
        studies, results = (study_of(20, BASES[min(size, 10)]), study_of(count, BASES[size])), []
        for name in gestures(user):
            times = []
            for study in studies:
                begin(user, study)
                times.append(frames(user, gestures(user)[name]))
            results.append((np.median(times[1]) / np.median(times[0]), name, *times))
        _, name, small, large = max(results)
        work, ours, other, ratio = as_long(
            f"{count:,} points, {size} weights; worst: {name}",
            np.median(large),
            np.median(small),
            f"20 points, {min(size, 10)} weights",
        )
        yield (
            work,
            ours,
            other,
            f"{ratio}; 95% of all frames within {duration(np.quantile([row[3] for row in results], 0.95))}",
        )


def unknown_noise(user):
    for size in (2, 10):
        study, times = study_of(100, BASES[size]), ([], [])
        for _, (noise, taken) in itertools.product(range(3), zip((None, 10.0), times, strict=True)):
            begin(user, replace(study, model=replace(study.model, noise=noise)))
            taken += frames(user, gestures(user)["step"], 24)
        yield as_long(
            f"step with unknown noise, 100 points, {size} weights", *map(np.median, times), "known noise"
        )


def lessons(user):
    for name in lesson_names():
        lesson = load_lesson(name)
        begin(user, go_to(lesson, lesson.points.count or 11))
        plot = next(plot for plot in user.board.plots.values() if plot.panel.y.link == "y")

        def hover(plot=plot):
            place = plot.area.topLeft() + QPointF(*RNG.random(2) * plot.area.size().toTuple())
            user.board.viewport.point(plot.pointer_at(place))

        hovered = frames(user, hover)
        user.board.viewport.point(None)
        user.board.viewport.hold(user.board._shown_spans())
        dragged = frames(user, gestures(user)["drag"])
        user.board.viewport.hold({})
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
        for part in (against_matplotlib, at_scale, unknown_noise, lessons, history):
            yield from part(user)
