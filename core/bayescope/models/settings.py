"""Which settings each kind of model has."""

from bayescope.models.kinds import AnyModel
from bayescope.models.model import Model
from bayescope.models.quantity_model import QuantityModel
from bayescope.models.quantity_settings import QUANTITY_SETTINGS
from bayescope.models.regression_settings import REGRESSION_SETTINGS
from bayescope.models.setting import Setting

SETTINGS: dict[type, tuple[Setting, ...]] = {Model: REGRESSION_SETTINGS, QuantityModel: QUANTITY_SETTINGS}


def settings_for(model: AnyModel) -> tuple[Setting, ...]:
    """Those of a model's kind."""
    return SETTINGS[type(model)]
