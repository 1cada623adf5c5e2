"""The command-line options that ask for an x."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from bayescope.data.dates import transform_of
from bayescope.inference.bases.sliced import Slice
from bayescope.models.columns import Columns
from bayescope.models.questions.held import slice_holding
from bayescope.study.questions import NO_QUESTIONS, Questions
from bayescope.words import parse_number

_REPEATED = {
    "--at-y": ("Y", "the x behind a new reading Y; for counts, where the probability or the rate is Y"),
    "--limit": ("V", "the x at which the function first reaches V"),
    "--reached-by": ("X", "the chance that each limit is reached by X, a number or a date"),
}


def add_question_options(parser: ArgumentParser) -> None:
    """Add those for readings and for limits."""
    section = parser.add_argument_group("questions about x")
    for flag, (metavar, text) in _REPEATED.items():
        section.add_argument(flag, action="append", default=[], metavar=metavar, help=f"{text}; may be repeated")
    section.add_argument("--replicates", metavar="N", help="each reading is the mean of N (default: 1)")
    section.add_argument("--reading-sd", metavar="S", help="the sd of one replicate, where each point has its own")
    section.add_argument(
        "--hold",
        action="append",
        default=[],
        metavar="COL=VALUE",
        help="hold another input at this value; may be repeated",
    )


def _held(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise ValueError(f"--hold takes a column and its value, such as load=3, not {text}")
    return name.strip(), value.strip()


def asked_holds(options: Namespace) -> dict[str, str]:
    """The value of each --hold as it is typed, by the input's name."""
    return dict(map(_held, options.hold))


def check_has_inputs(options: Namespace, columns: Columns) -> None:
    """Raise ValueError if --along or --hold is given for one quantity."""
    if columns.outcomes and (options.along or options.hold):
        raise ValueError("one quantity has no inputs, so --along and --hold do not apply")


def asked_slice(options: Namespace, columns: Columns) -> Slice | None:
    """That along the first input with the values of --hold, where there is no study."""
    check_has_inputs(options, columns)
    if options.along and options.along.casefold() != columns.x.casefold():
        raise ValueError(f"here answers are along the first input, {columns.x}: for another, make it the first --x")
    return slice_holding(columns, asked_holds(options))


def asked_questions(options: Namespace, columns: Columns, saved: Questions = NO_QUESTIONS) -> Questions:
    """The `saved` questions of a study, with whatever the options say in their place."""
    parse_x = transform_of(columns.plain).parse
    questions = replace(
        saved,
        readings=tuple(map(parse_number, options.at_y)) or saved.readings,
        replicates=saved.replicates if options.replicates is None else parse_number(options.replicates),  # type: ignore[arg-type]
        reading_sd=saved.reading_sd if options.reading_sd is None else parse_number(options.reading_sd),
        limits=tuple(map(parse_number, options.limit)) or saved.limits,
        deadlines=tuple(parse_x(text, options.date_order) for text in options.reached_by) or saved.deadlines,
    )
    if columns.outcomes and questions:
        raise ValueError("one quantity has no x to find. For the probability that it is above a value, use --above")
    if not questions.readings and (options.replicates or options.reading_sd):
        raise ValueError("--replicates and --reading-sd describe a reading, so they go with --at-y")
    if options.reached_by and not questions.limits:
        raise ValueError("--reached-by goes with --limit")
    return questions
