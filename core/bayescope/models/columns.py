"""What the data's columns are."""

from dataclasses import dataclass

from bayescope.models.labels import key_of
from bayescope.models.zone import Zone

SECONDS = {"second": 1.0, "minute": 60.0, "hour": 3600.0, "day": 86400.0, "year": 365.2425 * 86400}
QUANTITIES = ("proportion", "rate", "mean")
MAX_GROUPS = 12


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
    """

    x: str = "x"
    y: str = "y"
    time_unit: str | None = None
    known_sd: bool = False
    sd_name: str | None = None
    zone: Zone | None = None
    outcomes: Outcomes | None = None

    def __post_init__(self) -> None:
        if self.time_unit not in (None, *SECONDS):
            raise ValueError(f"{self.time_unit!r} is not a unit of time")

    @property
    def subject(self) -> str:
        """What is fitted, in a few words, such as "volume against year"."""
        if not self.outcomes:
            return f"{self.y} against {self.x}"
        counted = f"“{self.outcomes.success}” in {self.y}" if self.outcomes.success else self.y
        subject = f"{self.outcomes.quantity} of {counted}"
        return f"{subject}, by {self.x}" if self.x else subject

    @property
    def names(self) -> list[str]:
        """Those of x or the groups, of y, and of the sd, the trials or the exposure, as far as they are in use."""
        third = self.outcomes.size_name if self.outcomes else self.sd_name
        return [name for name in (self.x, self.y, third) if name]
