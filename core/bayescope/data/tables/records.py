"""What a caller asks of the reader, what it gets, and how reading fails."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from bayescope.arrays import Array

MAX_ROWS = 10_000_000
MAX_BYTES = 1_000_000_000

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
CLOCKS = {"hh:mm": "hours and minutes", "mm:ss": "minutes and seconds"}


class TableError(ValueError):
    """The source holds no table that can be read as asked."""


class AmbiguityError(TableError):
    """The source can be read in several ways. Setting `option` to one of `choices` settles it."""

    def __init__(self, question: str, option: str, choices: Iterable[str]) -> None:
        self.question = question
        self.option = option
        self.choices = tuple(choices)
        flag = "--" + option.replace("_", "-")
        spelled = (choice if choice.isalnum() else f"'{choice}'" for choice in self.choices)
        super().__init__(f"{question} Choose with {' or '.join(f'{flag} {choice}' for choice in spelled)}.")


class FileChanged(TableError):
    """A followed file was truncated, replaced or removed."""


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for the reader. Whatever is None is worked out from the source."""

    x: str | None = None
    """A header in any letter case, or a column number from 1. Likewise `y` and `sd`."""
    y: str | None = None
    sd: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    """The line that names the columns, from 1, or 0 if none does."""
    separator: str | None = None
    """One character. A space stands for any run of spaces and tabs."""
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    """Of a text file, by any name that Python knows."""
    missing: str | None = None
    """The codes for missing values, joined by commas, or "none". They replace those that would be found."""
    clock: str | None = None
    """What a time with one colon is: "hh:mm" or "mm:ss"."""

    def __post_init__(self) -> None:
        if not all(isinstance(name, str | None) for name in (self.x, self.y, self.sd, self.sheet)):
            raise TableError("Columns and sheets are given as text.")
        row, mark = self.header_row, self.separator
        if row is not None and not (isinstance(row, int) and row >= 0):
            raise TableError(f"The header row is a line number from 1, or 0 for none, not {row!r}.")
        if mark is not None and not (isinstance(mark, str) and _can_separate(mark)):
            raise TableError(f"The separator must be a tab, a space or one punctuation mark, not {mark!r}.")
        if self.decimal not in (None, ".", ","):
            raise TableError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise TableError(f"The date order must be dmy, mdy or ymd, not {self.date_order!r}.")
        if self.clock not in (None, *CLOCKS):
            raise TableError(f"The clock must be hh:mm or mm:ss, not {self.clock!r}.")
        if self.encoding is not None:
            _check_encoding(self.encoding)
        if self.missing is not None:
            missing_codes(self.missing)


def _check_encoding(name: str) -> None:
    try:
        "0".encode(name)
    except (LookupError, TypeError, ValueError) as error:
        raise TableError(f"There is no encoding {name!r}. Examples are utf-8, cp1251 and shift-jis.") from error


def missing_codes(text: str) -> list[float]:
    """The numbers in a value of `ReadOptions.missing`. Words need no mention, since they are never read."""
    try:
        codes = [float(code.replace("−", "-")) for code in text.split(",") if any(map(str.isdigit, code))]
    except (ValueError, AttributeError) as error:
        raise TableError(f"Give codes for missing values like '-999,-99.9', or 'none', not {text!r}.") from error
    return list(dict.fromkeys(filter(math.isfinite, codes)))


def _can_separate(mark: str) -> bool:
    return len(mark) == 1 and mark.isascii() and not mark.isalnum() and mark not in '"\r\n\0.+-'


@dataclass(frozen=True, eq=False)
class Reading:
    """The usable rows of a table, in file order."""

    x: Array
    """Seconds since 1970-01-01 UTC if `x_is_date`."""
    y: Array
    sd: Array | None
    x_name: str
    y_name: str
    x_is_date: bool
    skipped: int
    """Data rows left out. Title, header, unit, comment, blank and footer lines do not count."""
    notes: tuple[str, ...]
    options: ReadOptions
    """The options as resolved: reading with them gives the same rows."""
    sd_name: str | None = None
    utc_offsets: Array | None = None
    """For each row, the seconds that its stamp is ahead of UTC. None if no stamp in x names a zone.

    A stamp without a zone, among others that have one, is in the zone of the row before it.
    """


def quoted(text: str, limit: int = 40) -> str:
    """A user's text, short and printable enough for a message."""
    text = "".join(char if char.isprintable() else " " for char in text.strip()[: limit + 1])
    return f"'{text}'" if len(text) <= limit else f"'{text[:limit]}…'"


def listed(names: Iterable[str], limit: int = 12) -> str:
    shown = [quoted(name) for name in names]
    return ", ".join(shown[:limit]) + (f" and {len(shown) - limit} more" if len(shown) > limit else "")


def check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise TableError(f"{what} is larger than the limit of 1 GB.")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise TableError(f"The table has {count:,} rows, more than the limit of {MAX_ROWS:,}.")
