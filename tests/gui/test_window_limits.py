"""Past each limit, the window says why it refuses, and keeps the study and what the user has chosen."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest

from bayescope.study import study as studies
from tests.gui.user import LEFT, wait_until

MEANS = ("--quantity", "mean", "--y", "y", "--by", "a")


def names(count, first=0):
    return [f"g{number}" for number in range(first, first + count)]


def write_groups(path, groups, columns="a"):
    """x, y, and columns that each hold every group twice."""
    rng = np.random.default_rng(len(groups))
    numbers = pd.DataFrame(rng.standard_normal((2 * len(groups), 2)), columns=["x", "y"])
    numbers.assign(**{column: rng.permutation(2 * groups) for column in columns}).to_csv(path, index=False)
    return path


def inputs(columns):
    return ["--y=y", *(f"--x={column}" for column in ("x", *columns))]


def preview(user, path, *choices):
    user.press("Ctrl+O")
    user.pick_file(path)
    pick(user, *choices)
    return user.dialog()


def pick(user, *choices):
    dialog = user.dialog()
    wait_until(lambda: not dialog.worker.busy)
    for name, key in choices:
        user.choose(user.control(name, dialog), key)
        wait_until(lambda: not dialog.worker.busy)


def test_a_new_study_takes_12_groups_but_not_13(user):
    user.new("proportion", {"Groups": ", ".join(names(13))})
    assert user.dialog().notice.text() == "There are 13 groups, and the limit is 12"
    user.type(user.control("Groups", user.dialog()), ", ".join(names(12)))
    assert len(user.study.columns.outcomes.groups) == 12


@pytest.mark.parametrize(
    ("groups", "columns", "choices", "mended", "reason"),
    [
        (
            13,
            "a",
            [("Table holds", "mean"), ("y column", "y"), ("Groups", "a")],
            ("Groups", None),
            "more than the limit of 12",
        ),
        (51, "a", [("More inputs", "a")], ("More inputs", "a"), "more than the limit of 50"),
        (
            41,
            "abcde",
            [("More inputs", column) for column in "abcde"],
            ("More inputs", "e"),
            "202 weights, and the limit is 200",
        ),
    ],
)
def test_the_preview_refuses_until_the_choice_is_mended(user, home, groups, columns, choices, mended, reason):
    dialog = preview(user, write_groups(home / "a.csv", names(groups), columns), *choices)
    assert reason in dialog.message.text()
    assert not dialog.ok.isEnabled()
    pick(user, mended)
    user.push(dialog.ok)
    assert user.study.points.count == 2 * groups


def test_the_preview_refuses_a_51st_input_and_keeps_the_50(start, home):
    table = np.random.default_rng(0).standard_normal((60, 52))
    pd.DataFrame(table, columns=["x", "y", *names(50)]).to_csv(home / "a.csv", index=False)
    user = start(home / "a.csv", *inputs(names(49)))
    user.push("Columns")
    pick(user, ("More inputs", "g49"))
    dialog = user.dialog()
    assert dialog.message.text() == "There are 51 inputs, and the limit is 50."
    assert user.control("More inputs", dialog).currentText() == "49 columns"
    user.push(dialog.ok)
    assert not user.dialog()
    assert user.study.columns.inputs == ["x", *names(49)]


FULL_STUDIES = pytest.mark.parametrize(
    ("groups", "columns", "options", "reason"),
    [
        (12, "a", MEANS, "limit (is|of) 12"),
        (50, "a", inputs("a"), "limit of 50"),
        (40, "abcde", inputs("abcde"), "202 weights, and the limit is 200"),
    ],
)


@FULL_STUDIES
def test_a_batch_with_a_group_too_many_is_refused(start, home, groups, columns, options, reason):
    user = start(write_groups(home / "a.csv", names(groups), columns), *options)
    before = user.study
    user.press("Ctrl+B")
    user.pick_file(write_groups(home / "b.csv", names(5, first=groups - 4), columns))
    user.accept_preview()
    assert re.search(reason, user.message)
    assert user.study == before


@FULL_STUDIES
def test_following_ends_at_a_group_too_many_and_says_so(start, home, groups, columns, options, reason):
    path = write_groups(home / "a.csv", names(groups), columns)
    user = start(path, *options, "--follow")
    following = user.window.importer.following

    def append(*rows):
        with path.open("a") as stream:
            stream.write("".join(f"0,{y}{f',{group}' * len(columns)}\n" for y, group in rows))

    append((1, "g0"))
    wait_until(lambda: user.study.points.count == 2 * groups + 1)
    before = user.study
    append(("skipped", "g0"), (1, "another"))
    wait_until(lambda: not following.active)
    assert re.search(reason, user.message)
    assert "no longer followed" in user.message
    assert user.study == before


@pytest.mark.parametrize(
    ("size", "reason"), [("200", "201 weights, and the limit is 200"), ("201", "0 to 200"), ("1000", "0 to 200")]
)
def test_a_basis_that_is_too_large_is_refused_and_not_cut_to_its_first_digits(user, size, reason):
    before = user.study
    user.type("Size of the basis", size)
    notice = user.window.model.notice
    assert reason in notice.text()
    wait_until(lambda: notice.visibleRegion().boundingRect() == notice.rect(), seconds=5)
    assert user.study == before


@pytest.mark.parametrize(
    ("name", "text"), [("Samples", "101"), ("Samples", "2.5"), ("Step by", "0"), ("Seed", "12345"), ("Seed", "2,5")]
)
def test_a_count_out_of_its_range_is_refused(user, name, text):
    before = user.study
    shown = user.control(name).text()
    user.type(name, text)
    assert f"“{name}” must be a whole number" in user.message + user.window.source.notice.text()
    assert user.study == before
    assert user.control(name).text() == shown


def test_a_batch_too_many_leaves_its_points_selected(start, home, monkeypatch):
    monkeypatch.setattr(studies, "MAX_BATCHES", 1)
    user = start(write_groups(home / "a.csv", names(3), ""))
    before = user.study
    user.press("Ctrl+T")
    points = user.window.points
    QTest.mouseClick(points.table.viewport(), LEFT, pos=points.table.visualRect(points.model.index(2, 0)).center())
    user.push("As batch")
    assert "limit of 1 batches" in points.notice.text()
    assert user.study == before
    assert points.table.selectionModel().hasSelection()


def test_a_501st_caption_is_refused_and_its_words_stay_in_the_dialog(user):
    user.session.edit("Fill", lambda study: replace(study, captions=study.captions[:1] * 500))
    before = user.study
    user.menu("another caption")
    words = user.control("Words", user.dialog())
    user.type(words, "One more")
    assert user.dialog().notice.text() == "A study holds at most 500 captions"
    assert words.text() == "One more"
    assert user.study == before
