"""Each feature, without start-up, at a usual size and at ten times that."""

import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import bayescope as bs
from bayescope_cli.main import main
from tests.benchmarks.timing import as_long, side_by_side

USUAL = 1000
DRAWN = bs.DensityTable(np.linspace(0, 1, 41), 1.2 + np.sin(np.arange(41) / 3))


def table(count):
    """Readings of a machine that wears, with a column for every kind of y."""
    rng = np.random.default_rng()
    hours = np.sort(rng.gamma(4, 250, count)) + 1
    load = rng.lognormal(3, 0.4, count)
    signal = hours / 1000 + 0.3 * np.sin(hours / 170) + 0.4 * (hours > 900)
    columns = {
        "hours": hours,
        "load": load,
        "site": rng.choice(["north", "south", "east", "west", "harbour"], count),
        "wear": 5 + signal + load / 100 + rng.standard_t(6, count) / 5,
        "failed": rng.binomial(1, 1 / (1 + np.exp(2 - signal))),
        "faults": rng.poisson(np.exp(signal / 2)),
    }
    return pd.DataFrame(columns)


def plotted(belief, x, y, view):
    from matplotlib.figure import Figure

    bs.plot(belief, x, y, view=view, ax=Figure().subplots())


def saved_and_loaded(belief, path):
    belief.save(path)
    bs.Belief.load(path)


def command(*arguments):
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as messages:
        assert main(list(map(str, arguments))) == 0, messages.getvalue()


def commands(rows, folder):
    """The work that only the command line does."""
    first, second, belief = (folder / name for name in ("first.csv", "second.csv", "belief.json"))
    rows[["hours", "wear"]].to_csv(first, index=False)
    table(len(rows))[["hours", "wear"]].to_csv(second, index=False)
    command("fit", first, "--save", belief)
    return {
        "fit of a file": partial(command, "fit", first),
        "a batch, with --from": partial(command, "fit", second, "--from", belief),
        "the report": partial(command, "export", first, "-o", folder / "report.html", "--report"),
    }


def jobs(rows, folder):
    """Each feature's work on a table."""
    x, y = rows.hours, rows.wear
    line = bs.fit(x, y)
    inputs = rows[["hours", "load", "site"]]
    return {
        "a line": lambda: bs.fit(x, y).summary(),
        "proportions by group": lambda: bs.Proportion().update(rows.failed, by=rows.site).highest(),
        "rates by group": lambda: bs.fit(rows.faults, quantity="rate", by=rows.site).summary(),
        "means by group": lambda: bs.fit(y, quantity="mean", by=rows.site).summary(),
        "a drawn prior": lambda: bs.Proportion(DRAWN).update(rows.failed).summary(),
        "a proportion with forgetting": lambda: bs.Proportion(forgetting=0.99).update(rows.failed).summary(),
        "a drawn prior with forgetting": lambda: bs.Proportion(DRAWN, forgetting=0.99).update(rows.failed).summary(),
        "a mean with forgetting": lambda: bs.fit(y, quantity="mean", forgetting=0.99).summary(),
        "yes or no": lambda: bs.fit(x, rows.failed).summary(),
        "counts": lambda: bs.fit(x, rows.faults, family="poisson").summary(),
        "Student-t noise": lambda: bs.fit(x, y, family="student").summary(),
        "yes or no with forgetting": lambda: bs.fit(x, rows.failed, forgetting=0.99).summary(),
        "a Gaussian process": lambda: bs.fit(x, y, "gp").predict(1000.0).interval(),
        "a Gaussian process with forgetting": lambda: bs.fit(x, y, "gp", forgetting=0.99).predict(1000.0).interval(),
        "three inputs, one of groups": lambda: bs.fit(inputs, y).summary(),
        "logarithms of x and y": lambda: bs.fit(x, y, x_as="log(x)", log_y=True).summary(),
        "a step": lambda: bs.fit(x, y, "poly:1+step:900").summary(),
        "forgetting": lambda: bs.fit(x, y, forgetting=0.99).summary(),
        "a half-life": lambda: bs.fit(x, y, half_life=200).summary(),
        "invert and crossing": lambda: (line.invert(6.5), line.crossing(8.0)),
        "predict, with intervals": lambda: line.predict(x).interval(),
        "diagnose": lambda: line.diagnose(x, y),
        "consistency": lambda: line.consistency(x, y),
        "replay with learned noise": lambda: line.replay(x, y),
        "plot of the prediction": partial(plotted, line, x, y, "prediction"),
        "plot of the residuals": partial(plotted, line, x, y, "residuals"),
        "yes or no, saved and loaded": partial(saved_and_loaded, bs.fit(x, rows.failed), folder / "kept.json"),
        **commands(rows, folder),
    }


def run():
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        usual, tenfold = jobs(table(USUAL), Path(small)), jobs(table(10 * USUAL), Path(large))
        for name, job in usual.items():
            times = side_by_side(tenfold[name], job, rounds=3)
            yield as_long(f"{name}, {10 * USUAL:,} points", *times, f"{USUAL:,} points")
