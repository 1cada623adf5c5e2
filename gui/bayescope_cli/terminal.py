"""Standard error: notes, errors, and a progress bar where a person is watching."""

import io
import sys
import time
import unicodedata


def printable(text: str) -> str:
    """Without the control characters through which a file's text could drive the terminal."""
    return "".join(" " if char != "\n" and unicodedata.category(char) == "Cc" else char for char in text)


class Terminal:
    def __init__(self) -> None:
        self._stream = sys.stderr or io.StringIO()
        self._due = time.monotonic() + 0.4 if self._stream.isatty() else float("inf")
        self._drawn = False

    def progress(self, fraction: float) -> None:
        if time.monotonic() >= self._due:
            self._due, self._drawn = time.monotonic() + 0.1, True
            print(f"\r[{'#' * round(30 * fraction):<30}] {fraction:4.0%}", end="", file=self._stream, flush=True)

    def clear(self) -> None:
        if self._drawn:
            print("\r" + " " * 38 + "\r", end="", file=self._stream, flush=True)
            self._drawn = False

    def tell(self, text: str) -> None:
        self.clear()
        print(printable(text), file=self._stream)
