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

# In seconds.
EASING = 0.2
"""From one posterior to the next."""
_FRAME = 0.016
_SHORTEST_EASING = 0.04
"""Any less would be a frame or two, which only looks like lag."""
_LULL = 0.06
"""Work in the background slows the frames, so it waits for this long without one."""
_LONGEST_WAIT = 0.5
"""Except during a drag, it waits no longer, so that slow plots keep up with playing."""

_DATA_LINKS = ("x", "y")


class Board(QWidget):
    """The plots of a session's current page.

    Attributes
    ----------
    presented : Signal
        Emitted after each frame is handed to the plots.
    look : Look
        The colours and sizes. Change it with `set_look`.
    motion : bool
        Whether one step eases into the next.
    viewport : Viewport
        The zoom and the pointer.
    plots : dict
        The widgets, by the names of their panels.
    panels : list of Panel
        The scene that is shown, or being eased towards.
    """

    presented = Signal()

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.setAccessibleName("Plots")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAutoFillBackground(True)
        self.session = session
        self.look = look
        self.motion = True
        self.viewport = Viewport(self)
        self.plots: dict[str, Plot] = {}
        self.panels: list[Panel] = []
        self._gestures = Gestures(session, self.viewport, self.hold)

        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._arrangement: object = None

        self._drawn: Study | None = None
        self._scene_cache: dict[str, tuple[object, list[Panel]]] = {}
        self._cached_for: object = None

        self._easing_from: list[Panel] = []
        self._easing_began = 0.0
        self._easing_duration = 0.0
        self._frame_timer = QTimer(self, interval=round(1000 * _FRAME), timerType=Qt.TimerType.PreciseTimer)
        self._frame_timer.timeout.connect(self._present)

        # However many changes arrive between two frames, there is one scene for them.
        self._refresh_timer = QTimer(self, singleShot=True, interval=0)
        self._refresh_timer.timeout.connect(self.refresh)
        session.changed.connect(self._scene_cache.clear)
        session.changed.connect(self._refresh_timer.start)
        session.opened.connect(self._forget)
        self.viewport.changed.connect(self._refresh_timer.start)

        self._dragging = False
        self._waiting_since = 0.0
        self._lull_timer = QTimer(self, singleShot=True, interval=round(1000 * _LULL))
        self._lull_timer.timeout.connect(self._catch_up)
        self.set_look(look)

    @property
    def settled(self) -> bool:
        """Whether no refresh or work is due and nothing is in motion."""
        return not any(timer.isActive() for timer in (self._refresh_timer, self._frame_timer, self._lull_timer))

    def set_look(self, look: Look) -> None:
        """Change the theme or the scale of every plot."""
        self.look = look
        palette = self.palette()
        palette.setColor(self.backgroundRole(), look.theme.paper)
        self.setPalette(palette)
        self._refresh_timer.start()

    def nudge(self, across: float = 0.0, up: float = 0.0, factor: float = 1.0) -> None:
        """Pan or zoom from the keyboard: the plot under the pointer, or else the first.

        Parameters
        ----------
        across, up
            How far to pan, as shares of the plot's width and height.
        factor
            What to multiply the widths of both ranges by.
        """
        if panel := self._pointed_panel():
            self.viewport.move(panel.x, across, factor)
            self.viewport.move(panel.y, up, factor)

    @property
    def enlarged(self) -> bool:
        """Whether a plot is enlarged to fill the page."""
        return list(self.plots) == [self.session.study.view.enlarged]

    def toggle_enlarged(self) -> None:
        """Fill the page with the plot under the pointer, or else the first. If one fills it, show them all again."""
        if panel := self._pointed_panel():
            self._toggle_enlarged(panel.name)

    def _toggle_enlarged(self, name: str) -> None:
        self.viewport.point(None)  # other values, or another plot, will lie under it
        self.session.view(enlarged="" if self.enlarged else name)

    def _pointed_panel(self) -> Panel | None:
        pointed = (panel for panel in self.panels if self.plots[panel.name].underMouse())
        return next(pointed, self.panels[0] if self.panels else None)

    def hold(self, on: bool) -> None:
        """Keep the automatic ranges as they are during a drag, so that the belief is seen to move, or let them go."""
        self._dragging = on
        axes = [axis for panel in self.panels for axis in (panel.x, panel.y)] if on else []
        self.viewport.hold({axis.link: axis.span for axis in axes if not axis.provisional})

    def refresh(self) -> None:
        """Build the scene and show it now. While the fit is not ready, an earlier one stands in."""
        self._refresh_timer.stop()
        fit = self.session.fit
        fitted = self.session.fitting.fitted
        if fitted and fitted.study is not self._drawn and not fit.ready:
            fit = fitted
        study = fit.study
        previous = self._drawn
        if previous:
            self._drop_stale_zoom(previous, study)
        if fit.ready:
            view_state = self.viewport.view_state
            shown_for = (view_state.spans, view_state.settled)
            if shown_for != self._cached_for:
                self._cached_for = shown_for
                self._scene_cache.clear()
            self.panels = scene(fit, None, view_state, self._scene_cache)
            self._drawn = study
            if previous and previous.step != study.step:
                self._start_easing()
            self._arrange(page_of(study).columns)
            self._present()
        self._catch_up_soon()

    def _catch_up_soon(self) -> None:
        if self._dragging:
            self.session.fitting.make_way_for(self.session.fit)
        now = time.monotonic()
        if not self._lull_timer.isActive():
            self._waiting_since = now
        fit = self.session.fit
        overdue = now - self._waiting_since > _LONGEST_WAIT and not self._dragging
        if fit.scheduler.pending and not overdue and fit.ready:
            self._lull_timer.start()
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        self._lull_timer.stop()
        self.session.catch_up()

    def _forget(self) -> None:
        self._drawn = None
        self._arrangement = None
        self.viewport.pointer = None
        self.viewport.reset()

    def _drop_stale_zoom(self, previous: Study, study: Study) -> None:
        """A zoom means nothing on other data, nor a zoom of the weights on other weights.

        It also gives way to a scene that brings another zoom of its own.
        """
        viewport = self.viewport
        other_data = (previous.source, previous.slice.along) != (study.source, study.slice.along)
        if other_data or previous.view.zoom != study.view.zoom:
            viewport.spans = {}
        elif previous.columns.x != study.columns.x or previous.engine.basis.names != study.engine.basis.names:
            viewport.spans = {link: span for link, span in viewport.spans.items() if link in _DATA_LINKS}

    def _start_easing(self) -> None:
        """Steps that come faster than the easing would never be seen whole, so they get less of it."""
        now = time.monotonic()
        since_last_step = now - self._easing_began
        eased = self.motion and since_last_step > _SHORTEST_EASING
        self._easing_duration = min(EASING, since_last_step) if eased else 0.0
        self._easing_from = [plot.panel for plot in self.plots.values()]
        self._easing_began = now

    def _arrange(self, columns: int | None) -> None:
        """Give each panel a plot in the grid. A panel that was shown before keeps its own."""
        arrangement = ([panel.name for panel in self.panels], columns, self.session.study.view.enlarged)
        if arrangement == self._arrangement:
            return
        self._arrangement = arrangement
        spare = self.plots
        self.plots = {
            panel.name: spare.pop(panel.name) if panel.name in spare else self._new_plot(panel) for panel in self.panels
        }
        for plot in spare.values():
            self._grid.removeWidget(plot)
            plot.hide()
            plot.deleteLater()
        rows, columns, places = arrange(self.panels, columns)
        for plot, (row, column, width) in zip(self.plots.values(), places, strict=True):
            self._grid.removeWidget(plot)
            self._grid.addWidget(plot, row, column, 1, width)
            plot.set_enlarged(self.enlarged)
            plot.forget_margins()
        # A grid never loses rows or columns, so those that are now empty must take no room.
        for row in range(self._grid.rowCount()):
            self._grid.setRowStretch(row, 1 if row < rows else 0)
        for column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(column, 1 if column < columns else 0)

    def _new_plot(self, panel: Panel) -> Plot:
        plot = Plot(panel, self.look, self._gestures, self)
        plot.enlarge_asked.connect(self._toggle_enlarged)
        return plot

    def _present(self) -> None:
        # One frame ahead, so that the first already shows a change.
        elapsed = time.monotonic() - self._easing_began + _FRAME
        done = elapsed / self._easing_duration if self._easing_duration else 1.0
        for panel in blend(self._easing_from, self.panels, done):
            self.plots[panel.name].present(panel, self.look)
        if done >= 1:
            self._frame_timer.stop()
        elif not self._frame_timer.isActive():
            self._frame_timer.start()
        self.presented.emit()
