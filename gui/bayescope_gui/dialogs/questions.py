"""Typing a reading or a limit. The mouse then drags it on the prediction."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from bayescope.data.dates import transform_of
from bayescope.models.validation import checked_replicates
from bayescope.study.asking import plotted_columns
from bayescope.study.questions import Questions
from bayescope.words import parse_number
from bayescope_gui.dialogs.form import FormDialog
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described

_SEVERAL = "Several go with semicolons between"


def _box(name: str, tip: str, texts: Iterable[str], placeholder: str = "empty for none") -> QLineEdit:
    return described(QLineEdit("; ".join(texts), placeholderText=placeholder), name, tip)


def _written(values: Iterable[float | None]) -> list[str]:
    return [f"{value:.15g}" for value in values if value is not None]


def _values(box: QLineEdit, parse: Callable[[str], float] = parse_number) -> tuple[float, ...]:
    return tuple(parse(part) for part in box.text().split(";") if part.strip())


def _ask(
    session: Session, parent: QWidget, title: str, boxes: list[QLineEdit], change: Callable[[Questions], Questions]
) -> None:
    def apply() -> None:
        session.show(session.study.showing(questions=change(session.study.view.questions)))

    rows = [(box.accessibleName(), box) for box in boxes]
    dialog = FormDialog(parent, title, rows, lambda report: session.attempt(apply, report))
    boxes[0].setFocus()
    boxes[0].selectAll()
    dialog.open()


def ask_for_readings(session: Session, parent: QWidget) -> None:
    """Open a dialog that sets or removes the readings whose x is wanted."""
    study = session.study
    family = study.engine.family
    asked = study.view.questions
    name = "Probability or rate" if family.whole else "Reading"
    readings = _box(name, f"A value of {study.columns.y}. {_SEVERAL}", _written(asked.readings))
    replicates = _box("Mean of", "How many replicates each reading is the mean of", [str(asked.replicates)], "1")
    sd = _box("sd of one", "The known sd of one replicate", _written([asked.reading_sd]), "")

    def change(questions: Questions) -> Questions:
        return replace(
            questions,
            readings=_values(readings),
            replicates=1 if family.whole else checked_replicates(parse_number(replicates.text().strip() or "1")),
            reading_sd=parse_number(sd.text()) if family.needs_sd and readings.text().strip() else None,
        )

    boxes = [readings]
    if not family.whole:
        boxes.append(replicates)
    if family.needs_sd:
        boxes.append(sd)
    _ask(session, parent, "What x gave this reading?", boxes, change)


def ask_for_limits(session: Session, parent: QWidget) -> None:
    """Open a dialog that sets or removes the limits, and the x by which their chances are wanted."""
    study = session.study
    asked = study.view.questions
    columns = plotted_columns(study)
    transform = transform_of(columns.plain)
    limits = _box("Limit", f"A value of {study.columns.y}. {_SEVERAL}", _written(asked.limits))
    deadlines = _box(
        "Chance by",
        f"The chance of reaching the limit by this {columns.x} is given. {_SEVERAL}",
        map(transform.format, asked.deadlines),
        "a date, if wanted" if columns.time_unit else "an x, if wanted",
    )

    def change(questions: Questions) -> Questions:
        return replace(questions, limits=_values(limits), deadlines=_values(deadlines, transform.parse))

    _ask(session, parent, "When is the limit reached?", [limits, deadlines], change)
