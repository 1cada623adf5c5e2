"""The names under which saved files know the classes that a field can hold.

A tag never changes once it is released, whatever becomes of its class.
"""

from dataclasses import is_dataclass
from typing import Any

from bayescope.inference.bases.basis import Basis
from bayescope.inference.families.noise import NoisePrior
from bayescope.late import imported

CLASSES = {
    "polynomial": "bases.polynomial.Polynomial",
    "bumps": "bases.placed.Gaussian",
    "sigmoids": "bases.placed.Sigmoid",
    "fourier": "bases.fourier.Fourier",
    "spline": "bases.spline.Spline",
    "step": "bases.step.Step",
    "linear": "bases.linear.Linear",
    "gaussian process": "bases.process.GaussianProcess",
    "sum": "bases.basis.Sum",
    "gamma": "families.noise.Gamma",
    "loguniform": "families.noise.LogUniform",
    "uniform sd": "uniform_noise.UniformSd",
    "table": "families.noise.Tabulated",
    "known noise": "families.gaussian.KnownNoise",
    "learned noise": "families.gaussian.LearnedNoise",
    "noise per point": "families.gaussian.PerPointNoise",
    "gaussian": "gaussian.engine.GaussianEngine",
    "triangle": "gaussian.statistics.GaussianStatistics",
    "groups": "bases.groups.Groups",
    "beta prior": "quantity_priors.Beta",
    "gamma prior": "quantity_priors.GammaPrior",
    "normal prior": "quantity_priors.Normal",
    "uniform prior": "quantity_priors.Uniform",
    "hypotheses": "quantity_priors.Hypotheses",
    "density table": "quantity_priors.DensityTable",
    "trials": "families.outcomes.Trials",
    "events": "families.outcomes.Events",
    "measurements": "families.outcomes.Measurements",
    "quantity": "quantity.engine.QuantityEngine",
    "tallies": "quantity.statistics.Tallies",
    "with slopes": "bases.slopes.WithSlopes",
    "binomial": "families.counts.Binomial",
    "poisson": "families.counts.Poisson",
    "student": "families.student.Student",
    "weighted": "weighted.engine.WeightedEngine",
    "points": "weighted.statistics.KeptPoints",
}
"""The built-in bases, priors, families, engines and statistics, by tag. Each is imported when a file names it."""
_PACKAGE = "bayescope.inference"
OWN = "own:"
"""Begins the tag of a class that a user defined. Its module and its name follow."""
_TAGS = {f"{_PACKAGE}.{path}": tag for tag, path in CLASSES.items()}


class UnknownClass(ValueError):
    """A file names a class of the user's that this program has not defined, or has defined in two modules."""


def _path_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


def tag_of(value: Any) -> str | None:
    """The tag of a value, or None if the annotation of its field is enough to tell its class."""
    path = _path_of(type(value))
    if path in _TAGS or not isinstance(value, Basis | NoisePrior):
        return _TAGS.get(path)
    return f"{OWN}{path}"


def class_of(tag: str, base: type) -> type:
    """The subclass of `base` that a tag names. Nothing but a built-in class is imported for it."""
    if not tag.startswith(OWN):
        built_in: type = imported(f"{_PACKAGE}.{CLASSES[tag]}")
        if not issubclass(built_in, base):
            raise TypeError(f"expected {base.__name__}, found {tag}")
        return built_in
    module, _, name = tag.removeprefix(OWN).rpartition(".")
    # A notebook may define a class many times. The last definition in each module counts.
    by_module = {
        kind.__module__: kind
        for kind in _descendants(base)
        if kind.__name__ == name and _path_of(kind) not in _TAGS and is_dataclass(kind)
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
