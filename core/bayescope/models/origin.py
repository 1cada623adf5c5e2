"""The x about which a polynomial's weights are stated, and the unit of time that they are per."""

from contextlib import suppress
from datetime import datetime

from bayescope.inference.bases.basis import Basis
from bayescope.models.clock import Clock
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.scales import Scales
from bayescope.ticks import number_ticks
from bayescope.words import parse_number, to_digits

Origin = float | str
"""A number, or a date in ISO 8601. Among dates, the number 0 is the start of 1970."""
_FAR_FROM_ZERO = 0.75
"""In widths of the data's range. From there on, intercept and slope correlate too closely to read."""


def parse_origin(text: str) -> Origin:
    """An origin as it is typed. Raises ValueError if it is neither a number nor a date."""
    text = text.strip()
    with suppress(ValueError):
        return parse_number(text)
    with suppress(ValueError):
        datetime.fromisoformat(text)
        return text
    raise ValueError(f"“{text}” is not an origin: give a number, or a date such as 2024-03-31 or 2024-03-31 14:30")


def origin_text(origin: Origin) -> str:
    """The inverse of `parse_origin`."""
    return origin if isinstance(origin, str) else f"{origin:.15g}"


def misfit(origin: Origin | None, per: str | None, columns: Columns) -> str | None:
    """Why an origin or a unit of time is not one for such data, if it is not."""
    if columns.time_unit:
        if origin and not isinstance(origin, str):
            return f"{columns.x} holds dates, so write the origin as one, such as 2024-03-31"
    elif isinstance(origin, str):
        return f"{columns.x} holds numbers, so the origin must be a number and not {origin}"
    elif per:
        return f"{columns.x} holds numbers and not dates, so the slope cannot be per {per}"
    return None


def x_of(origin: Origin, columns: Columns) -> float:
    """An origin as a value of x."""
    if not isinstance(origin, str):
        return origin
    assert columns.time_unit
    return Clock(columns.time_unit, columns.zone).from_date(datetime.fromisoformat(origin))


def origin_at(x: float, columns: Columns) -> Origin:
    """The inverse of `x_of`."""
    return Clock(columns.time_unit, columns.zone).format(x) if columns.time_unit else x


def earliest_x(scales: Scales) -> float:
    """The least x among the points that gave these scales."""
    return scales.x_low if scales.only_x is None else scales.only_x


def central_x(scales: Scales) -> float:
    """0 if that is near the data, and otherwise a round number in its middle."""
    centre = sum(scales.domain) / 2
    if abs(centre) <= _FAR_FROM_ZERO * (scales.x_high - scales.x_low):
        return 0.0
    ticks = (to_digits(tick, 15) for tick, _ in number_ticks(scales.domain))
    return min(ticks, key=lambda tick: abs(tick - centre), default=centre)


def origin_of(basis: Basis, columns: Columns) -> Origin | None:
    """The origin of a basis's weights, or None if they do not depend on one."""
    anchor = basis.anchor
    return None if anchor is None or anchor.origin is None else origin_at(anchor.origin, columns)


def per_of(basis: Basis, columns: Columns) -> str | None:
    """The unit of time that a basis's slope is per, or None if it has no slope or x is no date."""
    if not (basis.anchor and columns.time_unit):
        return None
    seconds = basis.anchor.unit * SECONDS[columns.time_unit]
    return min(SECONDS, key=lambda unit: abs(SECONDS[unit] - seconds))
