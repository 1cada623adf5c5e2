"""Studies that begin with nothing absorbed: an empty plot, or the default generator."""

import math
from dataclasses import replace
from typing import NamedTuple

from bayescope.arrays import Span
from bayescope.data.generator import Drawn, Generator
from bayescope.inference.bases.groups import Groups
from bayescope.inference.distribution import Distribution
from bayescope.inference.families.outcomes import OutcomeFamily
from bayescope.inference.quantity_priors import GammaPrior, Normal
from bayescope.models.columns import Columns, Outcomes
from bayescope.models.kinds import model_for
from bayescope.models.quantity_model import GROUP_SCALES, QuantityModel
from bayescope.models.scales import Scales
from bayescope.study.extent import count_span
from bayescope.study.stepping import go_to
from bayescope.study.study import Study
from bayescope.study.truth import for_family, set_generator
from bayescope.study.view import View
from bayescope.words import to_digits

_HELD = 20
_PLAIN_SPAN = (-1.0, 1.0)
_COUNT_SPAN = (0.0, 10.0)
_SPREADS_IN_AXIS = 4
_SHARE_STEP = 0.05
"""The share of the prior between one group's truth and the next's, where there is room."""
_NOISE_PER_PRIOR_SD = 1 / 3


class _Example(NamedTuple):
    """How a study of one quantity begins: the name of y, a prior that can be seen, and what its generator draws."""

    y_name: str
    model: QuantityModel
    truth_share: float
    """The share of the prior that lies below the first group's truth."""


_EXAMPLES = {
    "proportion": _Example("outcome", QuantityModel("proportion"), 0.4),
    "rate": _Example("events", QuantityModel("rate", GammaPrior(1.0, 0.2)), 0.45),
    "mean": _Example("measurement", QuantityModel("mean", Normal(0.0, 3.0), noise=1.0), 0.75),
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


def own_quantity(outcomes: Outcomes, y_name: str = "", plausible: Span | None = None) -> Study:
    """A `blank_quantity` for the user's own outcomes, which assumes nothing about their units or their noise.

    Parameters
    ----------
    plausible : (float, float), optional
        Of a rate or a mean: the prior has its mean in the middle, and these ends two sds away.
        Without it, the prior is the default one.
    """
    model = QuantityModel(outcomes.quantity)
    if plausible is None:
        return blank_quantity(outcomes, y_name, model)
    low, high = plausible
    support = model.family_on(GROUP_SCALES).support
    least, _ = support
    if low >= high:
        raise ValueError("the plausible values must run from a lower number to a higher one")
    if low < least:
        raise ValueError(f"a {outcomes.quantity} cannot be below {least:g}")
    centre = (low + high) / 2
    spread = (high - low) / _SPREADS_IN_AXIS
    prior = _EXAMPLES[outcomes.quantity].model.prior_on(GROUP_SCALES).with_moments(centre, spread, support)
    empty = blank_quantity(outcomes, y_name, replace(model, prior=prior))
    return replace(empty, scales=replace(GROUP_SCALES, y_centre=centre, y_spread=spread))


def _emptied_quantity(study: Study, outcomes: Outcomes) -> Study:
    """With the same groups, page and priors. A belief that the study starts from is dropped."""
    empty = own_quantity(replace(outcomes, size_name=None), study.columns.y)
    view = View(study.view.page, level=study.view.level, thresholds=study.view.thresholds)
    return replace(empty, model=model_for(empty.columns, study.model), rivals=study.rivals, view=view)


def _likely_truths(prior: Distribution, first_share: float, count: int) -> tuple[float, ...]:
    """Round values that the prior allows, rising from one group to the next."""
    step = min(_SHARE_STEP, (1 - first_share) / count)
    values = prior.quantiles([first_share + step * group for group in range(count)]).ravel().tolist()
    if prior.discrete:
        return tuple(values)
    decimals = 1 - math.floor(math.log10(prior.sd.item()))
    return tuple(round(value, decimals) for value in values)


def _generating_quantity(study: Study, outcomes: Outcomes) -> Study:
    empty = _emptied_quantity(study, outcomes)
    example = _EXAMPLES[outcomes.quantity]
    if empty.model.scaled:
        empty = replace(empty, model=example.model, rivals=())  # a truth needs a prior that has a scale of its own
    engine = empty.engine
    family = engine.family
    prior = engine.posterior(engine.empty()).marginals(engine.conversion[:1])
    truths = _likely_truths(prior, example.truth_share, engine.basis.size)
    usual_noise = to_digits(_NOISE_PER_PRIOR_SD * prior.sd.item(), 1)
    generator = Generator(
        Drawn(Groups(engine.basis.names), truths),
        noise_sd=family.known_scatter(None) or usual_noise or 1.0,
        family=family if isinstance(family, OutcomeFamily) and family.counts else None,
    )
    return set_generator(empty, generator)


def blank(columns: Columns, x_span: Span, y_span: Span) -> Study:
    """An empty plot for the user's own points, under the default model.

    Parameters
    ----------
    columns
        The names of x and y, and whether y is a count.
    x_span, y_span
        The ranges of the axes. The scales of the prior are guessed from them. That of counts begins at 0.
    """
    for name, (low, high) in ((columns.x, x_span), (columns.y, y_span)):
        if low >= high:
            raise ValueError(f"the range of {name} must run from a lower number to a higher one")
    empty = Study(title=f"{columns.y} against {columns.x}", columns=columns, model=model_for(columns))
    y_low, y_high = y_span
    if columns.counts:
        y_span = count_span(empty.engine.family, y_high)
        y_low = 0.0
        y_high = min(y_high, empty.engine.family.support[1])
    scales = Scales(*x_span, y_centre=(y_low + y_high) / 2, y_spread=(y_high - y_low) / _SPREADS_IN_AXIS)
    return replace(empty, scales=scales, frame=(x_span, y_span))


def _plain_columns(study: Study) -> Columns:
    """Without names, but with y as the same kind of count, if it is one."""
    counts = study.columns.counts
    return Columns(counts=counts and Outcomes(counts.quantity))


def by_hand(study: Study) -> Study:
    """An empty plot on the page that `study` shows. Its model and axes were made for other data, and are left."""
    if study.columns.outcomes:
        return _emptied_quantity(study, study.columns.outcomes)
    view = View(study.view.page, samples=study.view.samples, level=study.view.level)
    y_span = _COUNT_SPAN if study.columns.counts else _PLAIN_SPAN
    return replace(blank(_plain_columns(study), _PLAIN_SPAN, y_span), title="By hand", view=view)


def _generating_curve(study: Study) -> Study:
    """A plot by hand keeps the names and the range of x that the user gave it."""
    columns = _plain_columns(study)
    generator = Generator()
    named = Columns(study.columns.x, study.columns.y)
    if study.source == "hand" and study.columns == named != columns:
        columns = named
        generator = Generator(low=study.scales.x_low, high=study.scales.x_high)
    model = model_for(columns) if study.source == "file" or study.columns != columns else study.model
    empty = Study(title="Generator", columns=columns, model=model, view=View(study.view.page, level=study.view.level))
    return set_generator(empty, for_family(generator, empty.engine.family))


def generating(study: Study) -> Study:
    """A new study of the default generator, with the same model where that was not made for a file."""
    outcomes = study.columns.outcomes
    empty = _generating_quantity(study, outcomes) if outcomes else _generating_curve(study)
    return replace(go_to(replace(empty, source="generator"), _HELD), step=0)
