import io
from operator import attrgetter

import pyqtgraph as pg
import pytest
from openpyxl import Workbook
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from bayescope.data.tables import ReadOptions, read_table, text
from bayescope_gui.dialogs.import_table import ImportDialog

TABLE = b"Title\na,b,c\n1,2,3\n4,NA,6\n7,8,9\n"


@pytest.fixture
def opened(qtbot):
    dialogs = []

    def open_dialog(source, wait=True):
        dialog = ImportDialog(source, "table.csv", ReadOptions(), None)
        qtbot.addWidget(dialog)
        dialogs.append(dialog)
        dialog.open()
        if wait:
            settle(qtbot, dialog)
        return dialog

    yield open_dialog
    for dialog in dialogs:
        dialog.worker.close()


def settle(qtbot, dialog):
    qtbot.waitUntil(lambda: not dialog.worker.busy, timeout=20_000)


def press(qtbot, dialog, widget, key):
    qtbot.keyClick(widget, key)
    settle(qtbot, dialog)


def pick(qtbot, dialog, option, text):
    box = dialog.form.boxes[option]
    box.showPopup()
    view = box.view()
    place = view.visualRect(view.model().index(box.findText(text), 0)).center()
    QTest.mouseMove(view.viewport(), place)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    settle(qtbot, dialog)


def accepted(dialog):
    return dialog.result() == QDialog.DialogCode.Accepted


def test_it_shows_the_points_and_what_was_skipped(opened):
    dialog = opened(TABLE)
    assert dialog.message.text() == "2 rows, 1 skipped."
    assert "line 4" in dialog.notes.toPlainText()
    assert sorted(dialog.plot.points.getData()[1]) == [2, 8]
    assert [dialog.table.item(row, 0).font().italic() for row in range(5)] == [True, True, False, True, False]
    assert not dialog.form.header_row.isVisible()


@pytest.mark.parametrize("focus", ["table", "notes", "form.more"])
def test_enter_accepts_wherever_the_focus_is(qtbot, opened, focus):
    dialog = opened(TABLE)
    qtbot.keyClick(attrgetter(focus)(dialog), Qt.Key.Key_Return)
    assert accepted(dialog)


def test_enter_before_the_preview_waits_for_it(qtbot, opened):
    dialog = opened(TABLE, wait=False)
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert not accepted(dialog)
    settle(qtbot, dialog)
    assert accepted(dialog)


def test_choosing_a_column_changes_the_options(qtbot, opened):
    dialog = opened(TABLE)
    press(qtbot, dialog, dialog.form.boxes["y"], Qt.Key.Key_Down)
    qtbot.mouseClick(dialog.ok, Qt.MouseButton.LeftButton)
    assert accepted(dialog)
    assert read_table(TABLE, dialog.options).y.tolist() == [3, 6, 9]


def test_choosing_the_other_axis_column_swaps_the_two(qtbot, opened):
    dialog = opened(TABLE)
    press(qtbot, dialog, dialog.form.boxes["x"], Qt.Key.Key_Down)
    assert (dialog.options.x, dialog.options.y) == ("b", "a")


def test_the_header_line_can_be_overridden(qtbot, opened):
    dialog = opened(TABLE)
    qtbot.mouseClick(dialog.form.more, Qt.MouseButton.LeftButton, pos=QPoint(8, dialog.form.more.height() // 2))
    assert dialog.form.header_row.isVisible()
    press(qtbot, dialog, dialog.form.header_row, Qt.Key.Key_Up)
    assert (dialog.options.header_row, dialog.form.boxes["x"].currentText()) == (0, "column 1")


def test_another_sheet_can_be_chosen(qtbot, opened):
    book = Workbook()
    stream = io.BytesIO()
    for sheet, name in ((book.active, "first"), (book.create_sheet("Other"), "second")):
        sheet.append(["x", name])
        sheet.append([1, 2])
    book.save(stream)
    dialog = opened(stream.getvalue())
    press(qtbot, dialog, dialog.form.boxes["sheet"], Qt.Key.Key_Down)
    assert (dialog.options.sheet, dialog.form.boxes["y"].currentText()) == ("Other", "second")


def test_an_ambiguity_must_be_settled_first(qtbot, opened):
    dialog = opened(b"day,y\n03/04/2021,1\n05/04/2021,2\n")
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert not dialog.ok.isEnabled() and not accepted(dialog)
    assert "'03/04/2021'" in dialog.message.text()
    assert [button.text() for button in dialog.answers] == ["Day first", "Month first"]
    qtbot.mouseClick(dialog.answers[1], Qt.MouseButton.LeftButton)
    settle(qtbot, dialog)
    assert dialog.ok.isEnabled() and not dialog.answers
    assert dialog.options.date_order == "mdy"
    assert isinstance(dialog.plot.getAxis("bottom"), pg.DateAxisItem)


@pytest.mark.parametrize(("answer", "rows"), [(0, 6), (1, 8)])
def test_a_doubtful_code_is_settled_with_a_click(qtbot, opened, answer, rows):
    dialog = opened(b"t,v\n1,20.1\n2,85\n3,20.4\n4,20.2\n5,85\n6,20.9\n7,21.3\n8,21.0\n")
    assert [button.text() for button in dialog.answers] == ["Skip 85", "Keep every value"]
    qtbot.mouseClick(dialog.answers[answer], Qt.MouseButton.LeftButton)
    settle(qtbot, dialog)
    assert (len(dialog.preview.reading.y), dialog.form.missing.text()) == (rows, dialog.options.missing)


def test_codes_can_be_typed_and_a_bad_one_is_refused(qtbot, opened):
    dialog = opened(TABLE)
    dialog.form.more.setChecked(True)
    qtbot.keyClicks(dialog.form.missing, "8")
    settle(qtbot, dialog)
    assert dialog.message.text() == "1 row, 2 skipped."
    press(qtbot, dialog, dialog.form.missing, Qt.Key.Key_Z)
    press(qtbot, dialog, dialog.form.missing, Qt.Key.Key_Return)
    assert "8z" in dialog.message.text() and not accepted(dialog)
    press(qtbot, dialog, dialog.form.missing, Qt.Key.Key_Backspace)
    press(qtbot, dialog, dialog.form.missing, Qt.Key.Key_Return)
    assert accepted(dialog) and dialog.options.missing == "8"


def test_choosing_the_encoding_restores_the_names(qtbot, opened):
    dialog = opened("Время;Масса\n1;2\n3;4\n".encode("cp1251"))
    dialog.form.more.setChecked(True)
    qtbot.keyClicks(dialog.form.boxes["encoding"], "Cy")
    settle(qtbot, dialog)
    assert dialog.form.boxes["y"].currentText() == "Масса"


def test_a_joined_date_stays_x_when_y_is_changed(qtbot, opened):
    dialog = opened(b"Year,Month,a,b\n2020,11,1.5,5\n2020,12,2.5,7\n2021,1,2.0,6\n")
    press(qtbot, dialog, dialog.form.boxes["y"], Qt.Key.Key_Down)
    assert (dialog.form.boxes["x"].currentText(), dialog.form.boxes["y"].currentText()) == ("Year+Month", "b")
    assert [dialog.table.horizontalHeaderItem(at).text() for at in range(2)] == ["x: Year", "x: Month"]


def test_times_are_plotted_as_they_are_written(opened):
    dialog = opened(b"t,v\n1970-01-01 03:00+02:00,1\n")
    assert dialog.plot.points.getData()[0].tolist() == [3 * 3600]


def test_an_ambiguity_deep_in_the_file_is_found(opened, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 1000)
    dialog = opened(b"x;y\n" + b"1;2\n" * 1000 + b"1;1,234\n")
    assert "Line 1002" in dialog.message.text()
    assert not dialog.ok.isEnabled()


def test_a_source_that_cannot_be_read_gives_the_reason(opened, tmp_path):
    for source, reason in ((b"", "empty"), (tmp_path / "absent.csv", "absent.csv")):
        dialog = opened(source)
        assert reason in dialog.message.text()
        assert not dialog.ok.isEnabled()


def test_users_text_stays_plain(opened):
    name = "$5 <b> & 50%_x"
    dialog = opened(f"x,{name}\n1,2\n2,\n3,4\n".encode())
    assert dialog.form.boxes["y"].currentText() == name
    assert dialog.plot.getAxis("left").label.toPlainText().strip() == name
    assert name in dialog.notes.toPlainText()
    assert dialog.message.textFormat() == Qt.TextFormat.PlainText


def test_the_plot_follows_the_palette(opened):
    dialog = opened(TABLE)
    dialog.setPalette(QPalette(QColor("#333333"), QColor("#222222")))
    assert dialog.plot.backgroundBrush().color() == dialog.palette().color(QPalette.ColorRole.Base)
    assert dialog.plot.backgroundBrush().color().lightness() < 128


def test_it_fits_a_small_screen_and_every_control_is_described(opened):
    dialog = opened(("x," + "long " * 200 + "\n1,2\n").encode())
    dialog.form.more.setChecked(True)
    size = dialog.size().expandedTo(dialog.minimumSizeHint())
    assert size.width() <= 1280 and size.height() <= 680
    controls = [
        *dialog.form.boxes.values(),
        dialog.form.header_row,
        dialog.form.more,
        dialog.table,
        dialog.plot,
        dialog.notes,
    ]
    controls.append(dialog.form.missing)
    assert all(control.accessibleName() and control.toolTip() for control in controls)


def test_the_wheel_passes_over_a_choice_that_is_not_in_focus(qtbot, opened):
    dialog = opened(TABLE)
    box = dialog.form.boxes["y"]
    QTest.wheelEvent(dialog.windowHandle(), box.mapTo(dialog, box.rect().center()), QPoint(0, -120))
    settle(qtbot, dialog)
    assert box.currentText() == "b"


def visible(dialog):
    return [option for option, box in dialog.form.boxes.items() if box.isVisible()]


def test_a_quantity_shows_only_the_choices_that_apply(qtbot, opened):
    dialog = opened(b"page,visits,sales\nA,10,3\nB,20,4\nA,10,2\n")
    assert visible(dialog) == ["quantity", "x", "others", "y", "sd"]
    boxes = dialog.form.boxes
    pick(qtbot, dialog, "quantity", "A proportion")
    press(qtbot, dialog, boxes["by"], Qt.Key.Key_P)
    press(qtbot, dialog, boxes["trials"], Qt.Key.Key_V)
    assert visible(dialog) == ["quantity", "y", "trials", "by"]
    assert dialog.message.text() == "3 rows, 0 skipped. 9 successes in 40 trials."
    assert list(dialog.plot.bars.opts["height"]) == [0.25, 0.2]
    assert dialog.options == ReadOptions(quantity="proportion", trials="visits", by="page")
    press(qtbot, dialog, boxes["quantity"], Qt.Key.Key_Down)
    assert visible(dialog) == ["quantity", "y", "exposure", "by"]


def test_one_column_of_words_leads_to_a_proportion(qtbot, opened):
    dialog = opened(b"toss\nW\nL\nW\n")
    assert dialog.form.boxes["quantity"].currentText() == "A proportion"
    assert [button.text() for button in dialog.answers] == ["“W” is the success", "“L” is the success"]
    qtbot.mouseClick(dialog.answers[0], Qt.MouseButton.LeftButton)
    settle(qtbot, dialog)
    assert list(dialog.plot.bars.opts["height"]) == [2, 1]
    assert not dialog.table.item(1, 0).font().italic()
    press(qtbot, dialog, dialog.form.boxes["success"], Qt.Key.Key_Down)
    assert dialog.preview.reading.y.tolist() == [0, 1, 0]
    press(qtbot, dialog, dialog.form.boxes["quantity"], Qt.Key.Key_Home)
    assert (dialog.options.quantity, dialog.ok.isEnabled()) == (None, False)


def test_a_lone_word_can_be_called_the_failure_and_a_first_line_an_outcome(qtbot, opened):
    dialog = opened(b"toss\nL\nL\nL\n")
    qtbot.mouseClick(dialog.answers[1], Qt.MouseButton.LeftButton)
    settle(qtbot, dialog)
    assert dialog.preview.reading.y.tolist() == [0, 0, 0]
    dialog = opened(b"L\nW\nW\nW\n")
    for text_on_button in ("No header", "“W” is the success"):
        qtbot.mouseClick(next(b for b in dialog.answers if b.text() == text_on_button), Qt.MouseButton.LeftButton)
        settle(qtbot, dialog)
    assert dialog.preview.reading.y.tolist() == [0, 1, 1, 1]


def shown_boxes(dialog):
    return {option: box.currentText() for option, box in dialog.form.boxes.items() if box.isVisible()}


def test_a_detected_yes_no_is_shown_as_such_and_can_be_turned_into_numbers(qtbot, opened):
    source = b"dose,dead\n" + b"".join(b"%d,%d\n" % (dose, dose > 4) for dose in range(8))
    dialog = opened(source)
    assert shown_boxes(dialog) == {"quantity": "Yes/no against x", "x": "dose", "y": "dead", "trials": "1 in each row"}
    assert dialog.message.text() == "8 rows, 0 skipped. 3 successes in 8 trials."
    pick(qtbot, dialog, "quantity", "y against x")
    assert shown_boxes(dialog) == {"quantity": "y against x", "x": "dose", "y": "dead", "sd": "None"}
    assert read_table(source, dialog.options).counts is None


@pytest.mark.parametrize(("holds", "size"), [("Yes/no against x", "trials"), ("Counts against x", "exposure")])
def test_counts_against_x_are_plotted_over_their_size(qtbot, opened, holds, size):
    dialog = opened(b"dose,animals,deaths\n0.5,4,0\n1.5,4,1\n2.5,4,3\n")
    pick(qtbot, dialog, "quantity", holds)
    pick(qtbot, dialog, size, "animals")
    assert [shown_boxes(dialog)[option] for option in ("x", "y", size)] == ["dose", "deaths", "animals"]
    assert sorted(dialog.plot.points.getData()[1]) == [0, 0.25, 0.75]


def test_which_word_counts_against_x_is_asked_and_forgotten_with_its_column(qtbot, opened):
    rows = (b"%d,%s,%d.5\n" % (dose, b"dead" if dose > 4 else b"alive", dose) for dose in range(8))
    dialog = opened(b"dose,state,mass\n" + b"".join(rows))
    pick(qtbot, dialog, "y", "state")
    qtbot.mouseClick(dialog.answers[1], Qt.MouseButton.LeftButton)
    settle(qtbot, dialog)
    assert dialog.preview.reading.y.sum() == 3
    assert shown_boxes(dialog)["success"] == "dead"
    pick(qtbot, dialog, "y", "mass")
    assert (dialog.preview.reading.y_name, dialog.preview.reading.counts) == ("mass", None)
