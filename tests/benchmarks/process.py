"""Frames of the lesson on Gaussian processes, and what the search for a length and an sd costs."""

import time

import numpy as np

import bayescope as bs
from bayescope.study import edits
from bayescope.study.landscape import moved_to
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to
from tests.benchmarks.stage import begin, paint, stage
from tests.benchmarks.timing import duration, take_turns

RNG = np.random.default_rng()
FRAMES = 120


def frames(user):
    """No frame repeats an earlier one, so that no cache holds it."""
    session = user.session

    def slider(name):
        control = user.window.model.sliders[name]
        control.slider.setSliderDown(True)
        return lambda: control.slid.emit(10 ** RNG.uniform(-0.5, 0.5), name)

    def drag():
        x, y = user.study.points[4][:2] + RNG.normal(0, 0.01, 2)
        session.edit("Drag", lambda study: edits.move_point(study, 4, x, y), "drag")

    def drag_on_evidence():
        session.edit("Drag", lambda study: moved_to(study, *10 ** RNG.uniform([-0.5, -1.5], [0.5, 0])), "evidence")

    gestures = {
        "drag a point": lambda: drag,
        "length slider": lambda: slider("length"),
        "sd slider": lambda: slider("sd"),
        "drag on the evidence": lambda: drag_on_evidence,
    }
    for name, grasp in gestures.items():
        begin(user, go_to(load_lesson("gp"), 12))
        user.board.hold(True)
        change = grasp()
        (times,) = take_turns(lambda change=change: (change(), paint(user)), rounds=FRAMES)
        for control in user.window.model.sliders.values():
            control.slider.setSliderDown(False)
        user.board.hold(False)
        yield name, duration(np.median(times)), "a frame: 16.7 ms", f"95% within {duration(np.quantile(times, 0.95))}"


def searches():
    def timed(*arguments, **options):
        start = time.perf_counter()
        belief = bs.fit(*arguments, **options)
        belief.summary()
        return belief.basis.process, duration(time.perf_counter() - start)

    timed(np.arange(9), np.sin(np.arange(9)), "gp", family="student")  # imports
    for family, count in (("gaussian", 200), ("gaussian", 10**6), ("poisson", 200), ("poisson", 10**6)):
        x = RNG.uniform(0, 10, count)
        y = RNG.poisson(np.exp(1 + np.sin(x))) if family == "poisson" else np.sin(x) + RNG.normal(0, 0.3, count)
        found, searching = timed(x, y, "gp", family=family)
        _, stated = timed(x, y, f"gp:se,{found.length},{found.sd}", family=family)
        yield f"{family}, {count:,} points", searching, f"with the length and the sd given: {stated}", ""


def run():
    with stage() as user:
        yield from frames(user)
    yield from searches()
