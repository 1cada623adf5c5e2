"""One export, from a request to files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from bayescope.export.delimited import write_csv
from bayescope.export.files import Writer, write_files
from bayescope.export.request import FIGURES, Request
from bayescope.export.script import script_text, side_files
from bayescope.export.sheets import FigureSheet, sheets_of
from bayescope.export.steps import fits_at
from bayescope.export.style import FigureStyle
from bayescope.export.summary import summary_text
from bayescope.export.tables import table_of
from bayescope.progress import Progress, portion, unwatched
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit
from bayescope.study.report import report
from bayescope.study.stepping import go_to
from bayescope.study.study import Study

_PREPARING = 0.15
"""The share of the progress that goes to the numbers, before anything is written."""


def targets(study: Study, request: Request, path: Path) -> list[Path]:
    """Every file that the export writes."""
    if request.form == "py":
        return [path, *side_files(go_to(study, request.steps[0]), path)]
    return request.pages(path)


def style_of(request: Request) -> FigureStyle:
    """A GIF always has a background: it lacks the partial transparency that bands and letters need."""
    style = request.style
    return replace(style, theme="dark" if style.dark else "light") if request.form == "gif" else style


def text_of(fit: Fit, view_state: ViewState, request: Request, path: Path, progress: Progress = unwatched) -> str:
    """The summary as Markdown or LaTeX, or the script that is to be saved at `path`."""
    (fit,) = fits_at(fit, request.steps)
    if request.form == "py":
        return script_text(fit, view_state, path)
    numbers = report(fit.belief(progress), fit.study.view.at)
    return summary_text(numbers, "markdown" if request.form == "md" else "latex")


def _draw(sheets: Sequence[FigureSheet], request: Request, path: Path, title: str, progress: Progress) -> None:
    from bayescope.export.animation import write_gif
    from bayescope.export.drawing import Drawing, write_pdf
    from bayescope.export.turns import matplotlib_turn

    def write(number: int, stream: BinaryIO) -> None:
        if request.form == "gif":
            write_gif(stream, drawing, sheets, request.seconds, progress)
        elif request.form == "pdf":
            write_pdf(stream, drawing, sheets, title, progress)
        else:
            progress(number / len(sheets))
            drawing.save(sheets[number], stream, request.form, title)

    with matplotlib_turn():
        drawing = Drawing(sheets, style_of(request))
        write_files({page: partial(write, n) for n, page in enumerate(request.pages(path))}, progress)


def export(fit: Fit, view_state: ViewState, request: Request, path: Path, progress: Progress = unwatched) -> list[Path]:
    """Write all the files or, on any error or a cancel, none. Returns their paths."""
    preparing, writing = portion(progress, 0, _PREPARING), portion(progress, _PREPARING, 1)
    if request.form in (*FIGURES, "gif"):
        _draw(sheets_of(fit, view_state, request, preparing), request, path, fit.study.title, writing)
        return request.pages(path)
    writers: dict[Path, Writer]
    if request.form == "csv":
        table = table_of(fit, view_state, request, preparing)
        writers = {path: lambda stream: write_csv(stream, table, writing)}
    else:
        text = text_of(fit, view_state, request, path, preparing)
        writers = {path: lambda stream: stream.write(text.encode(errors="replace"))}
    if request.form == "py":
        writers |= side_files(go_to(fit.study, request.steps[0]), path, writing)
    write_files(writers, writing)
    return list(writers)
