"""Choosing the columns of a table of y against x."""

import re
from collections.abc import Sequence
from itertools import combinations

from bayescope.data.tables.cells import VALUES, Kind, kind_of
from bayescope.data.tables.columns import JOIN, Column, find_column, inventory, joined_name, label
from bayescope.data.tables.date_parts import (
    calendar_of,
    clock_digits,
    find_time,
    is_bare_clock,
    is_compact_date,
    is_named_as_date,
    packed_digits,
)
from bayescope.data.tables.defaults import Selection, default_columns
from bayescope.data.tables.errors import AmbiguityError, TableError, listed, quoted
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.outcomes.columns import check_countable, may_be_whole, stated_in_words
from bayescope.data.tables.outcomes.yes_no import holds_two_words, stated_yes_no_column, worded_column
from bayescope.data.tables.spellings import has_short_year

_SERIAL_DATE = r"[2-5]\d{4}(?:[.,]\d*)?"
"""A spreadsheet's count of days, from 1954 to 2064."""


def choose_columns(layout: Layout, options: ReadOptions) -> list[Column]:
    """The columns for x and y, then any for the sd, the trials or the exposure, then the other inputs.

    Raises
    ------
    AmbiguityError
        If y is not given, and several columns could hold its yes and no.
    TableError
        If a column does not exist, does not suit its purpose or is given twice, or none is left to take by default.
    """
    given = {role: getattr(options, role) for role in ("x", "y", "sd", options.size_option)}
    chosen = {role: _chosen(layout, role, text) for role, text in given.items() if text is not None}
    others = [Selection(find_column(layout, "x", text), {}) for text in options.others]
    grouped = [find_column(layout, "x", text) for text in options.grouped]
    text_first = _put_number_first(layout, grouped, chosen, others)
    chosen |= _defaults(layout, options, chosen, [other.column for other in others])
    if lacking := [role for role in ("x", "y") if role not in chosen]:
        advice = f" A table without an x takes --quantity {options.counted}." if options.counted else ""
        raise TableError(f"No column of numbers is left for {lacking[0]}. {inventory(layout)}{advice}")
    columns = [_column(layout, role, chosen[role]) for role in given if role in chosen]
    columns += [_column(layout, "others", other) for other in others]
    x, y, *_ = columns
    _check_different(columns)
    if text_first:
        x.remark(f"the values are taken as the first input, since {quoted(text_first)} holds text")
    if stated_in_words(layout, y.index, options) or (options.detects_yes_no and holds_two_words(layout, y.index)):
        y.read_as_labels()
    for column in columns:
        if column.role == "others":
            _read_as_input(column, column.index in grouped)
        elif options.counted and column is not x:
            check_countable(layout, column, options)
    _recognise_dates(layout, x, {column.index for column in columns})
    return columns


def _defaults(
    layout: Layout, options: ReadOptions, chosen: dict[str, Selection], others: Sequence[int]
) -> dict[str, Selection]:
    """Those of x and y that are not `chosen`, as far as there are columns for them."""
    used = [*others, *(at for each in chosen.values() for at in (each.column, *each.calendar.values()))]
    found = {}
    if "y" not in chosen and options.takes_words and (y := stated_yes_no_column(layout, options, used)) is not None:
        found["y"] = Selection(y, {})
    found |= default_columns(layout, chosen | found, others, lambda at: not options.counted or may_be_whole(layout, at))
    x = (chosen | found).get("x")
    if x and "y" not in chosen | found and options.detects_yes_no:
        y = worded_column(layout, x.column, used)
        if y is not None:
            found["y"] = Selection(y, {})
    return found


def _check_different(columns: Sequence[Column]) -> None:
    """y may be plotted against itself, and a size may be an input too."""
    for first, second in combinations(columns, 2):
        if second.index not in first.indices:
            continue
        if first.is_input and second.is_input:
            raise TableError(f"{quoted(second.name)} is given twice as --x.")
        if first.role == "y" and second.role != "sd":
            raise TableError(
                f"{quoted(second.name)} cannot be both --y and --{'x' if second.is_input else second.role}."
            )


def _put_number_first(
    layout: Layout, grouped: Sequence[int], chosen: dict[str, Selection], others: list[Selection]
) -> str | None:
    """If x is text, the first of the `others` that is not takes its place. Gives the name of such an x."""
    x = chosen.get("x")
    if x is None or x.calendar or layout.kind(x.column) is not Kind.TEXT:
        return None
    numbers = (other for other in others if layout.kind(other.column) in VALUES and other.column not in grouped)
    if (first := next(numbers, None)) is None:
        return None
    others.remove(first)
    others.insert(0, x)
    chosen["x"] = first
    return label(layout, x.column)


def _read_as_input(column: Column, grouped: bool) -> None:
    if grouped or column.kind is Kind.TEXT:
        column.read_as_labels()
    elif column.kind is Kind.CLOCK:
        raise TableError(f"{quoted(column.name)} holds times, and an input after the first must hold numbers or text.")


def _chosen(layout: Layout, role: str, text: str) -> Selection:
    try:
        return Selection(find_column(layout, role, text), {})
    except TableError as error:
        if role != "x" or text.count(JOIN) not in (1, 2) or isinstance(error, AmbiguityError):
            raise
    calendar = calendar_of(layout, [find_column(layout, role, part) for part in text.split(JOIN)])
    return Selection(calendar["year"], calendar)


def _column(layout: Layout, role: str, selection: Selection) -> Column:
    if selection.calendar:
        return Column(role, selection.column, joined_name(layout, selection.calendar), Kind.DATE, selection.calendar)
    column = Column(role, selection.column, label(layout, selection.column), layout.kind(selection.column))
    column.check_dates(layout)
    return column


def _recognise_dates(layout: Layout, x: Column, taken: set[int]) -> None:
    """Mark x as dates or times if its bare digits are such, and find the columns of its time of day."""
    cells = [cell for cell in layout.cells(x.index) if kind_of(cell) in VALUES]
    if not x.calendar and is_bare_clock(layout, x.index):
        x.kind = Kind.CLOCK
        x.time = {"clock": x.index}
        x.clock_digits = clock_digits(layout.cells(x.index))
        x.remark(f"cells like {layout.cells(x.index)[0]} are read as times of day, and counted in seconds")
    if x.kind is Kind.NUMBER:
        if is_compact_date(layout, x.index):
            x.kind = Kind.DATE
            x.compact = True
            x.remark(f"numbers like {cells[0]} are read as dates")
        elif digits := packed_digits(layout, x.index):
            x.kind = Kind.DATE
            x.packed_digits = digits
            x.remark(f"numbers like {cells[0]} are read as dates")
        elif is_named_as_date(x.name) and all(re.fullmatch(_SERIAL_DATE, cell) for cell in cells):
            x.remark(f"numbers like {cells[0]} may be a spreadsheet's dates, but are read as plain numbers")
    if x.kind is not Kind.DATE:
        return
    if any(has_short_year(cell) or len(cell) == 2 for cell in cells):
        x.remark("two-digit years are read as 1969 to 2068")
    x.time = find_time(layout, x.indices, taken)
    if "clock" in x.time:
        x.clock_digits = clock_digits(layout.cells(x.time["clock"]))
    if x.time:
        x.remark(f"the time of day is taken from {listed(label(layout, index) for index in x.time.values())}")
