"""Standard error: notes, errors, and a progress bar where a person is watching."""

import io
import sys
import time
import unicodedata

_QUIET_SECONDS = 0.4
"""Work that ends sooner shows no bar."""
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 30
_LINE_WIDTH = _BAR_WIDTH + len("[] 100% ")


def printable(text: str) -> str:
    """The text without the control characters through which a file could drive the terminal."""
    return "".join(" " if char != "\n" and unicodedata.category(char) == "Cc" else char for char in text)


class Terminal:
    """Writes notes and a progress bar to standard error. The bar is drawn only on a terminal."""

    def __init__(self) -> None:
        self._stream = sys.stderr or io.StringIO()
        self._due = time.monotonic() + _QUIET_SECONDS if self._stream.isatty() else float("inf")
        self._drawn = False

    def progress(self, fraction: float) -> None:
        """Show that `fraction`, from 0 to 1, of the work is done."""
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _REDRAW_SECONDS
            self._drawn = True
            bar = "#" * round(_BAR_WIDTH * fraction)
            print(f"\r[{bar:<{_BAR_WIDTH}}] {fraction:4.0%}", end="", file=self._stream, flush=True)

    def clear(self) -> None:
        """Erase the progress bar."""
        if self._drawn:
            print("\r" + " " * _LINE_WIDTH + "\r", end="", file=self._stream, flush=True)
            self._drawn = False

    def tell(self, text: str) -> None:
        """Write a note on a line of its own."""
        self.clear()
        print(printable(text), file=self._stream)
