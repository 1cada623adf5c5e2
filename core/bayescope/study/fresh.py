"""Studies that begin with nothing absorbed: an empty plot, or the default generator."""

from dataclasses import replace

from bayescope.arrays import Span
from bayescope.data.generator import Generator
from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.models.scales import Scales
from bayescope.study.sources import set_generator
from bayescope.study.stepping import go_to
from bayescope.study.study import Study, View

_HELD = 20
_PLAIN_SPAN = (-1.0, 1.0)
_SPREADS_IN_AXIS = 4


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
    view = View(study.view.page, samples=study.view.samples)
    return replace(blank(Columns(), _PLAIN_SPAN, _PLAIN_SPAN), title="By hand", view=view)


def generating(study: Study) -> Study:
    """A new study of the default generator, with the same model where that was not made for a file."""
    model = Model() if study.source == "file" or study.columns != Columns() else study.model
    empty = set_generator(Study(title="Generator", model=model, view=View(study.view.page)), Generator())
    return replace(go_to(replace(empty, source="generator"), _HELD), step=0)
