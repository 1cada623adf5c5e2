"""A preview of what an export would write."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bayescope.export.delimited import delimited
from bayescope.export.job import style_of, targets, text_of
from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.export.style import DPI_RANGE
from bayescope.export.tables import table_of
from bayescope.progress import Progress
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit

_MOST_STEPS, _MOST_ROWS = 24, 100


@dataclass(frozen=True)
class ExportPreview:
    """`content` is a PNG or a text, and `about` one line on the size of the real thing."""

    content: bytes | str
    about: str


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _picture(
    fit: Fit, view_state: ViewState, request: Request, room: tuple[int, int], progress: Progress
) -> ExportPreview:
    from bayescope.export.drawing import Drawing
    from bayescope.export.turns import matplotlib_turn

    steps, style = request.steps, style_of(request)
    picks = np.unique(np.linspace(0, len(steps) - 1, _MOST_STEPS).round().astype(int))
    sheets = sheets_of(fit, view_state, replace(request, steps=tuple(steps[pick] for pick in picks)), progress)
    with matplotlib_turn():
        progress(1.0)
        real = Drawing(sheets, style)
        layout = real.layout
        facts = [f"{layout.width / 72 * 2.54:.1f} × {layout.height / 72 * 2.54:.1f} cm"]
        if request.form in ("png", "gif"):
            real.check_pixels()
            facts.append("{:,} × {:,} pixels".format(*real.pixels))
        dpi = float(np.clip(72 * min(room[0] / layout.width, room[1] / layout.height), *DPI_RANGE))
        png = Drawing(sheets, replace(style, dpi=dpi), layout).png(sheets[-1])
    if layout.em < style.font_size:
        facts.append(f"text reduced to {layout.em:.1f} pt to fit")
    if len(sheets) > 1:
        noun = {"pdf": "page", "gif": "step"}.get(request.form, "file")
        facts.append(f"the last of {_counted(len(steps), noun)}")
    return ExportPreview(png, ", ".join(facts))


def preview_of(
    fit: Fit, view_state: ViewState, request: Request, path: Path, room: tuple[int, int], progress: Progress
) -> ExportPreview:
    """A picture fits in `room` pixels. That of a long series takes its axes from some of the steps only."""
    if request.form == "csv":
        table = table_of(fit, view_state, request, progress)
        rows = len(table.columns[0])
        about = _counted(rows, "row") + f", of which the first {_MOST_ROWS} are shown" * (rows > _MOST_ROWS)
        return ExportPreview("".join(delimited(table.head(_MOST_ROWS), ",", progress)), about)
    if request.form in ("md", "tex", "py"):
        text, beside = text_of(fit, view_state, request, path, progress), targets(fit.study, request, path)[1:]
        about = _counted(text.count("\n"), "line")
        return ExportPreview(text, about + f", with {_counted(len(beside), 'file')} of data beside it" * bool(beside))
    return _picture(fit, view_state, request, room, progress)
