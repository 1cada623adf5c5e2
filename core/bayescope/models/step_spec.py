"""How steps are written in a basis, as in "poly:1+step:24.5" or "step:2024-03-31T14:30+02:00"."""

import math
import re
from collections.abc import Iterable
from datetime import datetime

from bayescope.inference.bases.step import Step
from bayescope.models.clock import Clock
from bayescope.models.columns import Columns
from bayescope.models.process_spec import parts_of
from bayescope.models.warp import Warp
from bayescope.words import parse_number

STEP = "step"
STEP_FORM = "step:X"
_NUDGE = 1e-7
"""A change in x, as a share of its size, that shows which way a formula runs."""


def is_step(part: str) -> bool:
    """Whether a part of a sum names a step."""
    return part.partition(":")[0] == STEP


def places_of(spec: str) -> list[str]:
    """The X of each step in a basis, as it is typed."""
    return [part.partition(":")[2] for part in parts_of(spec) if is_step(part)]


def without_steps(spec: str) -> str:
    """The rest of a basis, which is the constant if it has only steps."""
    return "+".join(part for part in parts_of(spec) if not is_step(part)) or "poly:0"


def with_steps(spec: str, places: Iterable[str]) -> str:
    """A basis with steps at these places, and no others."""
    return "+".join([without_steps(spec), *(f"{STEP}:{place}" for place in places)])


def with_offsets(spec: str, columns: Columns) -> str:
    """The basis with the offset from UTC in each step's date, so that it means the same without the data's zone."""
    if not (columns.time_unit and columns.zone):
        return spec
    clock = Clock(columns.time_unit, columns.zone)
    parts = (
        f"{STEP}:{clock.format(parse_step(part, columns).at)}" if is_step(part) else part for part in parts_of(spec)
    )
    return "+".join(parts)


def _date_of(text: str, columns: Columns) -> datetime:
    """A year or a month stands for its first day."""
    written = text.upper()
    if re.fullmatch(r"\d{4}(-\d\d)?", written):
        written = f"{written}-01-01"[: len("2024-03-31")]
    try:
        return datetime.fromisoformat(re.sub(r"T(?=\d:)", "T0", written))
    except ValueError:
        raise ValueError(
            f"{columns.x} holds dates, so write the step at one, such as 2024-03-31 or 2024-03-31T14:30, not “{text}”"
        ) from None


def _date_text(moment: datetime) -> str:
    text = moment.isoformat(" ", "auto" if moment.second or moment.microsecond else "minutes")
    return text.removesuffix(" 00:00")


def _through(warp: Warp, own: float, name: str) -> Step:
    """The step at one of x's own values, among those of a formula."""
    nudge = _NUDGE * (abs(own) or warp.span[1] - warp.span[0] or 1.0)
    at, further = warp.forward([own, own + nudge], name)
    if not (warp.invertible and math.isclose(float(warp.inverse(at)), own, abs_tol=nudge)):
        raise ValueError(
            f"a step at {own:g} needs a formula for x that only rises or only falls, over the data and there"
        )
    return Step(at, falling=further < at, place=f"{own:.15g}")


def parse_step(part: str, columns: Columns) -> Step:
    """The step that a part of a sum names, in the x that the model sees."""
    text = part.partition(":")[2]
    if not text:
        raise ValueError(f"“{part}” should be written {STEP_FORM}, with the x or the date from which it applies")
    if columns.time_unit:
        moment = _date_of(text, columns)
        return Step(Clock(columns.time_unit, columns.zone).from_date(moment), place=_date_text(moment))
    if re.match(r"\d{4}-\d", text):
        raise ValueError(f"{columns.x} holds numbers, so a step must be at a number and not at {text}")
    own = parse_number(text)
    return _through(columns.x_as, own, columns.x) if columns.x_as else Step(own)
