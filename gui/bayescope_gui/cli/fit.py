"""`bayescope fit`: the posterior as a table."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from bayescope.inference.belief import Belief
from bayescope.inference.consistency import consistency
from bayescope.inference.estimates import STATISTICS
from bayescope.inference.model import Model
from bayescope.progress import Progress
from bayescope.study.batches import absorb, prior_belief
from bayescope.study.report import FORECAST_HEADINGS, Report, cells, figures, forecast_cells, report
from bayescope.words import counted
from bayescope_gui.cli.inputs import Tell, asked_at, names_study, new_rows, start_belief, study_of
from bayescope_gui.cli.model_options import chosen_model


def add_fit_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--save", metavar="BELIEF", help="save the result, to go on from it later; may be the file of --from"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object and nothing else")


def _check_target(target: Path) -> None:
    """A slip of the hand must not put a belief in the place of data."""
    if target.is_file() and target.stat().st_size:
        with target.open("rb") as stream:
            if b"bayescope belief" not in stream.read(200):
                raise ValueError(f"{target} exists and is not a belief, so --save will not replace it")


def _belief(options: Namespace, progress: Progress, tell: Tell) -> tuple[Belief, int]:
    if names_study(options):
        from bayescope.study.fit import Fit

        study = study_of(options, progress, tell)
        return Fit(replace(study, step=study.step or study.points.count)).belief(progress), 0
    start = start_belief(options)
    if start and not options.source:
        return start, 0
    model = Model() if start else chosen_model(options, Model())
    rows, skipped = new_rows(options, start, lambda share: progress(0.7 * share), tell)
    if start is None:
        start = prior_belief(model, rows.scales(model), rows.columns)
    elif start.count and len(rows.y):
        start = start.ready_for(rows.x, rows.y, rows.weight)
        if verdict := consistency(start.assumptions, start.summary, rows.x, rows.y, rows.weight):
            tell(f"Under the earlier belief, {rows.name} has {verdict}.")
    return absorb(start, rows, lambda share: progress(0.7 + 0.3 * share), remember=bool(options.save)), skipped


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]


def as_text(result: Report) -> str:
    columns = result.columns
    lines = [f"{columns.y} against {columns.x}: {counted(result.count, 'point')}", ""]
    lines += _aligned([["", *STATISTICS.values()], *map(cells, result.estimates)])
    lines += ["", f"log evidence: {figures(result.log_evidence)}"]
    if result.forecasts:
        rows = (forecast_cells(forecast, columns) for forecast in result.forecasts)
        lines += ["", *_aligned([[columns.x, *FORECAST_HEADINGS], *rows])]
    return "\n".join(lines)


def run_fit(options: Namespace, progress: Progress, tell: Tell) -> str:
    """What to print. The belief is saved last, once nothing else can fail."""
    if options.save:
        _check_target(Path(options.save))
    belief, skipped = _belief(options, progress, tell)
    result = report(belief, asked_at(options, belief.record.columns))
    for note in result.notes:
        tell(note)
    output = json.dumps(result.as_json(skipped), indent=1, allow_nan=False) if options.json else as_text(result)
    if options.save:
        belief.save(options.save)
    return output
