"""One quantity in studies and on the command line: known answers, batches, files and edits."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.data.points import EXTRA, Y
from bayescope.models.columns import Outcomes
from bayescope.models.quantity_model import PRIORS, QuantityModel, parse_prior
from bayescope.progress import unwatched
from bayescope.study import edits, fresh
from bayescope.study.batches import use_as_prior
from bayescope.study.fit import Fit
from bayescope.study.history import history
from bayescope.study.lessons import load_lesson
from bayescope.study.prior_pen import Spot, editable_prior, pen_down, place_prior, stroke
from bayescope.study.settings import apply_setup, settings_of, setup_of
from bayescope.study.stepping import go_to
from bayescope.study.storage import load_study, save_study
from bayescope.study.truth import set_generator
from bayescope_cli.main import main

QUANTITY_LESSONS = ["coin", "three-priors", "diagnosis", "rate", "mean", "a-b"]


@pytest.fixture
def fit(capsys, tmp_path, monkeypatch):
    """Run `bayescope fit --json` on a table, and give its result or, if it is refused, its message."""
    monkeypatch.chdir(tmp_path)

    def fit(table, options):
        name = f"table{len(list(tmp_path.glob('*.csv')))}.csv"
        (tmp_path / name).write_text(table.replace("|", "\n") + "\n", encoding="utf-8")
        status = main(["fit", name, "--json", *options.split()])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return fit


def test_the_known_answers_agree(reference, capsys):
    cases = [
        case for case in json.loads((reference / "models/answers.json").read_text()) if case["group"] == "quantities"
    ]
    assert len(cases) == 6
    for case in cases:
        assert main(["fit", str(reference / "models" / case["file"]), "--json", *case["arguments"]]) == 0
        result = json.loads(capsys.readouterr().out)
        answer = case["answer"]
        assert result["log_evidence"] == pytest.approx(answer.get("log_evidence", result["log_evidence"]), abs=1e-3)
        for key in answer.keys() - {"log_evidence"}:
            for ours, theirs in zip(result[key], answer[key], strict=True):
                tolerance = 2e-4 * theirs.get("sd", 1.0)
                for name, value in theirs.items():
                    assert ours[name] == pytest.approx(value, abs=1e-4 if name == "highest" else tolerance), case[
                        "name"
                    ]


def test_a_saved_belief_goes_on_with_its_columns_its_word_and_new_groups(fit):
    first = "site,toss|a,W|b,L|a,W"
    fit(first, "--quantity proportion --y toss --by site --success W --prior beta:2,3 --save belief.json")
    result = fit("toss,site|L,c|W,b|W,c|L,a", "--from belief.json --save belief.json")
    assert [(group["name"], group["mean"]) for group in result["groups"]] == [
        ("a", pytest.approx(4 / 8)),
        ("b", pytest.approx(3 / 7)),
        ("c", pytest.approx(3 / 7)),
    ]
    assert bs.Belief.load("belief.json").update(1, by="c").marginal("c").mean == pytest.approx(4 / 8)


def test_a_belief_from_python_goes_on_from_the_command_line(fit):
    bs.Rate(bs.Gamma(2, 1)).update(3, exposure=2).save("belief.json")
    (row,) = fit("n,hours|4,1.5|1,0.5", "--from belief.json --y n --exposure hours --prior gamma:2,1")["weights"]
    assert row["mean"] == pytest.approx(10 / 5)


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        ("k,n|7,5", "--quantity proportion --y k --trials n", "7"),
        ("k|2|-1", "--quantity rate", "-1"),
        ("k|1|0", "--quantity proportion --prior points:0,1,1,1", "rules these outcomes out"),
        ("k|1|0", "--quantity proportion --prior uniform:0,2", "between 0 and 1"),
        ("k|1|0", "--quantity proportion --noise-sd 2", "no noise"),
        ("k|1|0", "--quantity proportion --basis poly:2", "--basis does not apply"),
        ("k|1|0", "--quantity proportion --at 3", "no x"),
        ("k|1|0", "--quantity proportion --level 95", "between 0 and 1"),
        ("x,y|1,2|2,3|3,5", "--prior beta:1,1", "goes with --quantity"),
    ],
)
def test_what_cannot_be_is_refused_with_the_cause(fit, table, options, words):
    assert words in fit(table, options)


def test_a_saved_belief_refuses_another_prior(fit):
    fit("k|1|0|1", "--quantity proportion --save belief.json")
    assert "another prior" in fit("k|0|0", "--from belief.json --prior beta:5,5")


@pytest.mark.parametrize("name", QUANTITY_LESSONS)
def test_a_lesson_keeps_its_numbers_through_saving_and_use_as_prior(name, tmp_path):
    study = load_lesson(name)
    whole = Fit(go_to(study, study.points.count)).belief()
    save_study(use_as_prior(Fit(go_to(study, 3))), tmp_path / "half.bayescope")
    half = load_study(tmp_path / "half.bayescope")
    continued = Fit(go_to(half, half.points.count)).belief()
    assert_allclose(continued.summary(), whole.summary(), rtol=1e-9)
    assert continued.log_evidence == pytest.approx(whole.log_evidence)


@pytest.mark.parametrize("name", ["coin", "three-priors", "mean", "a-b"])
def test_a_lesson_holds_the_points_that_its_generator_makes(name):
    study = load_lesson(name)
    assert_allclose(study.points.table(), study.generator.points(0, study.points.count), atol=1e-6)


@pytest.mark.parametrize("forgetting", [1.0, 0.99])
@pytest.mark.parametrize("quantity", ["proportion", "rate", "mean"])
def test_the_history_of_a_long_series_is_that_of_its_steps(quantity, forgetting):
    study = fresh.generating(fresh.blank_quantity(Outcomes(quantity, groups=("a", "b"))))
    study = go_to(replace(study, model=QuantityModel(quantity, forgetting=forgetting)), 700)
    past = history(Fit(study), np.eye(2), unwatched)
    for row in (20, len(past.steps) - 1):
        belief = Fit(go_to(study, int(past.steps[row]))).belief()
        assert_allclose(past.mean[row], belief.mean, rtol=1e-5)
        assert past.log_evidence[row] == pytest.approx(belief.log_evidence, abs=2e-3)


@pytest.mark.parametrize(("quantity", "size"), [("proportion", 1), ("proportion", 40), ("rate", 0.1), ("rate", 5000)])
def test_generated_counts_have_the_mean_and_the_variance_of_their_family(quantity, size):
    study = fresh.generating(fresh.blank_quantity(Outcomes(quantity)))
    study = go_to(set_generator(study, replace(study.generator, size=float(size))), 40_000)
    table = study.points.table()
    (truth,) = study.generator.truth.weights
    variance = size * truth * (1 - truth if quantity == "proportion" else 1)
    assert set(table[EXTRA]) == {size}
    assert table[Y].mean() == pytest.approx(size * truth, abs=4 * (variance / 40_000) ** 0.5)
    assert table[Y].var() == pytest.approx(variance, rel=0.05)


@pytest.mark.parametrize(
    ("y", "size", "words"), [(2, None, "2 successes out of 1"), (-1, 5, "whole"), (0.5, 1, "whole")]
)
def test_an_impossible_outcome_cannot_be_added_or_typed(y, size, words):
    study = go_to(load_lesson("coin"), 2)
    with pytest.raises(ValueError, match=words):
        edits.add_point(study, 0, y, size)
    with pytest.raises(ValueError, match=words):
        edits.set_point(study, 0, 0, y, size)


@pytest.mark.parametrize("quantity", ["rate", "mean"])
def test_under_the_default_prior_a_wild_outcome_leaves_no_trace_once_removed(quantity):
    study = fresh.blank_quantity(Outcomes(quantity), model=QuantityModel(quantity))
    for y in (3, 5, 4):
        study = edits.add_point(study, 0, y)
    mended = edits.remove_points(edits.add_point(study, 0, 1e9), [3])
    assert_allclose(Fit(mended).belief().summary(), Fit(study).belief().summary())
    assert Fit(mended).belief().log_evidence == pytest.approx(Fit(study).belief().log_evidence)


@pytest.mark.parametrize("spec", ["beta:2,2", "normal:0.5,0.1", "uniform:0.2,0.4", "gamma:3,10"])
def test_a_moved_prior_has_the_mean_and_the_sd_asked_for(spec):
    study = fresh.blank_quantity(Outcomes("proportion"), model=QuantityModel("proportion", parse_prior(spec)))
    moved = editable_prior(place_prior(study, 0.3, 0.05))
    assert type(moved) is type(study.model.prior)
    assert (moved.distribution.mean, moved.distribution.sd) == pytest.approx((0.3, 0.05), abs=0.0005)


def test_a_stroke_along_the_floor_rules_those_values_out_for_good():
    flat = replace(load_lesson("coin"), model=QuantityModel("proportion", parse_prior("table:0,1,1,1")))
    study = stroke(pen_down(flat), Spot(0.9, -1), Spot(0.6, 0))
    marginal = Fit(go_to(study, 5000)).belief().marginal()
    assert marginal.cdf(0.9) == marginal.cdf(0.6) > 0.999
    with pytest.raises(ValueError, match="above 0 somewhere"):
        stroke(study, Spot(-1, 0), Spot(2, 0))


@pytest.mark.parametrize("name", QUANTITY_LESSONS)
def test_a_prior_of_any_kind_turns_into_any_other_that_suits_the_quantity(name):
    study = load_lesson(name)
    (choice,) = (setting for setting in settings_of(study) if setting.title == "Prior")
    kinds = [key for key in PRIORS if key != "beta" or study.model.quantity == "proportion"]
    for first in kinds:
        for second in kinds:
            changed = study
            for key in (first, second):
                changed = apply_setup(changed, choice.write(setup_of(changed), key))
            assert type(changed.model.prior) is PRIORS[second].kind


def test_hypotheses_keep_their_names_when_their_chances_are_typed():
    study = load_lesson("diagnosis")
    (numbers,) = (setting for setting in settings_of(study) if setting.title == "The prior's numbers")
    prior = numbers.write(setup_of(study), "0.9, 1, 0.05, 9").model.prior
    assert (prior.named_values, prior.heights) == ({0.05: "healthy", 0.9: "ill"}, (9, 1))


@pytest.mark.parametrize("when", ["2024-03-{:02}", "{:02}/03/2024", "19{:02}"])
def test_outcomes_that_run_newest_first_are_absorbed_oldest_first(fit, when):
    rows = [f"{when.format(day)},{int(day > 15)}" for day in range(1, 31)]
    header = "year,ok|" if when.startswith("19") else "seen,ok|"
    options = "--quantity proportion --y ok --forgetting 0.8"
    backwards, forwards = (fit(header + "|".join(order), options)["weights"] for order in (rows[::-1], rows))
    assert backwards == forwards
    assert forwards[0]["mean"] > 0.8


@pytest.mark.parametrize(
    ("old", "new"), [('"groups": ["a", "b"]}, "prior"', '"groups": ["z", "b"]}, "prior"'), ('"count": 2', '"count": 0')]
)
def test_a_belief_that_contradicts_itself_is_damaged(old, new):
    text = bs.Proportion().update([1, 0], by=["a", "b"]).to_json().decode()
    assert old in text
    with pytest.raises(ValueError, match="damaged"):
        bs.Belief.from_json(text.replace(old, new).encode())


def test_a_fresh_process_loads_a_coin_as_a_proportion(tmp_path):
    bs.Proportion().update(6, trials=9).save(tmp_path / "coin.json")
    script = "import sys, bayescope; print(type(bayescope.Belief.load(sys.argv[1])).__name__)"
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "coin.json"], text=True) == "Proportion\n"
