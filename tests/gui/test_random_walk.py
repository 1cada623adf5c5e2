"""Seeded walks through the real window, one from each kind of beginning.

BAYESCOPE_WALK is the number of actions in each, and BAYESCOPE_WALK_SEED chooses other walks.
"""

import os
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from bayescope.data.tables import ReadOptions
from bayescope.export.report import report_html
from bayescope.models.columns import QUANTITIES
from bayescope.progress import unwatched
from bayescope.scene.context import ViewState
from bayescope.study.lessons import lesson_names
from bayescope.study.stepping import go_to
from bayescope.study.storage import load_study, save_study
from tests.core.test_input_studies import table
from tests.gui.walk_checks import check_against_one_update, check_every_mark
from tests.gui.walk_texts import TYPED, wear_table
from tests.gui.walker import HastyUser, Walker

ACTIONS = int(os.environ.get("BAYESCOPE_WALK", "50"))
SEED = os.environ.get("BAYESCOPE_WALK_SEED", "0")
ROUND = 50
"""After so many actions a walk is undone, and begins anew."""
PATIENT = 0.06
"""The share of the actions after which all background work is waited for, and every mark is compared."""


def a_lesson(user, rng):
    user.menu(f"lesson {rng.choice(lesson_names())}")


def a_quantity(user, rng):
    user.new(rng.choice(QUANTITIES), {"Groups": rng.choice(TYPED["Groups"])})


def a_family(user, rng):
    if rng.random() < 0.3:
        user.new(rng.choice(["binomial", "poisson"]))
    else:
        user.menu(f"lesson {rng.choice(['logistic', 'counts', 'outliers'])}")


def a_process(user, rng):
    user.menu("lesson gp")


def the_game(user, rng):
    user.menu(f"lesson {rng.choice(['line', 'rbf', 'active'])}")
    user.menu("quiz")
    user.session.history.clear()


def _load(user, frame, options):
    user.window.importer.load(frame.to_csv(index=False).encode(), "wear", options)
    user.settle()


def several_inputs(user, rng):
    _load(user, table(12), ReadOptions(x="load", others=("line", "heat"), y=rng.choice(["wear", "faults"])))


def a_table(user, rng):
    _load(user, wear_table(rng.randrange(99), 60), ReadOptions(x="load", y="worn"))


def a_table_of_dates(user, rng):
    others = rng.choice([(), (), ("line",), ("heat", "line")])
    _load(user, wear_table(rng.randrange(99), 60), ReadOptions(x="when", others=others, y="worn"))


BEGINNINGS = [a_lesson, a_quantity, a_family, a_process, the_game, several_inputs, a_table, a_table_of_dates]


def check_saving(user, path):
    study = user.study
    save_study(study, path)
    loaded = load_study(path)
    for name in ("model", "columns", "view", "captions"):
        assert getattr(loaded, name) == getattr(study, name)
    assert np.array_equal(loaded.points.table(), study.points.table())


def check_undoing(user, first):
    user.session.history.setIndex(0)
    # Stepping is not undone, so a generator may hold more points than at first: its own, after the first ones.
    held = first.points.count
    assert np.array_equal(user.study.points.table(0, held), first.points.table())
    assert user.study.points.count - held == user.study.generated - first.generated
    unstepped = {name: getattr(first, name) for name in ("points", "batches", "generated", "step", "view")}
    assert replace(go_to(user.study, first.step, first.view.beat), **unstepped) == first


def walk(walker, count):
    """Take so many checked steps, and return how often each thing was compared."""
    user = walker.user
    compared = Counter()
    for _ in range(count):
        walker.step()
        compared.update(check_against_one_update(user))
        assert user.window.appearance.presenting or user.window.minimumSizeHint().width() <= 1280
        if walker.rng.random() < PATIENT:
            user.wait_for_all()
            check_every_mark(user)
            compared["every mark"] += 1
    return compared


@pytest.mark.parametrize("begin", BEGINNINGS)
def test_a_random_walk_raises_nothing_shows_a_fresh_fit_and_can_be_saved_and_undone(start, home, begin):
    user = start(kind=HastyUser)
    compared = Counter()
    for done in range(0, ACTIONS, ROUND):
        walker = Walker(user, random.Random(f"{SEED} {begin.__name__} {done}"))
        user.window.appearance.present(False)
        user.board.setFocus()
        user.session.history.setClean()
        begin(user, walker.rng)
        first = user.study
        try:
            compared += walk(walker, min(ROUND, ACTIONS - done))
            check_saving(user, home / "walk.bayescope")
            if begin is a_table:
                assert "Model and prior" in report_html(user.session.fit, ViewState(), unwatched)
            check_undoing(user, first)
        except Exception as error:
            error.add_note(f"After {done} actions, on “{first.title}”: {'; '.join(walker.deeds)}")
            raise
    print(f"{ACTIONS} actions; compared: {dict(compared)}")
    assert compared["posterior"]
