"""An axis on screen."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from bayescope.scene.marks import Axis
from bayescope.ticks import Tick, thinned
from bayescope_gui.plots.painting import SMALL_FONT, Look
from bayescope_gui.plots.pyqtgraph_adapter import PlainAxis

# In pixels.
_LABEL_OVERHANG = 20
"""How much longer than its axis a label may be."""
_TICK_LABEL_SPACING = 6


class Ruler(PlainAxis):
    """An axis that shows the scene's ticks, leaving out those whose labels would touch."""

    def __init__(self, vertical: bool) -> None:
        super().__init__(vertical)
        self._axis: Axis | None = None
        self._look: Look | None = None
        self._area = QRectF()

    def present(self, axis: Axis, look: Look, area: QRectF) -> None:
        """Show an axis in `area`, in the plot's pixels. Only what has changed is set again."""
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
            label = metrics.elidedText(axis.label, Qt.TextElideMode.ElideRight, length + _LABEL_OVERHANG)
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
