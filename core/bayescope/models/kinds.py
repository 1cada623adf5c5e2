"""The kinds of model, and what is the same for all of them."""

from dataclasses import replace
from functools import lru_cache

from bayescope.inference.engine import Engine
from bayescope.models.columns import Columns
from bayescope.models.families import family_for
from bayescope.models.model import Model
from bayescope.models.quantity_model import QuantityModel
from bayescope.models.scales import Scales

AnyModel = Model | QuantityModel
"""Each has `engine`, `scales_of`, `widened`, `follows_y`, `suits`, `title`, `traits`, `scaled`, `noise` and
`forgetting`."""


def default_model(quantity: str | None) -> AnyModel:
    """The default for one of the QUANTITIES or, without one, for y against x."""
    return QuantityModel(quantity) if quantity else Model()


def model_for(columns: Columns, wanted: AnyModel | None = None) -> AnyModel:
    """The `wanted` model if it suits such data, if need be with the usual family for that; otherwise the default."""
    if wanted and wanted.suits(columns):
        return wanted
    if columns.outcomes:
        return QuantityModel(columns.outcomes.quantity)
    return replace(wanted if isinstance(wanted, Model) else Model(), family=family_for(columns), noise=None)


def for_tables(model: AnyModel, columns: Columns) -> AnyModel:
    """The model as the command line and Python use it: where x is a number and no origin is stated, that is 0.

    Its family is one for such data. Raises ValueError if the origin or the unit of time is for another kind of x.
    """
    model = model_for(columns, model)
    if not isinstance(model, Model):
        return model
    model.check_origin(columns)
    return replace(model, origin=0.0) if model.origin is None and not columns.time_unit else model


def pinned(model: AnyModel, scales: Scales, columns: Columns) -> AnyModel:
    """The model with the origin that it has on these scales, if it has one."""
    return model.pinned(scales, columns) if isinstance(model, Model) else model


@lru_cache(maxsize=64)
def engine_of(model: AnyModel, scales: Scales, columns: Columns) -> Engine:
    """The model, placed on these scales. The same arguments give the same object, so results can be kept by it."""
    if not model.suits(columns):
        raise ValueError("the model is for another kind of data")
    return model.engine(scales, columns)


def model_names(models: list[AnyModel]) -> list[str]:
    """A name for each of some models of one kind: its title, and whatever else tells it from the others."""
    names = [model.title for model in models]
    for traits in zip(*(model.traits for model in models), strict=True):
        if len(set(traits)) > 1:
            names = [f"{name}, {trait}" for name, trait in zip(names, traits, strict=True)]
    return names
