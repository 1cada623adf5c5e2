"""The state of the plots that is no part of the study: the user's zoom, and the pointer."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, QTimer, Signal

from bayescope.arrays import Span
from bayescope.scene.context import Pointer, ViewState
from bayescope.scene.marks import Axis

_SETTLING_MILLISECONDS = 120
"""A zoom or a pan is over after this long without a move."""

# The widths of a range within which floats still place marks and ticks.
_NARROWEST_RELATIVE = 1e-12
_NARROWEST = 1e-200
_WIDEST = 1e100


class Viewport(QObject):
    """The zoom and the pointer, which all plots share.

    Attributes
    ----------
    changed : Signal
        Emitted when the scene must be built again.
    spans : dict
        The ranges that the user has chosen, by the link of their axes. Other axes are automatic.
    pointer : Pointer or None
        Where the pointer is, if over a plot.
    preview : bool
        Whether hovering shows what a point there would do.
    """

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.spans: dict[str, Span] = {}
        self.pointer: Pointer | None = None
        self.preview = True
        self._held: Mapping[str, Span] = {}
        self._settled: dict[str, Span] | None = None
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MILLISECONDS)
        self._settling.timeout.connect(self._settle)

    @property
    def view_state(self) -> ViewState:
        """A snapshot of all this, for the scene."""
        return ViewState({**self._held, **self.spans}, self._settled, self.pointer, self.preview, live=True)

    def point(self, pointer: Pointer | None) -> None:
        """Move the pointer, or with None take it off the plots."""
        if pointer != self.pointer:
            self.pointer = pointer
            self.changed.emit()

    def hold(self, spans: Mapping[str, Span]) -> None:
        """Keep these automatic ranges as they are, as during a drag. An empty mapping lets them go."""
        self._held = spans
        self.changed.emit()

    def move(self, axis: Axis, shift: float = 0.0, factor: float = 1.0, about: float | None = None) -> None:
        """Pan and zoom an axis, and all that are linked to it.

        Parameters
        ----------
        axis
            The axis as it is shown.
        shift
            How far to pan, as a share of the range's width.
        factor
            What to multiply the width by.
        about
            The value that stays in place while zooming. By default, the middle.
        """
        if shift == 0 and factor == 1:
            return  # the axis stays automatic
        low, high = self.spans.get(axis.link, axis.span)
        centre = (low + high) / 2 if about is None else about
        offset = shift * (high - low)
        low = centre + (low - centre) * factor + offset
        high = centre + (high - centre) * factor + offset
        narrowest = max(abs(low), abs(high)) * _NARROWEST_RELATIVE + _NARROWEST
        if not narrowest < high - low < _WIDEST:
            return
        if self._settled is None:
            self._settled = dict(self.spans)
        self.spans[axis.link] = (low, high)
        self._settling.start()
        self.changed.emit()

    def reset(self) -> None:
        """Make every axis automatic again."""
        self.spans.clear()
        self._settle()

    def _settle(self) -> None:
        self._settled = None
        self.changed.emit()
