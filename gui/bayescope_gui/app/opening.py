"""Showing the first window: on a table, on a saved study, or on a study that has no file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bayescope.data.tables import ReadOptions
from bayescope.models.kinds import AnyModel
from bayescope.study.study import Study
from bayescope_gui.app.window import Window
from bayescope_gui.documents.saving import FileVersion


def _show(study: Study) -> Window:
    window = Window(study)
    window.show()
    return window


def show_table(
    path: Path, options: ReadOptions, model: AnyModel, follow: bool, with_view: Callable[[Study], Study]
) -> Window:
    """Show a window, and then load a table into it, with progress. A table that raises a question gets its preview.

    Parameters
    ----------
    follow
        Whether to absorb the rows that are appended to the file later.
    with_view
        Sets the options of the view, once the columns tell what they mean.
    """
    window = _show(Study(title=path.name))
    session = window.session

    def opened() -> None:
        window.importer.follow(follow)
        session.show(with_view(session.study))

    window.importer.load(path, path.name, options, model, opened, ask_if_unclear=True)
    window.recovery.offer()
    return window


def show_saved_study(study: Study, file: FileVersion, saved_model: AnyModel, notes: Sequence[str]) -> Window:
    """Show a window on a study that was read from `file`.

    Parameters
    ----------
    saved_model
        The model that the file holds. If the study has another, the difference is an unsaved edit.
    notes
        What there is to say about the reading.
    """
    window = _show(replace(study, model=saved_model))
    window.documents.adopt(file)
    window.session.edit("Apply the model options", lambda _: study)
    window.session.say(" ".join(notes))
    window.recovery.offer()
    return window


def show_study(study: Study, belief: FileVersion | None, table: Path | None, notes: Sequence[str]) -> Window:
    """Show a window on a study that has no file of its own: a lesson, or one that starts from a belief.

    Parameters
    ----------
    belief, table
        The files that the study was made from, which must not be replaced unawares.
    notes
        What there is to say about the reading.
    """
    window = _show(study)
    window.session.say(" ".join(notes))
    if belief:
        window.documents.saver.note(belief)
    if table:
        window.documents.data_files.add(table)
    window.recovery.offer()
    return window
