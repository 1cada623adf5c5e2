"""Figures and tables on the clipboard."""

from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage

from bayescope.progress import Progress, unwatched
from bayescope.scene.moment import Passing
from bayescope.study.fit import Fit
from bayescope.study.report import Report
from bayescope_gui.export.delimited import delimited
from bayescope_gui.export.job import look_of, targets, text_of
from bayescope_gui.export.look import Look
from bayescope_gui.export.request import Request
from bayescope_gui.export.sheets import sheets_of
from bayescope_gui.export.summary import Form, summary_text
from bayescope_gui.export.tables import table_of

_DPI = 200
_MOST_CELLS = 3_000_000


def content_of(fit: Fit, passing: Passing, request: Request, progress: Progress = unwatched) -> bytes | str:
    """A figure as a PNG, or else text. Tables are separated by tabs, which spreadsheets paste as cells."""
    if request.form == "csv":
        table = table_of(fit, passing, request, progress)
        if len(table.columns) * len(table.columns[0]) > _MOST_CELLS:
            raise ValueError("this table is too large for the clipboard: export it to a file")
        return "".join(delimited(table, "\t", progress))
    if request.form in ("md", "tex", "py"):
        path = Path(f"copied.{request.form}")
        if targets(fit.study, request, path) != [path]:
            raise ValueError("this script needs files of data beside it: export it to a file")
        return text_of(fit, passing, request, path, progress)
    from bayescope_gui.export.drawing import Drawing
    from bayescope_gui.export.turns import matplotlib_turn

    sheets = sheets_of(fit, passing, request, progress)
    with matplotlib_turn():
        return Drawing(sheets, look_of(request)).png(sheets[-1])


def copy(content: bytes | str) -> None:
    """Only on the UI thread."""
    if isinstance(content, str):
        QGuiApplication.clipboard().setText(content)
    else:
        QGuiApplication.clipboard().setImage(QImage.fromData(content))


def copy_figure(fit: Fit, passing: Passing, theme: str) -> None:
    """The page on screen, with the user's zoom."""
    copy(content_of(fit, passing, Request("png", (fit.study.step,), look=Look(dpi=_DPI, theme=theme))))


def copy_summary(report: Report, form: Form) -> None:
    copy(summary_text(report, form))
