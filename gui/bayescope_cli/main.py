"""The `bayescope` command."""

import io
import os
import re
import sys
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path

from bayescope import __version__
from bayescope.atomic import explain
from bayescope.models.stored import holds_belief
from bayescope_cli.export import add_export_options, run_export
from bayescope_cli.fit import add_fit_options, run_fit
from bayescope_cli.inputs import study_of
from bayescope_cli.model_options import add_model_options
from bayescope_cli.table_options import add_table_options
from bayescope_cli.terminal import Terminal, printable

_REJECTED = 3
"""The exit status for a batch that --reject-below turns away."""
_ABOUT = {
    "": (
        "Watch Bayesian regression learn, one observation at a time.\n\n"
        "  bayescope [FILE | STUDY] [--lesson NAME]   open the window\n"
        "  bayescope fit FILE                         print the posterior as a table\n"
        "  bayescope export ... -o OUT.ext            write figures, animations or numbers\n\n"
        "fit and export need no display, and each has its own --help.",
        "bayescope --lesson rbf\n  bayescope flow.csv --x year --y volume --basis spline:8",
    ),
    "fit": (
        "Print the posterior of a linear model for two columns of a table.",
        "bayescope fit flow.csv --x year --y volume --at 1980\n"
        "  bayescope fit today.csv --from belief.json --save belief.json",
    ),
    "export": (
        "Write a figure, a series of figures, an animation, numbers or a script.",
        "bayescope export --lesson rbf --step all -o steps.pdf\n  bayescope export flow.csv -o figure.svg",
    ),
}


def _parser(command: str) -> ArgumentParser:
    description, examples = _ABOUT[command]
    parser = ArgumentParser(
        f"bayescope {command}".strip(),
        "%(prog)s "
        + {"": "[FILE | STUDY]", "fit": "FILE", "export": "(FILE | STUDY | --lesson NAME) -o OUT.ext"}[command]
        + " [options]",
        description,
        f"examples:\n  {examples}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"bayescope {__version__}")
    kinds = (
        "a table (CSV, TSV or text, plain or gzipped; xlsx, xls, ods), a .bayescope study or a .json belief"
        + "; - is standard input" * bool(command)
    )
    parser.add_argument("source", metavar="FILE", nargs=None if command == "fit" else "?", help=kinds)
    if command == "fit":
        add_fit_options(parser)
        parser.set_defaults(lesson=None)
    else:
        from bayescope.study.lessons import lesson_names

        parser.add_argument("--lesson", metavar="NAME", help=f"one of {', '.join(lesson_names())}")
    if command == "export":
        add_export_options(parser)
    if not command:
        parser.add_argument("--follow", action="store_true", help="absorb rows as another program appends them to FILE")
    add_table_options(parser)
    add_model_options(parser)
    return parser


def parse(arguments: Sequence[str]) -> tuple[str, Namespace]:
    command = arguments[0] if arguments and arguments[0] in _ABOUT else ""
    words: list[str] = []
    for word in arguments[bool(command) :]:
        # argparse takes values such as -1e3 and -0.3,0.5 for options unless they are attached.
        if words and re.fullmatch(r"--[\w-]+", words[-1]) and re.match(r"-[\d.]", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    options = _parser(command).parse_args(words)
    if options.source and (options.source.lower().endswith(".json") or holds_belief(Path(options.source))):
        if options.belief:
            _parser(command).error("FILE must be a table when --from is given, not a belief")
        options.belief, options.source = options.source, None
    return command, options


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    command, options = parse(sys.argv[1:] if arguments is None else arguments)
    terminal = Terminal()
    rejected = False
    try:
        if command == "fit":
            output, rejected = run_fit(options, terminal.progress, terminal.tell)
        elif command == "export":
            if not (options.source or options.lesson or options.belief):
                raise ValueError("name a file, a study or a --lesson to export")
            written = run_export(study_of(options, terminal.progress, terminal.tell), options, terminal.progress)
            output = "\n".join(map(str, written))
        else:
            from bayescope_gui.app.launch import launch

            return launch(options)
        terminal.clear()
        print(printable(output), flush=True)
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python flushes the stream once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        terminal.tell(f"bayescope: {explain(error)}")
        return 2
    except KeyboardInterrupt:
        terminal.tell("bayescope: cancelled")
        return 130
    return _REJECTED if rejected else 0
