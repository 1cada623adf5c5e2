"""What the data's columns are."""

from dataclasses import dataclass

from bayescope.models.zone import Zone

SECONDS = {"second": 1.0, "minute": 60.0, "hour": 3600.0, "day": 86400.0, "year": 365.2425 * 86400}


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
    """

    x: str = "x"
    y: str = "y"
    time_unit: str | None = None
    known_sd: bool = False
    sd_name: str | None = None
    zone: Zone | None = None

    def __post_init__(self) -> None:
        if self.time_unit not in (None, *SECONDS):
            raise ValueError(f"{self.time_unit!r} is not a unit of time")

    @property
    def names(self) -> list[str]:
        """Those of x, y and, if it came from a column, sd."""
        return [self.x, self.y] if self.sd_name is None else [self.x, self.y, self.sd_name]
