"""Writing a caption, which keeps the scene that is on screen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from bayescope.arrays import Span
from bayescope.data.points import MAX_POINTS
from bayescope.study import captions
from bayescope.study.settings import names_at_hand
from bayescope.study.stepping import MADE_AT_ONCE, go_to
from bayescope.study.study import MAX_CAPTION_LENGTH, Caption, Study
from bayescope.study.view import Zoom
from bayescope_gui.dialogs.form import FormDialog
from bayescope_gui.state.session import Report, Session
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import Choice, NumberBox
from bayescope_gui.widgets.labels import plain_label
from bayescope_gui.widgets.layouts import row

_WIDTH = 760
_AT_HAND = ("First setting at hand", "Second setting at hand")
_STAYS = {
    "lasts": ("Until the next caption", "Keep it on screen at the steps that have no caption of their own"),
    "any_points": ("If points are edited", "It is true of any points, or invites the user to change them"),
    "any_model": ("If the model is changed", "It is true of any model"),
}


def _with_zoom(study: Study, spans: Mapping[str, Span]) -> Study:
    """With the user's own zoom as that of the scene."""
    kept = study.view.spans | dict(spans)
    return study.showing(zoom=tuple(Zoom(link, span) for link, span in kept.items()))


def _choices_at_hand(study: Study, caption: Caption) -> list[Choice]:
    options = {"": "None"} | names_at_hand(study)
    tip = "A setting whose control stands beside the caption, in presenter mode too"
    choices = [Choice(name, tip, options, lambda _: None) for name in _AT_HAND]
    for choice, name in zip(choices, caption.settings, strict=False):
        choice.display(name if name in options else "")
    return choices


def _written(study: Study, caption: Caption, number: int | None) -> Study:
    """A caption for another step takes the present scene with it."""
    if caption.step == study.step:
        return captions.write_caption(study, caption, number)
    moved = go_to(replace(study, captions=()), caption.step)
    others = captions.replace_caption(study, number, None) if number is not None else study
    return captions.write_caption(replace(moved, captions=others.captions), caption, None)


def ask_for_caption(session: Session, parent: QWidget, spans: Mapping[str, Span], another: bool = False) -> None:
    """Open a dialog on the caption of the present step, or on `another` to follow it. `spans` is the user's zoom."""
    study = session.study
    number = None if another else captions.number_here(study)
    caption = Caption(study.step, "") if number is None else study.captions[number]
    words = described(QLineEdit(caption.text), "Words", "One or two sentences. Empty the box to remove the caption")
    words.setMaxLength(max(MAX_CAPTION_LENGTH, len(caption.text)))
    last = MAX_POINTS if study.endless else study.points.count
    step = NumberBox("At step", "How many points are in when it is shown", (0, last))
    step.setValue(study.step)
    choices = _choices_at_hand(study, caption)
    stays = {field: described(QCheckBox(text), text, tip) for field, (text, tip) in _STAYS.items()}
    for field, box in stays.items():
        box.setChecked(getattr(caption, field))

    def apply(report: Report) -> bool:
        if not step.confirm():
            return False
        settings = tuple(dict.fromkeys(filter(None, (choice.currentData() for choice in choices))))
        switches: dict[str, Any] = {field: box.isChecked() for field, box in stays.items()}
        new = replace(caption, step=int(step.value()), text=words.text(), settings=settings, **switches)

        def written(now: Study) -> Study:
            return _written(_with_zoom(now, spans), new, number)

        if new.step - session.study.points.count > MADE_AT_ONCE:
            return session.work("Change the caption", lambda fit, _: written(fit.study), report, slow=True)
        return session.edit("Change the caption", written, report=report)

    rows: list[tuple[str, QWidget]] = [
        ("Words", words),
        ("At step", step),
        ("At hand", row(*choices)),
        ("Stays", row(*stays.values())),
        ("", plain_label("It keeps the page, the zoom and the model that are on screen now.")),
    ]
    dialog = FormDialog(parent, "Caption", rows, apply)
    step.refused.connect(dialog.notice.tell)
    dialog.resize(_WIDTH, dialog.sizeHint().height())
    dialog.open()
