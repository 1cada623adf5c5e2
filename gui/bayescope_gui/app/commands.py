"""What the actions do that take more than a line. Dialogs that are slow to import are imported when first used."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import Qt

from bayescope.progress import Progress
from bayescope.scene.context import ViewState
from bayescope.scene.views import RESULT, page_of, pages_for
from bayescope.study import active_learning, truth
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_after
from bayescope_gui.app.workspace import Workspace
from bayescope_gui.state.session import Session

SummaryForm = Literal["markdown", "latex", "text"]
_QUIZ_SEEDS = 10_000
"""As many as the Seed box can show."""


def _as_shown(workspace: Workspace) -> ViewState:
    """The user's zoom, without the pointer."""
    return ViewState(dict(workspace.board.viewport.spans))


def new(workspace: Workspace) -> None:
    """Ask what an empty study is about, and begin on it."""
    from bayescope_gui.dialogs.new import NewDialog

    workspace.player.stop()
    NewDialog(workspace.window, workspace.documents.replace_with).open()


def export(workspace: Workspace) -> None:
    """Open the export dialog on what is on screen."""
    from bayescope_gui.dialogs.export import ExportDialog

    window = workspace.window
    session = workspace.session
    workspace.player.stop()
    dialog = ExportDialog(
        session.fit, _as_shown(workspace), workspace.appearance.theme, window, workspace.documents.data_files
    )
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.exported.connect(session.say)
    dialog.open()


def _copy(session: Session, noun: str, make: Callable[[Fit, Progress], bytes | str]) -> None:
    """Make something of the study as it is now, in the background, and put it on the clipboard."""
    from bayescope_gui.dialogs import clipboard

    fit = session.fit.follow(session.study, blocking=True)

    def copy(content: bytes | str) -> None:
        clipboard.copy(content)
        session.say(f"The {noun} is on the clipboard.")

    session.copier.run(f"Copying the {noun}", partial(make, fit), copy)


def copy_figure(workspace: Workspace) -> None:
    """Put the plots on the clipboard."""
    from bayescope_gui.dialogs import clipboard

    _copy(workspace.session, "figure", partial(clipboard.figure_of, _as_shown(workspace), workspace.appearance.theme))


def copy_summary(workspace: Workspace, form: SummaryForm) -> None:
    """Put the table of estimates and predictions on the clipboard."""
    from bayescope_gui.dialogs import clipboard

    _copy(workspace.session, "summary", lambda fit, _: clipboard.summary_of(fit, form))


def edit_caption(workspace: Workspace, another: bool = False) -> None:
    """Ask for the caption of the present step, or for `another` to come after it."""
    from bayescope_gui.dialogs.caption import ask_for_caption

    workspace.player.stop()
    ask_for_caption(workspace.session, workspace.window, dict(workspace.board.viewport.spans), another)


def gallery(workspace: Workspace) -> None:
    """Offer the lessons, and the other ways to begin."""
    from bayescope_gui.panels.gallery import Gallery

    workspace.player.stop()
    dialog = Gallery(
        workspace.window,
        workspace.board.look,
        {"Open your data…": workspace.importer.choose, "New…": partial(new, workspace)},
    )
    dialog.chosen.connect(workspace.documents.open_lesson)
    dialog.open()


def next_lesson(workspace: Workspace) -> None:
    """Open the lesson that follows in the course. If none does, offer them all."""
    if name := lesson_after(workspace.session.study):
        workspace.documents.open_lesson(name)
    else:
        gallery(workspace)


def reset_zoom(workspace: Workspace) -> None:
    """Drop the user's zoom, and that of a caption."""
    workspace.board.viewport.reset()
    workspace.session.view(zoom=())


def type_threshold(workspace: Workspace) -> None:
    """Ask for a threshold on a distribution in sight. From a page without any, go to one that has some."""
    from bayescope_gui.dialogs.threshold import ask_for_threshold, threshold_axes

    session = workspace.session
    board = workspace.board
    if not threshold_axes(board.panels):
        session.view(page="marginals" if "marginals" in pages_for(session.study) else "overview")
        board.refresh()
    if axes := threshold_axes(board.panels):
        ask_for_threshold(session, workspace.window, axes)
    else:
        session.say("There is no distribution yet to put a threshold on.")


def _show_prediction(workspace: Workspace) -> None:
    if "prediction" not in page_of(workspace.session.study).views:
        workspace.session.view(page=RESULT)


def type_reading(workspace: Workspace) -> None:
    """Ask for readings whose x is wanted, on a page that can show it."""
    from bayescope_gui.dialogs.questions import ask_for_readings

    _show_prediction(workspace)
    ask_for_readings(workspace.session, workspace.window)


def type_limit(workspace: Workspace) -> None:
    """Ask for limits, on a page that can show where they are reached."""
    from bayescope_gui.dialogs.questions import ask_for_limits

    _show_prediction(workspace)
    ask_for_limits(workspace.session, workspace.window)


def ask_here(workspace: Workspace) -> None:
    """Take the next point where it would teach most. If there is none to take, say where to measure."""
    session = workspace.session
    study = session.study
    if not session.fit.ready:
        session.say("The fit is still being made. Ask again when it is done.")
        return
    if best := active_learning.best_next(session.fit):
        x, waiting_row = best
        if waiting_row is None and not study.endless:
            place = f"{study.x_name} = {study.transform.format(x, 6)}"
            session.say(f"Measure at {place}, and add the result: that would teach most.")
            return
    session.edit("Ask for a point", lambda _: active_learning.ask(session.fit))


def hide_truth(workspace: Workspace) -> None:
    """Start over with a random hidden function, for the user to find."""
    seed = secrets.randbelow(_QUIZ_SEEDS)
    workspace.documents.start_over("Hide a new truth", lambda study: truth.quiz(study, seed))
