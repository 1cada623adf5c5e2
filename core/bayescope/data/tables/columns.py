"""A column that is read, and how the columns of a table are named and found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bayescope.data.tables.cells import Kind, unescaped
from bayescope.data.tables.date_parts import Parts
from bayescope.data.tables.errors import MOST_CHOICES, AmbiguityError, TableError, listed, quoted
from bayescope.data.tables.header import folded
from bayescope.data.tables.layout import Layout

JOIN = "+"
"""Between the columns of a year, its month and its day, in the name of the date that they make."""
Cells = list[tuple[int, str]]
"""Cells of one column, each after the number of its line."""
_MINUTES_NAME = re.compile(r"(?<![a-z:])(?:mm?|mins?|minutes?) ?: ?(?:ss?|secs?|seconds?)\b|(?<![a-z])mins?\b|mm_?ss")
_HOURS_NAME = re.compile(r"(?<![a-z])(?:hh?|hrs?|hours?) ?[:_] ?m")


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
    labels : bool
        Whether its cells are read as words or names. The kind is then TEXT.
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
    labels: bool = False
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

    @property
    def is_input(self) -> bool:
        """Whether it is x, or an input after x."""
        return self.role in ("x", "others")

    @property
    def holds_groups(self) -> bool:
        """Whether its cells are the names of groups."""
        return self.labels and self.role != "y"

    def read_as_labels(self) -> None:
        """Take its cells as they are written."""
        self.kind = Kind.TEXT
        self.labels = True

    def check_dates(self, layout: Layout) -> None:
        """Raise `TableError` if it holds dates, and is not x."""
        if self.kind is Kind.DATE and self.role != "x":
            first = "the first --x" if self.is_input else "x"
            raise TableError(f"{quoted(self.name)} holds dates, which only {first} can be. {inventory(layout)}")

    def remark(self, text: str) -> None:
        """Add to `remarks`, unless the text is there already."""
        if text not in self.remarks:
            self.remarks.append(text)


def label(layout: Layout, index: int) -> str:
    """A column's name for the user: from any row of the header, or else "column 3"."""
    rows = [layout.names, *reversed(layout.other_names)]
    return next((unescaped(names[index]) for names in rows if any(names[index : index + 1])), f"column {index + 1}")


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


def named_clock(layout: Layout, index: int) -> str | None:
    """Whether the header says that a column's times are hh:mm or mm:ss."""
    rows = [layout.names, *layout.other_names]
    text = " ".join(name for names in rows for name in names[index : index + 1]).lower()
    if _HOURS_NAME.search(text):
        return "hh:mm"
    return "mm:ss" if _MINUTES_NAME.search(text) else None


def inventory(layout: Layout) -> str:
    """A sentence that says which columns there are."""
    if layout.header is None:
        return f"The table has no header, and its columns are numbered 1 to {layout.grid.width}."
    return f"The columns are {listed(label(layout, index) for index in range(layout.grid.width))}."


def find_column(layout: Layout, role: str, text: str) -> int:
    """The index of the column that a name or a number stands for."""
    wanted = folded(unescaped(text))
    width = layout.grid.width

    def named(names: Sequence[str]) -> list[int]:
        return [index for index, name in enumerate(names[:width]) if wanted and folded(unescaped(name)) == wanted]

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
        raise AmbiguityError(question, role, [str(index + 1) for index in matches[:MOST_CHOICES]])
    if not matches:
        raise TableError(f"There is no column {quoted(text)} for {role}. {inventory(layout)}")
    return matches[0]
