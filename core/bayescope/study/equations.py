"""A study's model and its priors, written out as lines of plain text."""

from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from bayescope.inference.bases.basis import Basis, Sum
from bayescope.inference.bases.fourier import Fourier
from bayescope.inference.bases.placed import Gaussian, Placed, Sigmoid
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.bases.slopes import WithSlopes
from bayescope.inference.bases.spline import Spline
from bayescope.inference.bases.step import Step
from bayescope.inference.families.noise import Gamma, LogUniform, NoisePrior
from bayescope.inference.families.student import Student
from bayescope.inference.quantity_priors import Hypotheses, Normal, QuantityPrior
from bayescope.inference.uniform_noise import UniformSd
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.models.origin import origin_of, origin_text, per_of
from bayescope.models.process_spec import describe_process
from bayescope.models.quantity_model import QuantityModel, prior_title
from bayescope.study.study import Study
from bayescope.words import short, subscript

_DIGITS = 4
_MOST_TERMS = 12
"""Of more, the first few and the last are written."""
_BRIEF_TERMS = 4
_CORRELATED = 1e-6


def _number(value: float) -> str:
    return short(value, _DIGITS)


def _symbols(basis: Basis) -> list[str]:
    first = 0 if basis.names[0] == "1" else 1
    return [subscript(f"w{first + index}") for index in range(len(basis.names))]


def _most_terms(brief: bool) -> int:
    return _BRIEF_TERMS if brief else _MOST_TERMS


def _abridged(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most else [*items[: most - 2], "…", items[-1]]


def _parts(basis: Basis) -> list[Basis]:
    if isinstance(basis, WithSlopes):
        return _parts(basis.first)
    return list(basis.parts) if isinstance(basis, Sum) else [basis]


def _variable(basis: Basis, columns: Columns) -> str:
    """What the powers are taken of."""
    origin = origin_of(basis, columns)
    if per := per_of(basis, columns):
        return f"({per}s since {origin_text(origin or '1970')})"
    if not origin:
        return (
            columns.x_term if columns.x_term.isidentifier() or columns.x_term.endswith(")") else f"({columns.x_term})"
        )
    text = origin_text(origin)
    return f"({columns.x_term} + {text[1:]})" if text.startswith("-") else f"({columns.x_term} − {text})"


def _sum_of_terms(basis: Basis, columns: Columns, most: int) -> str:
    labels = basis.labels(_variable(basis, columns))
    terms = [
        symbol if label == "1" else f"{symbol} · {label}" for symbol, label in zip(_symbols(basis), labels, strict=True)
    ]
    return " + ".join([*_abridged(terms, most), *([f"g({columns.x_term})"] if basis.process else [])])


def _length(value: float, columns: Columns) -> str:
    number = _number(value)
    return f"{number} {columns.time_unit}{'' if number == '1' else 's'}" if columns.time_unit else number


def _placed(part: Placed, study: Study, shape: str) -> str:
    first, last = (study.transform_for(0).brief(centre) for centre in (part.centres[0], part.centres[-1]))
    width = _length(part.width, study.columns)
    distance = f"u = ({study.columns.x_term} − centre k) / {width}"
    return f"{part.noun} k = {shape}, with {distance} and centres from {first} to {last}"


def _spline(part: Spline, study: Study) -> str:
    first, last = map(study.transform_for(0).brief, part.domain)
    return f"The B-splines have degree {part.degree}, and even knots from {first} to {last}"


_DEFINITIONS: dict[type, Callable[[Any, Study], str]] = {
    Gaussian: lambda part, study: _placed(part, study, "exp(−u² / 2)"),
    Sigmoid: lambda part, study: _placed(part, study, "1 / (1 + exp(−u))"),
    Fourier: lambda part, study: (
        f"cos k and sin k are those of 2πk · {study.columns.x_term} / {_length(part.period, study.columns)}"
    ),
    Spline: _spline,
    Step: lambda part, _: f"The {part.names[-1]} is 0 before there, and 1 from there on",
    GaussianProcess: lambda part, study: f"g ~ Gaussian process, {describe_process(part, study.columns)}",
}
"""What the functions of a basis are, where their labels do not say."""
_NOISE_PRIORS: dict[type, Callable[[Any], str]] = {
    Gamma: lambda prior: f"1 / σ² ~ Gamma(shape {_number(prior.shape)}, rate {_number(prior.rate)})",
    LogUniform: lambda prior: f"ln σ ~ Uniform, for σ from {short(prior.low, 2)} to {short(prior.high, 2)}",
    UniformSd: lambda prior: f"σ ~ Uniform({short(prior.low, 2)}, {short(prior.high, 2)})",
}


def _noise_line(noise: float | NoisePrior | None, columns: Columns) -> str:
    if noise is None:
        return f"σ is each point's own {columns.sd_name or 'sd'}" + (f", over its {columns.y}" if columns.log_y else "")
    if not isinstance(noise, NoisePrior):
        return f"σ = {_number(noise**-0.5)}"
    return _NOISE_PRIORS.get(type(noise), lambda _: "σ has a prior that is given as a table")(noise)


def _count_line(columns: Columns, quantity: str, symbol: str) -> str:
    size = columns.size_name
    if quantity == "proportion":
        return f"{columns.y} ~ Binomial({size}, {symbol})" if size else f"{columns.y} ~ Bernoulli({symbol})"
    return f"{columns.y} ~ Poisson({size} · {symbol})" if size else f"{columns.y} ~ Poisson({symbol})"


def _quantity_prior(prior: QuantityPrior, most: int) -> str:
    if isinstance(prior, Normal):
        return f"Normal({_number(prior.mean)}, {_number(prior.sd)}²)"
    if isinstance(prior, Hypotheses):
        total = sum(prior.heights)
        chances = zip(prior.values, prior.heights, strict=True)
        return ", ".join(
            _abridged([f"{_number(value)} with chance {_number(height / total)}" for value, height in chances], most)
        )
    return prior_title(prior)


def _quantity_lines(study: Study, model: QuantityModel, most: int) -> Iterator[str]:
    columns = study.columns
    yield f"{columns.y} ~ Normal(θ, σ²)" if model.quantity == "mean" else _count_line(columns, model.quantity, "θ")
    each = f", for each {columns.x}" if columns.x else ""
    yield f"θ ~ {_quantity_prior(model.prior_on(study.scales), most)}{each}"
    if model.quantity == "mean":
        yield _noise_line(getattr(study.engine.family, "noise", None), columns)


def _weight_priors(prior: Belief, brief: bool) -> Iterator[str]:
    """In the user's own weights. Under a prior that is flat in some directions, the others are independent."""
    symbols = _symbols(prior.basis)
    if prior.engine.proper and prior.posterior.determined:
        means = prior.mean
        covariance = prior.covariance
        sds = covariance.diagonal() ** 0.5
        correlated = np.abs(covariance / np.outer(sds, sds) - np.eye(len(sds))).max() > _CORRELATED
    else:
        means = prior.prior_mean
        with np.errstate(divide="ignore"):
            sds = prior.prior_precision.diagonal() ** -0.5
        correlated = False
    priors = [
        f"Normal({_number(mean)}, {_number(sd)}²)" if np.isfinite(sd) else "flat"
        for mean, sd in zip(np.where(np.abs(means) < 1e-12 * sds, 0.0, means), sds, strict=True)
    ]
    if brief:
        runs = groupby(zip(priors, symbols, strict=True), itemgetter(0))
        lines = [
            f"{', '.join(_abridged([symbol for _, symbol in run], _BRIEF_TERMS - 1))} ~ {text}" for text, run in runs
        ]
    else:
        lines = [f"{symbol} ~ {text}" for symbol, text in zip(symbols, priors, strict=True)]
    yield from _abridged(lines, _most_terms(brief))
    if correlated:
        reason = "" if brief else ", since the prior is placed on centred and scaled x"
        yield f"The weights are correlated{reason}"


def _regression_lines(study: Study, brief: bool) -> Iterator[str]:
    engine = study.engine
    columns = study.columns
    function = _sum_of_terms(engine.basis, columns, _most_terms(brief))
    prior = Belief.of(engine, engine.empty())
    if columns.counts:
        symbol, link = ("p", "ln(p / (1 − p))") if columns.counts.quantity == "proportion" else ("λ", "ln λ")
        yield _count_line(columns, columns.counts.quantity, symbol)
        yield f"{link} = {function}"
    else:
        yield f"{columns.y_term} = {function} + ε"
    for part in _parts(engine.basis):
        if (define := _DEFINITIONS.get(type(part))) and (isinstance(part, GaussianProcess) or not brief):
            yield define(part, study)
    if not columns.counts:
        family = engine.family
        yield f"ε / σ ~ Student-t({family.degrees:g})" if isinstance(family, Student) else "ε ~ Normal(0, σ²)"
        noise = prior.noise_precision
        yield "σ is learned: ln σ ~ Uniform" if brief and isinstance(noise, LogUniform) else _noise_line(noise, columns)
    yield from _weight_priors(prior, brief)


def model_lines(study: Study, brief: bool = False) -> list[str]:
    """The likelihood, what its functions are, and the priors as they were before any data.

    In `brief`, for a narrow column, there are fewer terms and no definitions, and like priors share a line.
    """
    model = study.start.record.model if study.start else study.model
    if isinstance(model, QuantityModel):
        lines = list(_quantity_lines(study, model, _most_terms(brief)))
    else:
        lines = list(_regression_lines(study, brief))
    if half_life := study.engine.half_life:
        x = study.columns.x_term
        lines.append(f"A point counts 2^(−(largest {x} − its {x}) / {_length(half_life, study.columns)}) times")
    if study.engine.forgetting < 1:
        lines.append(f"A point k before the newest counts {study.engine.forgetting:g}ᵏ times")
    return lines
