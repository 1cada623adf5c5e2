"""Pictures between two steps, for motion on screen and in animations."""

from collections import Counter
from dataclasses import replace

import numpy as np

from bayescope.scene.marks import Axis, Field, Mark, Panel, Role

_STILL = (Role.DATA, Role.NEWEST, Role.TRUTH, Role.POINTER, Role.GUIDE, Role.LIKELIHOOD)


def _keyed(panel: Panel) -> dict[object, Mark]:
    seen: Counter[object] = Counter()
    marks: dict[object, Mark] = {}
    for mark in panel.marks:
        kind = type(mark), mark.role, mark.series
        seen[kind] += 1
        marks[kind, seen[kind]] = mark
    return marks


def _mark(old: Mark | None, new: Mark, share: float) -> Mark:
    if new.role is Role.LIKELIHOOD and isinstance(new, Field):
        return replace(new, opacity=new.opacity * (0.4 + 0.6 * share))
    arrays = {name: value for name, value in vars(new).items() if isinstance(value, np.ndarray)}
    if (
        old is None
        or new.role in _STILL
        or any(getattr(old, name).shape != value.shape for name, value in arrays.items())
    ):
        return new
    between = {name: value + (getattr(old, name) - value) * (1 - share) for name, value in arrays.items()}
    return replace(new, **{name: np.where(np.isnan(value), arrays[name], value) for name, value in between.items()})  # type: ignore[arg-type]


def _axis(old: Axis, new: Axis, share: float) -> Axis:
    if old.link != new.link or old.span == new.span:
        return new
    low, high = (now + (was - now) * (1 - share) for was, now in zip(old.span, new.span, strict=True))
    return replace(new, span=(low, high), ticks=tuple(tick for tick in new.ticks if low <= tick[0] <= high))


def blend(old: list[Panel], new: list[Panel], time: float) -> list[Panel]:
    """The picture at `time` from 0 to 1. Beliefs glide, quickly at first; points and words are the new ones."""
    if time >= 1 or [panel.name for panel in old] != [panel.name for panel in new]:
        return new
    share, panels = 1 - (1 - time) ** 3, []
    for was, now in zip(old, new, strict=True):
        earlier = {} if now.bare else _keyed(was)
        marks = tuple(_mark(earlier.get(key), mark, share) for key, mark in _keyed(now).items())
        panels.append(replace(now, x=_axis(was.x, now.x, share), y=_axis(was.y, now.y, share), marks=marks))
    return panels
