"""The hidden-truth game, and asking up to a target, with real clicks."""

import numpy as np
import pytest

from bayescope.scene.marks import Curve, Role, Text
from bayescope.scene.narration import caption
from bayescope.study.settings import set_basis


def test_a_click_asks_a_drag_guesses_and_reveal_judges(user):
    user.menu("quiz")
    user.click("prediction", 0.5, 0.0)
    x, y = user.study.points[0][:2]
    user.drag("prediction", (x, y), (-0.9, 1.0))
    assert tuple(user.study.points[0][:2]) == (x, y)
    assert user.study.points.count == 1
    assert user.study.view.guess.at(np.array([-0.9, x])) == pytest.approx([1.0, y], abs=0.06)
    user.press("Ctrl+Z")
    assert not user.marks("prediction", Role.POINTER, Curve)
    assert user.study.points.count == 1
    user.drag("prediction", (-1.0, 0.5), (1.0, 0.5))
    user.push("Reveal")
    assert "After 1 point you are off by" in caption(user.study)
    assert "your guess" in [mark.label for mark in user.marks("prediction")]
    user.session.history.setClean()
    user.push("Play again")
    assert (user.study.view.quiz, user.study.view.guess, user.study.step) == (True, None, 0)


def test_next_stops_asking_at_the_target(start):
    user = start("--lesson", "active")
    assert "No clear peak" in user.marks("information", kind=Text)[0].text
    user.press(*["Space"] * 18)
    assert (user.study.step, user.study.points.count) == (11, 11)
    assert "narrower than" in user.message
    assert not user.marks("information", kind=Text)
    user.type("Target width", "0.3")
    user.board.setFocus()
    user.press("Space")
    assert user.study.step == 12


def test_after_a_change_of_model_next_asks_anew_where_the_gain_peaks(start):
    user = start("--lesson", "active")
    user.press("Space", "Space", "Space")
    user.session.edit("Change the basis", lambda study: set_basis(study, "poly:1"))
    user.settle()
    user.press("Space")
    assert (user.study.points.count, user.study.points[3][0]) == (12, pytest.approx(2 * np.pi))
