"""The prior of one quantity that the mouse can edit, and places in its plot. `prior_pen` has the edits."""

from typing import NamedTuple

from bayescope.inference.quantity_priors import QuantityPrior
from bayescope.models.quantity_model import QuantityModel
from bayescope.study.study import Study


class Spot(NamedTuple):
    """A value of the quantity, and a height above it."""

    value: float
    height: float


def editable_prior(study: Study) -> QuantityPrior | None:
    """The prior of a study of one quantity; None for any other, and for one that starts from a saved belief."""
    model = study.model
    return model.prior_on(study.scales) if isinstance(model, QuantityModel) and not study.start else None
