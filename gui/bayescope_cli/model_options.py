"""The command-line options that choose a model, or a saved belief to go on from."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from bayescope.inference.distribution import LEVEL, checked_level
from bayescope.models import agreement
from bayescope.models.belief import Belief
from bayescope.models.kinds import AnyModel, default_model, model_for
from bayescope.models.options import OPTIONS, given_options, with_options
from bayescope.models.setting import Setup
from bayescope.words import parse_number


def add_model_options(parser: ArgumentParser) -> None:
    """Add an option for each setting that has one, and those for a saved belief."""
    section = parser.add_argument_group(
        "the model", "By default the prior is weak and scaled to the data, and the noise is learned."
    )
    groups: dict[str, Any] = {"": section}
    for option in OPTIONS.values():
        if option.group not in groups:
            groups[option.group] = section.add_mutually_exclusive_group()
        groups[option.group].add_argument(option.flag, dest=option.flag, metavar=option.metavar, help=option.help)
    section.add_argument("--from", dest="belief", metavar="BELIEF", help="start from a saved belief")
    section.add_argument(
        "--again", action="store_true", help="with --from: also absorb rows that the belief has absorbed"
    )
    section.add_argument(
        "--count-on",
        action=BooleanOptionalAction,
        help="with --from, where x holds times but no dates: whether they follow the earlier times, past midnight, "
        "or are among them (default: they follow where that is clear)",
    )
    section.add_argument(
        "--at",
        action="append",
        default=[],
        metavar="X",
        help="predict at X, a number or a date, or a value for each input joined by commas; may be repeated",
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


def _values(options: Namespace) -> dict[str, str]:
    """The text of each model option that is given, by flag."""
    return {flag: text for flag in OPTIONS if (text := getattr(options, flag)) is not None}


def has_model_options(options: Namespace) -> bool:
    """Whether any option changes the model."""
    return bool(_values(options))


def chosen_model(options: Namespace, setup: Setup[AnyModel]) -> AnyModel:
    """The setup's model, with whatever the options say in its place."""
    return with_options(setup, _values(options), own_sd=options.sd is not None)


def table_model(options: Namespace) -> AnyModel:
    """The model for a table that is read as the options say."""
    return chosen_model(options, Setup(default_model(options.quantity)))


def check_agreement(options: Namespace, belief: Belief) -> None:
    """Raise ValueError if a model option contradicts the belief. Options may repeat what it says."""
    wanted = chosen_model(options, Setup(model_for(belief.record.columns)))
    for setting, option, text in given_options(wanted, _values(options)):
        if held := agreement.contradiction(belief, wanted, setting.field):
            raise ValueError(
                f"the belief fixes the model, and contradicts {option.flag} {text}: {held}. "
                "Leave that out, or fit all the data afresh"
            )
