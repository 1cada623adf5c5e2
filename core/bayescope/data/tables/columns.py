"""Choosing the columns for x, y and sd."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bayescope.data.tables.cells import VALUES, Kind, kind_of
from bayescope.data.tables.dates import date_seconds, has_short_year
from bayescope.data.tables.header import folded
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.records import AmbiguityError, ReadOptions, TableError, listed, quoted
from bayescope.data.tables.shapes import as_cells

_DATE_NAME = re.compile(r"\b(?:date|datum|fecha|day|month|monat|period|when|time|timestamp|datetime|yyyymm\w*)\b")


@dataclass
class Column:
    """A chosen column, and what has been learnt of its spelling so far."""

    role: str
    index: int
    name: str
    kind: Kind
    clock: int | None = None
    """The column that holds the times of day of these dates."""
    decimal: str | None = None
    date_order: str | None = None
    remarks: list[str] = field(default_factory=list)

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)


def label(layout: Layout, index: int) -> str:
    rows = [layout.names, *reversed(layout.header.others if layout.header else ())]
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


def column_kind(cells: Iterable[str]) -> Kind:
    counts = Counter(map(kind_of, cells))
    kind = max(VALUES, key=counts.__getitem__)
    if counts[kind] and counts[kind] >= counts[Kind.TEXT]:
        return kind
    return Kind.TEXT if counts[Kind.TEXT] else Kind.EMPTY


def sample_of(layout: Layout, index: int) -> list[tuple[int, str]]:
    return [(line, cells[index]) for line, cells in layout.sample]


def choose_columns(layout: Layout, options: ReadOptions) -> list[Column]:
    """x and y, then sd if it was asked for."""
    given = {"x": options.x, "y": options.y, "sd": options.sd}
    chosen = {role: _find(layout, role, text) for role, text in given.items() if text is not None}
    for role in ("x", "y"):
        if role not in chosen:
            free = (index for index in _usable(layout, role) if index not in chosen.values())
            if (index := next(free, None)) is not None:
                chosen[role] = index
    if "y" not in chosen and "x" in chosen and options.x is None:
        dates = [index for index in _usable(layout, "x") if _kind(layout, index) is not Kind.NUMBER]
        if dates and _kind(layout, chosen["x"]) is Kind.NUMBER:
            chosen["x"], chosen["y"] = dates[0], chosen["x"]
    if lacking := [role for role in ("x", "y") if role not in chosen]:
        raise TableError(f"No column of numbers is left for {lacking[0]}. {_inventory(layout)}")
    columns = [_column(layout, role, chosen[role]) for role in given if role in chosen]
    _recognise_dates(layout, columns[0], set(chosen.values()))
    return columns


def _kind(layout: Layout, index: int) -> Kind:
    return column_kind(cell for _, cell in sample_of(layout, index))


def _usable(layout: Layout, role: str) -> Iterator[int]:
    for index in range(layout.grid.width):
        kind = _kind(layout, index)
        if (kind is Kind.NUMBER or (role == "x" and kind in VALUES)) and not _is_row_labels(layout, index):
            yield index


def _is_row_labels(layout: Layout, index: int) -> bool:
    """Whether this is the unnamed first column in which pandas and R number the rows."""
    if index or layout.header is None or layout.names[0] or len(layout.grid.value_columns) < 3:
        return False
    cells = [cell for _, cell in sample_of(layout, 0)]
    return cells[:1] in (["0"], ["1"]) and all(cell.isdecimal() for cell in cells)


def _inventory(layout: Layout) -> str:
    if layout.header is None:
        return f"The table has no header, and its columns are numbered 1 to {layout.grid.width}."
    return f"The columns are {listed(label(layout, index) for index in range(layout.grid.width))}."


def _find(layout: Layout, role: str, text: str) -> int:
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
    for names in (*(layout.header.others if layout.header else ()), without_units):
        matches = matches or named(names)
    if len(matches) > 1:
        question = f"{len(matches)} columns are named {quoted(text)}."
        raise AmbiguityError(question, role, [str(index + 1) for index in matches[:6]])
    if not matches:
        raise TableError(f"There is no column {quoted(text)} for {role}. {_inventory(layout)}")
    return matches[0]


def _column(layout: Layout, role: str, index: int) -> Column:
    column = Column(role, index, label(layout, index), _kind(layout, index))
    if column.kind is Kind.DATE and role != "x":
        raise TableError(f"{quoted(column.name)} holds dates, which only x can be. {_inventory(layout)}")
    return column


def _recognise_dates(layout: Layout, x: Column, taken: set[int]) -> None:
    cells = [cell for _, cell in sample_of(layout, x.index) if kind_of(cell) in VALUES]
    named_as_date = _DATE_NAME.search(x.name.lower().replace("_", " ")) is not None
    if x.kind is Kind.NUMBER:
        year = r"(?:1[89]|2[01])\d\d"
        digits = rf"{year}(?:\d\d){{1,5}}|\d\d\.{year}" if named_as_date else rf"{year}\d{{4}}"
        compact = all(re.fullmatch(digits, cell) for cell in cells)
        if compact and np.isfinite(date_seconds(as_cells(cells), None)).all():
            x.kind = Kind.DATE
            x.remark(f"numbers like {cells[0]} are read as dates")
        elif named_as_date and all(re.fullmatch(r"[2-5]\d{4}(?:[.,]\d*)?", cell) for cell in cells):
            x.remark(f"numbers like {cells[0]} may be a spreadsheet's dates, but are read as plain numbers")
    if x.kind is not Kind.DATE:
        return
    if any(map(has_short_year, cells)):
        x.remark("two-digit years are read as 1969 to 2068")
    beside = x.index + 1
    if beside < layout.grid.width and beside not in taken and len(set(cells)) < len(cells):
        times = [cell for _, cell in sample_of(layout, beside)]
        complete = 10 * sum(kind_of(cell) is Kind.CLOCK for cell in times) >= 9 * len(times)
        if complete and not any(":" in cell for cell in cells):
            x.clock = beside
            x.remark(f"the time of day is taken from {quoted(label(layout, beside))}")
