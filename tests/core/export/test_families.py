"""Every export of a study of yes/no data, of counts, or of Student-t noise."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from bayescope_cli.main import main

RNG = np.random.default_rng(0)
X = np.round(RNG.uniform(0, 4, 12), 2)
TABLE = pd.DataFrame(
    {
        "dose": X,
        "state": np.where(X + RNG.standard_normal(12) > 2, "pass", "fail"),
        "flag": np.arange(12) % 2,
        "hits": RNG.binomial(7, X / 5),
        "shots": np.arange(7, 19),
    }
)
CASES = {
    "words": "--y state",
    "zeros and ones as numbers": "--y flag --family gaussian",
    "trials": "--y hits --trials shots",
    "trials under a stated prior": "--y hits --trials shots --prior-sd 2",
    "counts": "--y hits --family poisson --basis rbf:3",
    "exposure": "--y hits --exposure shots --forgetting 0.9",
    "outliers": "--y hits --family student:3",
    "outliers with their own scales": "--y hits --family student --sd shots --prior-sd 9",
}


@pytest.fixture(params=CASES)
def export(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("data.csv", index=False)

    def export(line):
        *_, name = words = line.split()
        assert main(["export", "data.csv", "--x", "dose", *CASES[request.param].split(), *words]) == 0
        return pd.read_csv(name) if name.endswith(".csv") else Path(name)

    return export


@pytest.mark.parametrize("step", ["12", "9"])
def test_the_script_gives_the_summary_s_numbers(export, step, monkeypatch):
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    names = runpy.run_path(export(f"--step {step} --at 2 -o fit.py"))
    names["plt"].close("all")
    summary = export(f"--step {step} -o summary.csv")
    assert_allclose(names["belief"].mean, summary["mean"][: names["belief"].basis.size], rtol=1e-6)


def test_the_points_are_written_as_they_were_read(export):
    points = export("--table points -o points.csv").rename(columns={"sd": "shots"})
    pd.testing.assert_frame_equal(points, TABLE[points.columns], check_dtype=False)


def test_the_other_tables_agree_with_the_summary(export):
    summary = export("-o summary.csv")
    samples = export("--table samples -o samples.csv")
    assert list(samples.columns) == list(summary["weight"])
    assert_allclose(samples.mean() / summary["sd"].to_numpy(), summary["mean"] / summary["sd"], atol=0.15)
    history = export("--table history -o history.csv")
    assert history.iloc[-1, 1] == pytest.approx(summary["mean"][0])
    prediction = export("--table prediction -o prediction.csv")
    assert (prediction["function 2.5%"] < prediction["function 97.5%"]).all()
