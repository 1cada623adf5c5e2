"""Tabs for the pages that have been opened. With only the overview there are none."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar

from bayescope.scene.views import Page, pages_for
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
        study = self._session.study
        pages = pages_for(study)
        page = study.view.page if study.view.page in pages else "overview"
        with QSignalBlocker(self):
            if page not in self._names or not pages.keys() >= set(self._names):
                self._add_page(page, pages)
            self.setCurrentIndex(self._names.index(page))

    def _add_page(self, page: str, pages: Mapping[str, Page]) -> None:
        """The tabs keep the order of the View menu. Those of pages that the model lacks go."""
        opened = {"overview", page, *self._names}
        self._names[:] = [name for name in pages if name in opened]
        while self.count():
            self.removeTab(0)
        for name in self._names:
            self.addTab(pages[name].title)
