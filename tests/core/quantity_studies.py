"""Studies of one quantity, ordinary and extreme, for the tests of their pictures."""

from dataclasses import replace

import numpy as np

import bayescope as bs
from bayescope.data.points import table_of
from bayescope.models.columns import Outcomes
from bayescope.models.quantity_model import QuantityModel, parse_prior
from bayescope.study import edits, fresh
from bayescope.study.stepping import go_to

TOSSES = [1, 0, 1, 1, 1, 0, 1, 0, 1]
TWO_HUMPS = bs.DensityTable([0, 0.2, 0.4, 0.6, 0.8, 1], [0, 2, 0, 0, 3, 0])


def model_of(quantity, prior, **settings):
    return QuantityModel(quantity, prior and parse_prior(prior), **settings)


def study_of(quantity, prior, y=(), sizes=None, groups=(), x=0.0, rivals=(), **settings):
    """A study by hand with all these outcomes absorbed."""
    size_name = None if sizes is None else "size"
    outcomes = Outcomes(quantity, size_name, groups=groups)
    study = fresh.blank_quantity(outcomes, model=model_of(quantity, prior, **settings))
    study = replace(study, rivals=tuple(model_of(quantity, rival, **settings) for rival in rivals))
    y = np.array(y, float)
    if not y.size:
        return study
    return edits.insert(study, table_of(np.broadcast_to(x, y.shape), y, sizes, np.arange(len(y))))


def generated(quantity, step, groups=()):
    return go_to(fresh.generating(fresh.blank_quantity(Outcomes(quantity, groups=groups))), step)


def tosses(count, chance=0.4):
    return np.random.default_rng(1).random(count) < chance


CASES = {
    "empty": lambda: study_of("proportion", "beta:2,2"),
    "coin": lambda: study_of("proportion", "beta:1,1", TOSSES, rivals=["points:0.5,1", "beta:20,20"]),
    "generated": lambda: generated("proportion", 12),
    "rate": lambda: generated("rate", 7),
    "mean": lambda: generated("mean", 7),
    "two groups": lambda: generated("proportion", 80, ("A", "B")),
    "four groups": lambda: generated("mean", 30, ("north", "south", "east", "west")),
    "diagnosis": lambda: study_of("proportion", "points:0.05,0.999,0.95,0.001", [1, 1]),
    "jeffreys": lambda: study_of("proportion", "beta:0.5,0.5", [0]),
    "steep pole": lambda: study_of("proportion", "beta:1e-6,5", [0, 0]),
    "rare": lambda: study_of("proportion", "beta:1,999", [2, 0, 1], [1000, 800, 1500]),
    "ten million": lambda: study_of("proportion", "beta:1,1", [2_000_400, 1_999_000], [5e6, 5e6]),
    "no success": lambda: study_of("proportion", "beta:1,1", [0], [1e7]),
    "many": lambda: study_of("proportion", "beta:1,1", tosses(100_000), rivals=["points:0.5,1"]),
    "zero": lambda: study_of("proportion", "uniform:0.1,0.5", TOSSES * 2),
    "against the edge": lambda: study_of("proportion", "table:0.1,0,0.3,2,0.5,1", [7e6], [1e7]),
    "ruled out": lambda: study_of("proportion", "points:0,1,1,1", [1, 0], rivals=["beta:1,1"]),
    "weak rate": lambda: study_of("rate", None, [3, 0, 7], [2000, 500, 3100]),
    "weak mean": lambda: study_of("mean", None, [1e9 + 171, 1e9 + 180, 1e9 + 166, 1e9 + 175]),
    "one value": lambda: study_of("mean", None, [3.0]),
    "hypotheses in groups": lambda: study_of(
        "rate", "points:1,1,2,1,4,1", [1, 3, 2, 5], groups=("A", "B"), x=[0, 1, 0, 1], rivals=["gamma:2,1"]
    ),
    "forgetting": lambda: study_of("proportion", "beta:1,1", tosses(60), forgetting=0.9),
}
