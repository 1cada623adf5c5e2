"""A model as the user chooses it, and the defaults that make it right in any units."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from bayescope.inference.bases.basis import Basis, after_one
from bayescope.inference.bases.linear import Linear
from bayescope.inference.bases.slopes import WithSlopes
from bayescope.inference.engine import Engine
from bayescope.inference.fading import Fading
from bayescope.inference.families.family import Family
from bayescope.inference.families.gaussian import PerPointNoise, shared_noise
from bayescope.inference.families.noise import LogUniform, Noise, NoisePrior
from bayescope.inference.observations import Observations
from bayescope.inference.uniform_noise import UniformSd
from bayescope.models.bases import parse_basis
from bayescope.models.basis_titles import basis_title
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.families import FamilyKind, engine_for, family_of, parse_family
from bayescope.models.lengths import parse_length
from bayescope.models.origin import Origin, central_x, earliest_x, misfit, origin_at, origin_text, per_of, x_of
from bayescope.models.process_spec import LengthAndSd, first_guess
from bayescope.models.scaled_prior import WEAK, prior_on
from bayescope.models.scales import Scales, tamed
from bayescope.words import short

_MOST_NUMBERS = 3
_NOISE_UNDER_PROCESS = (2e-5, 10.0)
"""Its range, in spreads of y. Less would be lost among what the weights of a process leave out."""


@dataclass(frozen=True)
class KeptPrior:
    """A prior that is out of use while one of another form is chosen. Its fields are those that the `Model` had."""

    basis: str
    prior_precision: tuple[float, ...]
    prior_mean: tuple[float, ...]
    scaled: bool
    by_weight: bool
    origin: Origin | None
    per: str | None


@dataclass(frozen=True)
class Model:
    """A regression as the user specifies it.

    Attributes
    ----------
    basis : str
        Written as on the command line, such as "poly:2".
    prior_precision, prior_mean : tuple of float
        One number for all the weights, or one each.
    scaled : bool
        Whether the prior is on the weights of centred, scaled x and y, and not in the data's own units.
    noise : float, NoisePrior or None
        A known precision, or the prior on it. None leaves it to `default_noise`.
    forgetting : float
        A point k before the newest counts this to the power k.
    origin : float, str or None
        A polynomial's weights, and their priors, are those of x − origin. A date is written in ISO 8601.
        None leaves it to `origin_on`.
    per : str or None
        For dates, the unit of time that the slope is per. None is the unit that x counts.
    by_weight : bool
        Whether the prior is shown as a mean and an sd for each weight, and not as precisions.
    family : str
        Written as on the command line: "gaussian", "student:NU", "binomial" or "poisson".
    found : (float, float) or None
        The length and the sd of a Gaussian process, for wherever the `basis` leaves them open. See `process_search`.
    found_for : str
        A digest of what they were found for, by which a study knows when to look again.
    half_life : str or None
        Written as on the command line, such as "15" or "30d". A point this far below the largest x counts half.
    kept_priors, kept_noises : tuple
        What was stated under other choices, and comes back with them. They change no result.
    """

    basis: str = "poly:1"
    prior_precision: tuple[float, ...] = (WEAK,)
    prior_mean: tuple[float, ...] = (0.0,)
    scaled: bool = True
    noise: float | NoisePrior | None = None
    forgetting: float = 1.0
    origin: Origin | None = None
    per: str | None = None
    by_weight: bool = False
    family: str = "gaussian"
    found: LengthAndSd | None = None
    found_for: str = field(default="", compare=False, repr=False)
    half_life: str | None = None
    kept_priors: tuple[KeptPrior, ...] = field(default=(), compare=False, repr=False)
    kept_noises: tuple[float | NoisePrior, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.half_life is not None:
            object.__setattr__(self, "half_life", "".join(str(self.half_life).lower().split()))
        if self.per not in (None, *SECONDS):
            raise ValueError(f"“{self.per}” is not a unit of time: choose from {', '.join(SECONDS)}")
        if self.kind.quantity and self.noise is not None:
            raise ValueError(f"{self.family} data has no noise to set: counts scatter by chance alone")

    @property
    def kind(self) -> FamilyKind:
        """The row of its family in FAMILIES."""
        return parse_family(self.family).kind

    @property
    def heavy_tailed(self) -> bool:
        """Whether its family expects wild points."""
        return self.kind.has_degrees

    @property
    def weak(self) -> bool:
        """Whether the prior is the default, which is meant to stay weak whatever data comes."""
        return self.scaled and (self.prior_precision, self.prior_mean) == ((WEAK,), (0.0,))

    @property
    def follows_y(self) -> bool:
        """Whether a default rests on the scale of y: the weak prior or, beside a stated one, the range of the noise."""
        return self.weak or not (self.scaled or self.noise or self.kind.quantity)

    def widened(self, scales: Scales, points: Observations, noise_sd: float) -> Scales:
        """Scales on which its defaults stay weak for these later points too. `noise_sd` is that which is known."""
        return scales.spread_over(points.y, noise_sd) if self.follows_y else scales

    @property
    def noise_sd(self) -> float:
        """The noise standard deviation if it is known, or else 0."""
        return 0.0 if self.noise is None or isinstance(self.noise, NoisePrior) else float(self.noise**-0.5)

    def check_origin(self, columns: Columns) -> None:
        """Raise ValueError if the origin or the unit of time is for another kind of x."""
        if cause := misfit(self.origin, self.per, columns):
            raise ValueError(cause)

    def origin_on(self, scales: Scales, columns: Columns) -> Origin:
        """The origin as it was stated, or else the earliest date. For numbers it is otherwise 0.

        A scaled prior does not depend on the origin. Under one, a central x stands in for a 0 that is far from
        the data, and an origin for another kind of x counts as none.
        """
        if not self.scaled:
            self.check_origin(columns)
        if self.origin is not None and not misfit(self.origin, None, columns):
            return self.origin
        if columns.time_unit:
            return origin_at(earliest_x(scales), columns)
        return central_x(scales) if self.scaled else 0.0

    def pinned(self, scales: Scales, columns: Columns) -> "Model":
        """With the origin, and any length and sd, that it has on these scales. They then stay whatever data comes."""
        found = self._found_on(scales) if self._parsed(scales, columns).process else None
        per = self.per if columns.time_unit else None
        return replace(self, origin=self.origin_on(scales, columns), per=per, found=found)

    def _found_on(self, scales: Scales) -> LengthAndSd:
        return self.found or first_guess(scales, self.kind.quantity)

    def _parsed(self, scales: Scales, columns: Columns) -> Basis:
        return parse_basis(self.basis, scales, columns, self._found_on(scales))

    def basis_on(self, scales: Scales, columns: Columns) -> Basis:
        """The basis, placed on these scales and about the origin."""
        unit = SECONDS[self.per] / SECONDS[columns.time_unit] if self.per and columns.time_unit else 1.0
        origin = x_of(self.origin_on(scales, columns), columns)
        basis = _basis_about(self._parsed(scales, columns), origin, unit)
        groups = tuple(other.groups for other in columns.others)
        return WithSlopes(basis, tuple(columns.inputs[1:]), scales.others, groups) if columns.others else basis

    def family_on(self, scales: Scales, columns: Columns) -> Family:
        """How y scatters about the function."""
        noise: Noise = default_noise(self._parsed(scales, columns), scales) if self.noise is None else self.noise
        return family_of(self.family, PerPointNoise() if columns.known_sd else shared_noise(noise), columns)

    def fading_on(self, columns: Columns) -> Fading:
        """How much each point counts."""
        if self.half_life is None:
            return Fading(self.forgetting)
        if columns.x_as:
            raise ValueError("a half-life is measured along x itself, so it does not go with a formula for x")
        return Fading(self.forgetting, parse_length(self.half_life, "half-life", columns))

    def engine(self, scales: Scales, columns: Columns) -> Engine:
        """This model, placed on these scales."""
        basis = self.basis_on(scales, columns)
        placed = scales if self.scaled else None
        prior = prior_on(basis, self.kind.quantity, placed, self.prior_precision, self.prior_mean)
        return engine_for(
            basis, prior, self.family_on(scales, columns), self.forgetting, self.fading_on(columns).half_life
        )

    def scales_of(self, points: Observations) -> Scales:
        """The scales that it takes from some points. For counts, the centre is their overall share or rate."""
        if self.kind.quantity:
            return Scales.of_counts(points)
        noise_sd = self.noise_sd if points.weight is None else PerPointNoise().known_scatter(points.weight)
        return Scales.of(points.x, tamed(points.y) if self.heavy_tailed else points.y, noise_sd)

    def suits(self, columns: Columns) -> bool:
        """Whether it is a model of such data."""
        return columns.outcomes is None and self.kind.quantity == (columns.counts and columns.counts.quantity)

    @property
    def title(self) -> str:
        """Its name in a legend."""
        return basis_title(self.basis)

    @property
    def traits(self) -> list[str]:
        """What else may tell it from another model in a legend."""
        precision = f"α {_few_numbers(self.prior_precision)}"
        if self.scaled:
            precision += " scaled"
        elif self.by_weight:
            precision = f"sd {_few_numbers(tuple(value**-0.5 if value else np.inf for value in self.prior_precision))}"
        mean = f"mean {_few_numbers(self.prior_mean)}"
        if self.origin and not self.scaled:
            mean += f" at {origin_text(self.origin)}"
        fading = forgetting_trait(self.forgetting) if self.half_life is None else f"half-life {self.half_life}"
        return [parse_family(self.family).title, precision, mean, noise_trait(self.noise), fading]


def _few_numbers(values: tuple[float, ...]) -> str:
    text = ", ".join(map(short, values[:_MOST_NUMBERS]))
    return f"{text}…" if len(values) > _MOST_NUMBERS else text


def forgetting_trait(forgetting: float) -> str:
    """A model's forgetting factor, as a legend names it."""
    return "no forgetting" if forgetting == 1 else f"forgetting {forgetting:g}"


def noise_trait(noise: float | NoisePrior | None) -> str:
    """A model's noise, as a legend names it."""
    if noise is None:
        return "noise learned"
    return type(noise).__name__ if isinstance(noise, NoisePrior) else f"β {short(noise)}"


def default_noise(basis: Basis, scales: Scales) -> NoisePrior:
    """The prior on a noise of which nothing is stated."""
    if basis.process:
        return UniformSd(*(share * scales.y_spread for share in _NOISE_UNDER_PROCESS))
    return vague_noise(scales, basis.intercept)


def vague_noise(scales: Scales, centred: bool) -> LogUniform:
    """Uniform in ln σ, from rounding error to a thousand times the size of y."""
    size = scales.y_size(centred)
    return LogUniform(max(1e-14 * size, 2e-16 * abs(scales.y_centre)), 1e3 * size)


@lru_cache(maxsize=64)
def _basis_about(basis: Basis, origin: float, unit: float) -> Basis:
    return basis.about(origin, unit)


def weight_names(basis: Basis, columns: Columns) -> tuple[str, ...]:
    """The names of the weights in JSON and in Python. `weight_titles` gives them in words."""
    per = per_of(basis, columns)
    if columns.others and isinstance(basis, Linear):
        return after_one(basis.intercept, columns.inputs)
    if columns.others:
        return basis.labels(f"{columns.x} per {per}" if per else columns.x)
    return basis.labels(f"per {per}") if per else basis.names
