"""Which of the lines above the data names the columns."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bayescope.data.tables.cells import VALUES, Kind, Line, kind_of
from bayescope.data.tables.grid import Grid

_UNIT = (
    r"[(\[].*[)\]]|\d+[sdn]?|[-–%‰°$€£#]+|(?:°|deg ?)[CFKcfk]?|in .+|(?i:units?|ppm|ppb|percent|prozent|utc"
    r"|(?:sec|second|min|minute|hour|hr|day|metre|meter|degree|count|volt|gram|mile|dollar)s?"
    r"|inches|feet|years|celsius|kelvin|eur|usd|rpm|a\.?u\.?"
    r"|float\d*|int\d*|string|double|[ymd]{2,4}[-/.].+|hh:mm.*)"
    r"|(?:[kmcµμunMGh]?(?:m|g|s|V|A|W|Wh|N|Pa|Hz|J|l|L|mol|bar|Ω)|h|K|C|F|ft|lb|dB)(?:\^?-?[23²³])?(?:/\S+)?"
)
_YEARS = range(1800, 2201)
_LINES_SEARCHED = 200
_RIVAL_LINES = 2
"""A line this far above the header may be a better one, as names are above their units."""
_NEIGHBOUR_LINES = 3
"""Names this far from the header belong to it."""


def folded(name: str) -> str:
    """A name as it is compared: without regard to letter case or spacing."""
    return " ".join(name.casefold().split())


def bare(name: str) -> str:
    """A folded name without its unit, and with spaces between its words."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", name)
    return folded(re.sub(r"[(\[].*[)\]]$", "", spaced))


class Header(NamedTuple):
    """The line that names the columns.

    Attributes
    ----------
    line : int
        Its number, from 1.
    names : list of str
    others : list of list of str
        The names in the header's other rows, such as groups above and units below.
    """

    line: int
    names: list[str]
    others: list[list[str]]


def find_header(above: Sequence[Line], grid: Grid, wanted: Collection[str]) -> Header | None:
    """The header among the lines above the first complete row. `wanted` holds names that the user gave."""
    plain: list[Header] = []
    commented: list[Header] = []
    partial: list[Header] = []
    for line in reversed(above[-_LINES_SEARCHED:]):
        if line.blank or line.is_row(grid.value_columns):
            continue
        names = grid.names(line)
        if names and _could_be_names(names, grid):
            group = commented if line.comment else plain
            group.append(Header(line.number, names, []))
        elif line.comment:
            continue
        elif len(line.filled) > 1 and not are_units(line.cells) and (plain or commented):
            break
        elif len(line.cells) == grid.width and len(line.filled) == 1 and not plain:
            partial.append(Header(line.number, line.cells, []))
    for found in (plain, commented):
        if named := [header for header in found if wanted and set(wanted) <= set(map(folded, header.names))]:
            return _with_neighbours(named[0], partial + found)
    found = plain or commented
    if not found:
        return None
    best = found[0]
    for header in found[1:]:
        adjacent = best.line - header.line <= _RIVAL_LINES
        too_wide = any(header.names[max(grid.width, len(best.names)) :])
        if adjacent and not too_wide and _is_better(header.names, best.names):
            best = header
    return _with_neighbours(best, partial + found)


def _with_neighbours(header: Header, found: Sequence[Header]) -> Header:
    others = [other.names for other in found if 0 < abs(other.line - header.line) <= _NEIGHBOUR_LINES]
    return Header(header.line, header.names, others)


def _could_be_names(names: Sequence[str], grid: Grid) -> bool:
    # A sentence may happen to have as many words as the table has columns.
    kinds = set(map(kind_of, names))
    is_prose = grid.spaced and Kind.NUMBER in kinds and re.search("[=:]", "".join(names)) is not None
    return Kind.TEXT in kinds and not is_prose


def _count_units(cells: Sequence[str]) -> int:
    return sum(re.fullmatch(_UNIT, cell) is not None for cell in cells)


def are_units(cells: Sequence[str]) -> bool:
    """Whether at least half of the filled cells are units, such as mV or [s]."""
    return 2 * _count_units(cells) >= len(list(filter(None, cells)))


def _is_better(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether the upper of two lines is the likelier one to name the columns."""
    if any(name.endswith(":") or kind_of(name) is Kind.DATE for name in upper):
        return False
    more = len(set(upper) - {""}) - len(set(lower) - {""})
    return more > 0 or (more == 0 and (are_units(lower) or _count_units(lower) > _count_units(upper)))


def is_numeric_header(line: Line, below: Sequence[Line], grid: Grid) -> bool:
    """Whether a first row that holds numbers names the columns, as in `depth,1,2` or `Country,2019,2020`."""
    if not below:
        return False
    first = grid.value_columns[0]
    if first < len(line.kinds) and line.kinds[first] is Kind.TEXT:
        return True

    def labels(row: Line) -> list[int]:
        cells = [cell for cell in row.cells[1:] if kind_of(cell) in VALUES]
        return [int(cell) for cell in cells] if all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells) else []

    def are_years(numbers: list[int]) -> bool:
        return len(set(numbers)) == len(numbers) > 1 and all(year in _YEARS for year in numbers)

    numbers = labels(line)
    counts_columns = not line.cells[0] and numbers == list(range(len(line.cells) - 1))
    return line.kinds[0] not in VALUES and (counts_columns or (are_years(numbers) and not are_years(labels(below[0]))))
