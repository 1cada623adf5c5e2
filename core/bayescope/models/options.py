"""Choosing a model by options: those of the command line, which are also the keywords of `fit`."""

from collections.abc import Mapping
from typing import NamedTuple

from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.quantity_priors import QuantityPrior
from bayescope.models.families import parse_family
from bayescope.models.kinds import AnyModel
from bayescope.models.model import Model
from bayescope.models.setting import Option, Setting, Setup
from bayescope.models.settings import SETTINGS, settings_for

Value = str | NoisePrior | QuantityPrior
"""That of an option: text as it is typed or, from Python, a prior as it is."""
OPTIONS: dict[str, Option] = {
    setting.option.flag: setting.option for settings in SETTINGS.values() for setting in settings if setting.option
}
"""Those of every kind of model, by flag."""


class Given(NamedTuple):
    """An option that is given, with its setting."""

    setting: Setting
    option: Option
    value: Value


def given_options(model: AnyModel, values: Mapping[str, Value]) -> list[Given]:
    """The options that have `values`, by flag, in the model's own order.

    Raises
    ------
    ValueError
        For an option that the model lacks, or two that exclude each other.
    """
    given = [
        Given(setting, setting.option, values[setting.option.flag])
        for setting in settings_for(model)
        if setting.option and setting.option.flag in values
    ]
    if foreign := [flag for flag in values if flag not in {each.option.flag for each in given}]:
        if isinstance(model, Model):
            raise ValueError(f"{foreign[0]} goes with --quantity. For y against x, see --prior-mean and --prior-sd")
        if foreign[0] == "--family":
            raise ValueError(f"--family is for y against x, and does not apply to a {model.quantity}")
        raise ValueError(f"{foreign[0]} does not apply to a {model.quantity}, whose prior is given by --prior")
    firsts: dict[str, Option] = {}
    for _, option, _ in given:
        first = firsts.setdefault(option.group or option.flag, option)
        if first is not option:
            raise ValueError(f"give {first.flag} or {option.flag}, not both")
    return given


def with_options(setup: Setup[AnyModel], values: Mapping[str, Value], own_sd: bool = False) -> AnyModel:
    """The setup's model, with whatever the options say in its place. With `own_sd`, each point has its own noise."""
    for setting, option, value in given_options(setup.model, values):
        if own_sd and setting.field == "noise":
            raise ValueError(f"--sd gives the noise of each point, so {option.flag} does not apply")
        if own_sd and setting.field == "family" and parse_family(str(value)).kind.quantity:
            raise ValueError(f"{value} data scatters by chance alone, so --sd does not apply")
        if isinstance(value, str):
            setup = (option.write or setting.write)(setup, value)
        else:
            setup = setup.having(**{setting.field: value})
    return setup.model
