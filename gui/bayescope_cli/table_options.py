"""The command-line options that say how to read a table."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from bayescope.data.tables.options import CLOCKS, DATE_ORDERS, FAMILIES, SEPARATORS, ReadOptions
from bayescope.models.columns import MAX_GROUPS, QUANTITIES

_SEPARATOR_NAMES = SEPARATORS | {"\\t": "\t", "pipe": "|"}
_NOISE_FLAGS = ("--noise-sd", "--noise-precision", "--noise-prior")
_DECIMAL_NAMES = {"point": ".", "dot": ".", "comma": ","}


def add_table_options(parser: ArgumentParser) -> None:
    """Add an option for each field of `ReadOptions` that neither the model's options nor earlier data give."""
    group = parser.add_argument_group("reading the table", "What is not given is worked out from the file.")
    group.add_argument(
        "--x",
        action="append",
        metavar="COL",
        help="the input column: a header in any letter case, or a number from 1; YEAR+MONTH+DAY joins columns "
        "into a date (default: the first column of numbers or dates that is no constant or counter). "
        "Repeat it for further inputs, which hold numbers, or text as groups",
    )
    group.add_argument("--along", metavar="COL", help="of several inputs, the one that plots run along")
    group.add_argument("--y", metavar="COL", help="the output column (default: the next such column of numbers)")
    group.add_argument("--x-as", metavar="FORMULA", help="fit on a formula in x, such as log(x) or 1/(x+273.15)")
    group.add_argument("--log-y", action="store_true", default=None, help="fit ln y. Predictions stay in y's own units")
    group.add_argument("--sd", metavar="COL", help="a column of known noise standard deviations, above 0")
    group.add_argument(
        "--sheet", metavar="NAME", help="a workbook's sheet, by name or number (default: the first with a table)"
    )
    group.add_argument(
        "--header-row", type=int, metavar="LINE", help="the line that names the columns, from 1; 0 if none does"
    )
    group.add_argument(
        "--separator",
        type=lambda text: _SEPARATOR_NAMES.get(text.lower(), text),
        metavar="MARK",
        help=f"what separates the cells: one character, or {', '.join(SEPARATORS)}",
    )
    group.add_argument(
        "--decimal",
        type=lambda text: _DECIMAL_NAMES.get(text.lower(), text),
        metavar="MARK",
        help="the decimal mark, which settles numbers like 1,234: '.' or ',', or point or comma",
    )
    group.add_argument(
        "--date-order",
        type=str.lower,
        choices=list(DATE_ORDERS),
        help="the order of day, month and year, which settles dates like 03/04/2021",
    )
    group.add_argument("--clock", type=str.lower, choices=list(CLOCKS), help="what times like 25:30 are")
    group.add_argument(
        "--missing",
        metavar="CODE[,CODE...]",
        help="the numbers that stand for missing values, in place of those that are found; or none",
    )
    group.add_argument("--encoding", metavar="NAME", help="the text's encoding, such as cp1251 or shift-jis")
    _add_quantity_options(parser)


def _add_quantity_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("one quantity", "A table about one unknown has no x. --y is its column.")
    group.add_argument(
        "--quantity",
        type=str.lower,
        choices=QUANTITIES,
        help="y holds 0 and 1 or two words, for a proportion; counts of events, for a rate; or numbers, for a mean",
    )
    group.add_argument(
        "--trials", metavar="COL", help="for a proportion, or against --x: y counts successes in so many trials"
    )
    group.add_argument(
        "--exposure", metavar="COL", help="for a rate, or against --x: y counts events in so much exposure"
    )
    group.add_argument(
        "--success",
        metavar="WORD",
        help="which of y's two words counts (default: yes, true, pass, heads, success and the like)",
    )
    group.add_argument("--by", metavar="COL", help=f"one quantity for each group in this column, up to {MAX_GROUPS}")


def read_options(namespace: Namespace) -> ReadOptions:
    """How the options say to read the table.

    Raises
    ------
    TableError
        For a value that no table could have.
    """
    given = _given(namespace)
    x, *others = given.pop("x", [None])
    return ReadOptions(x=x, others=tuple(others), family=_family(namespace), **given)


def given_table_flags(namespace: Namespace) -> list[str]:
    """The options that are given, and that only a table has a use for. --date-order serves typed dates too."""
    return ["--" + name.replace("_", "-") for name in _given(namespace) if name != "date_order"]


def _given(namespace: Namespace) -> dict[str, Any]:
    """The value of each option that is given, by its field of `ReadOptions`."""
    values = {field.name: getattr(namespace, field.name, None) for field in fields(ReadOptions)}
    return {name: value for name, value in values.items() if value is not None}


def _family(namespace: Namespace) -> str | None:
    """Any family but those that count has plain numbers, and so has a y whose noise is stated."""
    if (text := getattr(namespace, "--family", None)) is not None:
        name = text.strip().lower()
        return name if name in FAMILIES else "gaussian"
    has_noise = namespace.sd is not None or any(getattr(namespace, flag, None) is not None for flag in _NOISE_FLAGS)
    return "gaussian" if has_noise else None
