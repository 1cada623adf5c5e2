"""The import dialog's controls: one for each field of `ReadOptions`."""

from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSpinBox,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from bayescope.data.tables import AmbiguityError, Preview, ReadOptions
from bayescope.data.tables.options import CLOCKS, COLUMN_OPTIONS, DATE_ORDERS, SEPARATORS, family_of
from bayescope.words import counted
from bayescope_gui.widgets.accessibility import described


class _Field(NamedTuple):
    title: str
    tip: str


_FIELDS = {
    "quantity": _Field(
        "Tab&le holds", "Numbers, yes/no or counts against x; or data about one unknown quantity, with no x"
    ),
    "x": _Field("&x column", "The input: numbers or dates"),
    "others": _Field(
        "More i&nputs", "Further columns that y depends on: numbers, or text as groups. Pick each in turn"
    ),
    "y": _Field("&y column", "The output, or the outcomes, counts or measurements"),
    "sd": _Field("Noise s&d", "A column of each point's known noise standard deviation, if there is one"),
    "trials": _Field("Tr&ials", "The column of the trials, if y counts the successes in several"),
    "success": _Field("Su&ccess", "Which of the two words counts"),
    "exposure": _Field("Expos&ure", "The column of the time or the amount in which the events were counted"),
    "by": _Field("&Groups", "The column that sorts the rows into groups, each with its own quantity"),
    "sheet": _Field("&Sheet", "The sheet of the workbook that holds the table"),
    "header_row": _Field("&Header line", "The line that names the columns; 0 if none does"),
    "separator": _Field("Se&parator", "What separates the cells of a line"),
    "decimal": _Field("Decimal &mark", "Settles whether 1,234 is about one or over a thousand"),
    "date_order": _Field("Date o&rder", "Settles whether 03/04/2021 is in April or in March"),
    "clock": _Field("&Times", "Settles whether 25:30 is hours and minutes, or minutes and seconds"),
    "missing": _Field("Missing &values", "Codes such as -999,-888 in place of those that are found, or none"),
    "encoding": _Field("&Encoding", "The text's encoding, if names look garbled"),
}
_CHOICES = {
    "separator": {mark: name.capitalize() for name, mark in SEPARATORS.items()},
    "decimal": {".": "Point (1.5)", ",": "Comma (1,5)"},
    "date_order": {order: words.capitalize() for order, words in DATE_ORDERS.items()},
    "clock": {clock: words.capitalize() for clock, words in CLOCKS.items()},
    "encoding": {
        "utf-8": "UTF-8",
        "utf-16-le": "UTF-16",
        "cp1252": "Western (cp1252)",
        "cp1250": "Central European (cp1250)",
        "cp1251": "Cyrillic (cp1251)",
        "cp1253": "Greek (cp1253)",
        "cp1254": "Turkish (cp1254)",
        "cp1255": "Hebrew (cp1255)",
        "cp1256": "Arabic (cp1256)",
        "cp1257": "Baltic (cp1257)",
        "cp1258": "Vietnamese (cp1258)",
        "cp874": "Thai (cp874)",
        "cp932": "Japanese (Shift JIS)",
        "gb18030": "Simplified Chinese (GB 18030)",
        "cp950": "Traditional Chinese (Big5)",
        "cp949": "Korean (cp949)",
        "cp850": "DOS (cp850)",
        "mac-roman": "Mac Roman",
    },
}
_MAIN_FIELDS = ("quantity", "x", "others", "y", "sd", "trials", "success", "exposure", "by", "sheet")
_HOLDS = {
    None: "y against x",
    "binomial": "Yes/no against x",
    "poisson": "Counts against x",
    "proportion": "A proportion",
    "rate": "A rate",
    "mean": "A mean",
}
"""What a table can hold: plain numbers, a family that counts, or a quantity."""
_COLUMNS_OF = {
    None: ("x", "y", "sd"),
    "binomial": ("x", "y", "trials"),
    "poisson": ("x", "y", "exposure"),
    "proportion": ("y", "trials", "by"),
    "rate": ("y", "exposure", "by"),
    "mean": ("y", "by"),
}
_WITHOUT_COLUMN = {"sd": "None", "trials": "1 in each row", "exposure": "1 in each row", "by": "None"}
_OVERRIDES_PER_ROW = 4
_AUTOMATIC_LINE = -1
_LAST_LINE = 99_999_999
_Items = dict[str | None, str]
"""The texts of a drop-down list, by the option's value."""


def holds(options: ReadOptions) -> str | None:
    """What these options say that a table holds: a quantity, a family that counts, or None for plain numbers."""
    return options.quantity or (family_of(options.counted) if options.counted else None)


def answer_text(option: str, choice: str) -> str:
    """The words on a button that settles an ambiguity by setting `option` to `choice`."""
    if option == "missing":
        return "Keep every value" if choice == "none" else f"Skip {choice.replace(',', ', ')}"
    if option in ("success", "failure"):
        return f"“{choice}” is {'the success' if option == 'success' else 'the failure'}"
    if option == "header_row":
        return "No header" if choice == "0" else f"Line {choice} is the header"
    return _CHOICES.get(option, {}).get(choice, f"Column {choice}")


def _labelled(option: str, control: QWidget) -> QWidget:
    title, tip = _FIELDS[option]
    label = QLabel(title)
    label.setBuddy(control)
    field = QWidget()
    column = QVBoxLayout(field)
    column.setContentsMargins(0, 0, 0, 0)
    column.addWidget(label)
    column.addWidget(described(control, title.replace("&", ""), tip))
    return field


def _override_items(option: str, given: str | None, found: str | None) -> _Items:
    """Automatic, with what the reader found; then a given value that is not among the choices; then those."""
    choices = _CHOICES[option]
    items: _Items = {None: "Automatic"}
    if given:
        items[given] = given
    elif found in choices:
        items[None] = f"Automatic: {choices[found].lower()}"
    return items | choices


def _words(preview: Preview) -> list[str]:
    """Those that y is written in, if it is."""
    if isinstance(preview.problem, AmbiguityError) and preview.problem.option == "success":
        return list(preview.problem.choices)
    outcomes = (preview.reading.outcomes or preview.reading.counts) if preview.reading else None
    return [word for word in (outcomes.success, outcomes.failure) if word] if outcomes else []


def _table_items(option: str, preview: Preview) -> _Items:
    """The quantities, or the sheets, the words or the columns that the table has."""
    if option == "quantity":
        return _HOLDS
    if option == "success":
        return {word: word for word in _words(preview)}
    if option == "sheet":
        return {name: name for name in preview.sheets}
    items: _Items = {}
    if option == "x" and preview.joined:
        items[preview.joined.option] = preview.joined.name
    elif option in _WITHOUT_COLUMN:
        items[None] = _WITHOUT_COLUMN[option]
    return items | {column.option: column.name for column in preview.columns}


def _fill(box: QComboBox, items: _Items, current: str | None) -> None:
    box.clear()
    for value, text in items.items():
        box.addItem(text, value)
    box.setCurrentIndex(list(items).index(current) if current in items else -1)


def _fill_others(box: QComboBox, preview: Preview) -> None:
    """The first item sums up the rest, which are ticked if they are inputs."""
    options = preview.options
    taken = {options.x, options.y} - set(options.others)
    names: _Items = {column.option: column.name for column in preview.columns if column.option not in taken}
    chosen = [names.get(other, other) for other in options.others]
    summary = counted(len(chosen), "column") if len(chosen) > 1 else "".join(chosen) or "None"
    _fill(box, {None: summary, **names}, None)
    for index, option in enumerate(names, 1):
        ticked = Qt.CheckState.Checked if option in options.others else Qt.CheckState.Unchecked
        box.setItemData(index, ticked, Qt.ItemDataRole.CheckStateRole)
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0))


def _automatic_header_text(given: int | None, found: int | None) -> str:
    if given is not None or found is None:
        return "Automatic"
    return f"Automatic: {found or 'none'}"


class ImportForm(QWidget):
    """The columns to read and, under More options, whatever else can be overridden.

    Attributes
    ----------
    boxes : dict of QComboBox
        By the field of `ReadOptions` that each sets.
    """

    chosen = Signal(str, object)
    """The name of a field of `ReadOptions`, and the value that the user gave it. None leaves it to the reader.

    The value for "quantity" is as `holds` gives it.
    """

    def __init__(self, options: ReadOptions) -> None:
        super().__init__()
        self.boxes = {option: self._box(option) for option in (*_MAIN_FIELDS, *_CHOICES)}
        self.boxes["others"].setItemDelegate(QStyledItemDelegate(self))  # a menu's own would not draw the ticks
        self.header_row = QSpinBox(minimum=_AUTOMATIC_LINE, maximum=_LAST_LINE)
        self.header_row.setSpecialValueText("Automatic")
        self.show_header_row(options.header_row)
        self.header_row.valueChanged.connect(self._choose_header_row)
        self.missing = QLineEdit(options.missing or "", placeholderText="Automatic")
        self.missing.textEdited.connect(lambda text: self.chosen.emit("missing", text.strip() or None))
        controls = {**self.boxes, "header_row": self.header_row, "missing": self.missing}
        self._fields = {option: _labelled(option, controls[option]) for option in _FIELDS}
        self.more = described(
            QCheckBox("More &options"),
            "More options",
            "Override how lines, numbers, dates, missing values and text are read",
        )
        self._lay_out()
        self._show_fields(options, in_words=False)
        self.more.setChecked(any(getattr(options, name) is not None for name in _FIELDS if name not in _MAIN_FIELDS))

    def _box(self, option: str) -> QComboBox:
        box = QComboBox(minimumContentsLength=12)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.activated.connect(lambda index: self.chosen.emit(option, box.itemData(index)))
        return box

    def _lay_out(self) -> None:
        main_row = QHBoxLayout()
        for option in _MAIN_FIELDS:
            main_row.addWidget(self._fields[option], 1)
        main_row.addWidget(self.more, 0, Qt.AlignmentFlag.AlignBottom)
        overrides = QWidget()
        grid = QGridLayout(overrides)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, option in enumerate(option for option in _FIELDS if option not in _MAIN_FIELDS):
            row, column = divmod(place, _OVERRIDES_PER_ROW)
            grid.addWidget(self._fields[option], row, column)
            grid.setColumnStretch(column, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(main_row)
        layout.addWidget(overrides)
        overrides.hide()
        self._fields["sheet"].hide()
        self._fields["others"].hide()
        self.more.toggled.connect(overrides.setVisible)

    def _show_fields(self, options: ReadOptions, in_words: bool) -> None:
        for option in COLUMN_OPTIONS:
            self._fields[option].setVisible(option in _COLUMNS_OF[holds(options)])
        self._fields["success"].setVisible(in_words)
        self._fields["date_order"].setEnabled(options.quantity is None)

    def _choose_header_row(self, line: int) -> None:
        self.chosen.emit("header_row", None if line == _AUTOMATIC_LINE else line)

    def show_header_row(self, line: int | None) -> None:
        """Show this header line, or Automatic for None, without reporting it."""
        with QSignalBlocker(self.header_row):
            self.header_row.setValue(_AUTOMATIC_LINE if line is None else line)

    def display(self, options: ReadOptions, preview: Preview) -> None:
        """Show what the user has chosen, and what the preview made of the rest."""
        for option, box in self.boxes.items():
            found = holds(preview.options) if option == "quantity" else getattr(preview.options, option)
            if option in _CHOICES:
                given = getattr(options, option)
                _fill(box, _override_items(option, given, found), given)
            elif option == "others":
                _fill_others(box, preview)
            else:
                _fill(box, _table_items(option, preview), found)
        self.header_row.setSpecialValueText(_automatic_header_text(options.header_row, preview.options.header_row))
        self._show_fields(preview.options, in_words=bool(_words(preview)))
        spare = len(preview.columns) > 2 or bool(preview.options.others)
        self._fields["others"].setVisible(spare and preview.options.quantity is None)
        self._fields["sheet"].setVisible(len(preview.sheets) > 1)
        for option in ("separator", "encoding"):
            self._fields[option].setEnabled(not preview.sheets)
        codes = options.missing or ""
        if self.missing.text().strip() != codes:
            self.missing.setText(codes)
