"""Which mark separates the cells: the one under which the most digits end up in numbers and dates."""

import re
from collections import Counter
from collections.abc import Sequence

from bayescope.data.tables.cells import PHRASES, VALUES, WORDS, Kind, Line, is_comment

DECLARED = re.compile(r'"?sep=([,;\t|:])"?[,;\s]*', re.IGNORECASE)
_UNSPLIT = re.compile(r"[,;|][-+.]?\d|\d[;|]")
_LINES_TRIED = 60


def find_separator(texts: Sequence[str], given: str | None) -> str:
    """The separator of these lines: one character, or PHRASES.

    One that is `given` stands, except that a space may turn out to be PHRASES.
    """
    if given not in (None, WORDS):
        return str(given)
    if given is None and texts and (declared := DECLARED.fullmatch(texts[0])):
        return declared[1]
    texts = [text for text in texts if re.search(r"\d", text)]
    texts = [text for text in texts if not is_comment(text)] or texts
    texts = texts[:: len(texts) // _LINES_TRIED + 1]
    marks = [WORDS] if given else [mark for mark in ("\t", ";", ",", "|", WORDS) if mark in "".join(texts)]
    best = max(marks, key=lambda mark: _score(texts, mark), default=",")
    if best == WORDS and _agreement(texts, PHRASES) > _agreement(texts, WORDS):
        return PHRASES
    return best


def _score(texts: Sequence[str], separator: str) -> tuple[int, int]:
    """A sort key: the weighted digits that end up in values, and then those in rows of several values."""
    in_rows = 0
    anywhere = 0
    for text in texts:
        line = Line.of(0, text, separator, comments=False)
        cells = list(zip(line.cells, line.kinds, strict=True))
        if separator == WORDS and any(kind is Kind.TEXT and _UNSPLIT.search(cell) for cell, kind in cells):
            continue
        digits = sum(sum(map(str.isdigit, cell)) for cell, kind in cells if kind in VALUES)
        if line.values > 1:
            in_rows += digits
        if len(cells) > 1:
            anywhere += digits
    # A tab or a semicolon is rarely an accident, while a space or a comma may sit inside a date or a number.
    weight = 3 if separator in "\t;|" else 2
    return weight * (in_rows + anywhere), in_rows


def _agreement(texts: Sequence[str], separator: str) -> int:
    """The most rows that have the same number of cells."""
    lines = [Line.of(0, text, separator) for text in texts]
    rows = (line for line in lines if line.values > 1 and not any(map(_holds_two_numbers, line.cells)))
    return max(Counter(len(line.cells) for line in rows).values(), default=0)


def _holds_two_numbers(cell: str) -> bool:
    return " " in cell and Line.of(0, cell, WORDS).kinds.count(Kind.NUMBER) > 1
