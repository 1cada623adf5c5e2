"""Studies that begin with nothing absorbed: an empty plot, or the default generator."""

from dataclasses import replace

from bayescope.data.generator import Generator
from bayescope.inference.model import Model
from bayescope.inference.scales import Columns, Scales
from bayescope.study.sources import set_generator
from bayescope.study.stepping import go_to
from bayescope.study.study import Study, View

_HELD = 20


def by_hand(study: Study) -> Study:
    """An empty plot with the same axes and model."""
    (x_low, x_high), (y_low, y_high) = study.frame
    scales = Scales(x_low, x_high, (y_low + y_high) / 2, (y_high - y_low) / 4)
    view = View(study.view.page, samples=study.view.samples)
    return Study(title="By hand", columns=study.columns, scales=scales, frame=study.frame, model=study.model, view=view)


def generating(study: Study) -> Study:
    """A new study of the default generator, with the same model where that was not made for a file."""
    model = Model() if study.source == "file" or study.columns != Columns() else study.model
    empty = set_generator(Study(title="Generator", model=model, view=View(study.view.page)), Generator())
    return replace(go_to(replace(empty, source="generator"), _HELD), step=0)
