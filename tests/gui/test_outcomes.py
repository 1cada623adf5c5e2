"""One unknown quantity in the window: beginning on it, adding outcomes, and the panels around its plots."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTextBrowser
from scipy import stats

import bayescope as bs
from bayescope.data.points import EXTRA, X, Y
from bayescope.scene.views import can_show
from bayescope.study.lessons import load_lesson
from bayescope.study.view import QUANTITY_LINK, Threshold
from tests.gui.user import wait_until

KINDS = ["proportion", "rate", "mean"]


def held(user, row):
    return user.study.points.table()[row].tolist()


def cells(user):
    model = user.window.points.model
    model.refresh()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())] for row in range(model.rowCount())
    ]


def type_in_cell(user, row, column, text):
    table = user.window.points.table
    wait_until(lambda: table.model().rowCount() > row)
    table.setFocus()
    table.setCurrentIndex(table.model().index(row, column))
    user.press("F2")
    QTest.keyClicks(QApplication.focusWidget(), text)
    user.press("Return")


def summary(user):
    panel = user.window.summary
    panel.refresh()
    table = panel.estimates
    headings = [table.horizontalHeaderItem(column).text() for column in range(table.columnCount())]
    return {heading: float(table.item(0, column).text()) for column, heading in enumerate(headings)}


def test_heads_and_tails_come_from_buttons_and_keys_and_are_undone_one_at_a_time(user):
    user.new("proportion")
    user.push("Heads")
    user.push("Tails")
    user.press("H", "H", "T")
    assert held(user, Y) == [1, 0, 1, 1, 0]
    assert user.study.view.truth
    user.press("Ctrl+Z")
    assert held(user, Y) == [1, 0, 1, 1]


def test_t_is_the_truth_again_for_a_regression_and_shift_t_always_is(user):
    user.new("proportion")
    user.press("Shift+T")
    assert (user.study.view.truth, user.study.points.count) == (False, 0)
    user.new("regression")
    user.press("T", "H")
    assert (user.study.view.truth, user.study.points.count) == (False, 0)
    assert not user.control("Heads")


def test_typing_tosses_nothing(user):
    user.new("proportion")
    box = user.begin_typing("Level", "ht")
    assert (box.text(), user.study.points.count) == ("ht", 0)


def test_outcomes_can_be_added_while_presenting(user):
    user.new("proportion")
    user.press("F5", "H")
    user.push("Tails")
    assert held(user, Y) == [1, 0]


def test_a_files_words_name_the_buttons_and_fill_the_table(start, home):
    (home / "tests.csv").write_text("result\nPositive\nNegative\nPositive\n")
    user = start(home / "tests.csv", "--quantity", "proportion", "--y", "result", "--success", "Positive")
    user.push("Negative")
    assert [row[0] for row in cells(user)] == ["Positive", "Negative", "Positive", "Negative"]
    assert user.window.commands["success"].text() == "Add “Positive”"


def test_outcomes_go_to_the_chosen_group(user):
    user.new("proportion", {"Groups": "old, new, newer", "Success": "Bought & paid"})
    user.press("H", "G", "T")
    user.choose("Group", "2")
    user.push("Bought & paid")
    user.press("G", "H")
    assert held(user, X) == [0, 1, 2, 0]
    assert cells(user)[1] == ["new", "not Bought & paid", "1"]


def test_counts_are_typed_one_after_another_with_their_exposure(user):
    user.new("rate", {"Plausible from": "0", "Plausible to": "8"})
    user.type("New outcome", "3")
    user.begin_typing("Its exposure", "2.5")
    user.type("New outcome", "7")
    user.press("1", "Return", "Ctrl+Z")
    assert (held(user, Y), held(user, EXTRA)) == ([3, 7], [1, 2.5])
    user.menu("summary")
    assert_allclose(summary(user)["mean"], (4 + 10) / (1 + 3.5), rtol=1e-5)  # the prior is Gamma(4, 1)


@pytest.mark.parametrize(
    ("events", "exposure", "cause"),
    [
        ("-1", "1", "whole number"),
        ("1.5", "1", "whole number"),
        ("2", "0", "exposure must be above 0"),
        ("x", "1", "“x”"),
    ],
)
def test_an_impossible_count_is_refused_with_its_cause_and_stays_in_its_box(user, events, exposure, cause):
    user.new("rate")
    user.begin_typing("Its exposure", exposure)
    user.type("New outcome", events)
    assert cause in user.message
    assert (user.study.points.count, user.control("New outcome").text()) == (0, events)


def test_a_new_mean_assumes_nothing_about_the_units(user):
    heights = [172, 168, 181, 175, 169, 177]
    user.new("mean")
    assert not user.control("Its exposure")
    for height in heights:
        user.type("New outcome", str(height))
    user.menu("summary")
    textbook = stats.t.interval(0.95, len(heights) - 1, np.mean(heights), stats.sem(heights))
    assert_allclose([summary(user)["2.5%"], summary(user)["97.5%"]], textbook, atol=0.1)


@pytest.mark.parametrize(
    ("kind", "typed", "cause"),
    [
        ("proportion", {"Groups": "A, A"}, "same name"),
        ("proportion", {"Groups": "A B"}, "two or more groups"),
        ("proportion", {"Success": "yes", "Failure": "Yes"}, "different names"),
        ("rate", {"Plausible from": "-1", "Plausible to": "3"}, "cannot be below 0"),
        ("mean", {"Plausible from": "1"}, "both ends"),
        ("mean", {"Plausible from": "2", "Plausible to": "1"}, "from a lower number"),
    ],
)
def test_new_says_why_it_refuses(user, kind, typed, cause):
    user.new(kind, typed)
    assert cause in user.dialog().notice.text()
    assert not user.study.columns.outcomes


def test_the_table_takes_words_groups_and_trials_and_refuses_the_impossible(user):
    user.new("proportion", {"Groups": "A, B"})
    user.press("H", "T", "Ctrl+T")
    type_in_cell(user, 0, 1, "tails")
    type_in_cell(user, 1, 0, "B")
    type_in_cell(user, 1, 2, "5")
    type_in_cell(user, 1, 1, "4")
    for column, text, cause in [(1, "7", "7 successes out of 5"), (0, "C", "no group “C”"), (1, "edge", "“Heads”")]:
        type_in_cell(user, 1, column, text)
        assert cause in user.window.points.notice.text()
    assert cells(user) == [["A", "Tails", "1"], ["B", "4", "5"]]


def test_the_point_dialog_takes_successes_in_trials(user):
    user.new("proportion", {"Groups": "A, B"})
    user.press("G", "A")
    user.begin_typing(user.control("outcome", user.dialog()), "6")
    user.type(user.control("trials", user.dialog()), "9")
    assert cells(user) == [["B", "6", "9"]]


def test_the_generator_takes_a_truth_for_each_group_which_a_new_seed_leaves(user):
    user.new("proportion", {"Groups": "A, B"})
    user.push("Generator")
    assert not any(map(user.control, ["Formula", "Lowest x", "Spacing", "True noise sd"]))
    user.type("True value", "0.1, 0.9")
    user.type("Trials per point", "10000")
    user.type("Seed", "4")
    assert_allclose(held(user, Y)[:4], [1000, 9000, 1000, 9000], atol=150)
    for text, cause in [("0.5", "each of A, B"), ("0.5, 2", "from 0 to 1")]:
        user.type("True value", text)
        assert cause in user.window.source.notice.text()
    assert user.study.generator.truth.weights == (0.1, 0.9)


@pytest.mark.parametrize("kind", KINDS)
def test_the_sources_keep_the_kind_and_the_groups(user, kind):
    user.new(kind, {"Groups": "A, B"})
    outcomes = user.study.columns.outcomes
    user.push("Generator")
    user.press("End")
    assert (user.study.columns.outcomes, user.study.step) == (outcomes, 20)
    user.push("By hand")
    assert (user.study.columns.outcomes, user.study.points.count) == (outcomes, 0)


def test_a_generator_draws_from_where_the_stated_prior_lies(user):
    user.new("mean", {"Plausible from": "150", "Plausible to": "200"})
    user.push("Generator")
    assert 150 < np.mean(held(user, Y)) < 200


def test_the_summary_follows_the_level_and_states_probabilities(user):
    user.new("proportion", {"Groups": "A, B"})
    user.press("H", "H", "T", "Ctrl+I", "Q")
    user.type("Threshold", "0.5")
    user.type("Level", "89")
    assert user.study.view.thresholds == (Threshold(QUANTITY_LINK, 0.5),)
    assert_allclose([summary(user)["5.5%"], summary(user)["94.5%"]], stats.beta(3, 2).interval(0.89), rtol=1e-5)
    statements = user.window.summary.statements.text().splitlines()
    assert {"P(A is highest) = 0.6", "P(A > 0.5) = 0.6875"} <= set(statements)
    assert not user.control("Predict at")
    user.press("Q")
    user.type("Threshold", "")
    assert user.study.view.thresholds == ()


@pytest.mark.parametrize(("text", "level"), [("50%", 0.5), ("0.8", 0.8), ("99.9", 0.999), ("100", 0.95), ("0", 0.95)])
def test_the_level_is_a_percentage_or_a_share_strictly_inside_its_range(user, text, level):
    user.type("Level", text)
    assert user.study.view.level == level
    assert ("between 0% and 100%" in user.message) == (level == 0.95)


def test_a_typed_threshold_on_a_weight_opens_the_marginals(user):
    user.press("End", "Q")
    axis = user.control("Threshold on")
    link = axis.itemData(1)
    user.choose(axis, link)
    user.type("Threshold", "0.4")
    assert (user.study.view.page, user.study.view.thresholds) == ("marginals", (Threshold(link, 0.4),))


def test_only_what_applies_to_a_quantity_is_on_offer(user):
    user.new("rate")
    commands = user.window.commands
    assert not any(commands[name].isVisible() for name in ["tune", "ask", "quiz", "success", "group", "page basis"])
    user.press("F1")
    assert "function" not in user.dialog().findChild(QTextBrowser).toPlainText()
    QTest.keyClick(user.dialog(), Qt.Key.Key_Escape)
    user.menu("export")
    assert all(can_show(user.study, name) for name in user.dialog().form.view_list.names)


@pytest.mark.parametrize("kind", KINDS)
def test_a_quantity_goes_on_from_a_prior_and_is_saved_and_reopened(user, home, kind):
    user.new(kind, {"Groups": "A, B"})
    user.push("Generator")
    user.press("End")
    user.menu("prior")
    user.press("A")
    user.type(user.control(user.study.columns.y, user.dialog()), "1")
    before = user.session.fit.glance()
    user.press("Ctrl+S")
    user.pick_file(home / "work.bayescope")
    user.new("regression")
    user.press("Ctrl+O")
    user.pick_file(home / "work.bayescope")
    assert user.session.fit.glance().count == 21
    assert_allclose(user.session.fit.glance().mean, before.mean)


@pytest.mark.parametrize("kind", KINDS)
def test_the_controls_of_a_quantity_fit_a_small_screen(user, kind):
    user.new(kind, {"Groups": "a rather long name for a group, B"})
    user.push("Generator")
    user.press("Ctrl+I", "Ctrl+T")
    user.session.view(by_batch=True)
    user.settle()
    assert (user.window.width(), user.window.height()) == (1280, 720)
    for part in (user.window.transport, user.window.options, user.window.source):
        assert part.minimumSizeHint().width() <= part.width()
    assert user.window.transport.slider.width() > 150


def test_a_new_coin_takes_a_batch_of_ones_and_zeros(user):
    user.new("proportion")
    user.press("H")
    QApplication.clipboard().setText("outcome\n1\n0\n0\n")
    user.menu("paste batch")
    user.accept_preview()
    assert [row[0] for row in cells(user)] == ["Heads", "Heads", "Tails", "Tails"]


def test_undo_and_redo_across_kinds_bring_each_kinds_controls(user):
    coin = load_lesson("coin")
    user.session.start_over("Toss a coin", lambda _: coin)
    user.press("Ctrl+T", "Ctrl+I", "Esc", "Ctrl+Z", "Ctrl+8")
    assert not user.control("Heads")
    user.push("Ask until the band is under")
    wait_until(lambda: user.control("Predict at"))
    user.type("Predict at", "0.5")
    user.press("Ctrl+Y", "Space", "T")
    assert (held(user, Y)[:2], user.message) == ([1, 0], "")
    assert user.window.header.tabs.count() == 4
    assert_allclose(summary(user)["mean"], 0.5)


@pytest.mark.parametrize("source", ["By hand", "Generator"])
def test_the_sources_keep_the_kind_of_an_opened_belief(user, home, source):
    bs.Rate(bs.Gamma(2, 1)).update([3, 0]).save(home / "rate.json")
    user.press("Ctrl+O")
    user.pick_file(home / "rate.json")
    user.push(source)
    assert (user.study.start, user.study.model.quantity, user.message) == (None, "rate", "")


def test_a_toss_that_the_prior_rules_out_is_explained_and_can_be_undone(user):
    user.new("proportion")
    user.type("The prior's numbers", "points:1,1")
    user.press("H", "T", "Ctrl+I")
    assert "rules" in user.window.summary.facts.text()
    user.press("Ctrl+Z")
    assert summary(user)["mean"] == 1
