"""What the weights are called in words, with the units that the names of the columns give."""

import re

from bayescope.inference.bases.basis import Basis
from bayescope.inference.bases.linear import Linear
from bayescope.models.columns import SECONDS, Columns, Input
from bayescope.models.origin import origin_of, origin_text, per_of
from bayescope.words import superscript

_BRACKETED = re.compile(r"\S\s*(?:\(([^()]{1,16})\)|\[([^\[\]]{1,16})\])\s*$")
_SUFFIXED = re.compile(r"\S(?:_| in | / )(mm|cm|km|mg|kg|ml|mL|ms|ppm|ppb|Hz|kW|kWh|mV|mA|kPa|hPa|MPa|°C|°F)$")
"""Only units that are no common word, initial or index."""
_TERMS = {1: "slope", 2: "quadratic term", 3: "cubic term"}


def unit_of(name: str) -> str:
    """The unit in a column's name, as in "mass (kg)", "mass [kg]" or "mass_kg"; empty if it gives none."""
    match = _BRACKETED.search(name) or _SUFFIXED.search(name)
    unit = match[match.lastindex or 0].strip() if match else ""
    return "" if unit.isdecimal() else unit  # a year, or the number of a repeated name


def _place(basis: Basis, columns: Columns) -> str:
    """The origin in words, such as "45 kg"; empty where it is 0 or has no effect."""
    origin = origin_of(basis, columns)
    if not origin:
        return ""
    if isinstance(origin, str):
        return origin
    if columns.x_as:
        return f"{columns.x_term} = {origin_text(origin).replace('-', '−')}"
    return f"{origin_text(origin).replace('-', '−')} {unit_of(columns.x)}".strip()


def _power_title(power: int, basis: Basis, columns: Columns) -> str:
    title = _TERMS.get(power, f"term in x{superscript(str(power))}")
    if power == 1 and basis.powers.max() > 1 and (place := _place(basis, columns)):
        title += f" at {place}"
    if columns.others:
        title += f" of {columns.x_term}"
    if columns.x_as:
        return title
    x_unit = per_of(basis, columns) or ("" if columns.others else unit_of(columns.x))
    y_unit = "" if columns.counts or columns.log_y else unit_of(columns.y)
    if not (x_unit or columns.others) and columns.x.lower() in SECONDS:
        x_unit = columns.x.lower()
    if not x_unit:
        return title
    if power > 1:
        x_unit = (x_unit if x_unit.isalpha() else f"({x_unit})") + superscript(str(power))
    return f"{title}, {y_unit} per {x_unit}" if y_unit else f"{title} per {x_unit}"


def _constant_title(basis: Basis, columns: Columns) -> str:
    if place := _place(basis, columns):
        return f"{'intercept' if columns.others else 'level'} at {place}"
    return "intercept" if basis.anchor or columns.others else "constant"


def _input_titles(other: Input) -> list[str]:
    if not other.groups:
        return [f"slope of {other.name}"]
    baseline, *groups = other.groups
    return [f"{other.name}: {group} − {baseline}" for group in groups]


def weight_titles(basis: Basis, columns: Columns) -> tuple[str, ...]:
    """A title for each weight in plots and tables, such as "level at 45 kg" and "slope, cm per kg"."""
    if basis.levels is not None:
        return basis.names
    titles = []
    for name, power in zip(basis.names, basis.powers, strict=True):
        if power:
            titles.append(_power_title(int(power), basis, columns))
        else:
            titles.append(_constant_title(basis, columns) if name == "1" else name)
    sloped = (Input(columns.x), *columns.others) if columns.others and isinstance(basis, Linear) else columns.others
    further = [title for other in sloped for title in _input_titles(other)]
    return (*titles[: len(titles) - len(further)], *further)
