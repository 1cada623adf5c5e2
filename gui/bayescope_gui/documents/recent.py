"""The files that were last opened or saved."""

from pathlib import Path

from PySide6.QtCore import QSettings

_SETTING = "recent"
_MOST_FILES = 8


def recent_files() -> list[Path]:
    """The files, newest first. Some may no longer exist."""
    return [Path(line) for line in str(QSettings().value(_SETTING, "")).splitlines()]


def remember(path: Path) -> None:
    """Put a file first among the recent ones."""
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))
    QSettings().setValue(_SETTING, "\n".join(map(str, paths[:_MOST_FILES])))
