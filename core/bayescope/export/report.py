"""The report: all that another person needs to judge a fit, in one HTML file."""

import io
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayescope import __version__
from bayescope.export.page import element, listing, page, picture, table
from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.export.style import FigureStyle
from bayescope.inference.estimates import headings
from bayescope.progress import Progress, portion
from bayescope.scene.context import ViewState
from bayescope.scene.finished import without_step
from bayescope.scene.views import VIEWS, can_show
from bayescope.study.checks import checked_report
from bayescope.study.equations import model_lines
from bayescope.study.fit import Fit
from bayescope.study.provenance import ADDED_WORD, EXCLUDED_WORD, MOVED_WORD, batches_begun, edited_points
from bayescope.study.report import Report, cells
from bayescope.study.study import SOURCES, Study
from bayescope.words import counted

_FIGURES = ("prediction", "residuals", "groups", "marginals")
"""The view of each figure, as far as the model can give them."""
_STYLE = FigureStyle(width=7.0, font_size=8.5)
_HEIGHTS = {"prediction": 3.6, "residuals": 2.4, "groups": 3.0}
"""In inches. Other figures take what their panels need."""
_COLUMNS = 3
_NO_ALARM = "No check has failed. The fewer the points, the less the checks can find."
_FITTING = 0.4
"""The share of the progress that goes to the numbers."""


def _batch_rows(study: Study) -> Iterator[list[str]]:
    edited = edited_points(study)
    for batch, end in zip(study.batches[: batches_begun(study)], study.ends, strict=False):
        first = end - batch.count
        added, moved = (int(np.count_nonzero((rows >= first) & (rows < end))) for rows in (edited.added, edited.moved))
        counts = (min(end, study.step) - first, batch.skipped, batch.excluded, added, moved)
        yield [batch.name, *("–" if count is None else f"{count:,}" for count in counts)]


def _source(study: Study) -> Iterator[str]:
    yield element("h2", "Data")
    if start := study.start:
        names = ", ".join(batch.name for batch in start.record.batches)
        earlier = f"The fit goes on from a saved belief that holds {counted(start.count, 'point')}"
        yield element("p", f"{earlier}, from {names}." if names else f"{earlier}.")
        if start.record.edits:
            yield element("p", str(start.record.edits))
    if study.source != "file":
        yield element("p", f"Source: {SOURCES[study.source].lower()}.")
    if study.credit:
        yield element("p", study.credit)
    if study.step:
        yield table(["source", "rows used", "skipped", EXCLUDED_WORD, ADDED_WORD, MOVED_WORD], _batch_rows(study))
    if left := study.points.count - study.step:
        yield element("p", f"Not yet absorbed: {counted(left, 'more point')}.")
    batches = study.batches[: batches_begun(study)]
    yield listing((f"{batch.name}: {note}" for batch in batches for note in batch.notes), "quiet")


def _numbers(report: Report) -> Iterator[str]:
    yield element("h2", "Estimates")
    yield table(["", *headings(report.level)], map(cells, report.estimates))
    for remark in report.remarks:
        yield element("p", remark)
    yield listing(report.notes)


def _checks(report: Report, study: Study) -> Iterator[str]:
    if report.columns.outcomes:
        return
    yield element("h2", "Checks")
    if study.step:
        yield listing((check.worded("window") for check in report.checks), "warnings") or element("p", _NO_ALARM)
    if study.start or not study.step:
        yield element("p", "The points behind the saved belief are not checked." if study.start else "No points yet.")


def _answers(report: Report) -> Iterator[str]:
    if not (report.forecasts or report.statements or report.answers):
        return
    yield element("h2", "Answers")
    yield listing([*report.statements, *report.answers])
    if report.forecasts:
        head, *rows = report.forecast_table
        yield table(head, rows)


def _figures(fit: Fit, view_state: ViewState, progress: Progress) -> Iterator[str]:
    from bayescope.export.drawing import Drawing
    from bayescope.export.matplotlib_lock import matplotlib_lock

    shown = [view for view in _FIGURES if can_show(fit.study, view)]
    yield element("h2", "Figures")
    for number, view in enumerate(shown):
        progress(number / len(shown))
        style = replace(_STYLE, height=_HEIGHTS.get(view))
        (sheet,) = sheets_of(fit, view_state, Request("svg", (fit.study.step,), (view,), style=style, columns=_COLUMNS))
        # The legend's seats would keep the entries of the marks that go.
        sheet = replace(sheet, panels=list(map(without_step, sheet.panels)), series_seats=())
        stream = io.BytesIO()
        with matplotlib_lock():
            Drawing([sheet], style).save(sheet, stream, "svg")
        yield picture(stream.getvalue(), VIEWS[view].title)


def report_html(fit: Fit, view_state: ViewState, progress: Progress) -> str:
    """Return the report on a study at its present step. The same study gives the same bytes."""
    study = fit.study
    report = checked_report(fit, portion(progress, 0, _FITTING))
    parts = [
        element("h1", study.title),
        element("p", f"{report.columns.subject}: {counted(report.count, 'point')}"),
        *_checks(report, study),
        *_answers(report),
        *_numbers(report),
        *_figures(fit, view_state, portion(progress, _FITTING, 1)),
        element("h2", "Model and prior"),
        listing(model_lines(study), "equations"),
        *_source(study),
        element("p", f"Made by Bayescope {__version__}.", "quiet"),
    ]
    return page(study.title, parts)
