"""Reading a text file while another program appends to it."""

import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bayescope.data.tables.blocks import Block, numbered_lines
from bayescope.data.tables.errors import FileChanged, TableError
from bayescope.data.tables.limits import check_rows, check_size
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.reader import AUTOMATIC, Attempt
from bayescope.data.tables.report import line_ranges
from bayescope.data.tables.result import Reading
from bayescope.data.tables.scan import Scan
from bayescope.data.tables.text import Decoder, is_gzip, is_workbook, read_pieces
from bayescope.progress import Progress, portion, unwatched

_WITNESS_BYTES = 4096
_MOST_DENIALS = 100
"""Polls in a row that may find the file locked, as it is on Windows while some programs write to it."""
_START_PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)
"""Seconds between the tries to open a locked file at the start."""


class _Signature(NamedTuple):
    """What changes when a file does."""

    inode: int
    size: int
    modified: int


class Follower:
    """Reads a growing text file: `start` gives the rows so far, and each `poll` those completed since."""

    def __init__(self, path: Path, options: ReadOptions = AUTOMATIC) -> None:
        self.path = Path(path)
        self._options = options
        self._scan: Scan | None = None
        self._decoder = Decoder()
        self._unread: list[Block] = []
        self._offset = 0
        self._rows = 0
        self._seen = _Signature(inode=0, size=0, modified=0)
        self._witness = b""
        """The first and the last bytes that were read, by which a rewritten file is told."""
        self._told: set[str] = set()
        self._denials = 0

    def start(self, progress: Progress = unwatched) -> Reading:
        """Read the whole lines that the file has now. It raises what `read_table` does."""
        for pause in _START_PAUSES:
            with suppress(PermissionError):
                return self._start(progress)
            time.sleep(pause)
        return self._start(progress)

    def _start(self, progress: Progress) -> Reading:
        attempt = Attempt(self._options)
        with self.path.open("rb") as stream:
            start = stream.read(8)
            if is_workbook(start) or is_gzip(start):
                raise TableError("A workbook or a compressed file cannot be followed, only a text file.")
            stream.seek(0)
            self._decoder = attempt.decoder
            attempt.blocks = self._take(stream, portion(progress, 0.0, 0.2))
        reading = attempt.read_blocks(portion(progress, 0.2, 1.0))
        self._scan = attempt.scan
        self._rows = len(reading.x)
        self._told = set(reading.notes)
        self._unread = []
        return reading

    def poll(self) -> Reading | None:
        """Read the lines that were completed since the last call.

        Returns
        -------
        Reading or None
            The new rows, which are none if all were skipped. None if there is nothing to tell.

        Raises
        ------
        FileChanged
            If the file was removed, replaced, truncated or rewritten.
        TableError
            If the new rows cannot be read. They are tried again at the next call.
        """
        if self._scan is None:
            raise RuntimeError("start() comes before poll()")
        try:
            if _signature(self.path.stat()) != self._seen:
                with self.path.open("rb") as stream:
                    self._check_unchanged(stream)
                    self._unread += self._take(stream, unwatched)
        except FileNotFoundError as error:
            raise FileChanged(f"{self.path.name} was removed or renamed.") from error
        except PermissionError:
            self._denials += 1
            if self._denials > _MOST_DENIALS:
                raise
            return None
        self._denials = 0
        if self._scan.sieve.next_table and self._unread:
            return self._ignore_unread(self._scan)
        if not self._unread:
            return None
        # Rows stay unread if they raise a question, so that none is lost without a word.
        reading = self._scan.read(self._unread, unwatched)
        check_rows(self._rows + len(reading.x))
        self._unread = []
        self._rows += len(reading.x)
        notes = tuple(note for note in reading.notes if note not in self._told)
        self._told = set(reading.notes)
        return replace(reading, notes=notes) if len(reading.x) or notes else None

    def _ignore_unread(self, scan: Scan) -> Reading | None:
        """Report the lines that were added to another table, below the one that is followed."""
        lines = [number for number, text in numbered_lines(self._unread) if text.strip()]
        self._unread = []
        if not lines:
            return None
        note = f"Left out {line_ranges(lines)}, of the other table that starts on line {scan.sieve.next_table}."
        return replace(scan.read([], unwatched), skipped=len(lines), notes=(note,))

    def _take(self, stream: BinaryIO, progress: Progress) -> list[Block]:
        status = os.fstat(stream.fileno())
        check_size(status.st_size, "The file")
        pieces = read_pieces(stream, status.st_size, portion(progress, 0.0, 0.5))
        if pieces and b"\0" not in pieces[-1]:
            # Half a line may end in half a character, which must not decide the encoding.
            whole = max(pieces[-1].rfind(b"\n"), pieces[-1].rfind(b"\r")) + 1
            stream.seek(whole - len(pieces[-1]), os.SEEK_CUR)
            pieces[-1] = pieces[-1][:whole]
        offset = stream.tell()
        # The last read comes before any change of state, so that a poll that fails can be repeated.
        witness = self._ends(stream, offset)
        blocks = self._decoder.feed(pieces, portion(progress, 0.5, 1.0), final=False)
        self._offset = offset
        self._seen = _signature(status)
        self._witness = witness
        return blocks

    def _ends(self, stream: BinaryIO, offset: int) -> bytes:
        """The first and the last bytes before `offset`. Leaves the stream there."""
        size = min(offset, _WITNESS_BYTES)
        stream.seek(0)
        first = stream.read(size)
        stream.seek(offset - size)
        return first + stream.read(size)

    def _check_unchanged(self, stream: BinaryIO) -> None:
        status = os.fstat(stream.fileno())
        if status.st_ino != self._seen.inode:
            raise FileChanged(f"{self.path.name} was replaced by another file.")
        if status.st_size < self._offset:
            raise FileChanged(f"{self.path.name} was truncated.")
        if self._ends(stream, self._offset) != self._witness:
            raise FileChanged(f"{self.path.name} was rewritten.")


def _signature(status: os.stat_result) -> _Signature:
    return _Signature(status.st_ino, status.st_size, status.st_mtime_ns)
