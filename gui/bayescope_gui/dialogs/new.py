"""File ▸ New: what an empty study is about."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QGridLayout, QLineEdit, QStackedWidget, QVBoxLayout, QWidget

from bayescope.arrays import Span
from bayescope.models.columns import MAX_GROUPS, Columns, Outcomes
from bayescope.study.fresh import blank, own_quantity
from bayescope.study.sides import COIN
from bayescope.study.study import Study
from bayescope.words import parse_number
from bayescope_gui.dialogs.form import ok_and_cancel
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import Choice
from bayescope_gui.widgets.labels import Notice, plain_label
from bayescope_gui.widgets.layouts import row

_LONGEST_NAME = 100


def _line(name: str, tip: str, placeholder: str) -> QLineEdit:
    return described(QLineEdit(placeholderText=placeholder, maxLength=_LONGEST_NAME), name, tip)


def _words_in(box: QLineEdit) -> str:
    return " ".join(box.text().split())


class _AxisBoxes:
    def __init__(self, axis: str, example: str) -> None:
        self._axis = axis
        self.name = _line(f"Name of {axis}", f"What {axis} measures, with its unit", f"such as {example}")
        self.low = described(QLineEdit("0"), f"{axis} from", f"Where the {axis} axis begins")
        self.high = described(QLineEdit("10"), f"{axis} to", f"Where the {axis} axis ends")

    @property
    def label(self) -> str:
        return _words_in(self.name) or self._axis

    @property
    def span(self) -> Span:
        try:
            return parse_number(self.low.text()), parse_number(self.high.text())
        except ValueError as error:
            raise ValueError(f"in the range of {self.label}, {error}") from error


class _Page(QWidget):
    """The boxes for one kind of study. `first` takes the keys."""

    first: QWidget

    def study(self) -> Study:
        raise NotImplementedError


class _AxesPage(_Page):
    """For y against x. With a `quantity`, y is a count: its axis begins at 0, and that of yes or no is fixed."""

    def __init__(self, x_example: str, y_example: str, quantity: str | None = None) -> None:
        super().__init__()
        self._x = _AxisBoxes("x", x_example)
        self._y = _AxisBoxes("y", y_example)
        self._counts = Outcomes(quantity) if quantity else None
        self._y.low.setEnabled(not quantity)
        if quantity == "proportion":
            self._y.high.setText("1")
            self._y.high.setEnabled(False)
        self.first = self._x.name
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for column, heading in enumerate(("Name", "From", "To"), 1):
            grid.addWidget(plain_label(heading), 0, column)
        for line, (title, axis) in enumerate({"Across, x": self._x, "Up, y": self._y}.items(), 1):
            for column, widget in enumerate((plain_label(title), axis.name, axis.low, axis.high)):
                grid.addWidget(widget, line, column)
        grid.addWidget(plain_label("The axes grow if a point lies outside them."), grid.rowCount(), 0, 1, -1)
        grid.setRowStretch(grid.rowCount(), 1)
        for column, stretch in enumerate((0, 5, 2, 2)):
            grid.setColumnStretch(column, stretch)

    def study(self) -> Study:
        return blank(Columns(self._x.label, self._y.label, counts=self._counts), self._x.span, self._y.span)


class _QuantityPage(_Page):
    """A name and the groups. A subclass adds its own rows to `form`."""

    def __init__(self, example: str) -> None:
        super().__init__()
        self._name = _line("Name", "What each outcome records", f"such as {example}")
        self._groups = _line("Groups", "Names with commas between. Each has its own value", "optional, such as A, B")
        self._groups.setMaxLength(MAX_GROUPS * _LONGEST_NAME)
        self.first = self._name
        self.form = QFormLayout(self)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.addRow("Name", self._name)
        self.form.addRow("Groups", self._groups)

    def _group_names(self) -> tuple[str, ...]:
        names = tuple(name.strip() for name in _words_in(self._groups).split(",") if name.strip())
        if len(names) == 1:
            raise ValueError("name two or more groups with commas between, or leave the box empty")
        return names


class _ProportionPage(_QuantityPage):
    def __init__(self) -> None:
        super().__init__("toss")
        self._success = _line("Success", "The outcome whose proportion is wanted", COIN.success)
        self._failure = _line("Failure", "The other outcome", COIN.failure)
        self.form.addRow("Outcomes", row(self._success, "or", self._failure))
        self.form.addRow(plain_label("The proportion is that of the first outcome."))

    def study(self) -> Study:
        success = _words_in(self._success)
        failure = _words_in(self._failure)
        if not (success or failure):
            success = COIN.success
            failure = COIN.failure
        if success.casefold() == failure.casefold():
            raise ValueError("the two outcomes must have different names")
        outcomes = Outcomes("proportion", success=success or None, failure=failure or None, groups=self._group_names())
        return own_quantity(outcomes, _words_in(self._name))


class _RangePage(_QuantityPage):
    """For a quantity that has units, so that only the user knows what is plausible."""

    def __init__(self, quantity: str, example: str) -> None:
        super().__init__(example)
        self._quantity = quantity
        self._low = _line("Plausible from", f"The lowest {quantity} that would not surprise you", "optional")
        self._high = _line("Plausible to", f"The highest {quantity} that would not surprise you", "optional")
        self.form.addRow("Plausible from", row(self._low, "to", self._high))
        self.form.addRow(plain_label("These set the prior. Without them, it is weak and follows the data."))

    def _plausible(self) -> Span | None:
        low = _words_in(self._low)
        high = _words_in(self._high)
        if bool(low) != bool(high):
            raise ValueError("give both ends of the plausible values, or neither")
        return (parse_number(low), parse_number(high)) if low else None

    def study(self) -> Study:
        outcomes = Outcomes(self._quantity, groups=self._group_names())
        return own_quantity(outcomes, _words_in(self._name), self._plausible())


class _Kind(NamedTuple):
    title: str
    page: Callable[[], _Page]


_KINDS = {
    "regression": _Kind("y against x", partial(_AxesPage, "height (cm)", "weight (kg)")),
    "binomial": _Kind("Yes or no against x", partial(_AxesPage, "hours of study", "passed", "proportion")),
    "poisson": _Kind("Counts against x", partial(_AxesPage, "age (years)", "faults", "rate")),
    "proportion": _Kind("A proportion: how often one of two outcomes occurs", _ProportionPage),
    "rate": _Kind("A rate: events per unit of time, or of any exposure", partial(_RangePage, "rate", "calls")),
    "mean": _Kind("A mean: the value behind noisy measurements", partial(_RangePage, "mean", "height (cm)")),
}


class NewDialog(QDialog):
    """Asks what an empty study is about. Once it is accepted, `begin` gets that study."""

    def __init__(self, parent: QWidget, begin: Callable[[Study], object]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("New study")
        self._begin = begin
        titles = {key: kind.title for key, kind in _KINDS.items()}
        self._kind = Choice("Learn about", "What is unknown", titles, self._show_page)
        self._pages = {key: kind.page() for key, kind in _KINDS.items()}
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
        self.notice = Notice()
        layout = QVBoxLayout(self)
        for widget in (row("Learn about", self._kind, stretch=True), self._stack, self.notice, ok_and_cancel(self)):
            layout.addWidget(widget)
        self.setMinimumWidth(480)
        self.resize(self.minimumSizeHint())
        self._page.first.setFocus()

    @property
    def _page(self) -> _Page:
        return self._pages[self._kind.currentData()]

    def _show_page(self, _: str) -> None:
        """The list keeps the keys if it has them, so that its arrows can pass over a kind."""
        self._stack.setCurrentWidget(self._page)
        self.notice.tell("")
        if not self._kind.hasFocus():
            self._page.first.setFocus()

    def accept(self) -> None:
        try:
            study = self._page.study()
        except ValueError as error:
            self.notice.tell(str(error))
            self.resize(self.width(), self.heightForWidth(self.width()))
            return
        super().accept()
        self._begin(study)
