"""From a file or its bytes to a `Reading`."""

import io
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO

from bayescope.data.tables import limits
from bayescope.data.tables.blocks import Block, between, numbered_lines
from bayescope.data.tables.cells import Line
from bayescope.data.tables.errors import AmbiguityError, TableError, listed, quoted
from bayescope.data.tables.layout import Layout
from bayescope.data.tables.limits import check_rows, check_size
from bayescope.data.tables.markup import Cell, Markup
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.outcomes.layout import find_layout_against_x, find_outcome_layout, outcome_footer
from bayescope.data.tables.outcomes.scan import OutcomeScan
from bayescope.data.tables.report import line_ranges
from bayescope.data.tables.result import Reading
from bayescope.data.tables.scan import Scan
from bayescope.data.tables.text import Decoder, is_gzip, is_workbook, read_pieces, unpacked
from bayescope.progress import Progress, portion, unwatched

AUTOMATIC = ReadOptions()
_MOST_FOOTER_FORMULAS = 5
_LAST_LINES = 6
"""So many are compared, to tell whether the last is cut off."""
_ENCODING_ADVICE = "If names look garbled, give the text's --encoding."


def read_table(source: Path | bytes, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched) -> Reading:
    """Read the usable rows of a table.

    Parameters
    ----------
    source : Path or bytes
        A text file, which may be compressed with gzip, a workbook, or the bytes of either.
    options : ReadOptions, optional
        By default, everything is worked out from the source.
    progress : Progress, optional
        Called with the share of the work that is done.

    Returns
    -------
    Reading
        It has at least one row.

    Raises
    ------
    AmbiguityError
        If an option is needed to settle how the source is read.
    TableError
        If no row is usable.
    OSError
        If the file cannot be read.
    """
    return Attempt(options).read(source, progress)


@dataclass
class Attempt:
    """One reading of a source. What it has found out stays here for a preview, even if it then fails.

    Attributes
    ----------
    options : ReadOptions
        As given.
    sheets : tuple of str
        The names of a workbook's sheets, of which `sheet` was read.
    blocks : list of Block
        The lines of the text or the sheet.
    complete : bool
        Whether they reach to the end of the source.
    layout, scan
        None until reading gets that far.
    end : int or None
        The line after the last data row.
    """

    options: ReadOptions
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    blocks: list[Block] = field(default_factory=list)
    complete: bool = True
    layout: Layout | None = None
    scan: Scan | None = None
    end: int | None = None
    markup: Markup = field(default_factory=Markup)
    decoder: Decoder = field(init=False)

    def __post_init__(self) -> None:
        self.decoder = Decoder(self.options.encoding)

    def read(self, source: Path | bytes, progress: Progress, most_blocks: int | None = None) -> Reading:
        """Do what `read_table` does. Of a text file, only the first `most_blocks` blocks are read."""
        progress(0.0)
        with _opened(source) as stream:
            size = stream.seek(0, io.SEEK_END)
            check_size(size, "The file")
            stream.seek(0)
            start = stream.read(8)
            stream.seek(0)
            if is_workbook(start):
                return self._read_workbook(stream, progress)
            with unpacked(stream) if is_gzip(start) else nullcontext(stream) as text:
                pieces = read_pieces(text, size, portion(progress, 0.0, 0.1), most_blocks)
                self.complete = most_blocks is None or not text.read(1)
        self.blocks = self.decoder.feed(pieces, portion(progress, 0.1, 0.2), final=self.complete)
        try:
            return self.read_blocks(portion(progress, 0.2, 1.0))
        except TableError as error:
            if self._code_page_assumed and not isinstance(error, AmbiguityError):
                raise TableError(f"{error} {_ENCODING_ADVICE}") from error
            raise

    @property
    def _code_page_assumed(self) -> bool:
        return self.options.encoding is None and not (self.decoder.encoding or "utf").startswith("utf")

    def _read_workbook(self, stream: BinaryIO, progress: Progress) -> Reading:
        from bayescope.data.tables.workbook import Workbook

        book = Workbook(stream)
        self.sheets = book.sheets
        failures = []
        for name in book.candidates(self.options.sheet):
            sheet = book.sheet(name, portion(progress, 0.1, 0.7))
            self.sheet = name
            self.blocks = sheet.blocks
            self.markup = sheet.markup
            try:
                reading = self.read_blocks(portion(progress, 0.7, 1.0))
            except AmbiguityError:
                raise
            except TableError as error:
                self._check_formulas()
                uncomputed = self.layout is None and self.markup.uncomputed
                failure = self._formula_error(uncomputed[0]) if uncomputed else error
                failures.append((replace(self), failure))
            else:
                self._check_formulas()
                return reading
        # The complaint about a sheet that holds a table says more than that about a cover sheet.
        attempt, failure = min(failures, key=lambda pair: pair[0].layout is None)
        vars(self).update(vars(attempt))
        if len(self.sheets) > 1:
            raise TableError(f"Sheet {quoted(self.sheet or '')}: {failure}")
        raise failure

    def _check_formulas(self) -> None:
        """Refuse a sheet in which formulas without values leave out rows, or a column that would have been taken."""
        cells = self.markup.uncomputed
        if self.scan:
            scan = self.scan
            by_default = [column.index for column in scan.columns if getattr(self.options, column.role) is None]
            cells = [cell for cell in cells if scan.uses(cell.column) or cell.column < max(by_default, default=0)]
            cells = [cell for cell in cells if cell.row + 1 >= scan.layout.start]
        in_table = any(cell.row + 1 < (self.end or 0) for cell in cells)
        if in_table or len(cells) > _MOST_FOOTER_FORMULAS:
            raise self._formula_error(cells[0])

    def _formula_error(self, cell: Cell) -> TableError:
        return TableError(
            f"Cell {cell} of sheet {quoted(self.sheet or '')} holds a formula whose value was never stored. "
            "Open the workbook in a spreadsheet program, and save it again."
        )

    def read_blocks(self, progress: Progress) -> Reading:
        """Find the table in `blocks`, and read it."""
        self.layout = None
        self.scan = None
        self.end = None
        options = replace(self.options, sheet=self.sheet)
        # A sheet with a single column may hold delimited text that a spreadsheet failed to split.
        has_cells = self.sheet is not None and any(b"\t" in block.data for block in self.blocks)
        options.check_together()
        find = find_outcome_layout if options.quantity else find_layout_against_x
        layout = find(self.blocks, replace(options, separator="\t") if has_cells else options)
        layout = replace(layout, markup=self.markup)
        self.layout = layout
        footer = outcome_footer(layout, self.blocks) if options.quantity else layout.footer(self.blocks)
        self.end = footer.start
        body = between(self.blocks, layout.start, self.end)
        if self.end - layout.start > limits.MAX_ROWS:
            check_rows(sum(block.count - block.lines().count(b"") for block in body))
        scan_type = OutcomeScan if options.quantity else Scan
        self.scan = scan_type(layout, options, stored_numbers=has_cells)
        cut = self._cut_line(layout, body) if self.decoder.unterminated and not footer.lines else None
        short = cut if cut and len(cut.cells) < layout.grid.width else None
        if short:
            body = between(body, layout.start, short.number)
        reading = self.scan.read(body, progress)
        notes = [*reading.notes, *self._notes(layout, footer.lines)]
        skipped = reading.skipped
        if short:
            notes.insert(0, f"Skipped 1 row where the source seems to be cut off: line {short.number}.")
            skipped += 1
        elif cut is not None and cut.cells[-1] and self.scan.uses(len(cut.cells) - 1):
            notes.append(f"Line {cut.number} ends in {quoted(cut.cells[-1])} with no line end: it may be cut off.")
        if not len(reading.x):
            raise TableError(" ".join(["No row is usable.", *notes[:2]]))
        notes += self.scan.choice_notes(reading)
        if self._code_page_assumed and not (reading.x_name + reading.y_name).isascii():
            notes.append(_ENCODING_ADVICE)
        return replace(reading, skipped=skipped, notes=tuple(notes))

    def _cut_line(self, layout: Layout, body: list[Block]) -> Line | None:
        """The last line, if it stops short of what the lines before it all have."""
        block = body[-1].between(body[-1].stop - _LAST_LINES, body[-1].stop)
        lines = [layout.line(block.first + row, text.decode()) for row, text in enumerate(block.lines())]
        *before, last = lines
        before = [line for line in before if line.values]
        if not before or any(len(line.cells) != layout.grid.width for line in before):
            return None
        if len(last.cells) != layout.grid.width:
            return last if len(last.cells) < layout.grid.width else None
        fewest_decimals = min(_decimals(line.cells[-1]) for line in before)
        return last if len(before) > 2 and _decimals(last.cells[-1]) < fewest_decimals else None

    def _notes(self, layout: Layout, footer: list[Line]) -> Iterator[str]:
        if layout.header is None and layout.start > 1 and self.options.header_row is None:
            yield f"Nothing above line {layout.start} fits the {layout.grid.width} columns as a header."
        if layout.header and not layout.names[0] and 0 in layout.grid.value_columns:
            number, text = next(numbered_lines(self.blocks, layout.header.line))
            if layout.line(number, text).cells == layout.names[1:]:
                yield "The header is one name short, so the first column is taken to number the rows."
        if layout.stray_rows:
            yield f"The numbers on {line_ranges(layout.stray_rows)} lie above the table and are left out."
        worded = [line for line in footer if not line.blank and not line.comment]
        if worded and not (self.scan and self.scan.sieve.next_table):
            lines = line_ranges([line.number for line in worded])
            yield f"The footer on {lines} is left out: {quoted(worded[0].text)}."
        if folded := [line for line in self.decoder.folded if layout.start <= line < (self.end or 0)]:
            yield f"A quoted cell runs on from {line_ranges(folded)}, and is read as part of one row."
        if self.markup.strays:
            yield f"Far from the table, and left out: {listed(map(str, self.markup.strays))}."
        if others := [name for name in self.sheets if name != self.sheet and self.options.sheet is None]:
            yield f"Read sheet {quoted(self.sheet or '')}. The workbook also has {listed(others)}."


def _decimals(cell: str) -> int:
    _, _, fraction = cell.replace(",", ".").partition(".")
    return len(fraction)


def _opened(source: Path | bytes) -> BinaryIO:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    stream = Path(source).open("rb")  # noqa: SIM115
    if stream.seekable():
        return stream
    with stream:
        return io.BytesIO(stream.read(limits.MAX_BYTES + 1))
