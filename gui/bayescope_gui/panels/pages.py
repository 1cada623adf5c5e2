"""Tabs for the pages that have been opened. With only the overview there are none."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar

from bayescope.scene.views import PAGES
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described


class PageTabs(QTabBar):
    def __init__(self, session: Session) -> None:
        super().__init__(expanding=False, drawBase=False, documentMode=True, autoHide=True)
        described(self, "Pages", "The pages opened from the View menu")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._session, self._names = session, list[str]()
        self.currentChanged.connect(lambda index: session.view(page=self._names[index]))
        session.opened.connect(self._names.clear)
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        page = self._session.study.view.page
        page = page if page in PAGES else "overview"
        self.blockSignals(True)
        if page not in self._names:
            self._names[:] = [name for name in PAGES if name in ("overview", page, *self._names)]
            while self.count():
                self.removeTab(0)
            for name in self._names:
                self.addTab(PAGES[name].title)
        self.setCurrentIndex(self._names.index(page))
        self.blockSignals(False)
