"""Choosing the columns for x, y and sd."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bayescope.data.tables.cells import VALUES, Kind, kind_of
from bayescope.data.tables.date_parts import (
    Parts,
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
from bayescope.data.tables.header import folded
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.spellings import has_short_year

JOIN = "+"
"""Between the columns of a year, its month and its day, in the name of the date that they make."""
Cells = list[tuple[int, str]]
"""Cells of one column, each after the number of its line."""
_MINUTES_NAME = re.compile(r"(?<![a-z:])(?:mm?|mins?|minutes?) ?: ?(?:ss?|secs?|seconds?)\b|(?<![a-z])mins?\b|mm_?ss")
_HOURS_NAME = re.compile(r"(?<![a-z])(?:hh?|hrs?|hours?) ?[:_] ?m")
_SERIAL_DATE = r"[2-5]\d{4}(?:[.,]\d*)?"
"""A spreadsheet's count of days, from 1954 to 2064."""
_MOST_CHOICES = 6


@dataclass
class Column:
    """A chosen column, and what has been learnt of its spelling so far.

    Attributes
    ----------
    role : str
        The field of `ReadOptions` that chooses it.
    index : int
        Its place in the table, from 0. For a joined date, that of the year.
    name : str
    kind : Kind
    calendar : Parts
        The columns that are joined into these dates, if they have no column of their own.
    time : Parts
        The columns that hold the times of day of these dates.
    compact : bool
        Whether these dates are written as numbers like 20210314.
    packed_digits, clock_digits : int
        What the functions of these names in `date_parts` give for it, or 0.
    clock, decimal, date_order : str or None
        As in `ReadOptions`. None while they are not settled.
    remarks : list of str
        What was assumed in reading it, for the user.
    """

    role: str
    index: int
    name: str
    kind: Kind
    calendar: Parts = field(default_factory=dict)
    time: Parts = field(default_factory=dict)
    compact: bool = False
    packed_digits: int = 0
    clock_digits: int = 0
    clock: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def indices(self) -> list[int]:
        """Every column of the table that goes into it."""
        return [*(self.calendar.values() or [self.index]), *self.time.values()]

    def remark(self, text: str) -> None:
        """Add to `remarks`, unless the text is there already."""
        if text not in self.remarks:
            self.remarks.append(text)


def label(layout: Layout, index: int) -> str:
    """A column's name for the user: from any row of the header, or else "column 3"."""
    rows = [layout.names, *reversed(layout.other_names)]
    return next((names[index] for names in rows if any(names[index : index + 1])), f"column {index + 1}")


def option_for(layout: Layout, index: int) -> str:
    """The text that picks this column and no other."""
    names = [folded(name) for name in layout.names]
    if names[index] and names.count(names[index]) == 1:
        return layout.names[index]
    number = str(index + 1)
    while number in names:
        number = "0" + number
    return number


def joined_name(layout: Layout, calendar: Parts) -> str:
    """The name of the date that these columns make, such as "year+month"."""
    return JOIN.join(label(layout, index) for index in calendar.values())


def joined_option(layout: Layout, calendar: Parts) -> str:
    """The value of `ReadOptions.x` that joins these columns into a date."""
    return JOIN.join(option_for(layout, index) for index in calendar.values())


def sample_of(layout: Layout, index: int) -> Cells:
    """A column's cells in the layout's sample."""
    return [(row.line, row.cells[index]) for row in layout.sample]


def choose_columns(layout: Layout, options: ReadOptions) -> list[Column]:
    """The columns for x and y, then that for sd if it was asked for.

    Raises
    ------
    TableError
        If a column does not exist, or none is left to take by default.
    """
    given = {"x": options.x, "y": options.y, "sd": options.sd}
    chosen = {role: _chosen(layout, role, text) for role, text in given.items() if text is not None}
    chosen |= default_columns(layout, chosen)
    if lacking := [role for role in ("x", "y") if role not in chosen]:
        raise TableError(f"No column of numbers is left for {lacking[0]}. {inventory(layout)}")
    columns = [_column(layout, role, chosen[role]) for role in given if role in chosen]
    _recognise_dates(layout, columns[0], {selection.column for selection in chosen.values()})
    return columns


def named_clock(layout: Layout, index: int) -> str | None:
    """Whether the header says that a column's times are hh:mm or mm:ss."""
    rows = [layout.names, *layout.other_names]
    text = " ".join(name for names in rows for name in names[index : index + 1]).lower()
    if _HOURS_NAME.search(text):
        return "hh:mm"
    return "mm:ss" if _MINUTES_NAME.search(text) else None


def _chosen(layout: Layout, role: str, text: str) -> Selection:
    try:
        return Selection(find_column(layout, role, text), {})
    except TableError as error:
        if role != "x" or text.count(JOIN) not in (1, 2) or isinstance(error, AmbiguityError):
            raise
    calendar = calendar_of(layout, [find_column(layout, role, part) for part in text.split(JOIN)])
    return Selection(calendar["year"], calendar)


def inventory(layout: Layout) -> str:
    """A sentence that says which columns there are."""
    if layout.header is None:
        return f"The table has no header, and its columns are numbered 1 to {layout.grid.width}."
    return f"The columns are {listed(label(layout, index) for index in range(layout.grid.width))}."


def find_column(layout: Layout, role: str, text: str) -> int:
    """The index of the column that a name or a number stands for."""
    wanted = folded(text)
    width = layout.grid.width

    def named(names: Sequence[str]) -> list[int]:
        return [index for index, name in enumerate(names[:width]) if wanted and folded(name) == wanted]

    matches = named(layout.names)
    if exact := [index for index in matches if layout.names[index] == text.strip()]:
        matches = exact
    number = re.fullmatch(r"(?:column )?([0-9]{1,9})", wanted)
    if not matches and number and 1 <= int(number[1]) <= width:
        return int(number[1]) - 1
    without_units = [re.sub(r"(?i)\s*[(\[].*[)\]]$|(?<=^date) time$", "", name) for name in layout.names]
    for names in (*layout.other_names, without_units):
        matches = matches or named(names)
    if len(matches) > 1:
        question = f"{len(matches)} columns are named {quoted(text)}."
        raise AmbiguityError(question, role, [str(index + 1) for index in matches[:_MOST_CHOICES]])
    if not matches:
        raise TableError(f"There is no column {quoted(text)} for {role}. {inventory(layout)}")
    return matches[0]


def _column(layout: Layout, role: str, selection: Selection) -> Column:
    if selection.calendar:
        return Column(role, selection.column, joined_name(layout, selection.calendar), Kind.DATE, selection.calendar)
    column = Column(role, selection.column, label(layout, selection.column), layout.kind(selection.column))
    if column.kind is Kind.DATE and role != "x":
        raise TableError(f"{quoted(column.name)} holds dates, which only x can be. {inventory(layout)}")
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
