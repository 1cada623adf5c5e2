"""The `bayescope` command. Each of its three uses imports only what it needs."""

import io
import os
import re
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from bayescope import __version__
from bayescope.atomic import explain
from bayescope.models.stored import holds_belief
from bayescope_cli.inputs import study_of
from bayescope_cli.model_options import add_model_options
from bayescope_cli.question_options import add_question_options
from bayescope_cli.table_options import add_table_options
from bayescope_cli.terminal import Terminal, printable

_REFUSED = 2
"""The exit status for bad input, as in argparse."""
_REJECTED = 3
"""The exit status for a batch that --reject-below turns away."""
_INTERRUPTED = 130
"""The exit status after Ctrl+C, as in a shell."""


class _Help(NamedTuple):
    usage: str
    description: str
    examples: str


_WINDOW = ""
"""The window is what runs when no command is named."""
_COMMANDS = {
    _WINDOW: _Help(
        "[FILE | STUDY | --lesson NAME]",
        "Watch Bayes' rule at work, one observation at a time.\n\n"
        "  bayescope [FILE | STUDY | --lesson NAME]   open the window\n"
        "  bayescope fit FILE                         print the posterior as a table\n"
        "  bayescope export ... -o OUT.ext            write figures, animations or numbers\n\n"
        "fit and export need no display, and each has its own --help.",
        "bayescope --lesson rbf\n  bayescope flow.csv --x year --y flow --basis spline:8",
    ),
    "fit": _Help(
        "FILE",
        "Print the posterior of a linear model for two columns of a table.",
        "bayescope fit flow.csv --x year --y flow --at 1980\n"
        "  bayescope fit today.csv --from belief.json --save belief.json",
    ),
    "export": _Help(
        "(FILE | STUDY | --lesson NAME) -o OUT.ext",
        "Write a figure, a series of figures, an animation, a page to step through, numbers or a script.",
        "bayescope export --lesson line --step all -o lesson.html\n"
        "  bayescope export --lesson rbf --step all -o steps.pdf\n  bayescope export flow.csv -o figure.svg",
    ),
}


def _parser(command: str) -> ArgumentParser:
    about = _COMMANDS[command]
    parser = ArgumentParser(
        prog=f"bayescope {command}".strip(),
        usage=f"%(prog)s {about.usage} [options]",
        description=about.description,
        epilog=f"examples:\n  {about.examples}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"bayescope {__version__}")
    kinds = "a table (CSV, TSV or text, plain or gzipped; xlsx, xls, ods), a .bayescope study or a .json belief"
    if command != _WINDOW:
        kinds += "; - is standard input"
    parser.add_argument("source", metavar="FILE", nargs=None if command == "fit" else "?", help=kinds)
    if command == "fit":
        from bayescope_cli.fit import add_fit_options

        add_fit_options(parser)
        parser.set_defaults(lesson=None)
    else:
        from bayescope.study.lessons import lesson_names

        parser.add_argument("--lesson", metavar="NAME", help=f"one of {', '.join(lesson_names())}")
    if command == "export":
        from bayescope_cli.export import add_export_options

        add_export_options(parser)
    if command == _WINDOW:
        parser.add_argument("--follow", action="store_true", help="absorb rows as another program appends them to FILE")
    add_table_options(parser)
    add_model_options(parser)
    add_question_options(parser)
    return parser


def _attach_negative_values(arguments: Sequence[str]) -> list[str]:
    """argparse takes values such as -1e3 and -0.3,0.5 for options unless they are attached."""
    words: list[str] = []
    for word in arguments:
        if words and re.fullmatch(r"--[\w-]+", words[-1]) and re.match(r"-[\d.]", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def parse(arguments: Sequence[str]) -> tuple[str, Namespace]:
    """Read a command line, without the program's name.

    Returns
    -------
    command : str
        "fit", "export", or "" for the window.
    options : Namespace
        A belief that is named as FILE counts as given with --from.
    """
    command = _WINDOW
    if arguments and arguments[0] in ("fit", "export"):
        command, *arguments = arguments
    parser = _parser(command)
    options = parser.parse_args(_attach_negative_values(arguments))
    if options.source and (options.source.lower().endswith(".json") or holds_belief(Path(options.source))):
        if options.belief:
            parser.error("FILE must be a table when --from is given, not a belief")
        options.belief = options.source
        options.source = None
    return command, options


def _export(options: Namespace, terminal: Terminal) -> str:
    from bayescope.export.request import PICTURES
    from bayescope_cli.export import run_export

    if not (options.source or options.lesson or options.belief):
        raise ValueError("name a file, a study or a --lesson to export")
    to_draw = Path(options.output).suffix.lower().removeprefix(".") in PICTURES
    study = study_of(options, terminal.progress, terminal.tell, to_draw)
    written = run_export(study, options, terminal.progress)
    return "\n".join(map(str, written))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default that of the process, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    command, options = parse(sys.argv[1:] if arguments is None else arguments)
    terminal = Terminal()
    if options.again and not options.belief:
        terminal.tell("--again has no effect without --from.")
    if options.count_on is not None and not options.belief:
        terminal.tell("--count-on and --no-count-on have no effect without --from.")
    rejected = False
    try:
        if command == "fit":
            from bayescope_cli.fit import run_fit

            output, rejected = run_fit(options, terminal.progress, terminal.tell)
        elif command == "export":
            output = _export(options, terminal)
        else:
            from bayescope_cli.window import run_window

            return run_window(options)
        terminal.clear()
        print(printable(output), flush=True)
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python flushes the stream once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        terminal.tell(f"bayescope: {explain(error)}")
        return _REFUSED
    except KeyboardInterrupt:
        terminal.tell("bayescope: cancelled")
        return _INTERRUPTED
    return _REJECTED if rejected else 0
