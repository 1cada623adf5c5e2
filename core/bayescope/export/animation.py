"""A series of sheets as a GIF, with motion between the steps."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
from matplotlib.artist import Artist
from PIL import Image

from bayescope.export.drawing import Drawing
from bayescope.export.gif import GifWriter
from bayescope.export.sheets import FigureSheet
from bayescope.progress import Progress
from bayescope.scene.easing import blend

_FRAME, _MOTION, _REST = 40, 400, 1500
"""In milliseconds: one frame, the longest motion between two steps, and the extra stay on the last."""
_USUAL_LENGTH = 25.0
_PALETTE_SAMPLES = 4


class Frames:
    """Paints sheet after sheet, and redraws axes and words only when they have changed."""

    def __init__(self, drawing: Drawing) -> None:
        drawing.check_pixels()
        self._drawing = drawing
        self._renderer: Any = drawing.canvas.get_renderer()  # type: ignore[no-untyped-call]
        self._axes: tuple[Hashable, Any] = None, None
        self._words: tuple[Hashable, Any] = None, None

    def _paint(self, artists: Sequence[Artist], over: Any) -> None:
        if over is not None:
            self._renderer.restore_region(over)
        for artist in artists:
            artist.draw(self._renderer)

    def _snapshot(self) -> Any:
        return self._renderer.copy_from_bbox(self._drawing.figure.bbox)

    def paint(self, sheet: FigureSheet, between: FigureSheet | None = None) -> Image.Image:
        """The sheet; or its words, over the plots of a picture on the way to it."""
        drawing, plots = self._drawing, between or sheet
        axes = tuple((panel.x, panel.y) for panel in plots.panels)
        words = axes, sheet
        if axes != self._axes[0]:
            self._renderer.clear()
            self._paint([drawing.figure.patch, *drawing.axes_layer(plots)], None)
            self._axes = axes, self._snapshot()
        if words != self._words[0]:
            self._paint(drawing.words_layer(sheet), self._axes[1])
            self._words = words, self._snapshot()
        self._paint(drawing.marks_layer(plots), self._words[1])
        return Image.fromarray(np.asarray(self._renderer.buffer_rgba())).convert("RGB")


def timed_sheets(sheets: Sequence[FigureSheet], seconds: float | None) -> Iterator[tuple[FigureSheet, int, int]]:
    """Each frame's sheet, its length in milliseconds, and the number of the step that it leads to."""
    stay = 10 * round(100 * (seconds or min(max(_USUAL_LENGTH / len(sheets), 0.08), 1.0)))
    count = max(1, min(_MOTION, max(stay // 2, min(stay, 3 * _FRAME))) // _FRAME)
    for number, sheet in enumerate(sheets):
        moving = count - 1 if number else 0
        for frame in range(1, moving + 1):
            between = blend(sheets[number - 1].panels, sheet.panels, frame / count)
            yield replace(sheet, panels=between), _FRAME, number
        yield sheet, stay - moving * _FRAME + _REST * (number == len(sheets) - 1), number


def write_gif(
    stream: BinaryIO, drawing: Drawing, sheets: Sequence[FigureSheet], seconds: float | None, progress: Progress
) -> None:
    frames = Frames(drawing)
    picks = np.unique(np.geomspace(1, len(sheets), _PALETTE_SAMPLES).round().astype(int) - 1)
    writer = GifWriter(stream, (frames.paint(sheets[pick]) for pick in picks), drawing.pen.theme)
    for between, milliseconds, number in timed_sheets(sheets, seconds):
        progress(number / len(sheets))
        writer.add(frames.paint(sheets[number], between), milliseconds)
    writer.finish()
