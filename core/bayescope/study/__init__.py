"""The study value, its edits, its fit and its file."""

from bayescope.late import late_modules

late_modules(
    __name__,
    "asking",
    "clock_times",
    "family_change",
    "fresh",
    "holding",
    "landscape",
    "opening",
    "overlap",
    "sources",
    "tuning",
    "view",
)

SUFFIX = ".bayescope"
"""That of a saved study."""
