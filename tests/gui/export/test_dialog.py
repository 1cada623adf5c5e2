import threading

import pytest
from PIL import Image
from PySide6.QtCore import QCoreApplication, QSettings, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QFileDialog, QLineEdit, QMessageBox

from bayescope.export.style import PRESETS
from bayescope.scene.context import ViewState
from bayescope.scene.theme import THEMES
from bayescope.study.fit import Fit
from bayescope_gui.dialogs import export as export_dialog
from bayescope_gui.dialogs.clipboard import copy, figure_of, summary_of
from bayescope_gui.state.jobs import wait_for_dismissed_jobs
from tests.core.export.studies import lesson, named, told

PATIENCE = 20_000


@pytest.fixture
def opened(qtbot, tmp_path, tmp_path_factory, monkeypatch):
    """Opens the dialog, with settings of its own and with Qt's own file chooser in `tmp_path`."""
    settings = str(tmp_path_factory.mktemp("settings") / "settings.ini")
    for module in ("files", "export_form"):
        monkeypatch.setattr(
            f"bayescope_gui.dialogs.{module}.QSettings", lambda: QSettings(settings, QSettings.Format.IniFormat)
        )
    monkeypatch.chdir(tmp_path)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    dialogs = []

    def opened(study=None, theme="light"):
        dialog = export_dialog.ExportDialog(Fit(study or lesson("line", 3), blocking=False), ViewState(), theme)
        qtbot.addWidget(dialog)
        dialogs.append(dialog)
        dialog.open()
        return dialog

    opened.settings = settings
    yield opened
    dialogs.clear()


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def pick(qtbot, box, key):
    qtbot.keyClick(box, Qt.Key.Key_Home)
    for _ in range(box.findData(key)):
        qtbot.keyClick(box, Qt.Key.Key_Down)
    assert box.currentData() == key


def enter(qtbot, field, text):
    qtbot.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Tab)
    if isinstance(field, QAbstractSpinBox):
        field.interpretText()  # without a window manager, no loss of focus ends the edit


def shown(dialog, kind):
    return next((child for child in dialog.findChildren(kind) if child.isVisible()), None)


def export_as(qtbot, dialog, name):
    click(qtbot, dialog.save)
    line = shown(dialog, QFileDialog).findChild(QLineEdit, "fileNameEdit")
    line.selectAll()
    qtbot.keyClicks(line, name)
    qtbot.keyClick(line, Qt.Key.Key_Return)


def await_preview(qtbot, dialog, words):
    qtbot.waitUntil(lambda: words in dialog.about.text(), timeout=PATIENCE)


def test_it_opens_on_the_figure_on_screen_and_exports_it(qtbot, opened, tmp_path):
    dialog = opened(theme="dark")
    await_preview(qtbot, dialog, "pixels")
    assert dialog.preview.picture.image.pixelColor(0, 0).name() == THEMES["dark"].paper
    assert dialog.form.request().steps == (3,)
    with qtbot.waitSignal(dialog.exported, timeout=PATIENCE) as signal:
        export_as(qtbot, dialog, "figure")
    assert signal.args == [f"Exported {tmp_path / 'figure.png'}"]
    with Image.open(tmp_path / "figure.png") as image:
        assert "{:,} × {:,} pixels".format(*image.size) in dialog.about.text()
    assert not dialog.isVisible()


def test_the_preview_follows_the_preset_the_unit_and_the_size(qtbot, opened):
    dialog = opened()
    sizes = dialog.form.sizes
    pick(qtbot, sizes.preset, "slide")
    await_preview(qtbot, dialog, "1,920 × 1,080 pixels")
    pick(qtbot, sizes.unit, "px")
    assert (sizes.across.value(), sizes.down.value(), sizes.preset.currentData()) == (1920, 1080, "slide")
    enter(qtbot, sizes.across, "1080")
    enter(qtbot, sizes.dpi, "100")
    await_preview(qtbot, dialog, "1,080 × 1,080 pixels")
    image = dialog.preview.picture.image
    assert (image.width(), sizes.preset.currentData()) == (image.height(), "custom")


@pytest.mark.parametrize(
    ("kind", "about"),
    [
        ("steps", "the last of 6 files"),
        ("storyboard", "pixels"),
        ("animation", "the last of 6 steps"),
        ("numbers", "2 rows"),
        ("report", "one page"),
        ("script", "lines"),
    ],
)
def test_every_kind_has_a_preview_and_fits_a_small_screen(qtbot, opened, kind, about):
    dialog = opened(lesson("one-weight"))
    pick(qtbot, dialog.form.kind, kind)
    await_preview(qtbot, dialog, about)
    assert dialog.form.sizes.isVisible() == (kind not in ("numbers", "report", "script"))
    assert (dialog.width() <= 1280, dialog.height() <= 660) == (True, True)


def test_a_report_is_one_page(qtbot, opened, tmp_path):
    dialog = opened()
    pick(qtbot, dialog.form.kind, "report")
    with qtbot.waitSignal(dialog.exported, timeout=PATIENCE):
        export_as(qtbot, dialog, "result")
    assert "y against x: 3 points" in (tmp_path / "result.html").read_text(encoding="utf-8")


def test_views_can_be_ticked_one_by_one(qtbot, opened):
    dialog = opened()
    pick(qtbot, dialog.form.views, "chosen")
    qtbot.keyClick(dialog.form.view_list, Qt.Key.Key_Home)
    qtbot.keyClick(dialog.form.view_list, Qt.Key.Key_Space)
    assert dialog.form.request().views == ("prediction", "likelihood", "posterior")


def test_settings_are_remembered_but_it_opens_on_the_figure_again(qtbot, opened):
    first = opened()
    pick(qtbot, first.form.format, "pdf")
    pick(qtbot, first.form.sizes.preset, "one-column")
    qtbot.keyClick(first.form.greyscale, Qt.Key.Key_Space)
    expected = first.form.request()
    pick(qtbot, first.form.kind, "script")
    qtbot.keyClick(first, Qt.Key.Key_Escape)
    assert opened().form.request() == expected


@pytest.mark.parametrize(
    "stored", ["{", "[]", '{"format": "x", "table": 1, "unit": 2, "theme": 3, "look": {"dpi": 0}}']
)
def test_damaged_settings_give_the_defaults(opened, stored):
    expected = opened().form.request()
    QSettings(opened.settings, QSettings.Format.IniFormat).setValue("export/options", stored)
    assert opened().form.request() == expected


def test_trouble_shows_in_place_until_it_is_mended(qtbot, opened):
    dialog = opened()
    pick(qtbot, dialog.form.kind, "steps")
    enter(qtbot, dialog.form.steps, "<b>")
    assert ("“<b>” is not a step" in dialog.message.text(), dialog.save.isEnabled()) == (True, False)
    enter(qtbot, dialog.form.steps, "0-2")
    assert (dialog.message.text(), dialog.save.isEnabled()) == ("", True)
    enter(qtbot, dialog.form.sizes.across, "0.5")
    qtbot.waitUntil(lambda: "too small" in dialog.message.text(), timeout=PATIENCE)


@pytest.mark.parametrize("answer", ["&Replace", "Cancel"])
def test_it_asks_before_replacing_numbered_files(qtbot, opened, tmp_path, answer):
    (tmp_path / "s-1.png").write_bytes(b"old")
    dialog = opened()
    pick(qtbot, dialog.form.kind, "steps")
    enter(qtbot, dialog.form.steps, "0,1")
    export_as(qtbot, dialog, "s.png")
    question = shown(dialog, QMessageBox)
    assert "s-1.png exists" in question.text()
    click(qtbot, next(button for button in question.buttons() if button.text().endswith(answer)))
    qtbot.waitUntil(lambda: not dialog.worker.busy, timeout=PATIENCE)
    replaced = (tmp_path / "s-1.png").read_bytes() != b"old"
    assert replaced == (tmp_path / "s-0.png").exists() == (answer == "&Replace")


def test_a_file_that_cannot_be_written_is_reported_and_the_dialog_stays(qtbot, opened, tmp_path):
    (tmp_path / "s-1.png").mkdir()
    dialog = opened()
    pick(qtbot, dialog.form.kind, "steps")
    enter(qtbot, dialog.form.steps, "0,1")
    export_as(qtbot, dialog, "s.png")
    click(qtbot, next(button for button in shown(dialog, QMessageBox).buttons() if "Replace" in button.text()))
    qtbot.waitUntil(lambda: "s-1.png: " in dialog.message.text(), timeout=PATIENCE)
    assert (dialog.isVisible(), dialog.save.isEnabled()) == (True, True)


@pytest.mark.parametrize("button", ["stop", "cancel"])
def test_stopping_or_closing_leaves_no_file_and_no_thread(qtbot, opened, tmp_path, button):
    threads = threading.active_count()
    dialog = opened()
    pick(qtbot, dialog.form.kind, "animation")
    export_as(qtbot, dialog, "long.gif")
    qtbot.waitUntil(lambda: any(tmp_path.iterdir()) and dialog.progress.value() > 0, timeout=PATIENCE)
    with qtbot.assertNotEmitted(dialog.exported):
        click(qtbot, getattr(dialog, button))
        assert dialog.isVisible() == (button == "stop")
        qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    wait_for_dismissed_jobs()
    assert (list(tmp_path.iterdir()), threading.active_count()) == ([], threads)


def test_the_figure_is_copied_at_its_size(qtbot, opened):
    dialog = opened()
    pick(qtbot, dialog.form.sizes.preset, "slide")
    with qtbot.waitSignal(dialog.exported, timeout=PATIENCE):
        click(qtbot, dialog.copy)
    assert QGuiApplication.clipboard().image().size().toTuple() == (1920, 1080)


def test_a_table_is_previewed_as_plain_text_and_copied_as_cells(qtbot, opened):
    dialog = opened(named("$5 <b> & 50%_x"))
    pick(qtbot, dialog.form.kind, "numbers")
    pick(qtbot, dialog.form.table, "points")
    await_preview(qtbot, dialog, "35 rows")
    assert dialog.preview.text.toPlainText().startswith("$5 <b> & 50%_x,")
    with qtbot.waitSignal(dialog.exported, timeout=PATIENCE):
        click(qtbot, dialog.copy)
    assert QGuiApplication.clipboard().text().startswith("$5 <b> & 50%_x\t")


def test_every_control_has_a_name_and_a_tooltip(opened):
    dialog = opened()
    controls = [c for kind in (QComboBox, QAbstractSpinBox, QAbstractButton) for c in dialog.findChildren(kind)]
    controls += [dialog.form.steps, dialog.form.rows, dialog.form.view_list]
    assert [control for control in controls if not (control.accessibleName() and control.toolTip())] == []


def test_the_figure_and_the_summary_are_copied_without_a_dialog(qapp):
    fit = Fit(lesson("line"), blocking=False)
    copy(figure_of(ViewState(), "dark", fit))
    assert qapp.clipboard().image().pixelColor(0, 0).name() == THEMES["dark"].paper
    copy(summary_of(fit, "markdown"))
    assert qapp.clipboard().text().startswith("| weight | mean |")


def test_a_web_page_steps_through_the_study_and_asks_for_no_size(qtbot, opened, tmp_path):
    dialog = opened(told())
    pick(qtbot, dialog.form.kind, "slides")
    await_preview(qtbot, dialog, "one web page of 7 steps")
    assert not dialog.form.sizes.isVisible()
    assert not dialog.copy.isEnabled()
    with qtbot.waitSignal(dialog.exported, timeout=PATIENCE):
        export_as(qtbot, dialog, "story.html")
    text = (tmp_path / "story.html").read_text(encoding="utf-8")
    assert all(caption.text in text for caption in told().captions)


def test_a_storyboard_has_its_captions_and_can_lose_its_titles_and_legends(qtbot, opened, tmp_path):
    dialog = opened(told())
    pick(qtbot, dialog.form.kind, "storyboard")
    pick(qtbot, dialog.form.format, "svg")
    for box in (dialog.form.titles, dialog.form.legends):
        qtbot.keyClick(box, Qt.Key.Key_Space)
    with qtbot.waitSignal(dialog.exported, timeout=PATIENCE):
        export_as(qtbot, dialog, "story.svg")
    text = (tmp_path / "story.svg").read_text(encoding="utf-8")
    assert ("Two points." in text, "Posterior after" in text, "newest" in text) == (True, False, False)


def test_an_animation_takes_its_own_usual_size_and_gives_it_back(qtbot, opened):
    form = opened().form
    for kind, preset in (("animation", "animation"), ("figure", "standard")):
        pick(qtbot, form.kind, kind)
        assert form.request().style == PRESETS[preset].style


@pytest.mark.parametrize(("name", "text"), [("dpi", "12000"), ("dpi", "7.2"), ("across", "900"), ("font_size", "9.25")])
def test_a_number_that_a_box_cannot_hold_is_refused_and_exports_nothing(qtbot, opened, name, text):
    dialog = opened()
    before = dialog.form.request()
    box = getattr(dialog.form.sizes, name)
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    assert dialog.message.text().startswith(f"“{box.accessibleName()}” must be a")
    assert (dialog.form.request(), shown(dialog, QFileDialog)) == (before, None)
    click(qtbot, dialog.save)
    assert shown(dialog, QFileDialog)
