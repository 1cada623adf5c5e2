"""Between values of x as users read and type them, and the plain numbers that models and axes work in."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from bayescope.arrays import Array, Span
from bayescope.ticks import Ticks, number_ticks
from bayescope.words import parse_number, short

_LARGE = 100  # from here up, a place on an axis is given more digits


class Transform(ABC):
    """One kind of x. A subclass is a frozen dataclass."""

    @abstractmethod
    def forward(self, values: Array) -> Array:
        """The model's x for values as the table reader gives them."""

    @abstractmethod
    def parse(self, text: str, date_order: str | None = None) -> float:
        """The model's x for a typed value.

        Parameters
        ----------
        text : str
        date_order : {"dmy", "mdy", "ymd"}, optional
            Settles dates like 03/04/2021.

        Raises
        ------
        ValueError
            If the text gives no value.
        """

    @abstractmethod
    def format(self, x: float, digits: int = 12) -> str:
        """Text that `parse` takes back. A number is given this many significant `digits`."""

    @abstractmethod
    def brief(self, x: float) -> str:
        """Shorter text, for a label."""

    @abstractmethod
    def json(self, x: float) -> float | str:
        """The value in JSON output."""

    @abstractmethod
    def column(self, x: Array) -> Array:
        """The values in an exported table: numbers, NumPy dates, or text."""

    @abstractmethod
    def ticks(self, span: Span) -> Ticks:
        """Round values within a range of the model's x, with their labels."""

    def label(self, name: str) -> str:
        """The title of an axis for the column of this name."""
        return name


@dataclass(frozen=True)
class Numbers(Transform):
    """x as it is."""

    def forward(self, values: Array) -> Array:
        return values

    def parse(self, text: str, date_order: str | None = None) -> float:
        return parse_number(text)

    def format(self, x: float, digits: int = 12) -> str:
        return f"{x:.{digits}g}"

    def brief(self, x: float) -> str:
        return short(x, 6 if abs(x) > _LARGE else 3)

    def json(self, x: float) -> float:
        return x

    def column(self, x: Array) -> Array:
        return x

    def ticks(self, span: Span) -> Ticks:
        return number_ticks(span)
