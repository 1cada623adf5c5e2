"""Words that are too long for their place."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF


def _shorter(text: str, keeps_end: bool) -> Iterator[str]:
    yield text
    words = text.split(" ")
    for count in range(len(words) - 1, 0, -1):
        last = count // 2 if keeps_end else 0
        yield " ".join([" ".join(words[: count - last]).rstrip(",;:"), "…", *words[len(words) - last :]])


def elided(text: str, metrics: QFontMetricsF, width: float, keeps_end: bool = False) -> str:
    """Return as many whole words as fit in `width`, with an ellipsis for the rest.

    With `keeps_end` the middle goes, so that a unit stays. Only a first word that is itself too long is broken.
    """
    fitting = (each for each in _shorter(text, keeps_end) if metrics.horizontalAdvance(each) <= width)
    return next(fitting, None) or metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
