"""What the data's columns are."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array
from bayescope.models.labels import key_of
from bayescope.models.warp import LOG, Warp
from bayescope.models.zone import Zone

SECONDS = {"second": 1.0, "minute": 60.0, "hour": 3600.0, "day": 86400.0, "year": 365.2425 * 86400}
QUANTITIES = ("proportion", "rate", "mean")
MAX_GROUPS = 12
MAX_INPUTS = 50
MAX_INPUT_GROUPS = 50
"""In one input of text."""


@dataclass(frozen=True)
class Outcomes:
    """How the rows of a table are read when there is one unknown quantity and no input.

    A point's x is then the number of its group, from 0, and its third number is its trials or its exposure.

    Attributes
    ----------
    quantity : str
        One of QUANTITIES.
    size_name : str or None
        The column of trials or of exposure. Without one, each row has 1.
    success, failure : str or None
        The words that stand for 1 and for 0, where y is written in words and they have been seen.
    groups : tuple of str
        Their names, in order of first appearance. Without any, there is one quantity.
    """

    quantity: str
    size_name: str | None = None
    success: str | None = None
    failure: str | None = None
    groups: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.quantity not in QUANTITIES:
            raise ValueError(f"“{self.quantity}” is not a quantity: choose from {', '.join(QUANTITIES)}")
        if len(self.groups) > MAX_GROUPS:
            raise ValueError(f"there are {len(self.groups):,} groups, and the limit is {MAX_GROUPS}")
        if len(set(map(key_of, self.groups))) < len(self.groups):
            raise ValueError("two groups have the same name")


@dataclass(frozen=True)
class Input:
    """An input after the first. It adds a slope or, if it holds text, a weight for each group but the first.

    Attributes
    ----------
    name : str
    groups : tuple of str
        Their names, in order of first appearance. A point then holds the number of its group, from 0.
    """

    name: str
    groups: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.groups) > MAX_INPUT_GROUPS:
            raise ValueError(f"“{self.name}” has more groups than the limit of {MAX_INPUT_GROUPS}")
        if len(set(map(key_of, self.groups))) < len(self.groups):
            raise ValueError("two groups have the same name")

    @property
    def weights(self) -> int:
        """How many it adds."""
        return len(self.groups) - 1 if self.groups else 1

    def number_of(self, group: str) -> int:
        """That of the group with this name. Raises ValueError if there is none."""
        keys = [key_of(name) for name in self.groups]
        if key_of(group) not in keys:
            raise ValueError(f"“{self.name}” has no group “{group.strip()}”: choose from {', '.join(self.groups)}")
        return keys.index(key_of(group))

    def value_of(self, held: float) -> float | str:
        """What a point's number stands for: itself, or the name of a group."""
        return self.groups[int(held)] if self.groups else held

    def including(self, names: Iterable[str]) -> "Input":
        """With those of these groups that are new, after its own."""
        grown = self
        for name in names:
            if key_of(name) not in map(key_of, grown.groups):
                grown = Input(self.name, (*grown.groups, name))
        return grown


@dataclass(frozen=True)
class Columns:
    """The names and the kinds of a data set's columns.

    Attributes
    ----------
    x, y : str
    time_unit : str or None
        A key of SECONDS if x is a date, counted in that unit from 1970 in UTC.
    known_sd : bool
        Whether each point has its own noise sd.
    sd_name : str or None
        The column that gave it.
    zone : Zone or None
        Where the dates were written, if they say.
    outcomes : Outcomes or None
        Set where there is no input. `x` then names the column of the groups, and is empty without one.
    counts : Outcomes or None
        Set where y was read against x as yes/no or successes (a "proportion"), or as counts of events (a "rate").
        With a `size_name`, a point's y is its count over its size, and its third number is that size.
    others : tuple of Input
        The inputs after x. The engines then take x as an (N, 1 + others) array.
    x_as : Warp or None
        The formula that x is fitted through. Points, scales and bases then hold its values, and not x's own.
    log_y : bool
        Likewise, whether they hold ln y. A point's own sd is then that of ln y.
    """

    x: str = "x"
    y: str = "y"
    time_unit: str | None = None
    known_sd: bool = False
    sd_name: str | None = None
    zone: Zone | None = None
    outcomes: Outcomes | None = None
    counts: Outcomes | None = None
    others: tuple[Input, ...] = ()
    x_as: Warp | None = None
    log_y: bool = False

    def __post_init__(self) -> None:
        if self.time_unit not in (None, *SECONDS):
            raise ValueError(f"{self.time_unit!r} is not a unit of time")
        if len(self.others) >= MAX_INPUTS:
            raise ValueError(f"there are {1 + len(self.others):,} inputs, and the limit is {MAX_INPUTS}")
        if self.x_as and (self.time_unit or self.outcomes):
            raise ValueError("a formula for x needs an x that holds numbers")
        if self.log_y and (self.counts or self.outcomes):
            raise ValueError("a logarithmic y is for measurements against x. Counts have a logarithmic link already")

    @property
    def warped(self) -> bool:
        """Whether x or y is fitted through a formula."""
        return bool(self.x_as or self.log_y)

    @property
    def grouped(self) -> bool:
        """Whether any input holds groups."""
        return any(other.groups for other in self.others)

    @property
    def plain(self) -> "Columns":
        """Without those formulas."""
        return replace(self, x_as=None, log_y=False)

    def model_x(self, x: ArrayLike) -> Array:
        """The values that the model sees for x's own. Raises ValueError where the formula has none."""
        return self.x_as.forward(x, self.x) if self.x_as else np.asarray(x)

    def own_x(self, x: ArrayLike) -> Array:
        """The inverse of `model_x`."""
        return self.x_as.inverse(x) if self.x_as else np.asarray(x)

    def model_y(self, y: ArrayLike) -> Array:
        """The values that the model sees for y's own. Raises ValueError where there is no logarithm."""
        return LOG.forward(y, self.y) if self.log_y else np.asarray(y)

    def own_y(self, y: ArrayLike) -> Array:
        """The inverse of `model_y`."""
        return LOG.inverse(y) if self.log_y else np.asarray(y)

    @property
    def x_term(self) -> str:
        """What the model sees of x, such as "log(mass)"."""
        return self.x_as.of(self.x) if self.x_as else self.x

    @property
    def y_term(self) -> str:
        """What the model sees of y."""
        return LOG.of(self.y) if self.log_y else self.y

    @property
    def inputs(self) -> list[str]:
        """The names of x and of the other inputs."""
        return [self.x, *(other.name for other in self.others)]

    @property
    def numeric_inputs(self) -> list[int]:
        """The places among `inputs` of those that hold no groups."""
        return [0, *(number for number, other in enumerate(self.others, 1) if not other.groups)]

    @property
    def size_name(self) -> str | None:
        """The column of trials or of exposure, if there is one."""
        counted = self.outcomes or self.counts
        return counted.size_name if counted else None

    @property
    def subject(self) -> str:
        """What is fitted, in a few words, such as "volume against year"."""
        read_as = self.outcomes or self.counts
        counted = f"“{read_as.success}” in {self.y}" if read_as and read_as.success else self.y_term
        if not self.outcomes:
            return f"{counted} against {', '.join([self.x_term, *self.inputs[1:]])}"
        subject = f"{self.outcomes.quantity} of {counted}"
        return f"{subject}, by {self.x}" if self.x else subject

    @property
    def names(self) -> list[str]:
        """Those of the inputs or the groups, of y, and of the sd, the trials or the exposure, as far as in use."""
        return [name for name in (*self.inputs, self.y, self.size_name or self.sd_name) if name]
