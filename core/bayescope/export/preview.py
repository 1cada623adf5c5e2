"""A preview of what an export would write."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bayescope.export.delimited import delimited
from bayescope.export.job import targets, text_of
from bayescope.export.request import TEXTS, Request
from bayescope.export.sheets import sheets_of
from bayescope.export.steps import fits_at
from bayescope.export.style import CM_PER_INCH, DPI_RANGE
from bayescope.export.summary import summary_text
from bayescope.export.tables import table_of
from bayescope.progress import Progress
from bayescope.scene.context import ViewState
from bayescope.study.checks import checked_report
from bayescope.study.equations import model_lines
from bayescope.study.fit import Fit
from bayescope.words import counted

_MOST_STEPS = 24
_MOST_ROWS = 100


@dataclass(frozen=True)
class ExportPreview:
    """What to show before an export is written.

    Attributes
    ----------
    content
        The bytes of a PNG, or a text.
    about
        One line on the size of the real thing.
    """

    content: bytes | str
    about: str


def preview_of(
    fit: Fit, view_state: ViewState, request: Request, path: Path, room: tuple[int, int], progress: Progress
) -> ExportPreview:
    """Return the first rows of a table, the whole of a text, or the last picture of a series.

    The picture of a long series takes its axes from some of the steps only.

    Parameters
    ----------
    fit, view_state, request, path, progress
        As for `job.export`. Nothing is written.
    room
        The width and height in pixels that a picture must fit in.
    """
    if request.form == "csv":
        table = table_of(fit, view_state, request, progress)
        about = counted(table.row_count, "row")
        if table.row_count > _MOST_ROWS:
            about += f", of which the first {_MOST_ROWS} are shown"
        return ExportPreview("".join(delimited(table.head(_MOST_ROWS), ",", progress)), about)
    if request.slides:
        return _picture(fit, view_state, request, room, progress)
    if request.form == "html":
        (last,) = fits_at(fit, request.steps)
        numbers = summary_text(checked_report(last, progress), "markdown")
        return ExportPreview(
            "\n".join([numbers, *model_lines(last.study)]), "one page, with the figures and the data's account"
        )
    if request.form in TEXTS:
        text = text_of(fit, view_state, request, path, progress)
        about = counted(text.count("\n"), "line")
        if beside := targets(fit.study, request, path)[1:]:
            about += f", with {counted(len(beside), 'file')} of data beside it"
        return ExportPreview(text, about)
    return _picture(fit, view_state, request, room, progress)


def _picture(
    fit: Fit, view_state: ViewState, request: Request, room: tuple[int, int], progress: Progress
) -> ExportPreview:
    from bayescope.export.drawing import Drawing
    from bayescope.export.matplotlib_lock import matplotlib_lock

    steps = request.steps
    style = request.drawn_style
    picks = np.unique(np.linspace(0, len(steps) - 1, _MOST_STEPS).round().astype(int))
    sheets = sheets_of(fit, view_state, replace(request, steps=tuple(steps[pick] for pick in picks)), progress)
    with matplotlib_lock():
        progress(1.0)
        real = Drawing(sheets, style)
        width, height = real.inches
        facts = [f"{width * CM_PER_INCH:.1f} × {height * CM_PER_INCH:.1f} cm"]
        if request.form in ("png", "gif"):
            real.check_pixels()
            facts.append("{:,} × {:,} pixels".format(*real.pixels))
        room_width, room_height = room
        dpi = float(np.clip(min(room_width / width, room_height / height), *DPI_RANGE))
        png = Drawing(sheets, replace(style, dpi=dpi), real.layouts).png(sheets[-1])
    if request.slides:
        about = f"one web page of {counted(len(steps), 'step')}, which fits itself to any screen. This is the last"
        return ExportPreview(png, about)
    if (em := min(layout.em for layout in real.layouts.values())) < style.font_size:
        facts.append(f"text reduced to {em:.1f} pt to fit")
    if len(sheets) > 1:
        noun = {"pdf": "page", "gif": "step"}.get(request.form, "file")
        count = len(sheets) if request.form == "pdf" and len(picks) == len(steps) else len(steps)
        facts.append(f"the last of {counted(count, noun)}")
    return ExportPreview(png, ", ".join(facts))
