"""The hidden-truth game: drawing a guess, revealing the truth, and saying how near the guess was."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.generator import Drawn
from bayescope.study.evaluation import centre_name, centre_of
from bayescope.study.fit import Fit
from bayescope.study.guess import Guess, PenPosition
from bayescope.study.study import Study
from bayescope.words import counted, short

_TIE = 1.1
"""Misses within this factor of each other count as equal."""
_DIGITS = 2


class Verdict(NamedTuple):
    """How near the truth is over the generator's range of x. A miss is a root mean square.

    Attributes
    ----------
    guess_miss : float or None
        None if nothing was drawn.
    mean_miss : float
        That of the curve that stands for the posterior.
    covered : float
        The share of the range over which the function's band holds the truth.
    """

    guess_miss: float | None
    mean_miss: float
    covered: float


def draw_guess(study: Study, start: PenPosition, end: PenPosition) -> Study:
    """The study after the pen has moved from one place to another. The guess keeps to what y can be."""
    if not (study.view.quiz and study.generator):
        return study
    support = study.engine.family.support
    start, end = ((x, float(np.clip(y, *support))) for x, y in (start, end))
    span = study.generator.low, study.generator.high
    return study.showing(guess=(study.view.guess or Guess()).with_stroke(span, start, end))


def reveal(study: Study) -> Study:
    """The study with its truth in sight and, if that was hidden, with a verdict at this step."""
    if not study.view.quiz:
        return study.showing(truth=True)
    return study.showing(quiz=False, truth=True, guess=replace(study.view.guess or Guess(), revealed_at=study.step))


def is_judged(study: Study) -> bool:
    """Whether the study is where its hidden truth was revealed, and still has such a truth."""
    guess = study.view.guess
    has_truth = study.generator is not None and isinstance(study.generator.truth, Drawn)
    return bool(guess and guess.revealed_at == study.step and has_truth and not study.view.quiz)


def judge(fit: Fit) -> Verdict | None:
    """The verdict at the study's step, or None without a truth or a usable posterior."""
    study = fit.study
    posterior = fit.posterior(study.step)
    if not (study.generator and posterior.usable):
        return None
    x = study.generator.grid
    truth = study.generator.function(x)

    def miss(curve: Array) -> float:
        return float(np.sqrt(np.mean((curve - truth) ** 2)))

    function = posterior.function(study.curve_basis.features(x))
    low, high = function.rough_interval(posterior.band_stride, study.view.level)
    mean = centre_of(function, study.engine.family, posterior.band_stride)
    guess = study.view.guess
    covered = float(np.mean((low <= truth) & (truth <= high)))
    return Verdict(miss(guess.at(x)) if guess and guess.drawn else None, miss(mean), covered)


def _who_won(guess_miss: float, mean_miss: float) -> str:
    if guess_miss * _TIE < mean_miss:
        return "You win!"
    return "The posterior wins." if guess_miss > mean_miss * _TIE else "A draw."


def _in_words(study: Study, verdict: Verdict) -> str:
    points = counted(study.step, "point") if study.step else "no points"
    rival = f"the posterior {centre_name(study.engine.family)}"
    mean_miss = short(verdict.mean_miss, _DIGITS)
    if verdict.guess_miss is None:
        words = f"You drew no guess. After {points}, {rival} is off by {mean_miss}"
    else:
        own = f"you are off by {short(verdict.guess_miss, _DIGITS)}"
        words = f"{_who_won(verdict.guess_miss, verdict.mean_miss)} After {points} {own}, and {rival} by {mean_miss}"
    if study.generator and not study.generator.outcomes:
        words += f"; the noise is {short(study.generator.noise_sd, _DIGITS)}"
    share = "all" if verdict.covered == 1 else f"{math.floor(100 * verdict.covered)}%"
    return f"{words}. The {100 * study.view.level:.6g}% band holds {share} of the truth."


def game_caption(study: Study, fit: Fit | None = None) -> str | None:
    """What to do next in the game, or its verdict. None outside the game, and while a given `fit` is not ready."""
    if is_judged(study):
        if fit and not fit.ready:
            return None
        verdict = judge(fit or Fit(study))
        return _in_words(study, verdict) if verdict else None
    if not study.view.quiz:
        return None
    if study.view.guess and study.view.guess.drawn:
        return "Draw over your guess to change it, or click for more points. Can you beat the posterior? Press Reveal."
    if study.step:
        return "Click for more points. When you think you know the curve, drag to draw it, and press Reveal."
    return "A curve is hidden here. Click to ask for a noisy point at that x. How few do you need to find it?"
