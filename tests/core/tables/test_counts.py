"""Yes/no, successes and counts against an x, and several inputs."""

import io
from argparse import ArgumentParser

import numpy as np
import pytest
from openpyxl import Workbook

from bayescope.data.tables import AmbiguityError, Follower, ReadOptions, TableError, preview_table, read_table
from bayescope.models.columns import MAX_INPUTS, Input, Outcomes
from bayescope.study.rows import Rows
from bayescope_cli.model_options import add_model_options
from bayescope_cli.table_options import add_table_options, read_options

DOSES = [0.5, 1.0, 1.5, 2.5, 3.0, 4.5, 5.0, 6.5]
YES = [0, 0, 1, 0, 1, 1, 0, 1]


def table(header, *columns, mark=","):
    rows = [mark.join(map(str, row)) for row in zip(*columns, strict=True)]
    return "\n".join([*filter(None, [header]), *rows, ""]).encode()


def words(no, yes):
    return [(no, yes)[outcome] for outcome in YES]


def read(source, **options):
    """Also checks that the resolved options give the same."""
    reading = read_table(source, ReadOptions(**options))
    again = read_table(source, reading.options)
    assert (again.x.tolist(), again.y.tolist(), again.counts) == (
        reading.x.tolist(),
        reading.y.tolist(),
        reading.counts,
    )
    return reading


def test_eight_rows_of_0_and_1_are_yes_no_with_a_note_on_how_to_undo_that():
    source = table("dose,dead", DOSES, YES)
    reading = read(source)
    assert reading.counts == Outcomes("proportion")
    assert reading.y.tolist() == YES
    assert "--family gaussian" in reading.notes[-1]
    assert read(source, family="gaussian").counts is None


@pytest.mark.parametrize("y", [YES[:7], [0] * 8, [1] * 8, [*YES[:7], 2], [*YES[:7], 0.5], [*YES[:7], "NA"], [1, 2] * 4])
def test_other_numbers_stay_numbers(y):
    assert read(table("dose,dead", DOSES[: len(y)], y)).counts is None


def test_a_column_of_sds_keeps_0_and_1_as_numbers():
    assert read(table("dose,dead,sd", DOSES, YES, DOSES), sd="sd").counts is None


@pytest.mark.parametrize(
    "source",
    [
        table("dose,outcome", DOSES, words("no", "yes")),
        table("", DOSES, words("no", "yes")),
        table("outcome,dose", words("no", "yes"), DOSES),
        table("dose outcome", DOSES, words("no", "yes"), mark="  "),
        table("dose;outcome", [str(dose).replace(".", ",") for dose in DOSES], words("no", "yes"), mark=";"),
        table("who,dose,outcome", "ABCDEFGH", DOSES, words("no", "yes")),
        table("Assay 3, 2021\n\ndose,outcome", DOSES, words("no", "yes")) + b"\nTotal,4\nSource: the lab\n",
        table("dose,outcome", DOSES, words("no", "yes")) + table("\nload,result", [7, 8], ["yes", "no"]),
    ],
)
def test_two_words_beside_one_column_of_numbers_are_yes_no(source):
    reading = read(source)
    assert (reading.x.tolist(), reading.y.tolist()) == (DOSES, YES)
    assert reading.counts == Outcomes("proportion", success="yes", failure="no")


def test_words_can_follow_a_date_and_its_time():
    days = [f"2021-03-{day:02}" for day in range(13, 21)]
    for source in (
        table("day,state", days, words("FAIL", "Pass")),
        table("date,time,state", days, ["00:00"] * 8, words("fail", "pass")),
    ):
        reading = read(source)
        assert reading.x_is_date
        assert np.diff(reading.x).tolist() == [86400] * 7
        assert reading.y.tolist() == YES


def test_two_columns_of_numbers_come_before_words_unless_the_family_is_given():
    source = table("dose,weight,outcome", DOSES, DOSES[::-1], words("no", "yes"))
    assert read(source).y_name == "weight"
    for options in ({"family": "binomial"}, {"y": "outcome"}):
        reading = read(source, **options)
        assert (reading.x_name, reading.y.tolist()) == ("dose", YES)


def test_unusual_words_raise_the_question_of_which_counts():
    source = table("dose,state", DOSES, words("alive", "dead"))
    with pytest.raises(AmbiguityError) as caught:
        read_table(source)
    assert (caught.value.option, caught.value.choices) == ("success", ("alive", "dead"))
    assert read(source, success="Dead").y.tolist() == YES


def test_two_columns_of_outcomes_raise_the_question_of_which_is_y():
    with pytest.raises(AmbiguityError) as caught:
        read(table("dose,smokes,ill", DOSES, words("yes", "no"), YES), family="binomial")
    assert caught.value.choices == ("smokes", "ill")


def test_few_rows_of_words_need_the_family():
    source = b"dose,outcome\n1,no\n2,yes\n4,yes\n"
    with pytest.raises(TableError, match=r"line 2 has 'no'.*--family binomial"):
        read_table(source)
    assert read(source, family="binomial").y.tolist() == [0, 1, 1]


def test_a_second_word_may_come_only_far_down():
    states = ["ok"] * 4321 + ["crack"] + ["ok"] * 4678
    with pytest.raises(AmbiguityError, match="'ok' and 'crack'"):
        read_table(table("load,state", range(9000), states))


def test_numbers_among_many_words_stay_numbers():
    reading = read(table("dose,level", DOSES, ["ND"] * 3 + ["low"] * 3 + [4, 5]), y="level")
    assert (reading.y.tolist(), reading.counts) == ([4, 5], None)


def test_a_preview_takes_words_that_are_only_numbered_for_a_proportion():
    assert preview_table(table("toss,side", range(1, 9), words("T", "H"))).suggestion == "proportion"
    assert preview_table(table("dose,side", range(1, 9), words("T", "H"))).suggestion is None


def test_truth_values_in_a_workbook_are_yes_no():
    book = Workbook()
    for row in [("dose", "dead"), *zip(DOSES, map(bool, YES), strict=True)]:
        book.active.append(row)
    saved = io.BytesIO()
    book.save(saved)
    assert read(saved.getvalue()).y.tolist() == YES


def test_rows_with_gaps_and_codes_are_skipped():
    for y in (YES, words("no", "yes")):
        source = table("dose,dead", [*DOSES, 7, "", -999, 3], [*y, "NA", y[2], y[0], y[0]])
        reading = read(source)
        assert (reading.y.tolist(), reading.skipped) == ([*YES, 0], 3)
        assert reading.counts is not None


def test_an_outcome_that_equals_a_sum_is_no_total():
    grades = ["good", "poor", "average", "good", "poor", "average", "good", "poor"]
    y = [0, 0, 0, 1, 1, 1, 0, 1]
    assert read(table("grade,dose,dead", grades, DOSES, y)).y.tolist() == y


def test_counts_that_look_like_codes_are_counts_but_a_total_is_none():
    counts = [1, 2, 3, 4, 5, 99, 99, 213]
    labels = [*"abcdefg", "Total"]
    reading = read(table("site,dose,n", [*labels, "h"], [*DOSES, 7], [*counts, 2]), family="poisson")
    assert reading.y.tolist() == [*counts[:-1], 2]
    assert reading.counts == Outcomes("rate")


@pytest.mark.parametrize(
    ("last", "options", "message"),
    [
        ("2,5", {"family": "binomial"}, "Line 4: 2 in 'y' is neither 0 nor 1"),
        ("6,5", {"trials": "n"}, "Line 4: there are more successes, 6 in 'y', than trials, 5 in 'n'"),
        ("-1,5", {"family": "poisson"}, "Line 4: -1 in 'y' is a count below 0"),
        ("1.5,5", {"exposure": "n"}, "Line 4: 1.5 in 'y' is a count, so it must be a whole number"),
        ("1,0", {"exposure": "n"}, "Line 4: there are events, 1 in 'y', but no exposure"),
        ("1,1e-320", {"exposure": "n"}, "Line 4: 1e-320 in 'n' is too small"),
        ("1,5", {"family": "poisson", "trials": "n"}, "--trials goes only with"),
        ("1,5", {"family": "gaussian", "exposure": "n"}, "--exposure goes only with"),
        ("1,5", {"family": "binomial", "sd": "n"}, "--sd does not go with the binomial family"),
        ("1,5", {"trials": "y"}, "'y' cannot be both --y and --trials"),
    ],
)
def test_a_y_that_cannot_occur_is_named(last, options, message):
    with pytest.raises(TableError, match=message):
        read(f"x,y,n\n1,0,5\n2,1,5\n3,{last}\n".encode(), x="x", y="y", **options)


@pytest.mark.parametrize(("no", "yes", "third"), [("no", "yes", "maybe"), ("no", "yes", "1"), ("alive", "dead", "ded")])
def test_a_third_word_is_named(no, yes, third):
    with pytest.raises(TableError, match=f"Line 10: '{third}' in 'outcome' is a third word"):
        read(table("dose,outcome", [*DOSES, 7], [*words(no, yes), third]))


def test_counts_are_by_default_the_first_whole_numbers_after_x():
    reading = read(table("dose,heat,faults", DOSES, DOSES[::-1], range(8, 0, -1)), family="poisson")
    assert (reading.x_name, reading.y_name) == ("dose", "faults")


def test_rows_hold_each_count_over_its_size_with_that_as_its_weight():
    source = b"dose,animals,deaths\n1,5,0\n2,4,1\n2.5,0,0\n3,8,6\n"
    rows = Rows.of("assay", read(source, x="dose", trials="animals"))
    assert rows.columns.counts == Outcomes("proportion", "animals")
    assert (rows.columns.known_sd, rows.columns.sd_name) == (False, None)
    assert [part.tolist() for part in rows.observations] == [[1, 2, 3], [0, 0.25, 0.75], [5, 4, 8]]
    plain = Rows.of("assay", read(source, y="deaths", family="poisson")).observations
    assert (plain.y.tolist(), plain.weight) == ([0, 1, 0, 6], None)


INPUTS = b"date,load,heat,who,wear\n2021-03-16,1,20,A,5\n2021-03-15,2,,B,6\n2021-03-14,3,22,C,7\n2021-03-13,4,21,D,9\n"


def test_further_inputs_go_with_their_rows():
    reading = read(INPUTS, x="date", others=("heat", "2"))
    assert (reading.y_name, reading.skipped) == ("wear", 1)
    assert "'heat' is missing" in reading.notes[0]
    rows = Rows.of("log", reading)
    assert rows.columns.others == (Input("heat"), Input("load"))
    assert rows.others.tolist() == [[21, 4], [22, 3], [20, 1]]
    assert rows.y.tolist() == [9, 7, 5]
    assert rows.observations.x.tolist() == np.column_stack([rows.x, rows.others]).tolist()


def test_further_inputs_leave_the_sd_in_its_place():
    reading = read(b"a,b,s,y\n1,-1,0.5,3\n2,-2,0,4\n3,-3,0.25,5\n", x="a", others=("b",), sd="s")
    assert (reading.sd.tolist(), reading.others.tolist()) == ([0.5, 0.25], [[-1], [-3]])


@pytest.mark.parametrize(
    ("others", "message"),
    [
        (("date",), "'date' holds dates, which only the first --x can be"),
        (("heat", "3"), "'heat' is given twice"),
        (("LOAD",), "'load' is given twice"),
        (("wear",), "'wear' cannot be both --y and --x"),
        (("cold",), "no column 'cold' for x"),
        (("heat",) * MAX_INPUTS, "51 inputs, and the limit is 50"),
    ],
)
def test_an_input_that_cannot_be_is_refused(others, message):
    with pytest.raises(TableError, match=message):
        read(INPUTS, x="load", y="wear", others=others)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--x a --x b --x c", ReadOptions(x="a", others=("b", "c"))),
        ("--noise-sd 1", ReadOptions(family="gaussian")),
        ("--noise-prior gamma:1,1", ReadOptions(family="gaussian")),
        ("--sd s", ReadOptions(sd="s", family="gaussian")),
    ],
)
def test_the_command_line_gives_the_inputs_and_the_family(arguments, expected):
    parser = ArgumentParser()
    add_table_options(parser)
    add_model_options(parser)
    assert read_options(parser.parse_args(arguments.split())) == expected


def followed(path, start):
    path.write_bytes(start)
    follower = Follower(path)

    def grown(text):
        with path.open("a") as stream:
            stream.write(text)
        return follower.poll()

    return follower.start(), grown


@pytest.mark.parametrize(("y", "one", "wrong"), [(YES, "1", "2"), (words("no", "yes"), "YES", "maybe")])
def test_a_followed_file_stays_yes_no(tmp_path, y, one, wrong):
    first, grown = followed(tmp_path / "log.csv", table("dose,dead", DOSES, y))
    reading = grown(f"7,{one}\n")
    assert (reading.y.tolist(), reading.counts, reading.notes) == ([1], first.counts, ())
    with pytest.raises(TableError, match=f"Line 11: '?{wrong}"):
        grown(f"8,{wrong}\n")


def test_a_followed_file_of_numbers_never_turns_into_yes_no(tmp_path):
    _, grown = followed(tmp_path / "log.csv", b"dose,dead\n1,0\n2,1\n")
    assert grown(table("", DOSES, YES).decode()).counts is None
