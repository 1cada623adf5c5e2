"""Frames of the real window for each feature, at a usual size and ten times that, on new random data in every run."""

import itertools
import time
from dataclasses import replace

import numpy as np

from bayescope.data.points import X, Y
from bayescope.scene.views import pages_for
from bayescope.study import edits
from bayescope.study.axes import set_axes
from bayescope.study.fit import Fit
from bayescope.study.questions import Questions
from bayescope.study.view import QUANTITY_LINK, Threshold
from tests.benchmarks.large_studies import curve, in_batches, outcomes, with_captions, with_rivals
from tests.benchmarks.stage import paint, stage
from tests.benchmarks.timing import duration
from tests.gui.user import wait_until
from tests.gui.walker import HastyUser

SIZES = (50, 500)
ROUNDS = 6


def on_log_axes(count):
    study = curve(count)
    return set_axes(study, study.model, None, log_y=True)


FEATURES = {
    "a proportion, with overlay and threshold": lambda count: outcomes("proportion", count=count).showing(
        overlay=True, thresholds=(Threshold(QUANTITY_LINK, 0.3),)
    ),
    "rates of 3 groups": lambda count: outcomes("rate", 3, count),
    "means of 12 groups": lambda count: outcomes("mean", 12, count),
    "yes or no": lambda count: curve(count, family="binomial"),
    "counts": lambda count: curve(count, family="poisson"),
    "Student-t, 10 weights": lambda count: curve(count, family="student:4", basis="rbf:9"),
    "Gaussian process": lambda count: curve(count, basis="gp"),
    "log y": on_log_axes,
    "a step": lambda count: curve(count, basis="poly:1+step:5"),
    "half-life": lambda count: curve(count, half_life="2"),
    "a reading and a limit": lambda count: curve(count).showing(questions=Questions(readings=(6.0,), limits=(9.0,))),
    "6 inputs": lambda count: curve(count, inputs=6),
    "8 models": lambda count: with_rivals(curve(count)),
    "means and sds only": lambda count: in_batches(curve(count), count // 10).showing(handover=True),
    "500 captions": lambda count: with_captions(curve(count)),
}


def step(user):
    user.session.show(replace(user.study, step=user.study.step - 1))


def drag(user):
    x, y = user.study.points[3][[X, Y]]
    place = (x, float(not y)) if user.study.columns.outcomes else (x + 0.01, y)
    user.session.edit("Drag", lambda study: edits.move_point(study, 3, *place), "drag")


def median_frame(user, gesture):
    """In seconds of the UI thread's own work, so that other programs do not count. A slow fit is waited for."""
    times = []
    user.board.hold(gesture is drag)
    for _ in range(ROUNDS):
        start = time.thread_time()
        gesture(user)
        paint(user)
        wait_until(lambda: user.board._drawn is user.study)
        times.append(time.thread_time() - start)
    user.board.hold(False)
    return np.median(times[1:])


def pages(user, name, count):
    study = FEATURES[name](count)
    times = {}
    for page, gesture in itertools.product(pages_for(study), (step, drag)):
        user.window.documents.begin(Fit(study.showing(page=page)))
        user.settle()
        times[page, gesture.__name__] = median_frame(user, gesture)
    page, deed = worst = max(times, key=times.get)
    usual = duration(np.median(list(times.values())))
    return (
        f"{name}, {count} points; slowest: {deed} on {page}",
        duration(times[worst]),
        "a frame: 16.7 ms",
        f"all pages: {usual}",
    )


def run():
    with stage(HastyUser) as user:
        for name, count in itertools.product(FEATURES, SIZES):
            yield pages(user, name, count)
