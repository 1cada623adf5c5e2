"""Studies whose points come from a known truth: changing their generator, and hiding it for a quiz."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array, padded
from bayescope.data.generator import Drawn, Generator, truths_for
from bayescope.data.points import ASKED, EXTRA, ORIGIN, Points, X, Y, source_places
from bayescope.inference.engine import Capability
from bayescope.inference.families.counts import CountFamily
from bayescope.inference.families.family import Family
from bayescope.inference.families.gaussian import KnownNoise
from bayescope.inference.families.student import Student
from bayescope.inference.observations import Observations
from bayescope.models.columns import Columns
from bayescope.models.families import columns_for, spec_of
from bayescope.models.model import Model
from bayescope.models.scales import Scales
from bayescope.study.extent import accommodate, check_reach, count_span, frame_around
from bayescope.study.study import Study
from bayescope.study.view import View

# The axes around a generator's truth.
_X_MARGIN = 0.02
_Y_MARGIN = 0.12
_NOISE_SDS = 3
_OTHER_SDS = 2.4
"""As far out as 3 sds, heavy tails and skewed counts would leave most of the plot empty."""
_TYPICAL_POINTS = 100

_QUIZ_MODELS = {
    None: Model("rbf:9", (5.0,), scaled=False, noise=100.0),
    "log odds": Model("rbf:9", (0.5,), scaled=False),
    "log rate": Model("rbf:9", (3.0,), (1.5, *[0.0] * 9), scaled=False),
}
"""By link, for a study whose own prior would hide nothing worth finding."""
_QUIZ_NOISE_SD = 0.1
_QUIZ_LEVEL = 0.998
_QUIZ_COUNT_LEVEL = 0.9
_QUIZ_MARGIN = 0.05


def for_family(generator: Generator, family: Family) -> Generator:
    """The generator for points of this family. A truth that it cannot have gives way to the default one."""
    own: CountFamily | Student | None = None
    if isinstance(family, CountFamily):
        own = replace(family, sized=False)
    elif isinstance(family, Student):
        own = Student(KnownNoise(1.0), family.degrees)
    if family.link == generator.link:
        return replace(generator, family=own)
    truths = truths_for(family.link)
    same_shapes: dict[str | Drawn, str] = {was: truths[name] for name, was in truths_for(generator.link).items()}
    try:
        return replace(generator, truth=same_shapes.get(generator.truth, generator.truth), family=own, size=1.0)
    except ValueError:
        return Generator(truths["Line"], spacing=generator.spacing, seed=generator.seed, family=own)


def _framed(study: Study, generator: Generator) -> Study:
    family = study.engine.family
    if generator.levels is not None:
        typical = generator.points(0, _TYPICAL_POINTS)
        scales = study.scales if study.start else study.model.scales_of(study.observations(typical))
        return replace(study, frame=frame_around(Points.of(typical).bounds, family), scales=scales, stated=None)
    truth = generator.function(generator.grid)
    low, high = generator.typical_range(_OTHER_SDS if generator.family else _NOISE_SDS)
    if generator.link:
        y_span = count_span(family, max(high, float(truth.max())))
        scales = Scales.of_counts(Observations(generator.grid, truth))
    else:
        y_span = padded(low, high, _Y_MARGIN)
        scales = replace(Scales.of(generator.grid, truth, generator.noise_sd), constant_y=False)
    frame = padded(generator.low, generator.high, _X_MARGIN), y_span
    return replace(study, frame=frame, scales=study.scales if study.start else scales, stated=None)


def _sized_for(study: Study, generator: Generator, table: Array) -> Study:
    """With a size for each count along x, if any point in the table has one or the generator gives them one."""
    counts = study.columns.counts
    if not (counts and generator.outcomes):
        return study
    sized = generator.size != 1 or bool((table[EXTRA] != 1).any())
    if sized == bool(counts.size_name) or (study.start and not sized):
        return study
    size_name = generator.outcomes.size_name if sized else None
    columns = replace(study.columns, counts=replace(counts, size_name=size_name))
    return replace(study, columns=columns, start=study.start and study.start.in_columns(columns))


def set_generator(study: Study, generator: Generator) -> Study:
    """Make the generated points again under new settings. Points placed by hand stay."""
    check_reach(study, generator.grid)
    table = study.points.table()
    table[ORIGIN] = source_places(table[ORIGIN])
    made = table[ORIGIN] >= 0
    asked = table[ORIGIN] == ASKED
    index = table[ORIGIN, made].astype(int)
    remade_rows = ORIGIN if generator.outcomes else EXTRA  # an sd is the user's own, and the size of a count is not
    table[:remade_rows, made] = generator.points_at(index)[:remade_rows]
    table[Y:remade_rows, asked] = generator.answers(table[X, asked], 0)[Y:remade_rows]
    batches = tuple(replace(batch, fingerprint=None) for batch in study.batches)
    remade = replace(_sized_for(study, generator, table), points=Points.of(table), batches=batches, generator=generator)
    old = study.generator
    if old and replace(generator, seed=old.seed, spacing=old.spacing) == old:
        return remade  # only the draws differ, so the axes stay
    return accommodate(_framed(remade, generator), table[:, ~made])


def draw_truth(study: Study, generator: Generator) -> Study:
    """Take as the truth a function drawn from the prior, by the generator's seed."""
    basis = study.engine.basis
    prior = study.engine.posterior(study.start.statistics if study.start else study.engine.empty())
    if not prior.determined:
        raise ValueError("nothing can be drawn from a flat prior")
    rng = np.random.default_rng([generator.seed, 2])
    (weights,), _ = prior.samples(rng.standard_normal((1, basis.size)), rng.random(1))
    drawn = set_generator(study, replace(generator, truth=Drawn(basis, tuple(weights.tolist()))))
    return replace(drawn, scales=study.scales, stated=None)  # the prior stays the one that the truth came from


def _quiz_base(study: Study) -> Study:
    """A study whose model and generator a quiz can take: this one, if its prior is worth drawing from."""
    engine = study.engine
    has_function = Capability.FUNCTION in engine.capabilities
    if study.endless and has_function and engine.proper and not (study.model.scaled or study.start):
        return study
    generator = Generator(noise_sd=_QUIZ_NOISE_SD)
    model = _QUIZ_MODELS[engine.family.link]
    if has_function:
        generator = for_family(generator, engine.family)
        model = replace(model, family=spec_of(engine.family))
    return Study(generator=generator, model=model, columns=columns_for(model.family, Columns()))


def _quiz_view(view: View) -> View:
    """One large plot to draw on, but for a player who has the plots of where to ask in sight."""
    if view.page == "choice":
        return View(view.page, samples=view.samples, quiz=True)
    return View(samples=view.samples, quiz=True, enlarged="prediction")


def quiz(study: Study, seed: int) -> Study:
    """An empty plot with a hidden truth drawn from the prior. The axes show the prior, and so give nothing away."""
    base = _quiz_base(study)
    assert base.generator
    generator = replace(base.generator, seed=seed)
    empty = Study(
        "Hidden truth",
        source="generator",
        generator=generator,
        columns=Columns(counts=base.columns.counts),
        scales=base.scales,
        model=base.model,
        view=_quiz_view(study.view),
    )
    drawn = draw_truth(empty, generator)
    engine = drawn.engine
    prior = engine.posterior(engine.empty(), coarse=True)
    function = prior.function(engine.basis.features(generator.grid))
    low, high = function.rough_interval(prior.band_stride, _QUIZ_COUNT_LEVEL if generator.link else _QUIZ_LEVEL)
    top = float(high.max())
    x_span, _ = drawn.frame
    y_span = count_span(engine.family, top) if generator.link else padded(float(low.min()), top, _QUIZ_MARGIN)
    return replace(drawn, frame=(x_span, y_span))
