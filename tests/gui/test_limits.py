"""Past the limits on groups, inputs and batches: a clear refusal, and nothing lost."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayescope as bs
from bayescope.data.tables import ReadOptions
from bayescope.inference.observations import Observations
from bayescope.models import record
from bayescope.models.fingerprint import Fingerprint
from bayescope.study import study as studies
from bayescope.study.outcome_overlap import unseen_outcomes
from bayescope.study.overlap import Seen, unseen_rows
from bayescope_cli.main import main
from tests.gui.user import wait_until

WORDS = [f"id{number}" for number in range(1000)]


@pytest.fixture
def days(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for day in range(3):
        x = np.arange(10.0) + 10 * day
        pd.DataFrame({"x": x, "y": x + np.sin(7 * x)}).to_csv(f"{day}.csv", index=False)
    assert main(["fit", "0.csv", "--save", "b.json"]) == 0
    assert main(["fit", "1.csv", "--from", "b.json", "--save", "b.json"]) == 0


@pytest.mark.parametrize(
    ("x", "y", "keywords", "message"),
    [
        (
            np.arange(1000) % 2,
            None,
            {"quantity": "proportion", "by": WORDS},
            "1,000 different values, and the limit is 12",
        ),
        (np.arange(1000), WORDS, {}, "1,000 different values, and the limit is 2$"),
        (pd.DataFrame({"x": np.arange(1000), "w": WORDS}), np.arange(1000), {}, "more groups than the limit of 50"),
        (np.eye(9, 1200), np.arange(9), {}, "1,200 inputs, and the limit is 50"),
    ],
)
def test_python_refuses_too_many_groups_or_inputs(x, y, keywords, message):
    with pytest.raises(ValueError, match=message):
        bs.fit(x, y, **keywords)


@pytest.mark.parametrize("limit", [1, 2])
def test_a_full_belief_still_opens_and_answers_but_takes_no_batch(days, monkeypatch, capsys, limit):
    monkeypatch.setattr(record, "MAX_ABSORBED", limit)
    saved = Path("b.json").read_bytes()
    assert main(["fit", "2.csv", "--from", "b.json", "--save", "b.json"]) != 0
    assert f"more batches than the limit of {limit}" in capsys.readouterr().err
    assert Path("b.json").read_bytes() == saved
    assert main(["fit", "2.csv", "--from", "b.json", "--at", "40"]) == 0
    assert bs.Belief.load("b.json").update([40, 41], [40, 42]).count == 22


@pytest.mark.parametrize(
    ("first", "module", "limit"), [("0.csv", studies, "MAX_BATCHES"), ("b.json", record, "MAX_ABSORBED")]
)
def test_the_window_refuses_a_batch_too_many_and_keeps_its_study(days, start, monkeypatch, first, module, limit):
    monkeypatch.setattr(module, limit, 1)
    user = start(Path(first).resolve(), *(("--x", "x", "--y", "y") if first == "0.csv" else ()))
    before = user.study
    user.window.importer.add(Path("2.csv").resolve(), "2.csv", ReadOptions())
    wait_until(lambda: "limit of 1" in user.message)
    assert user.study == before


def one_row_batches(x, y):
    return [Seen(f"day {day}", Fingerprint.of(x[day : day + 1], y[day : day + 1])) for day in range(len(y))]


def test_a_log_of_years_of_batches_is_known_again():
    x, y = np.arange(1500.0), np.random.default_rng(0).standard_normal(1500)
    assert unseen_rows(one_row_batches(x, y), x, y) == slice(1500, None)


def test_many_short_batches_do_not_spell_out_a_new_file():
    tosses = np.random.default_rng(1).integers(0, 2, 1100).astype(float)
    x = np.zeros(1100)
    batches = one_row_batches(x[:1000], tosses[:1000])

    def unseen(rows):
        return unseen_outcomes(
            batches, "new.csv", Observations(x[rows], tosses[rows]), bs.Proportion().record.columns
        ).rows

    assert unseen(slice(1000, None)) == slice(None)
    assert unseen(slice(900, None)) == slice(100, None)
    assert unseen(slice(None)) == slice(1000, None)
