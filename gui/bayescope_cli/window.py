"""`bayescope` without a command: turning the options into what the window opens on.

The window's package is imported only once Qt is known to work.
"""

import errno
import os
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bayescope.progress import unwatched
from bayescope.study.storage import load_study
from bayescope_cli.inputs import names_study, study_of, with_view_options
from bayescope_cli.model_options import has_model_options, table_model
from bayescope_cli.table_options import read_options

if TYPE_CHECKING:
    from bayescope_gui.app.window import Window


def _names_table_alone(options: Namespace) -> bool:
    return bool(options.source) and not (names_study(options) or options.belief or options.lesson)


def open_window(options: Namespace) -> "Window":
    """Show a window on the study, table, belief or lesson that the options name."""
    from bayescope_gui.app import opening
    from bayescope_gui.documents.saving import FileVersion

    source = Path(options.source) if options.source else None
    notes: list[str] = []
    if source and names_study(options):
        file = FileVersion.of(source)
        study = study_of(options, unwatched, notes.append)
        saved_model = load_study(source).model if has_model_options(options) else study.model
        return opening.show_saved_study(study, file, saved_model, notes)
    if source and _names_table_alone(options):
        reading = read_options(options)
        model = table_model(options)
        return opening.show_table(source, reading, model, options.follow, partial(with_view_options, options=options))
    belief = FileVersion.of(Path(options.belief)) if options.belief else None
    study = study_of(options, unwatched, notes.append)
    return opening.show_study(study, belief, source, notes)


def run_window(options: Namespace) -> int:
    """Run the window until it closes, and return the exit status.

    Raises
    ------
    OSError, ValueError
        If what the options name cannot be read, or no window can be shown here.
    """
    if options.source and not Path(options.source).is_file():
        code = errno.EISDIR if Path(options.source).is_dir() else errno.ENOENT
        raise OSError(code, os.strerror(code), options.source)
    if options.follow and not _names_table_alone(options):
        raise ValueError(
            "--follow goes with a table alone. To follow a later batch, add it in the window and tick Follow"
        )
    from bayescope_gui.app.launch import launch

    return launch(partial(open_window, options))
