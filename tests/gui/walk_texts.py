"""What the random walk types and pastes."""

import numpy as np
import pandas as pd

from tests.core.test_input_studies import table

LEVELS = ["8", "25", "0.5", "0", "-3", "1e6", ""]
TYPED = {
    "Formula": ["x^3", "1/x", "sin(40*x)", "1e9*x", "1e-9", "0", "(", "exp(x)"],
    "Lowest x": ["-3", "0", "0.5", "-1e6"],
    "Highest x": ["2", "1", "1e-3", "1e6"],
    "True noise sd": ["0", "0.01", "5", "-1"],
    "Seed": ["1", "2"],
    "Prior mean": ["0", "1, -1", "100", "a"],
    "Prior precision α, typed": ["0", "1e-12", "1", "1e12", "0, 1"],
    "Noise precision β, typed": ["1e-8", "25", "1e12"],
    "Noise prior": ["gamma:1,5e-5", "gamma:0.001,0.001", "loguniform:0.1,1", "table:0,0,3,1,6,-4", "x"],
    "Noise sd": ["0.1", "about 3", "1e-9", "0"],
    "Origin": ["0", "45", "-1e6", "2020-01-01", ""],
    "Prior mean of slope": ["2", "-1e9", "a"],
    "Prior sd of slope": ["0.1", "flat", "1e-9", "0"],
    "Prior sd of all weights": ["1", "flat"],
    "Tails ν": ["1", "4", "30", "1e6", "0"],
    "Forgetting": ["1", "1", "0.9", "0.2", "0"],
    "Size of the basis": ["0", "1", "2", "5", "12"],
    "Basis, typed": ["poly:1+fourier:2,1", "slope+rbf:3", "spline:5+poly:1", "poly:2+fourier:1,1y", "?"],
    "Step by": ["1", "1", "3", "40", "700"],
    "Held heat, typed": ["0", "300", "1e9", "?"],
    "Held load, typed": ["5", "-40", "1e200"],
    "Samples": ["0", "1", "10"],
    "Predict at": ["", "3", "-50; 2000", "2030-01-01"],
    "Target width": ["0", "0.5"],
    "Level": ["95", "50%", "99.9999999999", "1e-9", "100"],
    "True value": ["0", "1", "0.3", "0.2, 0.6", "0, 1, 0.5", "40", "-2"],
    "Trials per point": ["1", "10", "5000", "0.5"],
    "Exposure per point": ["1", "0.01", "300", "0"],
    "New outcome": ["0", "3", "12", "2.5", "-1", "4000", "1e9", "?"],
    "Its exposure": ["1", "0.001", "50", "0"],
    "The prior's numbers": ["1, 1", "0.5, 0.5", "0.2, 0.3", "300, 2", "points:0,1,1,1", "points:0.5,1", "0, -1"],
    "x as": ["x^2", "1/x", "log10(x)", "-x", "sin(x)", "log(x-5)", "("],
    "Step at": ["5", "0.3", "2026-02-10", "", "1e9", "2, 7"],
    "Half-life": ["3", "20d", "0.001", "1s", "0"],
    "Reading": LEVELS,
    "Limit": LEVELS,
    "Words": ["Look here.", "<b>A & B</b>", "Now the prior matters less. " * 9, ""],
    "At step": ["0", "1", "3", "12"],
    "Groups": ["", "A, B", "A, B, C"],
}
"""By the name of the box. Any other gets one of `ANY`."""
ANY = ["0", "1", "1", "3", "0.5", "0.3", "-2", "1e6", "?", ""]
CELLS = ["0", "1", "3", "0.5", "-2", "Heads", "B", ""]


def wear_table(seed, count):
    """With a date, two numbers and a group, outliers, and a curve that a line misses."""
    rng = np.random.default_rng(seed)
    load = np.sort(rng.uniform(1, 10, count))
    heat = rng.normal(400, 50, count)
    line = rng.choice(["a", "b", "c"], count)
    wear = (load**1.3 + heat / 200 + (line == "b")) * rng.lognormal(0, 0.1, count) + 30 * (rng.random(count) < 0.05)
    when = (pd.Timestamp("2026-01-01") + pd.to_timedelta(load * 9, "D")).floor("min")
    return pd.DataFrame({"load": load, "when": when, "heat": heat, "line": line, "worn": wear})


def _outcome_batch(columns, rng):
    """With a group that the study may not have seen."""
    outcomes = columns.outcomes
    sides = [outcomes.success or "1", outcomes.failure or "0"]
    values = sides if outcomes.quantity == "proportion" else ["0", "2", "7"]
    lines = [",".join(columns.names)]
    for _ in range(8):
        group = [rng.choice([*outcomes.groups, "new"])] if columns.x else []
        size = ["7"] if outcomes.size_name else []
        lines.append(",".join([*group, rng.choice(values), *size]))
    return "\n".join(lines) + "\n"


def batch_for(columns, rng):
    """The text of a table with these columns."""
    if columns.outcomes:
        return _outcome_batch(columns, rng)
    if columns.y == "worn" and not columns.counts:
        return wear_table(rng.randrange(99), 8).to_csv(index=False)
    xs = [
        f"{rng.randrange(1960, 2020)}-03-15" if columns.time_unit else f"{rng.uniform(-2, 9):.4f}"
        for _ in range(rng.choice([1, 8]))
    ]
    if columns.others:
        return table(len(xs), rng.choice(["AB", "C", "DA"]), rng.randrange(99)).to_csv(index=False)
    if counts := columns.counts:
        values = [counts.success or "1", counts.failure or "0"] if counts.quantity == "proportion" else ["0", "7"]
        size = ",7" if counts.size_name else ""
        return "".join([",".join(columns.names), *(f"\n{x},{rng.choice(values)}{size}" for x in xs)])
    return "x,y\n" + "".join(f"{x},{rng.gauss(0, 3):.4f}\n" for x in xs)
