"""Frames of one quantity in the real window, with few outcomes and with many."""

import itertools
import statistics

import numpy as np
from PySide6.QtTest import QTest

from bayescope.progress import unwatched
from bayescope_gui.documents.documents import prepared
from bayescope_gui.state.operations import toss
from tests.benchmarks.stage import paint, stage
from tests.benchmarks.timing import as_long, take_turns
from tests.core.quantity_studies import study_of, tosses
from tests.gui.user import LEFT, PLAIN

FEW = 10
MANY = 1_000_000
ROUNDS = 60


def tossing(user):
    sides = itertools.cycle([True, False, False])

    def frame():
        toss(user.session, next(sides))
        paint(user)

    return take_turns(frame, rounds=ROUNDS)[0]


def dragging(user, name):
    """With real mouse events, along a path that never comes back to a picture that a cache holds."""
    plot = user.board.plots[name]
    area = plot.area.toRect()
    window = user.window.windowHandle()
    place = plot.viewport().mapTo(user.window, area.center())
    sway = itertools.cycle([2, 2, 2, -2, -2, -2])

    def frame():
        place.setX(place.x() + 2)
        place.setY(place.y() + next(sway))
        QTest.mouseMove(window, place)
        paint(user)

    QTest.mousePress(window, LEFT, PLAIN, place)
    (times,) = take_turns(frame, rounds=ROUNDS)
    QTest.mouseRelease(window, LEFT, PLAIN, place)
    return times


def coin(prior, groups=()):
    """A function that gives a study of so many tosses."""
    return lambda count: study_of(
        "proportion", prior, tosses(count), groups=groups, x=np.arange(count) % (len(groups) or 1)
    )


WORK = {
    "Toss a coin": (coin("beta:2,2"), tossing),
    "Toss a coin under a drawn prior": (coin("table:0,1,0.3,3,1,1"), tossing),
    "Toss one of two coins": (coin("beta:2,2", ("A", "B")), tossing),
    "Drag a Beta prior": (coin("beta:8,8"), lambda user: dragging(user, "earlier")),
    "Draw a prior": (coin("table:0,1,1,1"), lambda user: dragging(user, "earlier")),
    "Drag a threshold": (coin("beta:2,2"), lambda user: dragging(user, "belief")),
}


def median_frame(user, study, work):
    user.window.documents.begin(prepared(study, unwatched))
    user.settle()
    times = work(user)
    user.settle()
    return statistics.median(times)


def run():
    with stage() as user:
        for name, (make, work) in WORK.items():
            few, many = (median_frame(user, make(count), work) for count in (FEW, MANY))
            yield as_long(f"{name}, {MANY:,} outcomes", many, few, f"{FEW} outcomes")
