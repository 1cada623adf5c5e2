"""Choosing the columns of the outcomes, of their trials or exposure, and of their groups."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from bayescope.data.tables.cells import Kind, kind_of
from bayescope.data.tables.columns import Column, find_column, inventory, label, option_for
from bayescope.data.tables.date_parts import holds, is_compact_date, part_named
from bayescope.data.tables.defaults import COUNTER, IDENTIFIER
from bayescope.data.tables.errors import MOST_CHOICES, AmbiguityError, TableError, quoted
from bayescope.data.tables.header import bare
from bayescope.data.tables.layout import MOST_COLUMNS, Layout
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.outcomes.words import is_no_word
from bayescope.models.labels import USUAL_WORDS, key_of

_FEWEST_COUNTED = 3
_BINARY = {"0", "1"}


def choose_outcome_columns(layout: Layout, options: ReadOptions) -> list[Column]:
    """The column for y, then any for the trials or the exposure, then any for the groups.

    Those that are read as labels have the kind TEXT.

    Raises
    ------
    AmbiguityError
        If y is not given, and several columns could be it.
    TableError
        If a column does not exist, is chosen twice, or holds dates where numbers are needed.
    """
    roles = ("y", options.size_option, "by")
    given = {role: getattr(options, role) for role in roles}
    places = {role: find_column(layout, role, text) for role, text in given.items() if text is not None}
    if "y" not in places:
        places["y"] = _default_y(layout, options, set(places.values()))
    columns = [Column(role, places[role], label(layout, places[role]), Kind.NUMBER) for role in roles if role in places]
    for column in columns:
        if twin := next((other for other in columns if other.index == column.index and other is not column), None):
            raise TableError(f"{quoted(column.name)} cannot be both --{column.role} and --{twin.role}.")
        if column.role == "by" or (column.role == "y" and stated_in_words(layout, column.index, options)):
            column.read_as_labels()
        else:
            check_countable(layout, column, options)
            if layout.kind(column.index) is Kind.CLOCK:
                column.kind = Kind.CLOCK
    return columns


def check_countable(layout: Layout, column: Column, options: ReadOptions) -> None:
    """Raise `TableError` if y or its size holds dates, or holds times where it must hold counts."""
    kind = layout.kind(column.index)
    if kind is Kind.DATE or (kind is Kind.CLOCK and column.role != "exposure" and options.counted):
        raise TableError(f"{quoted(column.name)} holds {kind.value}s, and not numbers. {inventory(layout)}")


def stated_in_words(layout: Layout, index: int, options: ReadOptions) -> bool:
    """Whether y is said to be one trial a row, and its cells are to be taken as words."""
    if not options.takes_words or layout.kind(index) in (Kind.DATE, Kind.CLOCK):
        return False
    return layout.kind(index) is not Kind.NUMBER or kind_of(options.success or "") is Kind.NUMBER


def sample_keys(layout: Layout, index: int) -> list[str]:
    """The sample's cells in a column, without those that are missing or repeat the header."""
    keys = [key_of(row.cells[index]) for row in layout.sample if row.cells != layout.names]
    different = set(keys)
    return [key for key in keys if not is_no_word(key, different)]


def free_columns(layout: Layout, taken: Collection[int]) -> list[int]:
    """Those that are not `taken`, without the hidden and the empty ones while there are others."""
    free = [at for at in range(min(layout.grid.width, MOST_COLUMNS)) if at not in taken]
    return [at for at in free if at not in layout.markup.hidden_columns and sample_keys(layout, at)] or free


def _default_y(layout: Layout, options: ReadOptions, taken: Collection[int]) -> int:
    free = free_columns(layout, taken)
    if len(free) == 1:
        return free[0]
    numbers = [at for at in free if layout.kind(at) is Kind.NUMBER]
    measured = [at for at in numbers if not _labels_rows(layout, at)]
    if options.takes_words:
        words = [at for at in free if layout.kind(at) is Kind.TEXT]
        fitting = two_valued(layout, sorted([*measured, *words]), options) or measured or words or numbers
    elif options.quantity == "mean":
        fitting = measured or numbers
    else:
        fitting = [at for at in measured if may_be_whole(layout, at)] or measured or numbers
    if not fitting:
        raise TableError(f"No column is left for y that could hold a {options.quantity}'s data. {inventory(layout)}")
    return only_y(layout, fitting, f"the data for the {options.quantity}")


def only_y(layout: Layout, fitting: Sequence[int], holding: str) -> int:
    """The one of these columns. Raises `AmbiguityError` if there are several."""
    if len(fitting) > 1:
        question = f"{len(fitting)} columns could hold {holding}."
        raise AmbiguityError(question, "y", [option_for(layout, at) for at in fitting[:MOST_CHOICES]])
    return fitting[0]


def may_be_whole(layout: Layout, index: int) -> bool:
    """Whether a column's first numbers are whole, or could be with their thousands grouped."""
    keys = sample_keys(layout, index)
    fractional = any(re.search(r"[.,]\d*[1-9]", key) for key in keys)
    return not fractional or any(re.search(r"\d[.,]\d{3}$", key) for key in keys)


def two_valued(layout: Layout, columns: Collection[int], options: ReadOptions) -> list[int]:
    """Those with the given success, or else those with usual outcomes, or else those with two words that repeat."""
    keys = {at: sample_keys(layout, at) for at in columns}
    success = key_of(options.success or "")
    named = [at for at in columns if success in keys[at]]
    usual = [at for at in columns if set(keys[at]) <= _BINARY or mostly_usual(keys[at])]
    words = [at for at in columns if layout.kind(at) is Kind.TEXT and len(set(keys[at])) <= min(2, len(keys[at]) - 1)]
    return named or usual or words


def mostly_usual(keys: Collection[str]) -> bool:
    """Whether most of these cells are words such as yes and no."""
    return 2 * sum(key in USUAL_WORDS and key not in _BINARY for key in keys) > len(keys)


def _labels_rows(layout: Layout, index: int) -> bool:
    """Whether a column of numbers counts, identifies or dates the rows."""
    name = bare(layout.names[index])
    if re.fullmatch(IDENTIFIER, name) or is_compact_date(layout, index):
        return True
    if part_named(name) == "year" and holds(layout, index, "year"):
        return True
    keys = sample_keys(layout, index)
    if not all(re.fullmatch("[0-9]{1,18}", key) for key in keys):
        return False
    counts_on = all(after == before + 1 for before, after in pairwise(map(int, keys)))
    if index == 0 and (re.fullmatch(COUNTER, name) or part_named(name) or (layout.header and not name)):
        return counts_on
    return counts_on and len(keys) >= _FEWEST_COUNTED and (index == 0 or re.fullmatch(COUNTER, name) is not None)
