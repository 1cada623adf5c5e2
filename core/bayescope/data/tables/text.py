"""Bytes to numbered blocks of UTF-8 lines, each line one row that ends in a line feed."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, cast

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.errors import TableError
from bayescope.data.tables.limits import check_size
from bayescope.progress import Progress

BLOCK_BYTES = 1 << 21
ZIP_START = b"PK\x03\x04"
"""The first bytes of xlsx and ods files."""
_COMPOUND_START = b"\xd0\xcf\x11\xe0"
"""The first bytes of xls files, and of workbooks with a password."""
_FEW_LINES = 1000
_LONGEST_CELL_LINES = 50
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
"""The last one decodes any bytes, and keeps the digits of every code page."""
_NOT_TEXT = "This is not a table: it is neither a workbook nor text. UTF-16 without a byte-order mark needs --encoding."
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_OPEN_QUOTE = rb'(?:^|(?<=[,;\t|])) *+"(?:[^"]|"")*+(?:(")|\Z)'
_CLOSING_QUOTE = rb'(?:[^"]|"")*+" *(?:[,;\t|]|\Z)'


@dataclass(frozen=True)
class Block:
    first: int
    """The number of its first line, from 1."""
    count: int
    data: bytes

    def lines(self) -> list[bytes]:
        return self.data.split(b"\n")[:-1]

    def text_finder(self) -> Callable[[int], str]:
        """A function from a row, counted from 0 in the block, to its text."""
        ends = np.append(-1, positions(self.data, b"\n"))
        return lambda row: self.data[ends[row] + 1 : ends[row + 1]].decode(errors="replace")

    def between(self, first: int, stop: int) -> "Block":
        """The lines numbered from `first` up to, but without, `stop`."""
        above = min(max(first - self.first, 0), self.count)
        below = min(max(self.first + self.count - stop, 0), self.count - above)
        count = self.count - above - below
        data = self.data[self._offset(above) : self._offset(above + count)] if count else b""
        return Block(self.first + above, count, data)

    def _offset(self, row: int) -> int:
        """Where a row starts in `data`. The few lines at either end are counted off without a full search."""
        if row <= _FEW_LINES:
            offset = 0
            for _ in range(row):
                offset = self.data.index(b"\n", offset) + 1
            return offset
        if self.count - row <= _FEW_LINES:
            offset = len(self.data)
            for _ in range(self.count - row):
                offset = self.data.rindex(b"\n", 0, offset - 1) + 1
            return offset
        return int(positions(self.data, b"\n")[row - 1]) + 1


def between(blocks: Sequence[Block], first: int, stop: int) -> list[Block]:
    return [part for block in blocks if (part := block.between(first, stop)).count]


def numbered_lines(blocks: Sequence[Block], first: int = 1) -> Iterator[tuple[int, str]]:
    """The lines from number `first` on, decoded only as far as they are asked for."""
    for block in blocks:
        part = block.between(first, block.first + block.count)
        start = 0
        for number in range(part.first, part.first + part.count):
            end = part.data.index(b"\n", start)
            yield number, part.data[start:end].decode(errors="replace")
            start = end + 1


def spread_lines(blocks: Sequence[Block], count: int) -> Iterator[str]:
    """About `count` lines from all over the blocks."""
    for block in blocks:
        for place in range(len(block.data) - 1, 0, -(len(block.data) * len(blocks) // count + 1)):
            start = block.data.rfind(b"\n", 0, place) + 1
            yield block.data[start : block.data.index(b"\n", start)].decode(errors="replace")


def positions(data: bytes, mark: bytes) -> Array:
    return np.flatnonzero(np.frombuffer(data, np.uint8) == mark[0])


def read_pieces(stream: BinaryIO, size: int, progress: Progress, limit: int | None = None) -> list[bytes]:
    """The stream in up to `limit` pieces that end where lines do."""
    pieces: list[bytes] = []
    done = 0
    while len(pieces) != limit and (piece := stream.read(BLOCK_BYTES)):
        piece += stream.readline(BLOCK_BYTES)
        if len(piece) % 2 and b"\0" in piece:
            piece += stream.read(1)  # the other half of a UTF-16 line feed
        pieces.append(piece)
        done += len(piece)
        check_size(done, "The text")
        progress(done / max(size, done))
    return pieces


def is_workbook(start: bytes) -> bool:
    """Whether a file with these first bytes is a workbook."""
    return start.startswith((ZIP_START, _COMPOUND_START))


def is_gzip(start: bytes) -> bool:
    """Whether a file with these first bytes is compressed with gzip."""
    return start.startswith(b"\x1f\x8b")


@contextmanager
def unpacked(stream: BinaryIO) -> Iterator[BinaryIO]:
    """The text in a gzip stream, unpacked only as far as it is read."""
    import gzip
    import zlib

    try:
        with gzip.open(stream) as text:
            yield cast(BinaryIO, text)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise TableError("The gzip file is damaged or cut off.") from error


class Decoder:
    """Turns a source into blocks as its bytes arrive. What is not yet a whole row waits for more."""

    def __init__(self, encoding: str | None = None) -> None:
        self.encoding = encoding
        """As given or found. None while all is ASCII."""
        self.next_line = 1
        self.unterminated = False
        """Whether the source ended without a line end."""
        self.folded: list[int] = []
        """The first lines of rows in which a quoted cell runs over several lines."""
        self._decoder: codecs.IncrementalDecoder | None = None
        self._waiting = b""
        self._after_return = False

    def feed(self, pieces: list[bytes], progress: Progress, final: bool) -> list[Block]:
        """Empties `pieces` on the way, so that a large file is never held twice."""
        blocks = []
        total = len(pieces)
        while pieces:
            data = self._utf8(pieces.pop(0), final and not pieces)
            blocks.append(self._block(data, final and not pieces))
            progress(len(blocks) / total)
        return [block for block in blocks if block.count]

    def _utf8(self, piece: bytes, final: bool) -> bytes:
        if self.encoding is None:
            # ASCII reads the same in all but UTF-16, so the choice waits for a byte that depends on it.
            if piece.isascii():
                return piece
            self.encoding = _encoding_of(piece)
        self._decoder = self._decoder or codecs.getincrementaldecoder(self.encoding)(errors="replace")
        try:
            return self._decoder.decode(piece, final).replace("\ufeff", "").encode()
        except UnicodeError as error:
            raise TableError(f"The text is not in {self.encoding}: {error}.") from error

    def _block(self, data: bytes, final: bool) -> Block:
        if self.next_line == 1 and len(_CONTROL.findall(data[:2048].rstrip(b"\0"))) > len(data[:2048]) // 50:
            raise TableError(_NOT_TEXT)
        if data:
            ends_in_return = data.endswith(b"\r")
            data = data.removeprefix(b"\n") if self._after_return else data
            self._after_return = ends_in_return
        if b"\r" in data:
            data = _line_feeds(data)
        if b"\0" in data:
            data = re.sub(b"\0+", "\ufffd".encode(), data)
        data = self._waiting + data
        if final and data and not data.endswith(b"\n"):
            self.unterminated = True
            data = data.removesuffix(b"\x1a") + b"\n"
        end = data.rfind(b"\n") + 1
        data, self._waiting = data[:end], data[end:]
        if b'"' in data:
            data = self._fold(data, final)
        block = Block(self.next_line, int(np.count_nonzero(np.frombuffer(data, np.uint8) == 10)), data)
        self.next_line += block.count
        return block

    def _fold(self, data: bytes, final: bool) -> bytes:
        """Put each row on one line. Blank lines take the place of the rest, so that line numbers hold."""
        quotes_so_far = np.searchsorted(positions(data, b'"'), positions(data, b"\n"))
        unpaired = np.flatnonzero(np.diff(quotes_so_far, prepend=0) % 2).tolist()
        if not unpaired:
            return data
        lines = data.split(b"\n")[:-1]
        for row in unpaired:
            last = row
            while (quote := _open_quote(lines[row])) is not None:
                ahead = range(last + 1, min(last + 1 + _LONGEST_CELL_LINES, len(lines)))
                end = next((at for at in ahead if b'"' in lines[at].replace(b'""', b"")), None)
                if end is None and not final and len(ahead) < _LONGEST_CELL_LINES:
                    self._waiting = b"\n".join([*lines[row:], self._waiting])
                    return b"\n".join([*lines[:row], b""])
                if end is None or not re.match(_CLOSING_QUOTE, lines[end]):
                    lines[row] = lines[row][:quote] + lines[row][quote:].replace(b'"', "”".encode())
                    break
                lines[row : end + 1] = [b" ".join(filter(None, lines[row : end + 1]))] + [b""] * (end - row)
                self.folded.append(self.next_line + row)
                last = end
        return b"\n".join([*lines, b""])


def _encoding_of(piece: bytes) -> str:
    import charset_normalizer

    # A cut through a character would count against UTF-8.
    lines = piece[: piece.rfind(b"\n") + 1]
    sample = piece if lines.isascii() or b"\0" in piece else lines
    # The library's scores are made for prose, and say little about a file of digits. So it tells
    # which encodings can decode the bytes, and the strictest of those is taken.
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=np.inf, preemptive_behaviour=False
    )
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default=_ENCODINGS[-1])


def _line_feeds(data: bytes) -> bytes:
    codes = np.frombuffer(data, np.uint8)
    returns = codes == 13
    if returns[-1] or np.any(returns[:-1] & (codes[1:] != 10)):
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\r", b"")


def _open_quote(line: bytes) -> int | None:
    """Where a quoted cell starts that this line does not close."""
    return next((match.start() for match in re.finditer(_OPEN_QUOTE, line) if not match[1]), None)
