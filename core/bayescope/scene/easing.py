"""Pictures between two steps, for motion on screen and in animations."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from bayescope.scene.marks import Axis, Field, Gesture, Mark, Panel, Role

_STILL = (Role.DATA, Role.NEWEST, Role.TRUTH, Role.POINTER, Role.GUIDE, Role.LIKELIHOOD)
"""Roles that are not beliefs, so that nothing lies between their old and their new marks."""
_FIRST_OPACITY = 0.4
"""A new likelihood fades in from this share of its opacity, and so is seen at once."""


def _keyed(panel: Panel) -> dict[object, Mark]:
    """The marks, by a key that finds each one's counterpart in another step's panel."""
    seen: Counter[object] = Counter()
    marks: dict[object, Mark] = {}
    for mark in panel.marks:
        kind = type(mark), mark.role, mark.series
        seen[kind] += 1
        marks[kind, seen[kind]] = mark
    return marks


def _blend_mark(old: Mark | None, new: Mark, share: float) -> Mark:
    if new.role is Role.LIKELIHOOD and isinstance(new, Field):
        return replace(new, opacity=new.opacity * (_FIRST_OPACITY + (1 - _FIRST_OPACITY) * share))
    if old is None or new.role in _STILL:
        return new
    arrays = {name: value for name, value in vars(new).items() if isinstance(value, np.ndarray)}
    if any(getattr(old, name).shape != value.shape for name, value in arrays.items()):
        return new
    blended: dict[str, Any] = {}
    for name, value in arrays.items():
        between = value + (getattr(old, name) - value) * (1 - share)
        blended[name] = np.where(np.isnan(between), value, between)
    return replace(new, **blended)


def _blend_axis(old: Axis, new: Axis, share: float) -> Axis:
    if old.link != new.link or old.span == new.span:
        return new
    low, high = (now + (was - now) * (1 - share) for was, now in zip(old.span, new.span, strict=True))
    ticks = tuple((value, text) for value, text in new.ticks if low <= value <= high)
    return replace(new, span=(low, high), ticks=ticks)


def _blend_panel(old: Panel, new: Panel, share: float) -> Panel:
    shows_beliefs = not (new.bare or new.gesture is Gesture.EDIT_OUTCOMES)
    earlier = _keyed(old) if shows_beliefs else {}
    marks = tuple(_blend_mark(earlier.get(key), mark, share) for key, mark in _keyed(new).items())
    return replace(new, x=_blend_axis(old.x, new.x, share), y=_blend_axis(old.y, new.y, share), marks=marks)


def blend(old: list[Panel], new: list[Panel], time: float) -> list[Panel]:
    """The picture part of the way from one scene to the next.

    Beliefs and axes glide, quickly at first. Points and words are the new ones throughout.

    Parameters
    ----------
    old, new : list of Panel
        If their panels differ in name, the result is `new`.
    time : float
        From 0 to 1.
    """
    if time >= 1 or [panel.name for panel in old] != [panel.name for panel in new]:
        return new
    share = 1 - (1 - time) ** 3
    return [_blend_panel(was, now, share) for was, now in zip(old, new, strict=True)]
