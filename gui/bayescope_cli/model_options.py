"""The command-line options that choose a model, or a saved belief to go on from."""

from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from bayescope.models.agreement import contradiction
from bayescope.models.belief import Belief
from bayescope.models.model import Model
from bayescope.models.regression_settings import REGRESSION_SETTINGS
from bayescope.models.setting import Option, Setting, Setup


class _Given(NamedTuple):
    setting: Setting
    option: Option
    text: str


def add_model_options(parser: ArgumentParser) -> None:
    """Add an option for each setting that has one, and those for a saved belief."""
    section = parser.add_argument_group(
        "the model", "By default the prior is weak and scaled to the data, and the noise is learned."
    )
    groups: dict[str, Any] = {"": section}
    for setting in REGRESSION_SETTINGS:
        if option := setting.option:
            if option.group not in groups:
                groups[option.group] = section.add_mutually_exclusive_group()
            groups[option.group].add_argument(option.flag, dest=option.flag, metavar=option.metavar, help=option.help)
    section.add_argument("--from", dest="belief", metavar="BELIEF", help="start from a saved belief")
    section.add_argument(
        "--again", action="store_true", help="with --from: also absorb rows that the belief has absorbed"
    )
    section.add_argument(
        "--at", action="append", default=[], metavar="X", help="predict at X, a number or a date; may be repeated"
    )


def _given(options: Namespace) -> list[_Given]:
    return [
        _Given(setting, setting.option, text)
        for setting in REGRESSION_SETTINGS
        if setting.option and (text := getattr(options, setting.option.flag)) is not None
    ]


def has_model_options(options: Namespace) -> bool:
    """Whether any option changes the model."""
    return bool(_given(options))


def chosen_model(options: Namespace, model: Model) -> Model:
    """`model`, with whatever the options say in its place."""
    setup = Setup(model)
    for setting, option, text in _given(options):
        if options.sd is not None and setting.field == "noise":
            raise ValueError(f"--sd gives the noise of each point, so {option.flag} does not apply")
        setup = (option.write or setting.write)(setup, text)
    return setup.model


def check_agreement(options: Namespace, belief: Belief) -> None:
    """Raise ValueError if a model option contradicts the belief. Options may repeat what it says."""
    wanted = chosen_model(options, Model())
    for setting, option, text in _given(options):
        if held := contradiction(belief, wanted, setting.field):
            raise ValueError(
                f"the belief fixes the model, and contradicts {option.flag} {text}: {held}. "
                "Leave that out, or fit all the data afresh"
            )
