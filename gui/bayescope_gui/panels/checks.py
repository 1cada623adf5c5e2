"""The checks that fail, each as a sentence with its remedy. While all is well it takes no room."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from bayescope.models import check_wording
from bayescope.scene.views import RESULT
from bayescope.study.checks import can_apply
from bayescope.study.holding import run_along
from bayescope_gui.state.checking import Checking
from bayescope_gui.state.operations import apply_remedy
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.controls import button
from bayescope_gui.widgets.labels import Notice

_PAGES = {"prior": ("update", "Show the prior")}
"""Where a check's evidence is, if not among the residuals."""
_RESIDUALS = (RESULT, "Show residuals")


class CheckBar(QWidget):
    """A row for each check that fails. One that the user has hidden stays so until another document is opened."""

    def __init__(self, session: Session, checking: Checking) -> None:
        super().__init__()
        self._session = session
        self._checking = checking
        self._hidden: set[str] = set()
        self._presenting = False
        self._shown: object = None
        self._rows: list[QWidget] = []
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(8, 3, 8, 0)
        self._layout.setSpacing(3)
        session.opened.connect(self._hidden.clear)
        session.changed.connect(self.refresh)
        checking.changed.connect(self.refresh)
        self.refresh()

    @property
    def sentences(self) -> list[str]:
        """Those in sight."""
        return [notice.text() for row in self._rows for notice in row.findChildren(Notice) if notice.isVisible()]

    def set_presenting(self, on: bool) -> None:
        """An audience sees no checks."""
        self._presenting = on
        self.refresh()

    def refresh(self) -> None:
        """Show the latest checks, greyed while newer ones are on their way."""
        checks = [check for check in self._checking.checks if check.name not in self._hidden]
        study = self._session.study
        shown = checks and (checks, study.view.page, study.view.along, study.start)
        if shown != self._shown:
            self._shown = shown
            for row in self._rows:
                row.hide()
                row.deleteLater()
            self._rows = list(map(self._row, checks))
            for row in self._rows:
                self._layout.addWidget(row)
        self.setEnabled(self._checking.current)
        self.setVisible(bool(checks) and not self._presenting)

    def _hide(self, check: "check_wording.Check") -> None:
        self._hidden.add(check.name)
        self.refresh()

    def _show_evidence(self, page: str, along: int) -> None:
        self._session.show(run_along(self._session.study, along).showing(page=page))

    def _row(self, check: "check_wording.Check") -> QWidget:
        session = self._session
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        notice = Notice()
        layout.addWidget(notice, 1)
        notice.tell(check.worded("window"))
        remedy = check.remedy
        if remedy.button and can_apply(session.study, remedy):
            tip = "Change the model so. It can be undone"
            layout.addWidget(button(remedy.button, tip, partial(apply_remedy, session, remedy)))
        page, text = _PAGES.get(check.name, _RESIDUALS)
        study = session.study
        along = check.along if check.along in study.columns.numeric_inputs else study.slice.along
        if (study.view.page, study.slice.along) != (page, along):
            show = partial(self._show_evidence, page, along)
            layout.addWidget(button(text, "Go to the plot that shows it", show))
        layout.addWidget(button("Hide", "Say no more of this in this document", partial(self._hide, check)))
        return row
