"""Studies at the sizes that strain the window."""

from dataclasses import replace

import numpy as np

from bayescope.models.columns import Columns, Input, Outcomes
from bayescope.models.families import columns_for
from bayescope.models.model import Model
from bayescope.study import captions, fresh
from bayescope.study.lessons import load_lesson
from bayescope.study.process import settled
from bayescope.study.rows import Rows
from bayescope.study.sources import from_rows
from bayescope.study.stepping import go_to
from bayescope.study.study import MAX_CAPTIONS, MAX_RIVALS, Batch, Caption

MILLION = 1_000_000


def curve(count=MILLION, inputs=1, **model):
    """A table of points about a curve, whose y suits the model's family."""
    rng = np.random.default_rng()
    model = Model(**model)
    x = rng.uniform(1, 10, (count, inputs))
    eta = 0.4 * x.mean(axis=1) - 2 + np.sin(x[:, 0]) / 2
    y = 6 + eta + 0.3 * rng.standard_normal(count)
    if model.family == "binomial":
        y = (rng.random(count) < 1 / (1 + np.exp(-eta))).astype(float)
    if model.family == "poisson":
        y = rng.poisson(np.exp(1 + eta / 2)).astype(float)
    columns = columns_for(model.family, Columns(others=tuple(Input(f"x{number}") for number in range(1, inputs))))
    return settled(from_rows(Rows("data", columns, x[:, 0], y, others=x[:, 1:] if inputs > 1 else None), model))


def outcomes(quantity, groups=1, count=MILLION):
    """A table of one quantity's outcomes."""
    rng = np.random.default_rng()
    names = tuple(f"group {number}" for number in range(groups)) if groups > 1 else ()
    columns = fresh.blank_quantity(Outcomes(quantity, groups=names)).columns
    y = rng.normal(5, 2, count) if quantity == "mean" else (rng.random(count) < 0.3).astype(float)
    return from_rows(Rows("data", columns, rng.integers(groups, size=count).astype(float), y))


def in_batches(study, count):
    """The study's points in so many equal batches."""
    size = study.points.count // count
    return replace(study, batches=tuple(Batch(f"batch {number}", size) for number in range(count)))


def with_rivals(study):
    """With as many models to compare as there can be."""
    return replace(study, rivals=tuple(Model(f"poly:{degree + 2}") for degree in range(MAX_RIVALS)))


def with_captions(study):
    """With as many captions as there can be."""
    steps = np.linspace(1, study.points.count, MAX_CAPTIONS).astype(int).tolist()
    return replace(study, captions=tuple(captions.retaken(study, Caption(step, f"At {step}.")) for step in steps))


def generated(lesson, count=MILLION):
    """A lesson's generator after so many points, without its captions."""
    return go_to(replace(load_lesson(lesson), captions=()), count)


KINDS = {
    "line": curve,
    "forgetting": lambda: curve(forgetting=0.999),
    "half-life": lambda: curve(half_life="2"),
    "200 weights": lambda: curve(basis="rbf:199"),
    "Gaussian process": lambda: curve(basis="gp"),
    "Student-t": lambda: curve(family="student:4"),
    "yes or no": lambda: curve(family="binomial"),
    "counts": lambda: curve(family="poisson"),
    "6 inputs": lambda: curve(inputs=6),
    "8 models": lambda: with_rivals(curve()),
    "2,000 batches": lambda: in_batches(curve(), 2000),
    "500 captions": lambda: with_captions(curve()),
    "generator": lambda: generated("line"),
    "proportion": lambda: outcomes("proportion"),
    "means of 8 groups": lambda: outcomes("mean", 8),
}
"""A million points under each kind of model."""
