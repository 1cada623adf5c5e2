"""Frames of one quantity in the real window, with few outcomes and with many.

Run it with OPENBLAS_NUM_THREADS=1, which the application sets for itself.
"""

import itertools
import statistics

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


WORK = {
    "Toss a coin": ("beta:2,2", tossing),
    "Toss a coin under a drawn prior": ("table:0,1,0.3,3,1,1", tossing),
    "Drag a Beta prior": ("beta:8,8", lambda user: dragging(user, "earlier")),
    "Draw a prior": ("table:0,1,1,1", lambda user: dragging(user, "earlier")),
    "Drag a threshold": ("beta:2,2", lambda user: dragging(user, "belief")),
}


def median_frame(user, prior, count, work):
    user.window.documents.begin(prepared(study_of("proportion", prior, tosses(count)), unwatched))
    user.settle()
    times = work(user)
    user.settle()
    return statistics.median(times)


def run():
    with stage() as user:
        for name, (prior, work) in WORK.items():
            few, many = (median_frame(user, prior, count, work) for count in (FEW, MANY))
            yield as_long(f"{name}, {MANY:,} outcomes", many, few, f"{FEW} outcomes")
