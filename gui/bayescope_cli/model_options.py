"""The command-line options that choose a model, or a saved belief to go on from."""

from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from bayescope.inference.distribution import LEVEL, checked_level
from bayescope.models.agreement import contradiction
from bayescope.models.belief import Belief
from bayescope.models.kinds import AnyModel, default_model, model_for
from bayescope.models.model import Model
from bayescope.models.setting import Option, Setting, Setup
from bayescope.models.settings import SETTINGS, settings_for
from bayescope.words import parse_number


def _all_options() -> dict[str, Option]:
    """Those of every kind of model, by flag. Where kinds share one, the first describes it."""
    options: dict[str, Option] = {}
    for settings in SETTINGS.values():
        for setting in settings:
            if setting.option:
                options.setdefault(setting.option.flag, setting.option)
    return options


_OPTIONS = _all_options()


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
    for option in _OPTIONS.values():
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
    section.add_argument(
        "--above",
        action="append",
        default=[],
        metavar="V",
        help="the probability that a quantity is above V; may be repeated",
    )
    section.add_argument("--level", metavar="L", help=f"of the intervals in tables and pictures (default: {LEVEL})")


def asked_level(options: Namespace) -> float:
    """That of --level, or the usual one."""
    return LEVEL if options.level is None else checked_level(parse_number(options.level))


def asked_above(options: Namespace) -> list[float]:
    """The value of each --above."""
    return [parse_number(text) for text in options.above]


def _given_flags(options: Namespace) -> list[str]:
    return [flag for flag in _OPTIONS if getattr(options, flag) is not None]


def _given(options: Namespace, model: AnyModel) -> list[_Given]:
    """The options that are given, in the model's own order. One that the model lacks is refused."""
    flags = _given_flags(options)
    given = [
        _Given(setting, setting.option, getattr(options, setting.option.flag))
        for setting in settings_for(model)
        if setting.option and setting.option.flag in flags
    ]
    if foreign := [flag for flag in flags if flag not in {each.option.flag for each in given}]:
        if isinstance(model, Model):
            raise ValueError(f"{foreign[0]} goes with --quantity. For y against x, see --prior-mean and --prior-sd")
        raise ValueError(f"{foreign[0]} does not apply to a {model.quantity}, whose prior is given by --prior")
    return given


def has_model_options(options: Namespace) -> bool:
    """Whether any option changes the model."""
    return bool(_given_flags(options))


def chosen_model(options: Namespace, model: AnyModel) -> AnyModel:
    """`model`, with whatever the options say in its place."""
    setup = Setup(model)
    for setting, option, text in _given(options, model):
        if options.sd is not None and setting.field == "noise":
            raise ValueError(f"--sd gives the noise of each point, so {option.flag} does not apply")
        setup = (option.write or setting.write)(setup, text)
    return setup.model


def table_model(options: Namespace) -> AnyModel:
    """The model for a table that is read as the options say."""
    return chosen_model(options, default_model(options.quantity))


def check_agreement(options: Namespace, belief: Belief) -> None:
    """Raise ValueError if a model option contradicts the belief. Options may repeat what it says."""
    wanted = chosen_model(options, model_for(belief.record.columns))
    for setting, option, text in _given(options, wanted):
        if held := contradiction(belief, wanted, setting.field):
            raise ValueError(
                f"the belief fixes the model, and contradicts {option.flag} {text}: {held}. "
                "Leave that out, or fit all the data afresh"
            )
