"""A model as the user chooses it, and the defaults that make it right in any units."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from operator import add

import numpy as np

from bayescope.inference.bases.basis import Basis, check_size
from bayescope.inference.bases.fourier import Fourier
from bayescope.inference.bases.placed import Gaussian, Sigmoid
from bayescope.inference.bases.polynomial import Polynomial
from bayescope.inference.bases.spline import Spline
from bayescope.inference.engine import Engine
from bayescope.inference.families.gaussian import PerPointNoise, shared_noise
from bayescope.inference.families.noise import LogUniform, Noise, NoisePrior
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.observations import Observations
from bayescope.inference.prior import Prior
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.origin import Origin, central_x, earliest_x, misfit, origin_at, origin_text, per_of, x_of
from bayescope.models.scales import Scales
from bayescope.words import parse_number, short

_MOST_NUMBERS = 3
WEAK = 0.01
"""The default prior precision on scaled weights: a standard deviation of ten times the spread of y."""
_Make = Callable[[int, Scales, float | None], Basis]


@dataclass(frozen=True)
class BasisKind:
    """A basis that can be named in the window and on the command line.

    Attributes
    ----------
    title, form : str
        Its name in the window, and how it is typed. What is in brackets may be left out.
    count : int
        The usual value of N in its `form`.
    make : callable
        From N, the scales and any length along x that follows N, of which it uses what it needs.
    """

    title: str
    form: str
    count: int
    make: _Make

    @property
    def shortest_form(self) -> str:
        """The `form` without what may be left out."""
        return self.form.partition("[")[0]

    @property
    def has_width(self) -> bool:
        """Whether a width may follow N."""
        return "WIDTH" in self.form


def _placed(kind: type[Gaussian | Sigmoid]) -> _Make:
    def make(count: int, scales: Scales, width: float | None) -> Basis:
        check_size(count)
        centres = np.linspace(*scales.domain, count) if count > 1 else [sum(scales.domain) / 2]
        if width is None:
            width = (scales.x_high - scales.x_low) / count / kind.widths_per_gap
        elif not 1e-100 < width < 1e100:
            raise ValueError("the width must be above 0: from 1e-100 to 1e100")
        return kind(centres, width)

    return make


BASES = {
    "poly": BasisKind("Polynomial", "poly:N", 1, lambda n, scales, _: Polynomial(n, domain=scales.domain)),
    "slope": BasisKind("Slope only", "slope", 1, lambda _, scales, __: Polynomial(1, False, scales.domain)),
    "rbf": BasisKind("Gaussian bumps", "rbf:N[,WIDTH]", 9, _placed(Gaussian)),
    "sigmoid": BasisKind("Sigmoids", "sigmoid:N[,WIDTH]", 9, _placed(Sigmoid)),
    "spline": BasisKind(
        "B-splines", "spline:N", 8, lambda n, scales, _: Spline(n, scales.domain, min(3, max(n - 1, 0)))
    ),
    "fourier": BasisKind("Fourier", "fourier:N,PERIOD", 3, lambda n, _, period: Fourier(n, period or 0.0)),
}
_TIME_SUFFIXES = {"s": "second", "min": "minute", "h": "hour", "d": "day", "y": "year"}


def _length(text: str, noun: str, columns: Columns) -> float:
    """A period or a width, in the units that x counts."""
    if not columns.time_unit:
        return parse_number(text)
    for suffix, unit in _TIME_SUFFIXES.items():
        if match := re.fullmatch(rf"(.*[\d.])(?:{suffix}|{unit}s?)", text):
            return parse_number(match[1]) * SECONDS[unit] / SECONDS[columns.time_unit]
    raise ValueError(f"x is a date, so the {noun} needs a unit: {text}y, {text}d, {text}h, {text}min or {text}s")


@lru_cache(maxsize=64)
def parse_basis(spec: str, scales: Scales, columns: Columns) -> Basis:
    """A basis such as "poly:1+fourier:2,12", placed on the scales' range of x."""
    parts = []
    for part in re.split(r"\+(?!\d)", "".join(spec.lower().split())):
        name, *arguments = re.split("[:,]", part)
        if name not in BASES:
            forms = ", ".join(kind.form for kind in BASES.values())
            raise ValueError(f"“{part}” is not a basis: use {forms}, or several joined by +")
        kind = BASES[name]
        counts = [len(re.findall("[:,]", form)) for form in (kind.shortest_form, kind.form)]
        if len(arguments) not in counts or not all(n.isdecimal() for n in arguments[:1]):
            hint = ", with a whole number N" if ":" in kind.form else ""
            raise ValueError(f"“{part}” should be written {kind.form}{hint}")
        noun = "width" if kind.has_width else "period"
        length = _length(arguments[1], noun, columns) if len(arguments) > 1 else None
        parts.append(kind.make(int(arguments[0]) if arguments else kind.count, scales, length))
    return reduce(add, parts)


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
        A known precision, or the prior on it. None is uniform in ln σ over all that the data could show.
    forgetting : float
        A point k before the newest counts this to the power k.
    origin : float, str or None
        A polynomial's weights, and their priors, are those of x − origin. A date is written in ISO 8601.
        None leaves it to `origin_on`.
    per : str or None
        For dates, the unit of time that the slope is per. None is the unit that x counts.
    by_weight : bool
        Whether the prior is shown as a mean and an sd for each weight, and not as precisions.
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
    kept_priors: tuple[KeptPrior, ...] = field(default=(), compare=False, repr=False)
    kept_noises: tuple[float | NoisePrior, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.per not in (None, *SECONDS):
            raise ValueError(f"“{self.per}” is not a unit of time: choose from {', '.join(SECONDS)}")

    @property
    def weak(self) -> bool:
        """Whether the prior is the default, which is meant to stay weak whatever data comes."""
        return self.scaled and (self.prior_precision, self.prior_mean) == ((WEAK,), (0.0,))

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
        """With the origin that it has on these scales, which then stays whatever data comes."""
        return replace(self, origin=self.origin_on(scales, columns), per=self.per if columns.time_unit else None)

    def basis_on(self, scales: Scales, columns: Columns) -> Basis:
        """The basis, placed on these scales and about the origin."""
        unit = SECONDS[self.per] / SECONDS[columns.time_unit] if self.per and columns.time_unit else 1.0
        return _basis_about(
            parse_basis(self.basis, scales, columns), x_of(self.origin_on(scales, columns), columns), unit
        )

    def engine(self, scales: Scales, columns: Columns) -> Engine:
        """This model, placed on these scales."""
        basis = self.basis_on(scales, columns)
        prior = _prior(basis, scales if self.scaled else None, self.prior_precision, self.prior_mean)
        noise: Noise = vague_noise(scales, basis.intercept) if self.noise is None else self.noise
        family = PerPointNoise() if columns.known_sd else shared_noise(noise)
        return GaussianEngine(basis, prior, family, self.forgetting)

    def scales_of(self, points: Observations) -> Scales:
        """The scales that this model takes from some points. They have weights only if each has its own sd."""
        noise_sd = self.noise_sd if points.weight is None else PerPointNoise().known_scatter(points.weight)
        return Scales.of(points.x, points.y, noise_sd)

    def suits(self, columns: Columns) -> bool:
        """Whether it is a model of such data."""
        return columns.outcomes is None

    @property
    def title(self) -> str:
        """Its name in a legend."""
        return self.basis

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
        return [precision, mean, noise_trait(self.noise), f"λ {self.forgetting:g}"]


def _few_numbers(values: tuple[float, ...]) -> str:
    text = ", ".join(map(short, values[:_MOST_NUMBERS]))
    return f"{text}…" if len(values) > _MOST_NUMBERS else text


def noise_trait(noise: float | NoisePrior | None) -> str:
    """A model's noise, as a legend names it."""
    if noise is None:
        return "noise learned"
    return type(noise).__name__ if isinstance(noise, NoisePrior) else f"β {short(noise)}"


def scaled_prior(basis: Basis, scales: Scales, precision: tuple[float, ...], mean: tuple[float, ...]) -> Prior:
    """The prior with this precision and mean on the weights of centred, scaled x and y."""
    unit = scales.y_size(basis.intercept)
    prior = Prior.of(precision, mean, np.eye(basis.size) / unit)
    prior.rows[:, -1] += prior.rows[:, :-1] @ basis.constant * scales.y_centre
    return prior


def vague_noise(scales: Scales, centred: bool) -> LogUniform:
    """The default noise prior: from rounding error to a thousand times the size of y."""
    size = scales.y_size(centred)
    return LogUniform(max(1e-14 * size, 2e-16 * abs(scales.y_centre)), 1e3 * size)


@lru_cache(maxsize=64)
def _basis_about(basis: Basis, origin: float, unit: float) -> Basis:
    return basis.about(origin, unit)


@lru_cache(maxsize=8)
def _prior(basis: Basis, scales: Scales | None, precision: tuple[float, ...], mean: tuple[float, ...]) -> Prior:
    return scaled_prior(basis, scales, precision, mean) if scales else Prior.of(precision, mean, basis.conversion())


def weight_names(basis: Basis, columns: Columns) -> tuple[str, ...]:
    """The names of the weights in JSON and in Python. `weight_titles` gives them in words."""
    per = per_of(basis, columns)
    return basis.labels(f"per {per}") if per else basis.names
