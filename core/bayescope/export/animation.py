"""A series of sheets as a GIF, with motion between the steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from PIL import Image

from bayescope.export.drawing import Drawing
from bayescope.export.gif import GifWriter
from bayescope.export.sheets import FigureSheet
from bayescope.progress import Progress
from bayescope.scene.easing import blend

# In milliseconds.
_FRAME = 40
_SHORTEST_MOTION = 3 * _FRAME
_LONGEST_MOTION = 400
_FINAL_REST = 1500

# In seconds, unless a pace is asked for.
_USUAL_LENGTH = 25.0
_QUICKEST_STEP = 0.08
_SLOWEST_STEP = 1.0

_PALETTE_SAMPLES = 4


class Frame(NamedTuple):
    """One picture of an animation.

    Attributes
    ----------
    plots
        The sheet whose axes and marks it shows, which may lie between two steps.
    words
        The sheet whose titles, legends and caption it shows: that of the step that it leads to.
    number
        The index of that step's sheet.
    milliseconds
        How long it stays.
    """

    plots: FigureSheet
    words: FigureSheet
    number: int
    milliseconds: int


def frames_of(sheets: Sequence[FigureSheet], seconds: float | None) -> Iterator[Frame]:
    """Yield the frames that move to each sheet and rest on it, for `seconds` in all, or at a pace for their number."""
    if not seconds:
        seconds = min(max(_USUAL_LENGTH / len(sheets), _QUICKEST_STEP), _SLOWEST_STEP)
    step_length = 10 * round(100 * seconds)  # a GIF counts in hundredths of a second
    motion = min(max(step_length // 2, _SHORTEST_MOTION), _LONGEST_MOTION, step_length)
    frames_per_step = max(1, motion // _FRAME)
    for number, sheet in enumerate(sheets):
        rest = step_length
        if number:
            for frame in range(1, frames_per_step):
                panels = blend(sheets[number - 1].panels, sheet.panels, frame / frames_per_step)
                yield Frame(replace(sheet, panels=panels), sheet, number, _FRAME)
                rest -= _FRAME
        if number == len(sheets) - 1:
            rest += _FINAL_REST
        yield Frame(sheet, sheet, number, rest)


def write_gif(
    stream: BinaryIO, drawing: Drawing, sheets: Sequence[FigureSheet], seconds: float | None, progress: Progress
) -> None:
    """Write the sheets as a GIF that repeats for ever, and stays on each for `seconds`, if given."""
    painter = _FramePainter(drawing)
    # The picture changes most in the first steps.
    picks = np.unique(np.geomspace(1, len(sheets), _PALETTE_SAMPLES).round().astype(int) - 1)
    writer = GifWriter(stream, (painter.paint(sheets[pick], sheets[pick]) for pick in picks), drawing.pen.theme)
    for frame in frames_of(sheets, seconds):
        progress(frame.number / len(sheets))
        writer.add(painter.paint(frame.plots, frame.words), frame.milliseconds)
    writer.finish()


class _Snapshot(NamedTuple):
    """Pixels as they were after some layers, and what those layers showed."""

    shows: object = None
    pixels: Any = None


class _FramePainter:
    """Paints frame after frame, and redraws axes and words only when they have changed."""

    def __init__(self, drawing: Drawing) -> None:
        drawing.check_pixels()
        self._drawing = drawing
        self._renderer: Any = drawing.canvas.get_renderer()  # type: ignore[no-untyped-call]
        self._with_axes = _Snapshot()
        self._with_words = _Snapshot()

    def paint(self, plots: FigureSheet, words: FigureSheet) -> Image.Image:
        drawing = self._drawing
        axes = tuple((panel.x, panel.y) for panel in plots.panels)
        if self._with_axes.shows != axes:
            self._renderer.clear()
            self._draw([drawing.figure.patch, *drawing.axes_layer(plots)])
            self._with_axes = self._snapshot(axes)
        if self._with_words.shows != (axes, words):
            self._renderer.restore_region(self._with_axes.pixels)
            self._draw(drawing.words_layer(words))
            self._with_words = self._snapshot((axes, words))
        self._renderer.restore_region(self._with_words.pixels)
        self._draw(drawing.marks_layer(plots))
        return Image.fromarray(np.asarray(self._renderer.buffer_rgba())).convert("RGB")

    def _draw(self, artists: Sequence[Artist]) -> None:
        for artist in artists:
            artist.draw(self._renderer)

    def _snapshot(self, shows: object) -> _Snapshot:
        return _Snapshot(shows, self._renderer.copy_from_bbox(self._drawing.figure.bbox))
