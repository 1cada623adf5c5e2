"""The single unknowns that have a marginal: each weight or group, and the noise sd."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from bayescope.inference.distribution import Distribution
from bayescope.inference.engine import Capability
from bayescope.inference.noise_sd import NoiseSd
from bayescope.inference.posterior import Posterior
from bayescope.scene.context import SceneContext
from bayescope.scene.weight_space import WeightSpace
from bayescope.study.view import QUANTITY_LINK

_WORD_LETTERS = 4
"""A label that starts with so many letters is in words, unlike "x²" or "cos 1"."""
_LONGEST_WORDS = 18


class Variable(NamedTuple):
    """One unknown.

    Attributes
    ----------
    panel : str
        The name of its panel.
    link : str
        That of its axis. It changes with the variable's meaning, so that a threshold never passes to another.
    label, name : str
        What it is called on an axis, and within "P(name > 0.5)".
    truth : float or None
    marginal : callable
        Gives its distribution under a posterior, or None if that has none to show.
    """

    panel: str
    link: str
    label: str
    name: str
    truth: float | None
    marginal: Callable[[Posterior], Distribution | None]


def _link(name: str, *meaning: object) -> str:
    """Studies are saved with it, so it must come out the same in every run."""
    return f"marginal {name} {zlib.crc32(ascii(meaning).encode()):08x}"


def _weight_link(space: WeightSpace, index: int) -> str:
    context = space.context
    if Capability.QUANTITY in context.engine.capabilities:
        return QUANTITY_LINK
    basis = context.engine.basis
    columns = context.study.columns
    labels = space.weights.labels
    # The first label names the origin. A weight that mixes no features, such as a line's slope, is the same about any.
    about = labels[0] if np.count_nonzero(space.weights.rows[index]) > 1 else None
    functions = repr(basis) if basis.local else (basis.names, float(basis.shortest_wave))
    unit = basis.anchor.unit ** float(basis.powers[index]) if basis.anchor else 1.0
    y = (columns.y, columns.counts.quantity) if columns.counts else columns.y
    return _link(str(index), columns.x, y, columns.time_unit, unit, functions, labels[index], about)


def _short_name(symbol: str, label: str) -> str:
    words, _, _ = label.removeprefix(f"{symbol}, ").partition(",")
    in_words = _WORD_LETTERS <= len(words) <= _LONGEST_WORDS and words[:_WORD_LETTERS].isalpha()
    return words if in_words and label != symbol else symbol


def weight_variable(context: SceneContext, index: int) -> Variable:
    """One of the weights as the user sees them, or one group's quantity."""
    space = context.shared(WeightSpace)
    row = space.weights.rows[index : index + 1]
    label = space.weights.labels[index]
    return Variable(
        panel=f"marginal {index}",
        link=_weight_link(space, index),
        label=label,
        name=_short_name(space.weights.symbols[index], label),
        truth=None if space.truth is None else float(space.truth[index]),
        marginal=cache(lambda posterior: posterior.marginals(row) if posterior.usable else None),
    )


def _noise_sd(posterior: Posterior) -> Distribution | None:
    if posterior.shortfall or not (posterior.noise and posterior.noise.learned):
        return None
    return NoiseSd(posterior.noise)


def noise_variable(context: SceneContext) -> Variable:
    """The noise sd that all the points share."""
    generator = context.study.generator
    return Variable(
        panel="marginal noise",
        link=_link("noise", context.study.columns.y),
        label=f"{context.engine.family.noise_name} σ",
        name="σ",
        truth=generator.noise_sd if generator and context.shows_truth else None,
        marginal=cache(_noise_sd),
    )
