"""Tabs for the pages that have been opened. With only the overview there are none."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar

from bayescope.scene.views import PAGES
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described, focused_by_tab


class PageTabs(QTabBar):
    """A tab for the overview, and for each page that has been opened in this document."""

    def __init__(self, session: Session) -> None:
        super().__init__(expanding=False, drawBase=False, documentMode=True, autoHide=True)
        described(self, "Pages", "The pages opened from the View menu")
        focused_by_tab(self)
        self._session = session
        self._names: list[str] = []
        self.currentChanged.connect(lambda index: session.view(page=self._names[index]))
        session.opened.connect(self._names.clear)
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """Select the tab of the study's page, adding it if need be."""
        page = self._session.study.view.page
        if page not in PAGES:
            page = "overview"
        with QSignalBlocker(self):
            if page not in self._names:
                self._add_page(page)
            self.setCurrentIndex(self._names.index(page))

    def _add_page(self, page: str) -> None:
        """The tabs keep the order of the View menu."""
        opened = {"overview", page, *self._names}
        self._names[:] = [name for name in PAGES if name in opened]
        while self.count():
            self.removeTab(0)
        for name in self._names:
            self.addTab(PAGES[name].title)
