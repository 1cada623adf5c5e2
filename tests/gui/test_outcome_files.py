import json

import pytest

from bayescope_cli.main import main
from tests.gui.user import wait_until


@pytest.fixture
def log(home):
    path = home / "log.csv"
    path.write_text("arm,result\nA,no\nA,no\n")
    return path


def append(path, text):
    with path.open("a") as stream:
        stream.write(text)


def add_batch(user, path):
    user.press("Ctrl+B")
    user.pick_file(path)
    user.accept_preview()


def test_a_column_of_tosses_opens_through_the_preview(start, home):
    (home / "tosses.txt").write_text("heads\ntails\nheads\n")
    user = start(home / "tosses.txt")
    user.accept_preview()
    assert user.study.columns.outcomes.success == "heads"
    assert user.study.points.table()[1].tolist() == [1, 0, 1]


def test_a_followed_file_brings_new_groups_and_its_second_word(start, log):
    user = start(log, "--quantity", "proportion", "--by", "arm", "--follow")
    append(log, "B,yes\nA,yes\n")
    wait_until(lambda: user.study.step == 4)
    assert user.study.points.table()[:2].tolist() == [[0, 0, 1, 0], [0, 0, 1, 1]]
    assert (user.study.columns.outcomes.groups, user.study.columns.outcomes.success) == (("A", "B"), "yes")
    append(log, "B,edge\n")
    wait_until(lambda: "Line 6: 'edge'" in user.message)
    assert user.study.step == 4


@pytest.mark.parametrize(("answer", "counts"), [("Leave those rows out", [2, 1]), ("Add all rows as new", [2, 3])])
def test_a_short_log_that_may_have_grown_is_asked_about_and_can_then_be_followed(start, log, answer, counts):
    user = start(log, "--quantity", "proportion", "--by", "arm")
    append(log, "B,yes\n")
    add_batch(user, log)
    assert "could be chance" in user.question
    user.answer(answer)
    assert [batch.count for batch in user.study.batches] == counts
    user.push("Follow the file as it grows")
    append(log, "C,no\n")
    wait_until(lambda: user.study.points.count == sum(counts) + 1)
    assert user.study.columns.outcomes.groups == ("A", "B", "C")


def test_batches_on_the_command_line_need_the_options_once(home, capsys):
    (home / "a.csv").write_text("page,visits,sales\nA,10,3\nB,20,4\n")
    (home / "b.csv").write_text("sales,page,visits\n6,B,10\n")
    options = ["--quantity", "proportion", "--trials", "visits", "--by", "page", "--prior", "beta:1,1"]
    belief = str(home / "belief.json")
    assert main(["fit", str(home / "a.csv"), *options, "--save", belief]) == 0
    capsys.readouterr()
    assert main(["fit", str(home / "b.csv"), "--from", belief, "--json"]) == 0
    groups = json.loads(capsys.readouterr().out)["groups"]
    assert [group["mean"] for group in groups] == pytest.approx([4 / 12, 11 / 32])


def test_the_window_takes_a_level_and_a_threshold_with_a_table(start, log):
    view = start(log, "--quantity", "proportion", "--y", "result", "--level", "0.5", "--above", "0.3").study.view
    assert (view.level, list(view.above)) == (0.5, [0.3])


def test_the_window_refuses_an_x_to_predict_at_for_one_quantity(start, log):
    user = start(log, "--quantity", "proportion", "--y", "result", "--at", "3")
    assert not user.study.view.at
    assert "no x to predict at" in user.message


@pytest.mark.parametrize("option", [["--level", "0.5"], ["--at", "2"], ["--at", "soon"], ["--follow"]])
def test_options_of_the_window_leave_the_notes_on_a_table_in_sight(start, home, option):
    path = home / "line.csv"
    path.write_text("load,strain\n1,2.1\n2,3.9\n4,8.2\n")
    assert "Took 'load' as x" in start(path, *option).message


def test_a_short_batch_and_its_new_rows_follow_a_detected_yes_no(start, home):
    (home / "a.csv").write_text("dose,state\n" + "".join(f"{n}.5,{'yes' if n % 3 else 'no'}\n" for n in range(8)))
    (home / "b.csv").write_text("state,dose\nno,9\n")
    user = start(home / "a.csv")
    add_batch(user, home / "b.csv")
    user.push("Follow the file as it grows")
    append(home / "b.csv", "Yes,10\n")
    wait_until(lambda: user.study.points.count == 10)
    assert user.study.points.table()[:2, -2:].tolist() == [[9, 10], [0, 1]]
    assert user.study.columns.counts.success == "yes"


def test_numbers_stay_numbers_when_their_file_has_grown_to_eight_rows_of_0_and_1(start, home):
    path = home / "a.csv"
    path.write_text("dose,state\n0.5,0\n1.5,1\n2.5,0\n")
    user = start(path)
    append(path, "".join(f"{n},{n % 2}\n" for n in range(3, 10)))
    user.push("Follow the file as it grows")
    wait_until(lambda: user.study.points.count == 10)
    assert user.study.columns.counts is None


def test_a_detected_yes_no_that_was_made_gaussian_is_followed_as_numbers(start, home):
    path = home / "a.csv"
    path.write_text("dose,state\n" + "".join(f"{n}.5,{n % 2}\n" for n in range(8)))
    user = start(path)
    user.choose("Family", "gaussian")
    assert user.study.columns.counts is None
    user.push("Follow the file as it grows")
    append(path, "9,0.5\n")
    wait_until(lambda: user.study.points.count == 9)
    assert user.study.columns.counts is None
