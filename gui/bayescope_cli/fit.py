"""`bayescope fit`: the posterior as a table."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bayescope.inference.bases.sliced import Slice
from bayescope.inference.estimates import headings
from bayescope.models.belief import Belief
from bayescope.models.belief_files import claimed, save_keeping_previous
from bayescope.models.check_wording import Check
from bayescope.models.columns import Columns
from bayescope.models.diagnosis import diagnose
from bayescope.models.fitting import absorb, belief_for
from bayescope.models.kinds import for_tables
from bayescope.models.model import Model
from bayescope.models.questions.held import columns_along
from bayescope.progress import Progress, portion
from bayescope.study.questions import NO_QUESTIONS, Questions
from bayescope.study.report import Report, cells, figures, report
from bayescope.study.rows import Rows
from bayescope.words import counted, parse_number
from bayescope_cli.inputs import Tell, asked_at, names_study, new_rows, opened_study, start_belief, with_slice_options
from bayescope_cli.model_options import asked_above, asked_level, table_model
from bayescope_cli.question_options import asked_questions, asked_slice

_READING = 0.7
"""The share of the progress that goes to reading the table."""


class Outcome(NamedTuple):
    """What to print, and whether the batch was rejected."""

    text: str
    rejected: bool


class _Fitted(NamedTuple):
    """A belief, with what is known of the table that it has just absorbed."""

    belief: Belief
    columns: Columns
    skipped: int = 0
    batch_p: float | None = None
    checks: tuple[Check, ...] = ()
    questions: Questions = NO_QUESTIONS
    along: Slice | None = None


def add_fit_options(parser: ArgumentParser) -> None:
    """Add the options that only `bayescope fit` has."""
    parser.add_argument(
        "--save",
        metavar="BELIEF",
        help="save the result, to go on from it later; may be the file of --from. "
        "A belief that it replaces is kept as NAME.previous.json",
    )
    parser.add_argument(
        "--reject-below",
        metavar="P",
        help="with --from: if the new batch's p is below P, save nothing and exit with status 3",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object and nothing else")


def _least_p(options: Namespace) -> float:
    if options.reject_below is None:
        return 0.0
    if not (options.belief and options.source):
        raise ValueError("--reject-below judges a table against an earlier belief, so it needs both FILE and --from")
    least = parse_number(options.reject_below)
    if not 0 <= least <= 1:
        raise ValueError(f"--reject-below takes a probability from 0 to 1, such as 0.001, not {options.reject_below}")
    return least


def _fit_study(options: Namespace, progress: Progress, tell: Tell) -> _Fitted:
    from bayescope.study.checks import checks_of
    from bayescope.study.fit import Fit

    study = with_slice_options(opened_study(options, progress, tell), options)
    fit = Fit(replace(study, step=study.step or study.points.count))
    return _Fitted(
        fit.belief(progress), study.columns, checks=checks_of(fit), questions=study.view.questions, along=study.slice
    )


def _judge_batch(start: Belief, rows: Rows, options: Namespace, tell: Tell) -> float | None:
    """The p of the rows under the earlier belief, or None if that predicts nothing yet."""
    verdict = start.engine.consistency(start.statistics, rows.observations)
    if verdict:
        verb = "is" if verdict.coverage is None else "has"
        tell(f"Under the earlier belief, {rows.name} {verb} {verdict}.")
        return verdict.chance
    if options.reject_below is not None:
        tell(f"The earlier belief predicts nothing yet, so {rows.name} cannot be judged, and is accepted.")
    return None


def _fit_table(options: Namespace, progress: Progress, tell: Tell) -> _Fitted:
    start = start_belief(options)
    if start and not options.source:
        return _Fitted(start, start.record.columns)
    if start and options.save:
        start.record.check_room(1)
    model = Model() if start else table_model(options)
    rows, skipped = new_rows(options, start, portion(progress, 0.0, _READING), tell)
    batch_p = None
    if start is None:
        model = for_tables(model, rows.columns)
        start = belief_for(model, rows.columns, rows.observations, lambda _: progress(_READING))
    elif len(rows.y):
        start = start.in_columns(rows.columns).ready_for(rows.observations)
        start.engine.check_points(rows.observations)
        batch_p = _judge_batch(start, rows, options, tell)
    start = start.in_columns(rows.columns)
    batch_name = rows.name if options.save else None
    belief = absorb(start, rows.observations, batch_name, portion(progress, _READING, 1.0))
    return _Fitted(belief, rows.columns, skipped, batch_p, diagnose(belief, rows.observations))


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]


def as_text(result: Report) -> str:
    """The report as aligned columns, for a terminal."""
    lines = [f"{result.columns.subject}: {counted(result.count, 'point')}"]
    if link := result.family.link:
        lines[0] += f"; the weights are those of the {link}"
    if result.edits:
        lines.append(str(result.edits))
    lines.append("")
    lines += _aligned([["", *headings(result.level)], *map(cells, result.estimates)])
    if result.statements:
        lines += ["", *result.statements]
    lines += ["", f"log evidence: {figures(result.log_evidence)}"]
    if measures := str(result.goodness):
        lines.append(measures)
    if result.checks:
        lines += ["", *(f"Check failed. {check.worded('command')}" for check in result.checks)]
    if result.forecasts:
        lines += ["", *_aligned(result.forecast_table)]
    if result.answers:
        lines += ["", *result.answers]
    return "\n".join(lines)


def run_fit(options: Namespace, progress: Progress, tell: Tell) -> Outcome:
    """Fit what the options name. With --save, the belief is saved last, once nothing else can fail.

    Raises
    ------
    OSError, ValueError
        If an input cannot be read or the options do not go together.
    """
    least_p = _least_p(options)
    level = asked_level(options)
    with claimed(Path(options.save), tell) if options.save else nullcontext():
        fit = _fit_study if names_study(options) else _fit_table
        fitted = fit(options, progress, tell)
        columns = fitted.belief.record.columns
        along = fitted.along or asked_slice(options, columns)
        questions = asked_questions(options, columns_along(columns, along), fitted.questions)
        result = report(fitted.belief, asked_at(options, columns), level, asked_above(options), questions, along)
        result = replace(result, checks=fitted.checks)
        for note in result.notes:
            tell(note)
        if result.origin is None and getattr(options, "--origin") is not None:
            tell("--origin has no effect, since the basis has no polynomial with a constant and a slope.")
        if options.json:
            about_table = {"columns": fitted.columns.names, "batch_p": fitted.batch_p}
            text = json.dumps(result.as_json(fitted.skipped) | about_table, indent=1, allow_nan=False)
        else:
            text = as_text(result)
        rejected = fitted.batch_p is not None and fitted.batch_p < least_p
        if rejected:
            tell(f"The batch is rejected, since its p is below {least_p:g}. Nothing is saved.")
        elif options.save:
            save_keeping_previous(fitted.belief, Path(options.save))
    return Outcome(text, rejected)
