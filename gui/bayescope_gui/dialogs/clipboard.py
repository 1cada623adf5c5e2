"""Figures and tables on the clipboard."""

from PySide6.QtGui import QGuiApplication, QImage

from bayescope.export.content import content_of
from bayescope.export.request import Request
from bayescope.export.style import FigureStyle
from bayescope.export.summary import Form, summary_text
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit
from bayescope.study.report import Report

_DPI = 200


def copy(content: bytes | str) -> None:
    """Put a text, or the bytes of a PNG, on the clipboard. Call this only on the UI thread."""
    if isinstance(content, str):
        QGuiApplication.clipboard().setText(content)
    else:
        QGuiApplication.clipboard().setImage(QImage.fromData(content))


def copy_figure(fit: Fit, view_state: ViewState, theme: str) -> None:
    """Copy the page on screen as a picture, with the user's zoom."""
    request = Request("png", (fit.study.step,), style=FigureStyle(dpi=_DPI, theme=theme))
    copy(content_of(fit, view_state, request))


def copy_summary(report: Report, form: Form) -> None:
    """Copy the table of estimates and predictions as text."""
    copy(summary_text(report, form))
