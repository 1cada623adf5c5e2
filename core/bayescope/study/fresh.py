"""Studies that begin with nothing absorbed: an empty plot, or the default generator."""

from dataclasses import replace
from typing import NamedTuple

from bayescope.arrays import Span
from bayescope.data.generator import Drawn, Generator
from bayescope.inference.bases.groups import Groups
from bayescope.inference.families.outcomes import OutcomeFamily
from bayescope.inference.quantity_priors import GammaPrior, Normal
from bayescope.models.columns import Columns, Outcomes
from bayescope.models.model import Model
from bayescope.models.quantity_model import GROUP_SCALES, QuantityModel
from bayescope.models.scales import Scales
from bayescope.study.sources import set_generator
from bayescope.study.stepping import go_to
from bayescope.study.study import Study, View

_HELD = 20
_PLAIN_SPAN = (-1.0, 1.0)
_SPREADS_IN_AXIS = 4


class _Example(NamedTuple):
    """How a study of one quantity begins: the name of y, a prior that can be seen, and what its generator draws."""

    y_name: str
    model: QuantityModel
    truth: float
    truth_step: float
    """From one group's truth to the next's."""


_EXAMPLES = {
    "proportion": _Example("outcome", QuantityModel("proportion"), 0.4, 0.05),
    "rate": _Example("events", QuantityModel("rate", GammaPrior(1.0, 0.2)), 3.0, 0.5),
    "mean": _Example("measurement", QuantityModel("mean", Normal(0.0, 3.0), noise=1.0), 2.0, 0.5),
}


def blank_quantity(outcomes: Outcomes, y_name: str = "", model: QuantityModel | None = None) -> Study:
    """A study of one quantity with no outcomes yet, to be given them by hand.

    Parameters
    ----------
    y_name : str, optional
    model : QuantityModel, optional
        Without one, the prior is a wide one that can be seen and dragged.
    """
    example = _EXAMPLES[outcomes.quantity]
    columns = Columns("group" if outcomes.groups else "", y_name or example.y_name, outcomes=outcomes)
    title = f"A {outcomes.quantity}"
    return Study(title=title, columns=columns, scales=GROUP_SCALES, model=model or example.model)


def _emptied_quantity(study: Study, outcomes: Outcomes) -> Study:
    """With the same groups and page. A prior that was stated stays, with those that it is compared with."""
    model = study.model
    keeps = isinstance(model, QuantityModel) and not (model.scaled or study.start)
    empty = blank_quantity(replace(outcomes, size_name=None), study.columns.y)
    view = View(study.view.page, level=study.view.level)
    return replace(empty, model=model if keeps else empty.model, rivals=study.rivals if keeps else (), view=view)


def _generating_quantity(study: Study, outcomes: Outcomes) -> Study:
    empty = _emptied_quantity(study, outcomes)
    example = _EXAMPLES[outcomes.quantity]
    family = empty.engine.family
    basis = Groups(empty.engine.basis.names)
    counts = isinstance(family, OutcomeFamily) and family.counts
    truths = tuple(round(example.truth + example.truth_step * group, 2) for group in range(basis.size))
    if not counts:
        prior = empty.engine.posterior(empty.engine.empty()).marginals(empty.engine.conversion)
        truths = tuple(float(f"{value:.3g}") for value in prior.mean + prior.sd * truths / 3)
    generator = Generator(
        Drawn(basis, truths),
        noise_sd=family.known_scatter(None) or 1.0,
        family=family if isinstance(family, OutcomeFamily) and counts else None,
    )
    return set_generator(empty, generator)


def blank(columns: Columns, x_span: Span, y_span: Span) -> Study:
    """An empty plot for the user's own points, under the default model.

    Parameters
    ----------
    columns
        The names of x and y.
    x_span, y_span
        The ranges of the axes. The scales of the prior are guessed from them.
    """
    for name, (low, high) in ((columns.x, x_span), (columns.y, y_span)):
        if low >= high:
            raise ValueError(f"the range of {name} must run from a lower number to a higher one")
    y_low, y_high = y_span
    scales = Scales(*x_span, y_centre=(y_low + y_high) / 2, y_spread=(y_high - y_low) / _SPREADS_IN_AXIS)
    return Study(title=f"{columns.y} against {columns.x}", columns=columns, scales=scales, frame=(x_span, y_span))


def by_hand(study: Study) -> Study:
    """An empty plot on the page that `study` shows. Its model and axes were made for other data, and are left."""
    if study.columns.outcomes:
        return _emptied_quantity(study, study.columns.outcomes)
    view = View(study.view.page, samples=study.view.samples)
    return replace(blank(Columns(), _PLAIN_SPAN, _PLAIN_SPAN), title="By hand", view=view)


def generating(study: Study) -> Study:
    """A new study of the default generator, with the same model where that was not made for a file."""
    if study.columns.outcomes:
        empty = _generating_quantity(study, study.columns.outcomes)
    else:
        model = Model() if study.source == "file" or study.columns != Columns() else study.model
        empty = set_generator(Study(title="Generator", model=model, view=View(study.view.page)), Generator())
    return replace(go_to(replace(empty, source="generator"), _HELD), step=0)
