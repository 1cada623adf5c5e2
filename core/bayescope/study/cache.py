"""What the fits of a study remember, and how long each kind of value stays true."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from bayescope.data.points import Points
from bayescope.study.study import MAX_RIVALS

Value = TypeVar("Value")
_KEPT = 72
_CARRIED = 24
"""So many values cover the last frame, which is all that the next step looks back on."""


class Lasting(NamedTuple):
    """The key of a value that no later point changes, such as the posterior at some step."""

    name: Hashable
    arguments: Hashable


class Recent:
    """A least-recently-used cache. A thread that loses a race only computes the value again."""

    def __init__(self, most: int = _KEPT) -> None:
        self._most = most
        self.values: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The value under `key`, computed now if it is not kept."""
        value: Value
        try:
            value = self.values.pop(key)
        except KeyError:
            value = compute()
        self.values[key] = value
        if len(self.values) > self._most:
            for old in list(self.values)[: -self._most]:
                self.values.pop(old, None)
        return value

    def lasting(self) -> "Recent":
        """A copy with the few latest of the values whose keys are `Lasting`."""
        kept = Recent(self._most)
        latest = list(self.values.items())[-_CARRIED:]
        kept.values = {key: value for key, value in latest if isinstance(key, Lasting)}
        return kept


class FitCache(NamedTuple):
    """Values by what they depend on. The fit of an edited study takes over the parts that the edit left valid.

    Attributes
    ----------
    statistics, densities : Recent
        For each way of summarising or binning, a value for each block of points. They outlast every edit.
    for_points : Recent
        Values that depend on the points alone, and so outlast a slider.
    for_model : Recent
        Values that depend on the points and the model, and so outlast a step.
    """

    statistics: Recent
    densities: Recent
    for_points: Recent
    for_model: Recent

    @classmethod
    def empty(cls) -> "FitCache":
        """With room for the statistics of every compared model, and of two that were just left."""
        return cls(statistics=Recent(MAX_RIVALS + 3), densities=Recent(2), for_points=Recent(), for_model=Recent())

    def carried_over(self, same_points: bool, same_model: bool, appended: bool = False) -> "FitCache":
        """The cache after an edit. If it only `appended` points, the `Lasting` values stay."""
        if appended and same_model:
            return FitCache(self.statistics, self.densities, self.for_points.lasting(), self.for_model.lasting())
        if not same_points:
            return FitCache(self.statistics, self.densities, Recent(), Recent())
        return self if same_model else FitCache(self.statistics, self.densities, self.for_points, Recent())


def by_block(kept: Recent, key: Hashable) -> "WeakKeyDictionary[Points, Any]":
    """A cache for `Points.fold`, which keeps a block's value for as long as any study holds that block."""
    return kept(key, WeakKeyDictionary[Points, Any])
