"""The grid of plots: builds the scene for what is in sight, and eases from one step to the next."""

import time

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from bayescope.scene.easing import blend
from bayescope.scene.marks import Panel, arrange
from bayescope.scene.views import page_of, scene
from bayescope.study.study import Study
from bayescope_gui.plots.gestures import Gestures
from bayescope_gui.plots.painting import Look
from bayescope_gui.plots.plot import Plot
from bayescope_gui.plots.viewport import Viewport
from bayescope_gui.state.session import Session

EASING = 0.2
"""Seconds from one posterior to the next."""


class Board(QWidget):
    presented = Signal()

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.setAccessibleName("Plots")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.session, self.look, self.motion = session, look, True
        self.viewport, self.plots = Viewport(self), dict[str, Plot]()
        self.panels: list[Panel] = []
        """The scene that is shown, or being eased towards."""
        self._gestures = Gestures(session, self.viewport, self.hold)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._drawn: Study | None = None
        self._layout: object = None
        self._ranges: object = None
        self._kept: dict[str, tuple[object, list[Panel]]] = {}
        self._origin: list[Panel] = []
        self._began = self._duration = 0.0
        # However many changes arrive between two frames, there is one scene for them.
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self.refresh)
        self._frames = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._present)
        session.changed.connect(self._kept.clear)
        session.changed.connect(self._due.start)
        session.opened.connect(self._forget)
        self.viewport.changed.connect(self._due.start)
        self.setAutoFillBackground(True)
        self.set_look(look)

    @property
    def settled(self) -> bool:
        return not (self._due.isActive() or self._frames.isActive())

    def set_look(self, look: Look) -> None:
        self.look, palette = look, self.palette()
        palette.setColor(self.backgroundRole(), look.theme.paper)
        self.setPalette(palette)
        self._due.start()

    def nudge(self, across: float = 0.0, up: float = 0.0, factor: float = 1.0) -> None:
        """Pan or zoom from the keyboard: the plot under the pointer, or else the first."""
        pointer = self.viewport.pointer
        for panel in [panel for panel in self.panels if not pointer or panel.name == pointer.panel][:1]:
            self.viewport.move(panel.x, across, factor)
            self.viewport.move(panel.y, up, factor)

    def _forget(self) -> None:
        self._drawn = self._layout = self.viewport.pointer = None
        self.viewport.reset()

    def hold(self, on: bool) -> None:
        """Keep the automatic ranges as they are during a drag, so that the belief is seen to move."""
        self.viewport.hold(
            {
                axis.link: axis.span
                for panel in self.panels
                for axis in (panel.x, panel.y)
                if on and not axis.provisional
            }
        )

    def refresh(self) -> None:
        self._due.stop()
        fit, was = self.session.fit, self._drawn
        study = fit.study
        if was and (was.source, was.columns.x, was.engine.basis.names) != (
            study.source,
            study.columns.x,
            fit.engine.basis.names,
        ):
            stale = [link for link in self.viewport.spans if was.source != study.source or link not in ("x", "y")]
            self.viewport.spans = {link: span for link, span in self.viewport.spans.items() if link not in stale}
        if fit.ready:
            view_state = self.viewport.view_state
            if (ranges := (view_state.spans, view_state.settled)) != self._ranges:
                self._ranges = ranges
                self._kept.clear()
            self.panels, self._drawn = scene(fit, None, view_state, self._kept), study
            if was and was.step != study.step:
                # Steps that come faster than the easing would never be seen whole, so they get less of it.
                now = time.monotonic()
                self._duration = min(EASING, now - self._began) if self.motion and now - self._began > 0.04 else 0.0
                self._origin, self._began = [plot.panel for plot in self.plots.values()], now
            self._place(page_of(study).columns)
            self._present()
        self.session.catch_up()

    def _place(self, columns: int | None) -> None:
        if (layout := ([panel.name for panel in self.panels], columns)) == self._layout:
            return
        self._layout, old = layout, self.plots
        self.plots = {
            panel.name: old.pop(panel.name) if panel.name in old else Plot(panel, self.look, self._gestures, self)
            for panel in self.panels
        }
        for plot in old.values():
            self._grid.removeWidget(plot)
            plot.hide()
            plot.deleteLater()
        rows, columns, places = arrange(self.panels, columns)
        for plot, (row, column, width) in zip(self.plots.values(), places, strict=True):
            self._grid.removeWidget(plot)
            self._grid.addWidget(plot, row, column, 1, width)
        for row in range(self._grid.rowCount()):
            self._grid.setRowStretch(row, int(row < rows))
        for column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(column, int(column < columns))

    def _present(self) -> None:
        done = (time.monotonic() - self._began + 0.016) / self._duration if self._duration else 1.0
        for panel in blend(self._origin, self.panels, done):
            self.plots[panel.name].present(panel, self.look)
        if done >= 1:
            self._frames.stop()
        elif not self._frames.isActive():
            self._frames.start()
        self.presented.emit()
