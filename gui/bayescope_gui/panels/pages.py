"""A tab for each page."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar

from bayescope.scene.views import pages_for
from bayescope.study.batches import hands_over
from bayescope_gui.state.operations import turn_to
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described, focused_by_tab


class PageTabs(QTabBar):
    """The pages that the study's model has. That on batches has a tab only once there are several."""

    def __init__(self, session: Session) -> None:
        super().__init__(expanding=False, drawBase=False, documentMode=True)
        self.setObjectName("Pages")
        described(self, "Pages", "")
        focused_by_tab(self)
        self._session = session
        self._names: list[str] = []
        self._shown: object = None
        self.currentChanged.connect(lambda index: turn_to(session, self._names[index]))
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """Offer the study's pages, and select the present one."""
        study = self._session.study
        if (watched := (study.engine.offers, study.view.page, hands_over(study))) == self._shown:
            return
        self._shown = watched
        pages = pages_for(study)
        page = study.view.page if study.view.page in pages else "overview"
        names = [name for name in pages if name != "batches" or name == page or hands_over(study)]
        with QSignalBlocker(self):
            if names != self._names:
                self._names = names
                while self.count():
                    self.removeTab(0)
                for name in names:
                    self.addTab(pages[name].title)
            self.setCurrentIndex(names.index(page))
