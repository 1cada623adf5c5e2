"""Lines to cells, and what kind of thing a cell holds."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from bayescope.data.tables.numbers import is_missing, respell
from bayescope.data.tables.spellings import is_clock, is_date

WORDS = " "
"""The separator of text whose cells are parted by any run of spaces and tabs."""
PHRASES = "  "
"""The separator of aligned text whose cells hold single spaces."""

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
STAMP = (
    r"(?:\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}(?= \d\d?:)"
    rf"|\d\d? {_MONTH} \d{{4}}|{_MONTH} \d\d?, \d{{4}})"
    r"(?: \d\d?:\d\d\S*(?: [AaPp][Mm])?(?: UTC| GMT)?)?(?!\S)"
)
"""A date with spaces in it, which is one cell even where spaces separate cells."""

SUMMARY_WORD = re.compile(
    r"\b(?:grand |sub-?)?(?:totals?|totale|totaal|sum|summe|zwischensumme|somme|suma|gesamt|insgesamt|mean|average"
    r"|avg|mittelwert|median|min|max|minimum|maximum|std|stdev|sd|count|[合小][计計])\b",
    re.IGNORECASE,
)
"""What the label of a row says if the row sums up others."""

_TOKENS = {WORDS: rf'"[^"]*"(?![^ \t])|{STAMP}|[^ \t]+', PHRASES: r"[^ \t]+(?: [^ \t]+)*"}
_SHAPE = str.maketrans("023456789", "111111111")
_RULE = re.compile(r"[-=_+|:~*`\s,;]*(?:[-=_~]{3}|`{3}\w*)[-=_+|:~*\s,;]*")
_SPREADSHEET_ERROR = r"#(?:N/?[AV]\b|[A-ZÜ/0]+[!?]|#{3,}[,;\t])"
_LONGEST_VALUE = 400
_LONGEST_RULE = 2000
"""In characters. Longer texts are not matched against patterns, which could take long."""


class Kind(Enum):
    """What a cell holds. MISSING is a mark such as NA, and CLOCK is a time of day or a duration."""

    EMPTY = "empty"
    MISSING = "missing"
    NUMBER = "number"
    DATE = "date"
    CLOCK = "time"
    TEXT = "text"


VALUES = (Kind.NUMBER, Kind.DATE, Kind.CLOCK)
"""The kinds of cell that hold a value."""


class Extent(NamedTuple):
    """The characters of a line, from `start` up to `end`, that a column of aligned text covers."""

    start: int
    end: int


def unescaped(text: str) -> str:
    """A name without the apostrophe that keeps a spreadsheet from taking it for a formula, as in '+ve."""
    return re.sub(r"^'(?=[-+=@])", "", text)


def kind_of(cell: str) -> Kind:
    """What a cell holds, going by its spelling alone."""
    if cell.startswith("#") and is_missing(cell):
        return Kind.MISSING
    return _kind_of_shape(cell.translate(_SHAPE)) if len(cell) < _LONGEST_VALUE else Kind.TEXT


@lru_cache(maxsize=8192)
def _kind_of_shape(shape: str) -> Kind:
    if not shape:
        return Kind.EMPTY
    if is_missing(shape):
        return Kind.MISSING
    if respell(shape, ".") or respell(shape, ","):
        return Kind.NUMBER
    if is_clock(shape):
        return Kind.CLOCK
    return Kind.DATE if is_date(shape) else Kind.TEXT


def column_kind(cells: Iterable[str]) -> Kind:
    """The commonest kind of value among these cells, or TEXT if words outnumber it, or else EMPTY."""
    counts = Counter(map(kind_of, cells))
    kind = max(VALUES, key=counts.__getitem__)
    if counts[kind] and counts[kind] >= counts[Kind.TEXT]:
        return kind
    return Kind.TEXT if counts[Kind.TEXT] else Kind.EMPTY


@cache
def _token_pattern(separator: str) -> re.Pattern[str]:
    return re.compile(_TOKENS[separator])


def tokens(text: str, separator: str) -> list[re.Match[str]]:
    """The cells of a line with their places. `separator` is WORDS or PHRASES."""
    return list(_token_pattern(separator).finditer(text))


def split(text: str, separator: str) -> list[str]:
    """The cells of a line, without quotes or surrounding spaces."""
    if separator in _TOKENS:
        return [token.strip('"').strip() for token in _token_pattern(separator).findall(text)]
    if '"' in text and len(text) < csv.field_size_limit():
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    else:
        cells = text.split(separator)
    return [cell.strip() for cell in cells]


def in_quotes(cell: str) -> str:
    """A cell quoted as in a CSV file."""
    return '"' + cell.replace('"', '""') + '"'


def is_comment(text: str) -> bool:
    """Whether a line starts with a comment mark, as opposed to a spreadsheet error such as #N/A."""
    text = text.lstrip(" ")
    return text.startswith(("#", "//")) and not re.match(_SPREADSHEET_ERROR, text)


class Line(NamedTuple):
    """A line of the source, split into cells.

    Attributes
    ----------
    number : int
        From 1.
    text : str
    cells : list of str
    kinds : list of Kind
        One for each cell.
    comment : bool
        Whether it starts with a comment mark.
    """

    number: int
    text: str
    cells: list[str]
    kinds: list[Kind]
    comment: bool

    @classmethod
    def of(cls, number: int, text: str, separator: str, comments: bool = True) -> "Line":
        """Split a line and classify its cells. Without `comments`, a leading # is ordinary text."""
        cells = split(text, separator)
        return cls(number, text, cells, [kind_of(cell) for cell in cells], comments and is_comment(text))

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    @property
    def blank(self) -> bool:
        """Whether it is empty, or only a drawn rule."""
        return not any(self.cells) or (len(self.text) < _LONGEST_RULE and _RULE.fullmatch(self.text) is not None)

    @property
    def values(self) -> int:
        """How many cells hold a number, a date or a time. A comment has none."""
        return 0 if self.comment else sum(kind in VALUES for kind in self.kinds)

    def tally(self, columns: Sequence[int]) -> tuple[int, int]:
        """How many of these columns hold a value, and how many hold text."""
        kinds = [self.kinds[column] for column in columns if column < len(self.kinds)]
        return sum(kind in VALUES for kind in kinds), kinds.count(Kind.TEXT)

    def is_heading(self, columns: Sequence[int]) -> bool:
        """Whether it has different words where the rows have values."""
        values, texts = self.tally(columns)
        return not self.comment and texts > values and texts >= 2 and len(set(self.filled)) > 1

    def is_row(self, columns: Sequence[int]) -> bool:
        """Whether it is a data row, if perhaps one with nothing but missing-value marks."""
        values, texts = self.tally(columns)
        if columns[0] < len(self.kinds) and self.kinds[columns[0]] in VALUES:
            # A word that fills many cells of such a line is a mark, not a name.
            texts = len({self.cells[at] for at in columns if self.kinds[at : at + 1] == [Kind.TEXT]})
        if self.comment or self.blank or texts > values:
            return False
        return values > 0 or (len(self.filled) > 1 and any(cell.strip("-") for cell in self.filled))


def by_position(text: str, extents: Sequence[Extent], separator: str = WORDS) -> list[str] | None:
    """The cells of an aligned line, or None if a word lies under no column or under two."""
    cells = [""] * len(extents)
    for token in tokens(text, separator):
        under = [at for at, (start, end) in enumerate(extents) if token.start() < end and start < token.end()]
        if len(under) == 1:
            cells[under[0]] = f"{cells[under[0]]} {token[0]}".strip()
        elif under or kind_of(token[0]) is not Kind.TEXT:
            return None
    return cells
