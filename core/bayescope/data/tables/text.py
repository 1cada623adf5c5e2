"""From the bytes of a text file, in any encoding and with any line ends, to blocks."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

import numpy as np

from bayescope.data.tables.blocks import LINE_FEED, Block, count_by_line, positions
from bayescope.data.tables.errors import TableError
from bayescope.data.tables.limits import check_size
from bayescope.progress import Progress

BLOCK_BYTES = 1 << 21
ZIP_START = b"PK\x03\x04"
"""The first bytes of xlsx and ods files."""
_COMPOUND_START = b"\xd0\xcf\x11\xe0"
"""The first bytes of xls files, and of workbooks with a password."""
_LONGEST_CELL_LINES = 50
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
"""The last one decodes any bytes, and keeps the digits of every code page."""
_NOT_TEXT = "This is not a table: it is neither a workbook nor text. UTF-16 without a byte-order mark needs --encoding."
_SNIFFED_BYTES = 2048
_BYTES_PER_CONTROL = 50
"""Text has at most one control character in this many bytes."""
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_OPEN_QUOTE = rb'(?:^|(?<=[,;\t|])) *+"(?:[^"]|"")*+(?:(")|\Z)'
_CLOSING_QUOTE = rb'(?:[^"]|"")*+" *(?:[,;\t|]|\Z)'


def read_pieces(stream: BinaryIO, size: int, progress: Progress, limit: int | None = None) -> list[bytes]:
    """Read a stream in pieces of about `BLOCK_BYTES` that end where lines do.

    Parameters
    ----------
    stream : binary file
    size : int
        The bytes expected, for `progress`.
    progress : Progress
    limit : int, optional
        The most pieces to read.
    """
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
        """The blocks of whole rows that these bytes complete.

        Parameters
        ----------
        pieces : list of bytes
            It is emptied on the way, so that a large file is never held twice.
        progress : Progress
        final : bool
            Whether the source ends here, so that a last line without a line end is a row.
        """
        blocks = []
        total = len(pieces)
        while pieces:
            piece = pieces.pop(0)
            is_last = final and not pieces
            blocks.append(self._block(self._utf8(piece, is_last), is_last))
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
        if self.next_line == 1 and _is_binary(data):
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
        self._waiting = data[end:]
        data = data[:end]
        if b'"' in data:
            data = self._fold(data, final)
        count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == LINE_FEED))
        block = Block(self.next_line, count, data)
        self.next_line += block.count
        return block

    def _fold(self, data: bytes, final: bool) -> bytes:
        """Put each row on one line. Blank lines take the place of the rest, so that line numbers hold."""
        quote_counts = count_by_line(positions(data, b'"'), positions(data, b"\n"))
        unpaired = np.flatnonzero(quote_counts % 2).tolist()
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
                joined = b" ".join(filter(None, lines[row : end + 1]))
                lines[row : end + 1] = [joined] + [b""] * (end - row)
                self.folded.append(self.next_line + row)
                last = end
        return b"\n".join([*lines, b""])


def _is_binary(data: bytes) -> bool:
    start = data[:_SNIFFED_BYTES]
    controls = _CONTROL.findall(start.rstrip(b"\0"))
    return len(controls) > len(start) // _BYTES_PER_CONTROL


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
    """The text with a line feed for every kind of line end."""
    codes = np.frombuffer(data, np.uint8)
    returns = codes == ord("\r")
    if returns[-1] or np.any(returns[:-1] & (codes[1:] != LINE_FEED)):
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.replace(b"\r", b"")


def _open_quote(line: bytes) -> int | None:
    """Where a quoted cell starts that this line does not close."""
    return next((match.start() for match in re.finditer(_OPEN_QUOTE, line) if not match[1]), None)
