"""One export, from a request to files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from bayescope.export.delimited import write_csv
from bayescope.export.files import Writer, write_files
from bayescope.export.report import report_html
from bayescope.export.request import PICTURES, Request
from bayescope.export.script import script_text
from bayescope.export.script_data import side_files
from bayescope.export.sheets import FigureSheet, sheets_of
from bayescope.export.steps import fits_at
from bayescope.export.summary import summary_text
from bayescope.export.tables import table_of
from bayescope.progress import Progress, portion, unwatched
from bayescope.scene.context import ViewState
from bayescope.study.checks import checked_report
from bayescope.study.fit import Fit
from bayescope.study.stepping import go_to
from bayescope.study.study import Study

_PREPARING = 0.15
"""The share of the progress that goes to the numbers, before anything is written."""


def export(fit: Fit, view_state: ViewState, request: Request, path: Path, progress: Progress = unwatched) -> list[Path]:
    """Write all the files of an export or, on any error or a cancel, none.

    Parameters
    ----------
    fit
        The study to export, at any step.
    view_state
        Its zoom is kept.
    request
        The format, the steps and the other choices.
    path
        The file to write. Any others take their names from it.
    progress
        Called with the share that is done. It may raise to cancel.

    Returns
    -------
    list of Path
        The files that were written.

    Raises
    ------
    ValueError
        If the study cannot give what is asked for.
    OSError
        If a file cannot be written.
    """
    preparing = portion(progress, 0, _PREPARING)
    writing = portion(progress, _PREPARING, 1)
    if request.form in PICTURES:
        sheets = sheets_of(fit, view_state, request, preparing)
        return _write_pictures(sheets, request, path, fit.study.title, writing)
    writers: dict[Path, Writer]
    if request.form == "csv":
        table = table_of(fit, view_state, request, preparing)
        writers = {path: lambda stream: write_csv(stream, table, writing)}
    else:
        text = text_of(fit, view_state, request, path, writing)
        writers = {path: lambda stream: stream.write(text.encode(errors="replace"))}
    if request.form == "py":
        writers |= side_files(go_to(fit.study, request.steps[0]), path, writing)
    write_files(writers, writing)
    return list(writers)


def targets(study: Study, request: Request, path: Path) -> list[Path]:
    """Return every file that `export` would write, without writing any."""
    if request.form == "py":
        return [path, *side_files(go_to(study, request.steps[0]), path)]
    return request.pages(path)


def text_of(fit: Fit, view_state: ViewState, request: Request, path: Path, progress: Progress = unwatched) -> str:
    """Return the summary as Markdown or LaTeX, the report, the slides, or the script to be saved at `path`."""
    if request.slides:
        from bayescope.export.slides.document import slides_html

        sheets = sheets_of(fit, view_state, request, portion(progress, 0, 0.5))
        return slides_html(fit.study, sheets, request.style, portion(progress, 0.5, 1))
    (fit,) = fits_at(fit, request.steps)
    if request.form == "py":
        return script_text(fit, view_state, path)
    if request.form == "html":
        return report_html(fit, view_state, progress)
    numbers = checked_report(fit, progress)
    return summary_text(numbers, "markdown" if request.form == "md" else "latex")


def _write_pictures(
    sheets: Sequence[FigureSheet], request: Request, path: Path, title: str, progress: Progress
) -> list[Path]:
    from bayescope.export.animation import write_gif
    from bayescope.export.drawing import Drawing, write_pdf
    from bayescope.export.matplotlib_lock import matplotlib_lock

    def write(number: int, stream: BinaryIO) -> None:
        if request.form == "gif":
            write_gif(stream, drawing, sheets, request.seconds, progress)
        elif request.form == "pdf":
            write_pdf(stream, drawing, sheets, title, progress)
        else:
            progress(number / len(sheets))
            drawing.save(sheets[number], stream, request.form, title)

    pages = request.pages(path)
    with matplotlib_lock():
        drawing = Drawing(sheets, request.drawn_style)
        write_files({page: partial(write, number) for number, page in enumerate(pages)}, progress)
    return pages
