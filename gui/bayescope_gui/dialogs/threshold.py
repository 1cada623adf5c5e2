"""Typing a threshold, which the mouse sets by a click on a distribution."""

from collections.abc import Iterable, Mapping

from PySide6.QtWidgets import QLineEdit, QWidget

from bayescope.scene.marks import Gesture, Panel
from bayescope.scene.thresholds import threshold_on, with_threshold
from bayescope.study.view import QUANTITY_LINK
from bayescope.words import parse_number
from bayescope_gui.dialogs.form import FormDialog
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import Choice


def threshold_axes(panels: Iterable[Panel]) -> dict[str, str]:
    """The name of each axis that can have a threshold, by its link."""
    return {
        panel.x.link: panel.x.label or panel.title
        for panel in panels
        if panel.gesture is Gesture.SET_THRESHOLD or panel.x.link == QUANTITY_LINK
    }


def ask_for_threshold(session: Session, parent: QWidget, axes: Mapping[str, str]) -> None:
    """Open a dialog that sets or removes the threshold on one of the `threshold_axes`."""
    box = described(QLineEdit(placeholderText="empty for none"), "Threshold", "The probability on each side is shown")

    def display(link: str) -> None:
        value = threshold_on(session.study.view, link)
        box.setText("" if value is None else f"{value:.15g}")
        box.selectAll()

    axis = Choice("Threshold on", "The unknown that the question is about", axes, display)

    def apply() -> None:
        study = session.study
        value = parse_number(box.text()) if box.text().strip() else None
        session.show(study.showing(thresholds=with_threshold(study.view, axis.currentData(), value)))

    display(axis.currentData())
    dialog = FormDialog(parent, "Threshold", [("On", axis), ("At", box)], lambda report: session.attempt(apply, report))
    box.setFocus()
    dialog.open()
