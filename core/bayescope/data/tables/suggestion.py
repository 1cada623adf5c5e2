"""Which quantity a table is about, if it has one usable column and so cannot be y against x."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from bayescope.data.tables.cells import Kind
from bayescope.data.tables.defaults import COUNTER, IDENTIFIER
from bayescope.data.tables.errors import AmbiguityError, TableError
from bayescope.data.tables.header import bare
from bayescope.data.tables.options import COLUMN_OPTIONS, ReadOptions
from bayescope.data.tables.reader import Attempt
from bayescope.progress import unwatched

_FEWEST_ROWS = 3
"""Fewer lines of unknown words may be any text."""


def suggested_quantity(source: Path | bytes, options: ReadOptions) -> str | None:
    """A proportion for two outcomes, a rate for counts that start at 0, and else a mean. None if none can be read."""
    if not options.detects_yes_no or any(getattr(options, name) for name in COLUMN_OPTIONS if name != "y"):
        return None
    for quantity in ("proportion", "mean"):
        attempt = Attempt(replace(options, quantity=quantity))
        try:
            y = attempt.read(source, unwatched, most_blocks=1).y
        except AmbiguityError:
            if _has_one_column_of_numbers(attempt) and _could_suit(attempt, quantity):
                return quantity
        except TableError:
            continue
        else:
            if not _has_one_column_of_numbers(attempt):
                return None
            are_counts = y.min() == 0 and np.all(y == np.floor(y))
            return "rate" if quantity == "mean" and are_counts else quantity
    return None


def only_numbers_words(attempt: Attempt) -> bool:
    """Whether y was read as words against an x that, by its name and its cells, just numbers the rows."""
    if attempt.scan is None or attempt.options.quantity or not attempt.scan.columns[1].labels:
        return False
    name = bare(attempt.scan.layout.names[attempt.scan.columns[0].index])
    return re.fullmatch(rf"|toss|flip|throw|test|{COUNTER}|{IDENTIFIER}", name) is not None and _counts_rows(attempt)


def _has_one_column_of_numbers(attempt: Attempt) -> bool:
    """Or none. With more, y against x failed for a reason that the user should hear."""
    layout = attempt.layout
    return layout is None or sum(layout.kind(at) is Kind.NUMBER for at in range(layout.grid.width)) <= 1


def _could_suit(attempt: Attempt, quantity: str) -> bool:
    """Whether a table that raises a question is worth asking it about."""
    layout = attempt.layout
    if layout is None:
        # The question is whether a word is the header. Unlike prose, outcomes repeat.
        lines = [line for line in attempt.blocks[0].lines() if line] if attempt.blocks else []
        return len(set(lines)) < len(lines)
    has_numbers = any(layout.kind(at) is Kind.NUMBER for at in range(layout.grid.width))
    if quantity == "mean":
        return has_numbers
    in_words = attempt.scan is None or attempt.scan.columns[0].kind is Kind.TEXT
    return in_words and len(layout.sample) >= _FEWEST_ROWS and (not has_numbers or _counts_rows(attempt))


def _counts_rows(attempt: Attempt) -> bool:
    """Whether the first column numbers the rows, so that it is no measurement beside two groups."""
    cells = attempt.layout.cells(0) if attempt.layout else []
    return cells[:2] in (["0", "1"], ["1", "2"])
