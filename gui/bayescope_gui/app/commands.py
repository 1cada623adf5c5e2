"""What the less obvious actions do."""

import secrets
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from bayescope.scene.context import ViewState
from bayescope.study import active_learning, batches, edits, sources
from bayescope.study.report import report

if TYPE_CHECKING:
    from bayescope_gui.app.window import Window


def _as_shown(window: "Window") -> ViewState:
    """The user's zoom, without the pointer."""
    return ViewState(dict(window.board.viewport.spans))


def new(window: "Window") -> None:
    from bayescope_gui.dialogs.new import NewDialog

    window.player.stop()
    NewDialog(window, window.documents.replace_with).open()


def export(window: "Window") -> None:
    from bayescope_gui.dialogs.export import ExportDialog

    window.player.stop()
    dialog = ExportDialog(window.session.fit, _as_shown(window), window.theme_name, window, window.documents.data_files)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.exported.connect(window.session.say)
    dialog.open()


def copy_figure(window: "Window") -> None:
    from bayescope_gui.dialogs import clipboard

    if window.session.attempt(lambda: clipboard.copy_figure(window.session.fit, _as_shown(window), window.theme_name)):
        window.session.say("The figure is on the clipboard.")


def copy_summary(window: "Window", form: Literal["markdown", "latex", "text"]) -> None:
    from bayescope_gui.dialogs import clipboard

    session = window.session
    if session.attempt(lambda: clipboard.copy_summary(report(session.fit.glance(), session.study.view.at), form)):
        session.say("The summary is on the clipboard.")


def edit_caption(window: "Window") -> None:
    study, dialog = window.session.study, QInputDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Caption")
    dialog.setLabelText(f"One line to show at step {study.step:,}. Save the study, and it is a lesson.")
    dialog.setTextValue(dict(study.captions).get(study.step, ""))
    dialog.resize(720, dialog.sizeHint().height())
    dialog.textValueSelected.connect(
        lambda text: window.session.edit("Change the caption", lambda now: edits.set_caption(now, text))
    )
    window.player.stop()
    dialog.open()


def ask_here(window: "Window") -> None:
    session, study = window.session, window.session.study
    best = active_learning.best_next(session.fit)
    if best and best[1] is None and not study.endless:
        session.say(
            f"Measure at {study.columns.x} = {study.transform.format(best[0], 6)}, "
            "and add the result: that would teach most."
        )
    else:
        session.edit("Ask for a point", lambda _: active_learning.ask(session.fit))


def use_as_prior(window: "Window") -> None:
    study = window.session.study
    window.session.work("Use as prior", batches.use_as_prior, slow=study.engine.forgetting < 1 and study.step > 2000)


def hide_truth(window: "Window") -> None:
    window.documents.start_over("Hide a new truth", lambda study: sources.quiz(study, secrets.randbelow(10_000)))
