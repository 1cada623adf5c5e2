"""Inputs of text: in the reader, on the command line and in Python."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.data.tables import Follower, ReadOptions, TableError, read_table
from bayescope.models.columns import MAX_INPUT_GROUPS, Input
from bayescope_cli.main import main

RNG = np.random.default_rng(0)
LINES = np.array(["B", "A"] * 15 + ["C", "A", "B"] * 10)
FRAME = pd.DataFrame({"load": RNG.uniform(0, 10, 60), "line": LINES, "heat": RNG.normal(300, 20, 60)})
WEAR = 2 * FRAME.load + 0.05 * FRAME.heat + 3 * (LINES == "A") - (LINES == "C") + RNG.normal(size=60)
DESIGN = np.column_stack([np.ones(60), FRAME.load, LINES == "A", LINES == "C", FRAME.heat])
INPUTS = "--x load --x line --x heat --y wear"


@pytest.fixture
def fit(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = FRAME.assign(wear=WEAR)
    for name, rows in {"all": table, "old": table[:30], "new": table[30:].iloc[:, ::-1]}.items():
        rows.to_csv(f"{name}.csv", index=False)

    def fit(line, status=0):
        assert main(["fit", *line.split(), "--json"]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return fit


def column(result, key):
    return [weight[key] for weight in result["weights"]]


def read(text, x="x", others=("g",), **options):
    return read_table(text.encode(), ReadOptions(x=x, others=others, **options))


def test_a_number_and_a_group_match_the_classical_answer(fit, reference):
    answers = json.loads((reference / "models" / "answers.json").read_text())
    (case,) = (each for each in answers if each["name"] == "a number and a group as inputs")
    result = fit(f"{reference / 'models' / case['file']} {' '.join(case['arguments'])}")
    assert column(result, "name") == ["1", "Temp", "Insul: After"]
    for ours, theirs in zip(result["weights"], case["answer"]["weights"], strict=True):
        assert_allclose([ours[key] for key in theirs], list(theirs.values()), atol=0.01 * theirs["sd"])


def test_each_group_after_the_first_adds_a_weight_as_least_squares_has_it(fit):
    result = fit(f"all.csv {INPUTS} --prior-precision 0 --at 4,c,310")
    weights = np.linalg.lstsq(DESIGN, WEAR)[0]
    assert column(result, "name") == ["1", "load", "line: A", "line: C", "heat"]
    assert_allclose(column(result, "mean"), weights)
    assert result["predictions"][0]["x"] == [4, "C", 310]
    assert_allclose(result["predictions"][0]["mean"], weights @ [1, 4, 0, 1, 310])


@pytest.mark.parametrize("model", ["--prior-sd 30", "--prior-sd 30 --forgetting 0.97", "--prior-sd 9 --family student"])
def test_a_saved_belief_takes_a_new_group_as_one_fit_would(fit, model):
    fit(f"old.csv {INPUTS} {model} --noise-sd 1 --save b.json")
    later = fit("new.csv --from b.json --save b.json")
    whole = fit(f"all.csv {INPUTS} {model} --noise-sd 1")
    assert column(later, "name") == column(whole, "name")
    assert_allclose(column(later, "mean"), column(whole, "mean"), atol=0.01 if "student" in model else 1e-9)
    assert later["log_evidence"] == pytest.approx(whole["log_evidence"], abs=0.02 if "student" in model else 1e-7)
    assert fit("all.csv --from b.json")["n"] == 60


def test_a_prior_for_each_weight_gives_a_new_group_a_weak_one(fit):
    fit(f"old.csv {INPUTS} --prior-mean 0,0,0,7 --prior-sd 1e4,10,10,1e-6 --save b.json")
    later = fit("new.csv --from b.json")
    assert later["weights"][4]["mean"] == pytest.approx(7, abs=1e-4)
    assert later["weights"][3]["sd"] > 1


def test_text_may_come_first_in_the_columns_and_in_a_place(fit):
    usual = fit(f"all.csv {INPUTS} --at 4,C,310")
    assert fit("all.csv --x line --x load --x heat --y wear --at C,4,310") == usual
    fit("old.csv --x line --x load --x heat --y wear --save b.json")
    assert fit("new.csv --x line --x load --x heat --from b.json")["n"] == 60


def test_an_unknown_group_and_text_alone_are_refused_with_what_to_do(fit):
    assert "“line” has no group “D”: choose from B, A, C" in fit(f"all.csv {INPUTS} --at 4,D,310", status=2)
    assert "--quantity and --by" in fit("all.csv --x line --y wear", status=2)


def test_names_compare_as_words_and_gaps_are_skipped():
    reading = read("x,g,y\n1,Old,2\n2, OLD ,3\n3,,4\n4,NA,5\n5,none,6\n6,old,8\n")
    assert reading.other_inputs == (Input("g", ("Old", "none")),)
    assert (reading.others.ravel().tolist(), reading.skipped) == ([0, 0, 1, 0], 2)


def test_a_group_whose_rows_are_all_left_out_is_no_baseline():
    reading = read("x,g,y\n1,a,-999\n2,b,3\n3,c,4\n4,b,5\n", missing="-999")
    assert (reading.other_inputs[0].groups, reading.others.ravel().tolist()) == (("b", "c"), [0, 1, 0])


def test_a_group_of_one_row_is_pointed_out():
    reading = read("x,g,y\n" + "".join(f"{k},old,{k % 3}\n" for k in range(6)) + "7,odl,5\n", y="y")
    assert reading.notes == ("In 'g', a group with only one row may be misspelt: 'odl'.",)


def test_a_total_is_no_group():
    assert read("x,g,y\n1,a,2\n2,b,3\n4,a,5\n7,Total,10\n").other_inputs[0].groups == ("a", "b")


def test_too_many_groups_are_refused_at_the_first_one_over():
    with pytest.raises(TableError, match=f"Line {MAX_INPUT_GROUPS + 2}: .* limit of {MAX_INPUT_GROUPS}"):
        read("x,g,y\n" + "".join(f"{k},name {k},{k % 7}\n" for k in range(5000)))
    with pytest.raises(ValueError, match=f"limit of {MAX_INPUT_GROUPS}"):
        bs.fit(pd.DataFrame({"x": range(5000), "g": [f"name {k}" for k in range(5000)]}), np.arange(5000))


def test_a_followed_file_keeps_the_numbers_of_its_groups(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("x,g,y\n1,a,2\n2,b,3\n")
    follower = Follower(path, ReadOptions(x="x", others=("g",)))
    follower.start()
    with path.open("a") as stream:
        stream.write("3,7,4\n4,B,5\n")
    reading = follower.poll()
    assert (reading.other_inputs[0].groups, reading.others.ravel().tolist()) == (("a", "b", "7"), [2, 1])


@pytest.mark.parametrize("kind", [object, "category", "string"])
def test_python_matches_the_command_line(fit, kind):
    belief = bs.fit(FRAME.astype({"line": kind})[["line", "load", "heat"]], WEAR)
    result = fit(f"all.csv {INPUTS} --at 4,C,310")
    assert list(belief.names) == column(result, "name")
    assert_allclose(belief.mean, column(result, "mean"))
    for place in ({"heat": 310, "line": "c", "load": 4}, [4, "C", 310]):
        assert_allclose(belief.predict(place).mean, result["predictions"][0]["mean"])


def test_python_takes_a_new_group_in_an_update_but_not_in_a_prediction():
    old = bs.fit(FRAME[:30], WEAR[:30], prior_precision=0)
    with pytest.raises(ValueError, match="no group “C”"):
        old.predict(FRAME[30:])
    assert_allclose(old.update(FRAME[30:], WEAR[30:]).mean, np.linalg.lstsq(DESIGN, WEAR)[0])
    assert old.suggest([[5, "A", 300], [50, "B", 300]]) == (50, "B", 300)


def test_categories_that_are_numbers_are_known_by_name_and_not_by_place():
    frame = pd.DataFrame({"load": FRAME.load, "lab": pd.Categorical(np.where(LINES == "B", 1, 0))})
    belief = bs.fit(frame, WEAR, noise_sd=1)
    assert belief.names == ("1", "load", "lab: 0")
    assert_allclose(belief.predict(np.array([0.0, 0.0])).mean, belief.mean[0] + belief.mean[2])


def test_a_missing_group_in_python_is_named():
    with pytest.raises(ValueError, match="line is missing at position 2"):
        bs.fit(FRAME.assign(line=["a", "b", None] * 20), WEAR)


def test_a_replay_makes_room_for_a_new_group_as_updates_do():
    old = bs.fit(FRAME[:30], WEAR[:30])
    replayed = old.replay(FRAME[30:], WEAR[30:])
    assert replayed.sd[0] > 10 * replayed.sd[-1]
    last = old.update(FRAME[30:57], WEAR[30:57]).predict(FRAME[57:58])
    assert (replayed.mean[27], replayed.sd[27]) == pytest.approx((last.mean[0], last.sd[0]), rel=1e-4)


def test_points_of_a_group_that_was_not_fitted_are_not_diagnosed():
    with pytest.raises(ValueError, match="a group that the belief has not seen"):
        bs.fit(FRAME[:30], WEAR[:30]).diagnose(FRAME[30:], WEAR[30:])
