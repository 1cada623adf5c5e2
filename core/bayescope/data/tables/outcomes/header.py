"""Telling the header from the first row, which is hard above a column of words."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bayescope.data.tables.cells import Kind, Line
from bayescope.data.tables.errors import NO_ROWS, AmbiguityError, TableError, quoted
from bayescope.data.tables.grid import Grid
from bayescope.data.tables.header import are_units, bare, folded
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.outcomes.words import are_pair, is_no_word
from bayescope.data.tables.search import wanted_names
from bayescope.models.labels import USUAL_WORDS, key_of

_USUAL_NAME = (
    r"(?:.+ )?(?:y|result|outcome|toss|tosses|flip|side|coin|answer|response|status|state|value|data|trial|test)s?|.+\?"
)


class Top(NamedTuple):
    """Where a table starts."""

    header: Line | None
    start: int
    """The line of the first data row."""


def find_top(lines: Sequence[Line], grid: Grid, options: ReadOptions) -> Top:
    """The header and the first row among a source's first lines, of which one at least is no comment.

    Raises
    ------
    AmbiguityError
        If a line could be the header or an outcome.
    """
    body = [line for line in lines if not line.blank and not line.comment]
    header = lines[0] if options.header_row else None
    if options.header_row is None:
        header = _named(lines, grid, options)
    if header:
        body = [line for line in body if line.number > header.number]
    if not body:
        raise TableError(NO_ROWS)
    column = grid.value_columns[0]
    valued = [line for line in body if line.tally(grid.value_columns)[0] and len(line.cells) >= grid.width]
    words = sum(
        line.kinds[column : column + 1] == [Kind.TEXT] for line in body if valued and line.number > valued[0].number
    )
    is_settled = header is not None or options.header_row == 0
    if valued and len(valued) >= words and not _repeats_above(body, valued[0], column):
        first = _first_valued_row(body, valued[0], grid)
        return Top(header if is_settled else _header_above(lines, first, grid), first.number)
    full = [line for line in body if len(line.filled) >= min(grid.width, 2)] or body
    if is_settled:
        return Top(header, body[0].number if header else full[0].number)
    header = _header_of_words(full, options) if grid.width == 1 else _header_of_columns(full)
    rows = [line for line in body if line.number > header.number] if header else full
    if not rows:
        raise TableError(NO_ROWS)
    return Top(header, rows[0].number)


def names_of(line: Line, grid: Grid) -> list[str]:
    """The names that a line would give the columns. A column that only numbers the rows may have none."""
    return grid.names(line) or (line.cells if line.cells[:1] == [""] and all(line.cells[1:]) else [])


def _named(lines: Sequence[Line], grid: Grid, options: ReadOptions) -> Line | None:
    """The first line that has all the names that the user gave."""
    wanted = set(wanted_names(options))
    for line in lines if wanted else ():
        if not line.blank and wanted <= set(map(folded, names_of(line, grid))):
            return line
    return None


def _repeats_above(body: Sequence[Line], first: Line, column: int) -> bool:
    """Whether a word comes several times above the first value, which is then a stray among words."""
    above = (line for line in body if line.number < first.number)
    words = Counter(line.cells[column] for line in above if line.kinds[column : column + 1] == [Kind.TEXT])
    return any(count > 1 for count in words.values())


def _first_valued_row(body: Sequence[Line], first: Line, grid: Grid) -> Line:
    """Rows whose value is missing may come before the first that has one."""
    column = grid.value_columns[0]
    # A setting such as "Date, 2021-03-14" may stand above the header.
    alike = Counter(line.kinds[column] for line in body if line.tally([column])[0])
    usual = max(alike, key=alike.__getitem__, default=None)
    first = next((line for line in body if len(line.cells) >= grid.width and line.kinds[column] is usual), first)
    for line in reversed(body[: body.index(first)]):
        is_gap = line.kinds[column : column + 1] in ([Kind.MISSING], [Kind.EMPTY])
        has_names_above = any(len(above.filled) > 1 or above.tally([column])[1] for above in body[: body.index(line)])
        if not (is_gap and (has_names_above or line.kinds[column] is Kind.MISSING)):
            break
        first = line
    return first


def _header_above(lines: Sequence[Line], first: Line, grid: Grid) -> Line | None:
    """The nearest line above the first row that has a name for the columns, or the line above that over units."""
    above = [line for line in lines if line.number < first.number and not line.blank]
    fitting = [line for line in above if len(names_of(line, grid)) >= grid.width]
    # pandas numbers the columns that have no name, and leaves the first cell empty.
    fitting = [line for line in fitting if not line.values or line.cells[:2] == ["", "0"]]
    plain = [line for line in fitting if not line.comment]
    found = plain or fitting
    if not found:
        return None
    nearest = found[-1]
    if len(found) > 1 and found[-2].number == nearest.number - 1 and are_units(nearest.cells):
        return found[-2]
    return nearest


def _header_of_columns(rows: Sequence[Line]) -> Line | None:
    """The first of several columns' rows of words, unless one of its words comes again or is a usual outcome."""
    first, *rest = rows
    others = [row for row in rest if row.cells != first.cells]
    repeats = False
    stands_out = False
    for column, cell in enumerate(first.cells):
        key = key_of(cell)
        below = {key_of(row.cells[column]) for row in others if column < len(row.cells)}
        below = {word for word in below if not is_no_word(word, below)}
        if key and len(below) == 2 and key not in below and are_pair(*below):
            return first
        like_row = key in below or any(are_pair(key, word) for word in below) or (not others and key in USUAL_WORDS)
        repeats |= like_row
        # In a column of categories, as opposed to one of names, a word that never comes again may be a header.
        stands_out |= bool(key) and not like_row and 0 < len(below) < len(others)
    if repeats and stands_out:
        raise _header_or_row(first, 0)
    return None if repeats else first


def _header_of_words(rows: Sequence[Line], options: ReadOptions) -> Line | None:
    """The line above the first that is one of a single column's two words."""
    keys = {row.number: key_of(row.cells[0]) for row in rows}
    different = set(keys.values())
    worded = [row for row in rows if not is_no_word(keys[row.number], different)]
    if not worded:
        return None
    given = {key_of(word) for word in (options.success, options.failure) if word}
    sure = _sure_words([keys[row.number] for row in worded]) | given
    first = next((row for row in worded if keys[row.number] in sure), worded[-1])
    above = worded[: worded.index(first)]
    if not above:
        is_lone_name = len(rows) == 1 and keys[first.number] not in USUAL_WORDS | given
        return first if is_lone_name else None
    words = {keys[row.number] for row in worded[len(above) :]} | given
    if len(words) > 1 or _is_name(above[-1], words):
        # A first row with a stray word does not displace a usual name right above it.
        return next((row for row in reversed(above[-2:]) if _has_usual_name(row)), above[-1])
    if len(above) > 1 and above[-2].number == above[-1].number - 1 and _has_usual_name(above[-2]):
        return above[-2]
    raise _header_or_row(above[-1], above[-2].number if len(above) > 1 else 0)


def _header_or_row(line: Line, other_header: int) -> AmbiguityError:
    question = f"Line {line.number}: {quoted(line.text)} could be the header, or an outcome."
    return AmbiguityError(question, "header_row", [str(line.number), str(other_header)])


def _sure_words(keys: Sequence[str]) -> set[str]:
    """Those that are outcomes: the commonest two if they repeat, and any usual pair that leaves room for them."""
    counts = Counter(keys)
    repeated = {key for key, count in counts.most_common(2) if count > 1}
    repeated -= {key for key in repeated - USUAL_WORDS if re.fullmatch(_USUAL_NAME, key)}  # a header that comes again
    usual = [key for key in counts if key in USUAL_WORDS]
    pairs = ({first, second} for first in reversed(usual) for second in usual if are_pair(first, second))
    return next((pair for pair in pairs if repeated <= pair), repeated)


def _has_usual_name(line: Line) -> bool:
    return re.fullmatch(_USUAL_NAME, bare(line.cells[0])) is not None


def _is_name(line: Line, words: set[str]) -> bool:
    """Whether a line above a column of one word is its name, and not the other word."""
    return words <= USUAL_WORDS or _has_usual_name(line)
