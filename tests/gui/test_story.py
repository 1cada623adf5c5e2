"""The window as a newcomer, a lecturer and an author meet it."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QSlider, QWidget

from bayescope.study import captions
from bayescope.study.lessons import lesson_card, lesson_names
from bayescope.study.stepping import tour
from bayescope_gui.panels.gallery import Gallery
from tests.gui.user import LEFT, PLAIN, wait_until


def words(user):
    return user.window.header.caption.text


def click_tab(user, title):
    tabs = user.window.header.tabs
    index = next(index for index in range(tabs.count()) if tabs.tabText(index) == title)
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())
    user.settle()


def click_caption(user, number):
    listed = user.window.captions.list
    QTest.mouseClick(listed.viewport(), LEFT, pos=listed.visualItemRect(listed.item(number)).center())
    user.settle()


def write(user, text, key="C", **choices):
    user.press(key)
    for name, option in choices.items():
        user.choose(f"{name.capitalize()} setting at hand", option)
    user.type("Words", text)


def test_the_first_screen_has_the_story_on_top_and_no_box_to_fill(start):
    user = start(unfolded=False)
    window = user.window
    in_sight = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    assert not [widget for widget in in_sight if isinstance(widget, QLineEdit | QComboBox | QAbstractSpinBox)]
    assert sum(isinstance(widget, QAbstractButton | QSlider) for widget in in_sight) + window.header.tabs.count() < 30
    assert (window.header.title.text, words(user)) == ("A straight line", user.study.captions[0].text)
    assert window.header.caption.mapTo(window, QPoint()).y() < window.board.mapTo(window, QPoint()).y()


def test_a_fold_opens_with_a_click_and_is_remembered(start):
    user = start(unfolded=False)
    assert not user.control("Basis")
    user.push("Model")
    assert user.control("Basis")
    again = start(unfolded=False)
    assert (bool(again.control("Basis")), again.control("Formula")) == (True, None)


def test_the_equation_follows_the_model(user):
    equation = user.control("Equation")
    assert equation.text().replace("\xa0", " ").splitlines()[::3] == [
        "y = w₀ + w₁ · x + ε",
        "w₀, w₁ ~ Normal(0, 0.7071²)",
    ]
    user.type("Size of the basis", "7")
    user.type("Prior precision α, typed", "4")
    wait_until(lambda: "w₀, …, w₇ ~ Normal(0, 0.5²)" in equation.text())


def test_a_tab_shows_its_whole_page(user):
    user.press("E")
    assert len(user.board.plots) == 1
    click_tab(user, "Result")
    assert list(user.board.plots) == ["prediction", "residuals"]


def test_the_theme_switch_darkens_the_whole_window_and_is_remembered(start):
    def lightness(user):
        panel = user.window.grab().toImage().pixelColor(2, user.window.height() - 3).lightness()
        return user.picture().mean(), panel

    user = start()
    assert min(lightness(user)) > 200
    user.push("Dark theme")
    assert max(lightness(user)) < 100
    again = start()
    assert max(lightness(again)) < 100
    again.press("Ctrl+D")
    assert min(lightness(again)) > 200


def test_the_gallery_draws_every_lesson_in_order_and_opens_one(user):
    user.push("Lessons")
    gallery = user.dialog(Gallery)
    assert [card.accessibleName() for card in gallery.cards.values()] == [
        lesson_card(name).title for name in lesson_names()
    ]
    assert user.control("Open your data", gallery)
    wait_until(lambda: not gallery.worker.busy)
    for card in gallery.cards.values():
        picture = card.grab().toImage()
        assert len({picture.pixel(x, y) for x in range(10, card.width() - 10) for y in range(10, 80, 3)}) > 1
    user.push(gallery.cards["nile"])
    assert (user.study.title, user.dialog()) == (lesson_card("nile").title, None)


@pytest.mark.parametrize("name", ["coin", "line", "wrong-prior", "active", "occam"])
def test_stepping_through_a_lesson_ends_with_the_next_and_never_asks_to_save(start, name):
    user = start("--lesson", name, unfolded=False)
    shown = [words(user)]
    for _ in list(tour(user.study))[1:]:
        user.press("Space")
        shown.append(words(user))
    assert {caption.text for caption in user.study.captions} <= set(shown)
    user.push("Next lesson")
    following = lesson_names()[lesson_names().index(name) + 1]
    assert (user.question, user.study.title) == ("", lesson_card(following).title)


def test_play_pauses_at_each_caption_and_the_slider_marks_them(start):
    user = start("--lesson", "nile")
    steps = [caption.step for caption in user.study.captions]
    assert user.window.transport.slider.marks == steps
    user.choose("Speed", "60")
    for caption in user.study.captions[1:3]:
        user.press("P")
        wait_until(lambda: not user.window.player.playing)
        assert (user.study.step, words(user)) == (caption.step, caption.text)
    user.press("Ctrl+Right", "Ctrl+Right", "Ctrl+Left")
    assert words(user) == user.study.captions[3].text


def test_a_caption_gives_way_to_an_edit_and_comes_back_with_a_click(user):
    user.session.go_to(10)
    written = words(user)
    user.type("Prior precision α, typed", "1000")
    user.click("prediction", 0.5, 1.2)
    user.press("Left")
    assert words(user) != written
    user.push("Back to the lesson")
    assert captions.own(user.study)
    assert (user.window.documents.unsaved, user.control("Back to the lesson")) == (False, None)


def test_back_to_the_lesson_takes_back_every_toss(start):
    user = start("--lesson", "coin")
    user.press(*["Right"] * 4, "H", "T", "T", "Right", "Right")
    user.push("Back to the lesson")
    assert (user.study.step, user.study.points.count, any(captions.outdated(user.study))) == (9, 20, False)


def test_presenter_mode_keeps_the_mentioned_slider_at_hand(start):
    user = start(unfolded=False)
    user.press("F5")
    user.session.go_to(12)
    user.settle()
    written = words(user)
    before = user.fresh_fit().covariance.diagonal()
    slider = user.control("Noise precision β")
    middle = slider.rect().center()
    handle = QPoint(
        round(slider.width() * (slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())), middle.y()
    )
    QTest.mousePress(slider, LEFT, PLAIN, handle)
    QTest.mouseMove(slider, handle - QPoint(25, 0))
    QTest.mouseRelease(slider, LEFT, PLAIN, handle - QPoint(25, 0))
    user.settle()
    assert (user.fresh_fit().covariance.diagonal() > 4 * before).all()
    assert (words(user), user.window.side_bar.isVisible(), user.session.history.count()) == (written, False, 1)


@pytest.fixture
def author(start):
    """Has written three captions, the second on another page and the third zoomed in under another prior."""
    user = start()
    user.new("regression")
    user.push("Generator")
    user.press("Ctrl+K")
    write(user, "one")
    user.press("Space", "Space")
    click_tab(user, "Result")
    write(user, "two", first="prior")
    user.choose("Prior", "shared")
    user.wheel("prediction", 0, 0, 3)
    write(user, "three", key="Shift+C")
    return user


def test_an_author_makes_scenes_saves_them_and_plays_them_back(author, start, home):
    zoomed = author.board.plots["prediction"].panel.x.span
    author.type("Lesson's title", "Mine <b>")
    author.press("Home", "Ctrl+S")
    author.pick_file(home / "mine.bayescope")
    user = start(home / "mine.bayescope", unfolded=False)
    assert (user.window.header.title.text, words(user), user.study.view.page) == ("Mine <b>", "one", "overview")
    user.press("Space", "Space")
    assert (words(user), user.study.view.page, user.study.model.scaled) == ("two", "residuals", True)
    assert user.control("Prior", user.window.header)
    user.push("Next point")
    assert (words(user), user.study.step, user.study.model.scaled) == ("three", 2, False)
    assert user.board.plots["prediction"].panel.x.span == zoomed
    assert not user.window.documents.unsaved


def test_the_list_goes_to_reorders_edits_and_removes_captions(author):
    def listed():
        return [(caption.step, caption.text) for caption in author.study.captions]

    click_caption(author, 0)
    assert (words(author), author.study.model.scaled) == ("one", True)
    author.push("Move down")
    assert (listed(), words(author)) == ([(0, "two"), (2, "one"), (2, "three")], "one")
    author.push("Edit")
    author.begin_typing("At step", "5")
    author.type("Words", "later")
    assert (listed(), words(author)) == ([(0, "two"), (2, "three"), (5, "later")], "later")
    click_caption(author, 1)
    QTest.mouseClick(author.control("Remove", author.window.captions), LEFT)
    assert (listed(), author.study.model.scaled) == ([(0, "two"), (5, "later")], True)
    QApplication.focusWidget().clearFocus()
    author.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert listed() == [(0, "one"), (2, "two"), (2, "three")]


def test_an_author_can_vouch_for_captions_after_an_edit(author):
    author.type("Seed", "5")
    assert "hidden by edits" in author.window.captions.list.item(1).text()
    author.push("They still hold")
    assert (words(author), author.control("They still hold")) == ("three", None)


def test_the_keys_of_the_list_move_through_the_scenes(author):
    click_caption(author, 0)
    QTest.keyClick(author.window.captions.list, Qt.Key.Key_Down)
    assert words(author) == "two"


@pytest.mark.parametrize("by_click", [False, True])
def test_a_caption_is_not_written_at_the_first_digits_of_a_step_that_is_too_late(start, by_click):
    user = start("--lesson", "nile")
    before = user.study
    user.press("C")
    dialog = user.dialog()
    box = user.begin_typing("At step", "201")
    if by_click:
        user.push(next(button for button in dialog.findChildren(QAbstractButton) if button.text() == "OK"))
    else:
        QTest.keyClick(box, Qt.Key.Key_Return)
    assert (dialog.isVisible(), user.study) == (True, before)
    assert dialog.notice.text() == "“At step” must be a whole number from 0 to 100"
    user.type("At step", "21")
    assert 21 in [caption.step for caption in user.study.captions]
