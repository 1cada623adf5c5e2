"""Lines to cells, and what kind of thing a cell holds."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from bayescope.data.tables.numbers import is_missing, respell
from bayescope.data.tables.spellings import is_clock, is_date

WORDS = " "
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

_TOKENS = {WORDS: re.compile(rf'"[^"]*"(?![^ \t])|{STAMP}|[^ \t]+'), PHRASES: re.compile(r"[^ \t]+(?: [^ \t]+)*")}
_SHAPE = str.maketrans("023456789", "111111111")
_RULE = re.compile(r"[-=_+|:~*`\s,;]*(?:[-=_~]{3}|`{3}\w*)[-=_+|:~*\s,;]*")


class Kind(Enum):
    EMPTY = "empty"
    MISSING = "missing"
    NUMBER = "number"
    DATE = "date"
    CLOCK = "time"
    TEXT = "text"


VALUES = (Kind.NUMBER, Kind.DATE, Kind.CLOCK)


def kind_of(cell: str) -> Kind:
    if cell.startswith("#") and is_missing(cell):
        return Kind.MISSING
    return _kind_of_shape(cell.translate(_SHAPE)) if len(cell) < 400 else Kind.TEXT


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
    counts = Counter(map(kind_of, cells))
    kind = max(VALUES, key=counts.__getitem__)
    if counts[kind] and counts[kind] >= counts[Kind.TEXT]:
        return kind
    return Kind.TEXT if counts[Kind.TEXT] else Kind.EMPTY


def tokens(text: str, separator: str) -> list[re.Match[str]]:
    return list(_TOKENS[separator].finditer(text))


def split(text: str, separator: str) -> list[str]:
    if separator in _TOKENS:
        return [token.strip('"').strip() for token in _TOKENS[separator].findall(text)]
    if '"' in text and len(text) < csv.field_size_limit():
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    else:
        cells = text.split(separator)
    return [cell.strip() for cell in cells]


def is_comment(text: str) -> bool:
    """Whether a line starts with a comment mark, as opposed to a spreadsheet error such as #N/A."""
    text = text.lstrip(" ")
    return text.startswith(("#", "//")) and not re.match(r"#(?:N/?[AV]\b|[A-ZÜ/0]+[!?]|#{3,}[,;\t])", text)


class Line(NamedTuple):
    number: int
    text: str
    cells: list[str]
    kinds: list[Kind]
    comment: bool

    @classmethod
    def of(cls, number: int, text: str, separator: str, comments: bool = True) -> "Line":
        cells = split(text, separator)
        return cls(number, text, cells, [kind_of(cell) for cell in cells], comments and is_comment(text))

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def blank(self) -> bool:
        """Whether it is empty, or only a drawn rule."""
        return not any(self.cells) or (len(self.text) < 2000 and _RULE.fullmatch(self.text) is not None)

    @property
    def values(self) -> int:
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


def by_position(text: str, extents: Sequence[tuple[int, int]], separator: str = WORDS) -> list[str] | None:
    """The cells of an aligned line, or None if a word lies under no column or under two."""
    cells = [""] * len(extents)
    for token in tokens(text, separator):
        under = [at for at, (start, end) in enumerate(extents) if token.start() < end and start < token.end()]
        if len(under) == 1:
            cells[under[0]] = f"{cells[under[0]]} {token[0]}".strip()
        elif under or kind_of(token[0]) is not Kind.TEXT:
            return None
    return cells
