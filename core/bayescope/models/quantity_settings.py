"""The settings of one unknown quantity, in the order in which they are shown and applied."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Span
from bayescope.inference.quantity_priors import DensityTable, Hypotheses, QuantityPrior
from bayescope.models.noise_settings import NOISE_SETTINGS
from bayescope.models.quantity_model import PRIOR_FORMS, PRIORS, QuantityModel, parse_prior, prior_key
from bayescope.models.setting import FORGETTING, ChoiceSetting, Option, Setting, Setup
from bayescope.words import numbers_text, to_digits

_AUTOMATIC = "automatic"
_DRAWN_ROWS = 101
_DRAWN_SDS = 4
_HYPOTHESIS_SHARES = (1 / 6, 1 / 2, 5 / 6)
_DIGITS = 3
_HIGHEST = 10
"""A density that rises to infinity is cut off at so many times its usual height."""


def _prior_of(setup: Setup[QuantityModel]) -> QuantityPrior:
    return setup.model.prior_on(setup.scales)


def drawing_span(prior: QuantityPrior, support: Span) -> Span:
    """The range over which a prior can be drawn, beginning from this one: all of a proportion's, or its own bulk."""
    if np.isfinite(support).all():
        return support
    if isinstance(prior, DensityTable):
        return prior.distribution.support
    centre = float(prior.distribution.mean)
    reach = _DRAWN_SDS * (float(prior.distribution.sd) or abs(centre) or 1.0)
    low, high = np.clip([centre - reach, centre + reach], *support).tolist()
    return low, high


def as_drawn(prior: QuantityPrior, support: Span) -> DensityTable:
    """A table with evenly spaced rows that looks like the prior, and can be drawn on. Hypotheses give a level one."""
    low, high = drawing_span(prior, support)
    values = np.linspace(low, high, _DRAWN_ROWS)
    if prior.distribution.discrete:
        return DensityTable(values, np.full(_DRAWN_ROWS, 1 / (high - low)))
    heights = np.exp(prior.distribution.log_density(values))
    heights[np.isinf(heights)] = _HIGHEST / (high - low)
    # A prior that is narrower than the rows' spacing keeps at least the row nearest to it.
    heights[np.argmin(np.abs(values - prior.distribution.mean))] += 0.0 if heights.any() else 1 / (high - low)
    return DensityTable(values, heights)


def _like(prior: QuantityPrior, kind: type[QuantityPrior], support: Span) -> QuantityPrior:
    """A prior of another kind that is as like this one as it can be."""
    if kind is DensityTable:
        return as_drawn(prior, support)
    centre = float(prior.distribution.mean)
    sd = float(prior.distribution.sd) or (abs(centre) or 1.0) / _DRAWN_SDS
    digits = _DIGITS + max(0, int(np.log10(abs(centre) / sd + 1)))
    if kind is Hypotheses:
        quantiles = np.clip(prior.distribution.quantiles(_HYPOTHESIS_SHARES), *support)
        values = np.unique([to_digits(value, digits - 1) for value in quantiles])
        return Hypotheses(values, np.ones(len(values)))
    return kind(*(to_digits(number, digits) for number in kind.with_moments(centre, sd, support).numbers))


def _prior_kind(setup: Setup[QuantityModel]) -> str:
    return _AUTOMATIC if setup.model.scaled else prior_key(_prior_of(setup))


def _set_prior_kind(setup: Setup[QuantityModel], key: str) -> Setup[QuantityModel]:
    if key == _AUTOMATIC:
        return setup.having(prior=None)
    if key == _prior_kind(setup):
        return setup
    support = setup.model.family_on(setup.scales).support
    return setup.having(prior=_like(_prior_of(setup), PRIORS[key].kind, support))


def _set_prior_numbers(setup: Setup[QuantityModel], text: str) -> Setup[QuantityModel]:
    """Numbers alone keep the kind. As many hypotheses as before keep their names, from the lowest to the highest."""
    old = _prior_of(setup)
    new = parse_prior(text if ":" in text else f"{prior_key(old)}:{text}")
    if isinstance(old, Hypotheses) and isinstance(new, Hypotheses) and len(old.values) == len(new.values):
        new = replace(new, names=old.names)
    return setup.having(prior=new)


QUANTITY_SETTINGS: tuple[Setting, ...] = (
    Setting(
        field="name",
        title="Name",
        tip="Whose belief this is, in legends",
        read=lambda setup: setup.model.name,
        write=lambda setup, text: setup.having(name=" ".join(text.split())),
        shown=lambda setup: bool(setup.model.name),
    ),
    ChoiceSetting(
        field="prior",
        title="Prior",
        tip="What is believed before any data. Drag it in the plot to move and widen it",
        choices={_AUTOMATIC: "Automatic, weak"} | {key: entry.title for key, entry in PRIORS.items()},
        read=_prior_kind,
        write=_set_prior_kind,
    ),
    Setting(
        field="prior",
        title="The prior's numbers",
        tip="; ".join(f"{entry.title}: {entry.numbers.lower()}" for entry in PRIORS.values()),
        read=lambda setup: numbers_text(_prior_of(setup).numbers),
        write=_set_prior_numbers,
        shown=lambda setup: _prior_kind(setup) not in (_AUTOMATIC, "table"),
        label=lambda setup: PRIORS[prior_key(_prior_of(setup))].label,
        option=Option(
            "--prior",
            "SPEC",
            f"with --quantity: {PRIOR_FORMS}",
            lambda setup, text: setup.having(prior=parse_prior(text), name=""),
        ),
    ),
    *NOISE_SETTINGS,
    FORGETTING,
)
