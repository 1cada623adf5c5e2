"""The families against long runs of a sampler, to the tolerances of the reference's README."""

import json

import pytest

from bayescope_cli.main import main

CASES = ["orings", "bioassay", "separated", "pima", "discoveries", "stars", "stackloss"]


def assert_row_agrees(ours, theirs):
    sd = theirs["sd"]
    assert ours["mean"] == pytest.approx(theirs["mean"], abs=0.03 * sd)
    assert ours["sd"] == pytest.approx(sd, rel=0.03)
    for key in ("q025", "q50", "q975"):
        assert ours[key] == pytest.approx(theirs[key], abs=0.1 * sd)


def assert_agrees(result, answer):
    for ours, theirs in zip(result["weights"], answer["weights"], strict=True):
        assert_row_agrees(ours, theirs)
    if "noise_scale" in answer:
        assert_row_agrees(result["noise_scale"], answer["noise_scale"])
    for ours, theirs in zip(result["predictions"], answer.get("predictions", []), strict=True):
        sd = theirs["function_sd"]
        assert ours["mean"] == pytest.approx(theirs["mean"], abs=0.03 * sd)
        assert ours["function_sd"] == pytest.approx(sd, rel=0.09)
        for key in ("function_lower", "function_upper"):
            assert ours[key] == pytest.approx(theirs[key], abs=0.3 * sd)
    assert result["log_evidence"] == pytest.approx(answer.get("log_evidence"), abs=0.03)


@pytest.fixture(params=CASES)
def case(request, reference):
    answers = json.loads((reference / "models/answers.json").read_text(encoding="utf-8"))
    (case,) = (each for each in answers if (each["group"], each["name"]) == ("families", request.param))
    return case | {"path": reference / "models" / case["file"]}


@pytest.fixture
def fit(capsys):
    def fit(path, *arguments):
        status = main(["fit", str(path), "--json", *map(str, arguments)])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return fit


def test_a_known_answer_agrees_and_repeats(case, fit):
    result = fit(case["path"], *case["arguments"])
    assert_agrees(result, case["answer"])
    assert result["family"] == case["arguments"][1]
    assert fit(case["path"], *case["arguments"]) == result


def test_a_known_answer_agrees_in_two_batches_of_another_order(case, fit, tmp_path):
    header, *rows = case["path"].read_text(encoding="utf-8").splitlines()
    for name, part in (("first.csv", rows[1::2]), ("second.csv", rows[::2])):
        (tmp_path / name).write_text("\n".join([header, *part]), encoding="utf-8")
    belief = tmp_path / "belief.json"
    fit(tmp_path / "first.csv", *case["arguments"], "--save", belief)
    assert_agrees(fit(tmp_path / "second.csv", *case["arguments"], "--from", belief), case["answer"])
