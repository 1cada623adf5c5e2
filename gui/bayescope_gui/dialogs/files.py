"""The file choosers. None of them blocks the event loop."""

import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from bayescope_gui.dialogs.messages import ask, warn

FOLDER = "folder"
"""The setting that holds the folder last chosen."""


def last_folder(setting: str = FOLDER) -> Path:
    """The folder in which a file was last chosen, if it is still there, or else the working one."""
    folder = Path(str(QSettings().value(setting, "")))
    return folder.absolute() if folder.is_dir() else Path.cwd()


def _show(chooser: QFileDialog, setting: str, chosen: Callable[[Path], object]) -> None:
    def accept() -> None:
        path = Path(chooser.selectedFiles()[0])
        QSettings().setValue(setting, str(path.parent))
        chosen(path)

    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.accepted.connect(accept)
    chooser.open()


def choose_to_read(parent: QWidget, title: str, kinds: str, read: Callable[[Path], object]) -> None:
    """Ask for a file that exists. `kinds` are Qt's name filters."""
    chooser = QFileDialog(parent, title, str(last_folder()), kinds)
    chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
    _show(chooser, FOLDER, read)


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False


def choose_to_write(
    parent: QWidget,
    title: str,
    kinds: str,
    suggested: str,
    write: Callable[[Path], object],
    *,
    data_files: Collection[Path] = (),
    targets: Callable[[Path], Sequence[Path]] = lambda path: [path],
    setting: str = FOLDER,
) -> None:
    """Ask for a name to write under, and about every file that this would replace.

    The chooser gets no default suffix: Qt would add it after a native chooser has checked the name. So the chooser
    has asked about exactly the name that it returns, and any other file is asked about here.

    Parameters
    ----------
    kinds
        Qt's name filters.
    suggested
        The name offered. Its suffix is added to any name that does not end in it.
    write
        Gets the final name, once the user has agreed.
    data_files
        The files that the data came from, which are never replaced.
    targets
        Every file that is written under a given name.
    setting
        Where the folder is remembered.
    """
    suffix = Path(suggested).suffix

    def settle(typed: Path) -> None:
        path = typed if typed.suffix.lower() == suffix else typed.with_name(typed.name + suffix)
        taken = [file for file in targets(path) if os.path.lexists(file)]
        data = [file for file in taken if any(_same_file(file, source) for source in data_files)]
        unasked = [file for file in taken if file != typed]
        if data:
            warn(parent, f"{data[0].name} holds this study’s data, so it is not replaced. Choose another name.")
        elif unasked:
            ask(parent, _replace_question(unasked), {"&Replace": lambda: write(path)}, risky=True)
        else:
            write(path)

    chooser = QFileDialog(parent, title, str(last_folder(setting)), kinds)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    chooser.selectFile(suggested)
    _show(chooser, setting, settle)


def _replace_question(files: Sequence[Path]) -> str:
    first, *others = files
    if others:
        return f"{first.name} and {len(others):,} more exist already. Replace them?"
    return f"{first.name} exists already. Replace it?"
