"""matplotlib's settings are global and its objects are not thread-safe, so exports take turns with it."""

import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib

_LOCK = threading.RLock()
_SETTINGS: dict[Any, Any] = {
    **{name: value for name, value in dict.items(matplotlib.rcParamsDefault) if name != "backend"},
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.serif": ["DejaVu Serif", "Georgia", "Times New Roman"],
    "pdf.fonttype": 42,  # TrueType, since many journals refuse Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "bayescope",  # otherwise ids are random
    "text.hinting": "no_hinting",  # so that text is as wide in pixels as it was measured
    "text.parse_math": False,
}


@contextmanager
def matplotlib_lock() -> Iterator[None]:
    """Give this thread sole use of matplotlib, under settings that owe nothing to the user's matplotlibrc."""
    # Fonts for other scripts often have no bold face or carry unusual tables, which is nothing to report.
    loggers = [logging.getLogger(name) for name in ("matplotlib.font_manager", "fontTools")]
    with _LOCK, matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the search for a font says so, once
        levels = [logger.level for logger in loggers]
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        try:
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)
