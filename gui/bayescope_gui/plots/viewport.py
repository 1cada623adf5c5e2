"""What is only passing: the user's zoom, and the pointer."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, QTimer, Signal

from bayescope.arrays import Span
from bayescope.scene.context import Pointer, ViewState
from bayescope.scene.marks import Axis


class Viewport(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.spans: dict[str, Span] = {}
        self.pointer: Pointer | None = None
        self.preview = True
        self._held: Mapping[str, Span] = {}
        self._settled: dict[str, Span] | None = None
        self._settling = QTimer(self, singleShot=True, interval=120)
        self._settling.timeout.connect(self._settle)

    @property
    def view_state(self) -> ViewState:
        return ViewState({**self._held, **self.spans}, self._settled, self.pointer, self.preview)

    def point(self, pointer: Pointer | None) -> None:
        if pointer != self.pointer:
            self.pointer = pointer
            self.changed.emit()

    def hold(self, spans: Mapping[str, Span]) -> None:
        """Keep these automatic ranges as they are, as during a drag; none, to let them go."""
        self._held = spans
        self.changed.emit()

    def move(self, axis: Axis, shift: float = 0.0, factor: float = 1.0, about: float | None = None) -> None:
        """Scale an axis's range by `factor` about a value, and shift it by a share of its width."""
        if shift == 0 and factor == 1:
            return  # the axis stays automatic
        low, high = self.spans.get(axis.link, axis.span)
        centre = (low + high) / 2 if about is None else about
        low, high = (centre + (end - centre) * factor + shift * (high - low) for end in (low, high))
        if max(abs(low), abs(high)) * 1e-12 + 1e-200 < high - low < 1e100:
            if self._settled is None:
                self._settled = dict(self.spans)
            self.spans[axis.link] = low, high
            self._settling.start()
            self.changed.emit()

    def reset(self) -> None:
        self.spans.clear()
        self._settle()

    def _settle(self) -> None:
        self._settled = None
        self.changed.emit()
