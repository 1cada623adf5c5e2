"""Frames of the real window for yes or no, counts and Student-t noise, on every page."""

import itertools
from dataclasses import replace

import numpy as np

from bayescope.models.columns import Columns
from bayescope.models.families import columns_for
from bayescope.models.model import Model
from bayescope.scene.views import pages_for
from bayescope.study import edits
from bayescope.study.rows import Rows
from bayescope.study.sources import from_rows
from tests.benchmarks.stage import begin, paint
from tests.benchmarks.timing import duration, take_turns

FAMILIES = ("binomial", "poisson", "student:4")
BASES = {2: "poly:1", 10: "rbf:9"}
RNG = np.random.default_rng(0)


def study_of(family, count, size):
    x = RNG.uniform(0, 10, count)
    eta = 0.4 * x - 2 + np.sin(x) * (size > 2)
    y = {
        "binomial": lambda: RNG.random(count) < 1 / (1 + np.exp(-eta)),
        "poisson": lambda: RNG.poisson(np.exp(1 + eta / 2)),
        "student:4": lambda: eta + 0.3 * RNG.standard_t(4, count),
    }[family]()
    model = Model(BASES[size], (0.5,), scaled=False, family=family)
    study = from_rows(Rows("data", columns_for(family, Columns()), x, y.astype(float)), model)
    return replace(study, rivals=(replace(model, basis="poly:2"),)).showing(weights=(0, 1))


def drag(user):
    def move(study):
        x, y = study.points[3][:2]
        return edits.move_point(study, 3, x + RNG.normal(0, 0.01), y)

    user.session.edit("Drag", move, "drag")
    paint(user)


def slide(user, sway=itertools.count()):  # noqa: B008
    slider = user.window.model.sliders["prior_precision"].slider
    slider.setValue(slider.value() + (1 if next(sway) % 140 < 70 else -1))
    paint(user)


def frames(user, gesture, rounds):
    """The seconds of each frame, while a point or a slider is held."""
    slider = user.window.model.sliders["prior_precision"].slider
    hold = slider.setSliderDown if gesture is slide else user.board.hold
    hold(True)
    (times,) = take_turns(lambda: gesture(user), rounds=rounds)
    hold(False)
    user.session.background.close()
    return times


def pages(user, family, count, size):
    study = study_of(family, count, size)
    times = {}
    for page, gesture in itertools.product(pages_for(study), (drag, slide)):
        begin(user, study.showing(page=page))
        times[page, gesture.__name__] = frames(user, gesture, 20)
    page, name = worst = max(times, key=lambda key: np.median(times[key]))
    usual = duration(np.median(list(times.values())))
    work = f"{family}, {count} points, {size} weights; slowest: {name} on {page}"
    return work, duration(np.median(times[worst])), "a frame: 16.7 ms", f"all pages: {usual}"


def run(user):
    for arguments in itertools.product(FAMILIES, (20, 200), (2, 10)):
        yield pages(user, *arguments)
