"""What the cells of y are: measurements, or counts, among them yes and no.

Each step gives a new object with what the rows have shown, so that rows which are refused leave no trace.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.codes import spelled
from bayescope.data.tables.columns import Column
from bayescope.data.tables.errors import TableError, quoted
from bayescope.data.tables.kept import KeptRows, ParsedBlock
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.options import ReadOptions, missing_codes
from bayescope.data.tables.outcomes.checks import check_possible
from bayescope.data.tables.outcomes.labels import labels_in_order, renumbered, without_blanks
from bayescope.data.tables.outcomes.words import Words, is_no_word
from bayescope.data.tables.sieve import Sieve
from bayescope.models.columns import Outcomes
from bayescope.models.families import FEWEST_FOR_YES_NO
from bayescope.models.labels import USUAL_WORDS, key_of


@dataclass(frozen=True)
class Response:
    """A y of measurements.

    Attributes
    ----------
    layout : Layout
    columns : sequence of Column
        All that are read.
    options : ReadOptions
    undecided : bool
        Whether the next rows settle if y is yes/no.
    """

    layout: Layout
    columns: Sequence[Column]
    options: ReadOptions
    undecided: bool

    @property
    def outcomes(self) -> Outcomes | None:
        """What y counts, as far as the rows have shown."""
        return None

    @property
    def place(self) -> int:
        """That of y among the columns."""
        return [column.role for column in self.columns].index("y")

    def sifted(self, part: ParsedBlock, sieve: Sieve) -> tuple["Response", ParsedBlock, Array]:
        """What is known after a block, the block with numbers for y, and a mask of its rows to keep."""
        return self, part, sieve.keep(part.square, part.values)

    def checked(self, rows: KeptRows, sieve: Sieve) -> tuple["Response", list[Array]]:
        """What is known after the rows, and the arrays of those that say something."""
        arrays, _ = _informative(rows.arrays(), rows, sieve)
        if self.undecided and _is_zero_and_one(arrays[self.place]):
            return Counts.of(self.layout, self.columns, self.options), arrays
        return replace(self, undecided=False), arrays

    def notes(self, y: Array) -> Iterator[str]:
        """How y was understood, if the user did not say."""
        yield from ()


@dataclass(frozen=True)
class Counts(Response):
    """A y that counts successes or events, or says yes or no. Any trials or exposure are in the next column."""

    words: Words

    @classmethod
    def of(cls, layout: Layout, columns: Sequence[Column], options: ReadOptions) -> "Counts":
        """Before any row is read."""
        (y,) = (column for column in columns if column.role == "y")
        words = Words(y.name, options.success, options.failure)
        return cls(layout, columns, options, y.labels and options.detects_yes_no, words)

    @property
    def _y(self) -> Column:
        return self.columns[self.place]

    @property
    def _counting(self) -> slice:
        """Where y and any trials or exposure are among the columns."""
        has_size = getattr(self.options, self.options.size_option) is not None
        return slice(self.place, self.place + (2 if has_size else 1))

    @property
    def outcomes(self) -> Outcomes:
        _, *size = self.columns[self._counting]
        quantity = self.options.counted or "proportion"
        return Outcomes(quantity, size[0].name if size else None, self.words.success, self.words.failure)

    def sifted(self, part: ParsedBlock, sieve: Sieve) -> tuple[Response, ParsedBlock, Array]:
        if not self._y.labels:
            return super().sifted(part, sieve)
        parsed = without_blanks(part.columns[self.place], self._are_no_words)
        keep = sieve.keep(part.square, part.having(self.place, parsed).values)
        words = self.words
        numbers = {}
        for label in labels_in_order(parsed, keep, part.square.block.first):
            words = words.including(label.text, label.line)
            numbers[label.place] = [key_of(word) for word in words.seen].index(key_of(label.text))
        return replace(self, words=words), part.having(self.place, renumbered(parsed, numbers, keep)), keep

    def _are_no_words(self, keys: Sequence[str]) -> list[bool]:
        """Whether each is empty, missing or a repeat of the header."""
        layout = self.layout
        known = self.words.keys
        name = key_of(layout.names[self._y.index])
        in_rows = any(key_of(row.cells[self._y.index]) == name and row.cells != layout.names for row in layout.sample)
        ignored = set(map(spelled, missing_codes(self.options.missing or "")))
        if not in_rows and not (layout.grid.width == 1 and name in USUAL_WORDS):
            ignored.add(name)
        others = {*keys, *known}
        return [key not in known and (key in ignored or is_no_word(key, others)) for key in keys]

    def checked(self, rows: KeptRows, sieve: Sieve) -> tuple[Response, list[Array]]:
        if self.undecided and rows.count:
            self._check_evident(rows)
        settled = replace(self, words=self.words.settled(), undecided=False)
        arrays = rows.arrays()
        if self._y.labels:
            counts = [key_of(word) == key_of(settled.words.success or "") for word in settled.words.seen]
            arrays[self.place] = np.array(counts, float)[arrays[self.place].astype(np.intp)]
        arrays, lines = _informative(arrays, rows, sieve)
        check_possible(self.outcomes.quantity, self.columns[self._counting], arrays[self._counting], lines)
        return settled, arrays

    def _check_evident(self, rows: KeptRows) -> None:
        """Refuse words that do not show by themselves that they are yes/no."""
        seen = self.words.seen
        if len(seen) < 2 or rows.count < FEWEST_FOR_YES_NO:
            raise TableError(
                f"{quoted(self._y.name)} holds no numbers: line {rows.lines[0]} has {quoted(seen[0])}. If it is "
                f"yes/no, give --family binomial. It is assumed only of two words in {FEWEST_FOR_YES_NO} rows or more."
            )

    def notes(self, y: Array) -> Iterator[str]:
        name = quoted(self._y.name)
        success = self.words.success
        failure = self.words.failure
        if self.options.detects_yes_no and self._y.labels:
            counting = f"{quoted(success or '')} counts as the success, and --success changes that"
            yield f"{name} holds two words, so it is read as yes/no: {counting}."
        elif self.options.detects_yes_no:
            yield f"{name} holds only 0 and 1, so it is read as yes/no; --family gaussian reads it as numbers."
        elif not self._y.labels:
            if success:
                yield f"{name} holds numbers, so 1 counts as {quoted(success)}."
        elif failure and not y.any():
            yield f"Every row is {quoted(failure)}, which counts as a failure."
        elif success and self.options.success is None:
            beside = f", and {quoted(failure)} as a failure" if failure else ""
            yield f"Counted {quoted(success)} as a success{beside}."


def response_for(layout: Layout, columns: Sequence[Column], options: ReadOptions) -> Response:
    """What y is taken to be before any row is read."""
    if options.counted or any(column.labels and column.role == "y" for column in columns):
        return Counts.of(layout, columns, options)
    return Response(layout, columns, options, options.detects_yes_no)


def _informative(arrays: list[Array], rows: KeptRows, sieve: Sieve) -> tuple[list[Array], Array]:
    """The arrays and the line numbers of the rows that say something."""
    lines = rows.lines[: rows.count]
    keep = sieve.informative(arrays, lines)
    return (arrays, lines) if keep.all() else ([values[keep] for values in arrays], lines[keep])


def _is_zero_and_one(y: Array) -> bool:
    if len(y) < FEWEST_FOR_YES_NO or y[0] not in (0, 1):
        return False
    ones = np.count_nonzero(y == 1)
    return bool(0 < ones < len(y) and ones == np.count_nonzero(y))
