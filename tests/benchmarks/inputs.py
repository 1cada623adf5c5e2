"""Frames of the real window while a held input slides, on every page."""

import itertools

import numpy as np

from bayescope.models.columns import Columns, Input
from bayescope.scene.views import pages_for
from bayescope.study.rows import Rows
from bayescope.study.sources import from_rows
from tests.benchmarks.stage import begin, paint, stage
from tests.benchmarks.timing import duration, take_turns

INPUTS = 6


def study_of(count):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, (count, INPUTS))
    columns = Columns(others=tuple(Input(f"x{number}") for number in range(2, INPUTS + 1)))
    return from_rows(Rows("data", columns, x[:, 0], x.sum(axis=1) + rng.standard_normal(count), others=x[:, 1:]))


def frames(user):
    slider = user.control("Held x2")
    sway = itertools.cycle([1] * 20 + [-1] * 20)

    def slide():
        slider.setValue(slider.value() + next(sway))
        paint(user)

    slider.setSliderDown(True)
    (times,) = take_turns(slide, rounds=40)
    slider.setSliderDown(False)
    return times


def pages(user, count):
    study = study_of(count)
    begin(user, study)
    times = {}
    for page in pages_for(study):
        user.session.view(page=page)
        user.settle()
        times[page] = frames(user)
    worst = max(times, key=lambda page: np.median(times[page]))
    every = np.concatenate(list(times.values()))
    work = f"sliding 1 of {INPUTS} inputs, {count:,} points; slowest page: {worst}"
    remark = f"all pages: {duration(np.median(every))}; longest frame: {duration(every.max())}"
    return work, duration(np.median(times[worst])), "a frame: 16.7 ms", remark


def run():
    with stage() as user:
        for count in (400, 1_000_000):
            yield pages(user, count)
