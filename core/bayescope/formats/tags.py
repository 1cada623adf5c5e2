"""The names under which saved files know the classes that a field can hold.

A tag never changes once it is released, whatever becomes of its class.
"""

from dataclasses import is_dataclass
from typing import Any

from bayescope.inference.bases.basis import Basis, Sum
from bayescope.inference.bases.fourier import Fourier
from bayescope.inference.bases.groups import Groups
from bayescope.inference.bases.linear import Linear
from bayescope.inference.bases.placed import Gaussian, Sigmoid
from bayescope.inference.bases.polynomial import Polynomial
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.bases.slopes import WithSlopes
from bayescope.inference.bases.spline import Spline
from bayescope.inference.bases.step import Step
from bayescope.inference.families.counts import Binomial, Poisson
from bayescope.inference.families.gaussian import KnownNoise, LearnedNoise, PerPointNoise
from bayescope.inference.families.noise import Gamma, LogUniform, NoisePrior, Tabulated
from bayescope.inference.families.outcomes import Events, Measurements, Trials
from bayescope.inference.families.student import Student
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.gaussian.statistics import GaussianStatistics
from bayescope.inference.quantity.engine import QuantityEngine
from bayescope.inference.quantity.statistics import Tallies
from bayescope.inference.quantity_priors import Beta, DensityTable, GammaPrior, Hypotheses, Normal, Uniform
from bayescope.inference.uniform_noise import UniformSd
from bayescope.inference.weighted.engine import WeightedEngine
from bayescope.inference.weighted.statistics import KeptPoints

CLASSES: dict[str, type] = {
    "polynomial": Polynomial,
    "bumps": Gaussian,
    "sigmoids": Sigmoid,
    "fourier": Fourier,
    "spline": Spline,
    "step": Step,
    "linear": Linear,
    "gaussian process": GaussianProcess,
    "sum": Sum,
    "gamma": Gamma,
    "loguniform": LogUniform,
    "uniform sd": UniformSd,
    "table": Tabulated,
    "known noise": KnownNoise,
    "learned noise": LearnedNoise,
    "noise per point": PerPointNoise,
    "gaussian": GaussianEngine,
    "triangle": GaussianStatistics,
    "groups": Groups,
    "beta prior": Beta,
    "gamma prior": GammaPrior,
    "normal prior": Normal,
    "uniform prior": Uniform,
    "hypotheses": Hypotheses,
    "density table": DensityTable,
    "trials": Trials,
    "events": Events,
    "measurements": Measurements,
    "quantity": QuantityEngine,
    "tallies": Tallies,
    "with slopes": WithSlopes,
    "binomial": Binomial,
    "poisson": Poisson,
    "student": Student,
    "weighted": WeightedEngine,
    "points": KeptPoints,
}
"""The built-in bases, priors, families, engines and statistics, by tag."""
OWN = "own:"
"""Begins the tag of a class that a user defined. Its module and its name follow."""
_TAGS = {kind: tag for tag, kind in CLASSES.items()}


class UnknownClass(ValueError):
    """A file names a class of the user's that this program has not defined, or has defined in two modules."""


def tag_of(value: Any) -> str | None:
    """The tag of a value, or None if the annotation of its field is enough to tell its class."""
    kind = type(value)
    if kind in _TAGS or not isinstance(value, Basis | NoisePrior):
        return _TAGS.get(kind)
    return f"{OWN}{kind.__module__}.{kind.__name__}"


def class_of(tag: str, base: type) -> type:
    """The subclass of `base` that a tag names. Nothing is imported for it."""
    if not tag.startswith(OWN):
        if not issubclass(CLASSES[tag], base):
            raise TypeError(f"expected {base.__name__}, found {tag}")
        return CLASSES[tag]
    module, _, name = tag.removeprefix(OWN).rpartition(".")
    # A notebook may define a class many times. The last definition in each module counts.
    by_module = {
        kind.__module__: kind
        for kind in _descendants(base)
        if kind.__name__ == name and kind not in _TAGS and is_dataclass(kind)
    }
    if module in by_module:
        return by_module[module]
    if not by_module:
        raise UnknownClass(f"it uses a class of your own, {name}: load it in Python, after defining that class")
    if len(by_module) > 1:
        raise UnknownClass(f"it uses a class of your own, {name}, but {' and '.join(by_module)} each define one")
    return next(iter(by_module.values()))


def _descendants(kind: type) -> list[type]:
    children: list[type] = kind.__subclasses__()
    return [kind, *(descendant for child in children for descendant in _descendants(child))]
