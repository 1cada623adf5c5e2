"""The hidden-truth game: the guess, and the verdict against textbook formulas."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import trapezoid

from bayescope.scene.marks import Band, Role
from bayescope.scene.narration import caption
from bayescope.scene.views import scene
from bayescope.study.active_learning import ask_at
from bayescope.study.fit import Fit
from bayescope.study.guess import Guess
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import advance, retreat
from bayescope.study.storage import load_study, save_study
from bayescope.study.truth import quiz
from bayescope.study.verdict import draw_guess, judge, reveal


def asked(lesson="line", seed=3, places=(-0.8, 0.1, 0.7)):
    study = quiz(load_lesson(lesson), seed)
    for x in places:
        study = ask_at(study, x)
    return study


def traced(study, shift):
    """With the true line, moved up, as the guess."""
    left, right = study.generator.function(np.array([-1.0, 1.0])) + shift
    return draw_guess(study, (-1, left), (1, right))


def test_a_stroke_replaces_only_what_it_passes_over_in_either_direction():
    guess = Guess().with_stroke((0, 8), (-3, 1), (11, 1)).with_stroke((0, 8), (4, 5), (2, 3))
    assert (guess.x[0], guess.x[-1]) == (0, 8)
    assert guess.at(np.array([1, 2, 3, 4, 5])) == pytest.approx([1, 3, 4, 5, 1])


@pytest.mark.parametrize(("x", "y"), [((1.0, 0.0), (0.0, 0.0)), ((0.0, 1.0), (0.0,)), ((0.0,), (1e300,))])
def test_a_guess_that_is_no_curve_is_refused(x, y):
    with pytest.raises(ValueError, match="a guess"):
        Guess(x, y)


@pytest.mark.parametrize("seed", range(8))
def test_the_verdict_agrees_with_the_textbook_posterior(seed):
    study = draw_guess(asked(seed=seed), (-1, 0.2), (1, -0.4))
    x, y = study.points.table()[:2]
    design = np.vander(x, 2, increasing=True)
    covariance = np.linalg.inv(2 * np.eye(2) + 25 * design.T @ design)
    grid = np.linspace(-1, 1, 4001)
    rows = np.vander(grid, 2, increasing=True)
    mean = rows @ covariance @ design.T @ y * 25
    sd = np.sqrt(np.einsum("ij,jk,ik->i", rows, covariance, rows))
    truth = study.generator.function(grid)

    def miss(curve):
        return np.sqrt(trapezoid((curve - truth) ** 2, grid) / 2)

    verdict = judge(Fit(study))
    assert verdict.guess_miss == pytest.approx(miss(-0.1 - 0.3 * grid), rel=0.01)
    assert verdict.mean_miss == pytest.approx(miss(mean), rel=0.01)
    assert verdict.covered == pytest.approx(np.mean(np.abs(truth - mean) < 1.96 * sd), abs=0.01)


def test_over_many_games_the_band_holds_95_percent_of_the_truth():
    covered = [judge(Fit(asked("rbf", seed, (1.0, 3.0, 5.0)))).covered for seed in range(150)]
    assert np.mean(covered) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize(("times", "opening"), [(0.5, "You win!"), (1.0, "A draw."), (2.0, "The posterior wins.")])
def test_the_verdict_says_who_came_nearer(times, opening):
    study = asked()
    mean_miss = judge(Fit(study)).mean_miss
    words = caption(reveal(traced(study, times * mean_miss)))
    assert words.startswith(f"{opening} After 3 points you are off by {times * mean_miss:.2g},")
    assert f"mean by {mean_miss:.2g}; the noise is 0.2." in words
    assert len(words) <= 150


def test_nothing_is_given_away_before_the_reveal_and_the_verdict_keeps_to_its_step():
    def gaps(study):
        return [mark for mark in scene(Fit(study))[0].marks if isinstance(mark, Band) and mark.role is Role.POINTER]

    study = traced(asked(), 0.3)
    assert "off by" not in caption(study)
    assert not gaps(study)
    revealed = reveal(study)
    (gap,) = gaps(revealed)
    assert gap.high - gap.low == pytest.approx(0.3)
    assert "off by" not in caption(advance(revealed))
    assert caption(retreat(advance(revealed))) == caption(revealed)
    assert "off by" not in caption(replace(revealed, generator=replace(revealed.generator, truth="x")))


def test_without_a_guess_the_posterior_mean_is_judged():
    assert caption(reveal(asked(places=()))).startswith("You drew no guess. After no points, the posterior mean is off")


def test_a_guess_at_a_probability_stays_one_and_has_no_noise_to_compare_with():
    study = draw_guess(asked("logistic"), (-1, 1.2), (1, -0.1))
    assert (min(study.view.guess.y), max(study.view.guess.y)) == (0, 1)
    assert "you are off by" in caption(reveal(study))
    assert "noise" not in caption(reveal(study))


def test_a_game_is_saved_with_its_guess_and_verdict(tmp_path):
    study = reveal(traced(asked(), 0.1))
    save_study(study, tmp_path / "game.bayescope")
    assert caption(load_study(tmp_path / "game.bayescope")) == caption(study)
