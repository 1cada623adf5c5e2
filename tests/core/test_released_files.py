"""What release 0.1.0 wrote still gives the numbers that it gave then. Nothing in saved/0.1.0/ ever changes."""

import json
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import bayescope as bs
from bayescope.data.points import EXTRA, X, Y
from bayescope.study.fit import Fit
from bayescope.study.report import report
from bayescope.study.stepping import go_to
from bayescope.study.storage import load_study, save_study
from bayescope_cli.main import main

RELEASED = Path(__file__).parent / "saved" / "0.1.0"
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


def expected(folder):
    return json.loads((RELEASED / folder / "expected.json").read_text(encoding="utf-8"))


def names(folder, pattern):
    return sorted(path.name for path in (RELEASED / folder).glob(pattern) if path.name != "expected.json")


def assert_same(found, wanted, place=""):
    """Nested lists and dictionaries agree: floats to within rounding, and all else exactly."""
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys(), place
        for key in wanted:
            assert_same(found[key], wanted[key], f"{place}/{key}")
    elif isinstance(wanted, list):
        assert len(found) == len(wanted), place
        for index, item in enumerate(wanted):
            assert_same(found[index], item, f"{place}/{index}")
    elif isinstance(wanted, float):
        assert found == pytest.approx(wanted, rel=1e-7, abs=1e-13), place
    else:
        assert found == wanted, place


def belief_numbers(belief, at):
    prediction = belief.predict(at)
    numbers = {
        "count": belief.count,
        "mean": belief.mean.tolist(),
        "covariance": belief.covariance.tolist(),
        "log evidence": belief.log_evidence,
        "function mean": prediction.mean.tolist(),
        "function sd": prediction.function_sd.tolist(),
        "function interval": np.array(prediction.function_interval()).tolist(),
    }
    if not belief.record.columns.known_sd:
        noise = report(belief).noise
        numbers["noise sd quantiles"] = [noise.q025, noise.q50, noise.q975]
        numbers["interval"] = np.array(prediction.interval()).tolist()
    return numbers


def belief_contents(belief, at):
    """The belief's numbers, and its means after more points, which show its noise and its forgetting at work."""
    prediction = belief.predict(at)
    later = belief.update(at, prediction.mean + prediction.function_sd, weight=np.full(len(at), 2.0))
    return belief_numbers(belief, at) | {
        "columns": [belief.record.columns.x, belief.record.columns.y, belief.record.columns.time_unit],
        "batches": [batch.name for batch in belief.record.batches],
        "later function mean": later.predict(at).mean.tolist(),
    }


def study_contents(study, at):
    fit = Fit(study)
    table = study.points.table()
    further = go_to(study, study.points.count + 2)
    return {
        "title": study.title,
        "credit": study.credit,
        "source": study.source,
        "order": study.order,
        "step": study.step,
        "captions": [[caption.step, caption.text] for caption in study.captions],
        "batches": [[batch.name, batch.count] for batch in study.batches],
        "frame": np.array(study.frame).tolist(),
        "view": [study.view.page, study.view.chunk, study.view.by_batch, study.view.quiz, list(study.view.at)],
        "x": table[X].tolist(),
        "y": table[Y].tolist(),
        "sd": table[EXTRA].tolist() if study.columns.known_sd else None,
        "truth": study.generator.function(np.array(at)).tolist() if study.generator else None,
        "belief": belief_numbers(fit.belief(), at),
        "rivals' log evidence": [fit.of_model(rival).belief().log_evidence for rival in study.rivals],
        "function mean at the end": Fit(further).belief().predict(at).mean.tolist(),
    }


@pytest.mark.parametrize("name", names("beliefs", "*.json"))
def test_a_belief_opens_with_its_numbers_and_keeps_them_when_saved_again(name, tmp_path):
    case = expected("beliefs")[name]
    belief = bs.Belief.load(RELEASED / "beliefs" / name)
    assert_same(belief_contents(belief, case["at"]), case["contents"])
    belief.save(tmp_path / name)
    assert_same(belief_contents(bs.Belief.load(tmp_path / name), case["at"]), case["contents"])


@pytest.mark.parametrize("name", names("studies", "*.bayescope"))
def test_a_study_opens_with_its_numbers_and_keeps_them_when_saved_again(name, tmp_path):
    case = expected("studies")[name]
    study = load_study(RELEASED / "studies" / name)
    assert_same(study_contents(study, case["at"]), case["contents"])
    save_study(study, tmp_path / name)
    assert_same(study_contents(load_study(tmp_path / name), case["at"]), case["contents"])


@pytest.mark.parametrize("name", names("beliefs", "*.csv"))
def test_a_belief_still_knows_the_table_that_it_absorbed(name, capsys):
    table = RELEASED / "beliefs" / name
    belief = table.with_suffix(".json")
    assert main(["fit", str(table), "--from", str(belief), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["n"] == expected("beliefs")[belief.name]["contents"]["count"]


@pytest.mark.parametrize("name", names("scripts", "*.py"))
def test_an_exported_script_runs_unchanged_and_prints_the_same(name, capsys, monkeypatch):
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    monkeypatch.setattr(pyplot, "show", lambda: pyplot.gcf().canvas.draw())
    runpy.run_path(str(RELEASED / "scripts" / name), run_name="__main__")
    pyplot.close("all")
    printed = capsys.readouterr().out
    wanted = expected("scripts")[name]
    assert NUMBER.sub("", printed).split() == NUMBER.sub("", wanted).split()
    assert_allclose(np.array(NUMBER.findall(printed), float), np.array(NUMBER.findall(wanted), float), rtol=1e-7)
