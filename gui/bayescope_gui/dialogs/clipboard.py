"""Figures and tables on the clipboard."""

from PySide6.QtGui import QGuiApplication, QImage

from bayescope.export.content import content_of
from bayescope.export.request import Request
from bayescope.export.style import FigureStyle
from bayescope.export.summary import Form, summary_text
from bayescope.progress import Progress, unwatched
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit
from bayescope.study.report import report_for

_DPI = 200


def copy(content: bytes | str) -> None:
    """Put a text, or the bytes of a PNG, on the clipboard. Call this only on the UI thread."""
    if isinstance(content, str):
        QGuiApplication.clipboard().setText(content)
    else:
        QGuiApplication.clipboard().setImage(QImage.fromData(content))


def figure_of(view_state: ViewState, theme: str, fit: Fit, progress: Progress = unwatched) -> bytes | str:
    """The page on screen as a PNG, with the user's zoom."""
    request = Request("png", (fit.study.step,), style=FigureStyle(dpi=_DPI, theme=theme))
    return content_of(fit, view_state, request, progress)


def summary_of(fit: Fit, form: Form) -> str:
    """The table of estimates and predictions as text."""
    return summary_text(report_for(fit.glance(), fit.study.view), form)
