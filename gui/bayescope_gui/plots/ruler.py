"""An axis on screen."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from bayescope.scene.marks import Axis
from bayescope.ticks import Tick, thinned
from bayescope_gui.plots.eliding import elided
from bayescope_gui.plots.painting import SMALL_FONT, Look
from bayescope_gui.plots.pyqtgraph_adapter import PlainAxis

# In pixels at normal scale.
_LABEL_OVERHANG = 40
"""How much longer than its axis an upright label may be."""
_BESIDE_TICKS = 24
"""The width of an upright axis without its tick labels."""
_TICK_LABEL_SPACING = 6

_USUAL_TICK = "−0.000"
"""An upright axis keeps room for this from the start, so that a zoom does not move the plot."""


def label_room(height: float, look: Look) -> float:
    """The greatest length of the label of an upright axis of this height, in pixels."""
    return height + _LABEL_OVERHANG * look.scale


def _lines(label: str, metrics: QFontMetricsF, room: float) -> list[str]:
    """A label on one line if it fits, and else on two, broken at the space that makes them most even."""
    words = label.split()
    if len(words) < 2 or metrics.horizontalAdvance(label) <= room:
        return [label]
    breaks = ([" ".join(words[:count]), " ".join(words[count:])] for count in range(1, len(words)))
    return min(breaks, key=lambda lines: max(map(len, lines)))


def width_of(axis: Axis, look: Look, height: float) -> float:
    """The pixels that an upright axis of this height needs for its ticks and its label."""
    small = QFontMetricsF(look.font(SMALL_FONT))
    ticks = max(map(small.horizontalAdvance, (_USUAL_TICK, *(label for _, label in axis.ticks))))
    metrics = QFontMetricsF(look.font())
    more_lines = len(_lines(axis.label, metrics, label_room(height, look))) - 1
    return ticks + _BESIDE_TICKS * look.scale + more_lines * metrics.height()


class Ruler(PlainAxis):
    """An axis that shows the scene's ticks, leaving out those whose labels would touch."""

    def __init__(self, vertical: bool) -> None:
        super().__init__(vertical)
        self._axis: Axis | None = None
        self._look: Look | None = None
        self._area = QRectF()

    def present(self, axis: Axis, look: Look, area: QRectF, room: float) -> None:
        """Show an axis in `area`, with a label of at most `room` pixels. Only what has changed is set again.

        A longer label loses its middle, since a name begins it and a unit ends it. An upright one is wrapped first.
        """
        restyled = look is not self._look
        moved = area != self._area
        if axis == self._axis and not (restyled or moved):
            return
        relabelled = self._axis is None or axis.label != self._axis.label
        self._axis = axis
        self._look = look
        self._area = area
        metrics = QFontMetricsF(look.font())
        length = area.height() if self.vertical else area.width()
        if restyled:
            self.set_style(look.theme.faint_ink, look.font(SMALL_FONT), look.font())
        if restyled or moved or relabelled:
            lines = _lines(axis.label, metrics, room) if self.vertical else [axis.label]
            label = "\n".join(elided(line, metrics, room, keeps_end=True) for line in lines)
            self.place(area, label, look.theme.ink)
        self.set_scale(axis.span, self._legible_ticks(axis, metrics, length))

    def _legible_ticks(self, axis: Axis, metrics: QFontMetricsF, length: float) -> list[Tick]:
        if self.vertical:
            pixels = [metrics.height()] * len(axis.ticks)
        else:
            pixels = [metrics.horizontalAdvance(label) * SMALL_FONT + _TICK_LABEL_SPACING for _, label in axis.ticks]
        low, high = axis.span
        per_pixel = (high - low) / length
        return thinned(axis.ticks, [room * per_pixel for room in pixels])
