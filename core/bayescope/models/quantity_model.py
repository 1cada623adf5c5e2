"""One unknown quantity as the user specifies it, and its defaults."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from bayescope.inference.bases.groups import Groups
from bayescope.inference.engine import Engine
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.families.outcomes import Events, Measurements, OutcomeFamily, Trials
from bayescope.inference.observations import Observations
from bayescope.inference.quantity import engine as quantity_engine
from bayescope.inference.quantity_priors import (
    Beta,
    DensityTable,
    GammaPrior,
    Hypotheses,
    Normal,
    QuantityPrior,
    Uniform,
)
from bayescope.models.columns import MAX_GROUPS, Columns, Outcomes
from bayescope.models.model import forgetting_trait, noise_trait, vague_noise
from bayescope.models.scaled_prior import WEAK
from bayescope.models.scales import Scales
from bayescope.words import parse_numbers, short

GROUP_SCALES = Scales(0.0, float(MAX_GROUPS))
"""x is the number of a group, so its range never changes."""
_WEAK_EVENTS = 0.5
_WEAK_EXPOSURE = 0.005
"""The default prior on a rate is worth half an event, in this share of the exposure that one event takes."""
_RATES_HELD = 10
"""Up to so many times the rate that it was made for, that exposure is worth a twentieth of an event at most."""


def _highest_rate(points: Observations) -> float:
    """The events over the exposure, in the group where that is greatest."""
    groups = points.x.astype(np.intp)
    exposures = np.bincount(groups, points.weight)
    return float((np.bincount(groups, points.y)[exposures > 0] / exposures[exposures > 0]).max(initial=0.0))


@dataclass(frozen=True)
class PriorKind:
    """A prior that can be named in the window and on the command line.

    Attributes
    ----------
    title, numbers : str
        Its name in the window, and what is typed after its key and a colon.
    kind : type
    """

    title: str
    numbers: str
    kind: type[QuantityPrior]

    @property
    def label(self) -> str:
        """The names of its numbers beside their box, such as "mean, sd". Those of a list take two lines."""
        names = self.numbers.lower().removesuffix(",…").split(",")
        return ", ".join(names) if self.kind.movable else ",\n".join(names) + ", …"


PRIORS = {
    "beta": PriorKind("Beta", "A,B", Beta),
    "gamma": PriorKind("Gamma", "SHAPE,RATE", GammaPrior),
    "normal": PriorKind("Normal", "MEAN,SD", Normal),
    "uniform": PriorKind("Uniform", "LOW,HIGH", Uniform),
    "points": PriorKind("A few hypotheses", "VALUE,CHANCE,…", Hypotheses),
    "table": PriorKind("Drawn", "VALUE,DENSITY,…", DensityTable),
}
PRIOR_FORMS = ", ".join(f"{key}:{entry.numbers}" for key, entry in PRIORS.items())


def prior_key(prior: QuantityPrior) -> str:
    """The key in PRIORS of a prior's kind."""
    return next(key for key, entry in PRIORS.items() if type(prior) is entry.kind)


def parse_prior(spec: str) -> QuantityPrior:
    """A prior in one of the PRIOR_FORMS, such as "beta:2,2"."""
    key, _, rest = "".join(spec.lower().split()).partition(":")
    if key not in PRIORS:
        raise ValueError(f"“{spec}” is not a prior: use {PRIOR_FORMS}")
    entry = PRIORS[key]
    numbers = parse_numbers(rest) if rest else ()
    if not numbers or len(numbers) % 2 or (entry.kind.movable and len(numbers) > 2):
        raise ValueError(f"“{spec}” should be written {key}:{entry.numbers}")
    arguments = numbers if entry.kind.movable else (numbers[::2], numbers[1::2])
    return entry.kind(*arguments)


def prior_title(prior: QuantityPrior) -> str:
    """A prior's name in a legend, such as "Beta(2, 2)"."""
    values = prior.distribution.knots
    if prior.distribution.discrete:
        return f"exactly {short(values[0])}" if len(values) == 1 else f"{len(values)} hypotheses"
    title = PRIORS[prior_key(prior)].title
    return f"{title}({', '.join(map(short, prior.numbers))})" if prior.movable else title


@dataclass(frozen=True)
class QuantityModel:
    """A proportion, a rate or a mean. Where the data has groups, each has its own, under the same prior.

    Attributes
    ----------
    quantity : str
        One of QUANTITIES.
    prior : QuantityPrior or None
        None is flat for a proportion, and otherwise weak on the data's own scale.
    noise : float, NoisePrior or None
        For a mean: a known precision, or a Gamma prior on it. None leaves it to the data.
    forgetting : float
        A point k before the newest counts this to the power k.
    name : str
        Whose belief this is, for legends.
    kept_noises : tuple
        What was stated under other choices of noise, and comes back with them. They change no result.
    """

    quantity: str
    prior: QuantityPrior | None = None
    noise: float | NoisePrior | None = None
    forgetting: float = 1.0
    name: str = ""
    kept_noises: tuple[float | NoisePrior, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        Outcomes(self.quantity)  # refuses an unknown one
        if self.noise is not None and self.quantity != "mean":
            raise ValueError(f"a {self.quantity} has no noise to set: counts scatter by chance alone")

    @property
    def scaled(self) -> bool:
        """Whether the prior is placed on the data's scales."""
        return self.prior is None and self.quantity != "proportion"

    @property
    def follows_y(self) -> bool:
        """Whether a default rests on the scale of y: a mean's prior, or the range of its noise."""
        return self.quantity == "mean" and (self.prior is None or self.noise is None)

    def greatest_rate(self, scales: Scales) -> float:
        """That up to which the default prior on a rate is weak. It is infinite for any other prior."""
        if self.quantity != "rate" or self.prior:
            return math.inf
        return _RATES_HELD * (scales.y_centre or 1.0)

    def widened(self, scales: Scales, points: Observations, noise_sd: float) -> Scales:
        """Scales on which its defaults stay weak for these later points too. `noise_sd` is that which is known."""
        if self.follows_y:
            return scales.spread_over(points.y, noise_sd)
        if math.isfinite(greatest := self.greatest_rate(scales)) and (rate := _highest_rate(points)) > greatest:
            return replace(scales, y_centre=rate)
        return scales

    def prior_on(self, scales: Scales) -> QuantityPrior:
        """The prior as it was stated, or else the default on these scales."""
        if self.prior:
            return self.prior
        if self.quantity == "proportion":
            return Beta(1.0, 1.0)
        if self.quantity == "rate":
            return GammaPrior(_WEAK_EVENTS, _WEAK_EXPOSURE / (scales.y_centre or 1.0))
        return Normal(scales.y_centre, max(scales.y_spread * WEAK**-0.5, 1e-12 * abs(scales.y_centre)))

    def family_on(self, scales: Scales) -> OutcomeFamily:
        """How the outcomes depend on the quantity."""
        if self.quantity != "mean":
            return Trials() if self.quantity == "proportion" else Events()
        return Measurements(vague_noise(scales, centred=True) if self.noise is None else self.noise)

    def engine(self, scales: Scales, columns: Columns) -> Engine:
        """This model, placed on these scales."""
        groups = columns.outcomes.groups if columns.outcomes else ()
        basis = Groups(groups or (self.quantity,))
        return quantity_engine.QuantityEngine(basis, self.prior_on(scales), self.family_on(scales), self.forgetting)

    def scales_of(self, points: Observations) -> Scales:
        """The scales that it takes from some points. A rate's centre is that of them all, or of a far higher group."""
        if self.quantity == "proportion":
            return GROUP_SCALES
        if self.quantity == "rate":
            exposure = len(points.y) if points.weight is None else float(points.weight.sum())
            rate = (float(points.y.sum()) + _WEAK_EVENTS) / exposure
            pooled = replace(GROUP_SCALES, y_centre=rate, y_spread=max(float(points.y.max()), rate, 1.0))
            return self.widened(pooled, points, 0.0)
        noise_sd = self.family_on(GROUP_SCALES).known_scatter(None)
        return Scales.of(np.array(GROUP_SCALES.domain), points.y, noise_sd)

    def suits(self, columns: Columns) -> bool:
        """Whether it is a model of such data."""
        return columns.outcomes is not None and columns.outcomes.quantity == self.quantity

    @property
    def title(self) -> str:
        """Its name in a legend."""
        if self.name:
            return self.name
        return "weak prior" if self.scaled else prior_title(self.prior_on(GROUP_SCALES))

    @property
    def traits(self) -> list[str]:
        """What else may tell it from another model in a legend."""
        return [noise_trait(self.noise), forgetting_trait(self.forgetting)]
