"""A series of sheets as a GIF. The steps that move most glide, as far as a small file has room for that."""

import io
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from PIL import Image

from bayescope.arrays import Array
from bayescope.export.drawing import Drawing
from bayescope.export.gif import GifWriter, Palette, palette_of
from bayescope.export.motion import LEAST_TRAVEL, Glide
from bayescope.export.sheets import FigureSheet, by_grid
from bayescope.progress import Progress, portion
from bayescope.scene.marks import Field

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

# In levels of 255.
_TOLERANCE_AT_REST = 6
_TOLERANCE_IN_MOTION = 28

_BUDGET = 1_900_000
"""The bytes up to which glides fill a file. More steps or more pixels than the next two raise it in proportion."""
_BUDGETED_STEPS = 30
_BUDGETED_PIXELS = 2_500_000
_MOTION_COST = 0.6
"""The usual size of a frame in motion, as a share of that of the step that it leads to."""
_JUMPS = np.geomspace(LEAST_TRAVEL, 1.01, 100)
"""The choices for the longest jump, as shares of a plot's side. The last needs no motion."""
_MEASURING = 0.25
"""The share of the progress that goes to measuring the steps."""


def _step_length(count: int, seconds: float | None) -> int:
    """In milliseconds, with a pace for this many steps unless `seconds` are given."""
    seconds = seconds or min(max(_USUAL_LENGTH / count, _QUICKEST_STEP), _SLOWEST_STEP)
    return 10 * round(100 * seconds)  # a GIF counts in hundredths of a second


def _most_frames(step_length: int) -> int:
    """How many frames in motion a step has time for, before its own."""
    motion = min(max(step_length // 2, _SHORTEST_MOTION), _LONGEST_MOTION, step_length)
    return max(0, motion // _FRAME - 1)


def _frame_counts(travels: Array, sizes: Array, most: int, room: float) -> Array:
    """The frames in motion of each step, such that the longest jump between two frames is as short as room allows.

    `sizes` are the bytes of the steps at rest, and `room` is what the file has left for them and their motion.
    """
    counts = np.minimum(travels // _JUMPS[:, None], most).astype(int)
    costs = _MOTION_COST * counts @ sizes
    return np.asarray(counts[np.argmax(costs <= max(room - sizes.sum(), 0))])


def _budget(count: int, pixels: tuple[int, int]) -> float:
    return _BUDGET * max(1, (count - 1) / _BUDGETED_STEPS) * max(1, math.prod(pixels) / _BUDGETED_PIXELS)


def _samples(sheets: Sequence[FigureSheet]) -> list[FigureSheet]:
    """Some of each page. The picture changes most in the first steps."""
    picks = np.geomspace(1, len(sheets), _PALETTE_SAMPLES).round().astype(int) - 1
    return list(dict.fromkeys([*(sheets[pick] for pick in picks), *(alike[-1] for alike in by_grid(sheets).values())]))


def _sizes_at_rest(
    sheets: Sequence[FigureSheet], painter: "_FramePainter", palette: Palette, progress: Progress
) -> Array:
    """The bytes that each step would take in a file without motion."""
    writer = GifWriter(io.BytesIO(), palette)
    ends = [0]
    for number, sheet in enumerate(sheets):
        progress(number / len(sheets))
        writer.add(painter.paint(sheet, sheet), _FRAME, _TOLERANCE_AT_REST)
        ends.append(writer.size)
    return np.diff(ends)


def write_gif(
    stream: BinaryIO, drawing: Drawing, sheets: Sequence[FigureSheet], seconds: float | None, progress: Progress
) -> None:
    """Write the sheets as a GIF that repeats for ever, and stays on each for `seconds`, if given."""
    painter = _FramePainter(drawing)
    marks = (mark for sheet in sheets for panel in sheet.panels for mark in panel.marks)
    shaded = dict.fromkeys(drawing.theme.colour(mark) for mark in marks if isinstance(mark, Field))
    palette = palette_of((painter.paint(sheet, sheet) for sheet in _samples(sheets)), drawing.theme, shaded)
    step_length = _step_length(len(sheets), seconds)
    glides = [Glide(old, new) for old, new in pairwise([sheets[0], *sheets])]
    travels = np.array([glide.travel for glide in glides])
    most = _most_frames(step_length)
    sizes = _sizes_at_rest(sheets, painter, palette, portion(progress, 0, _MEASURING))
    budget = _budget(len({sheet.step for sheet in sheets}), drawing.pixels)

    writer = GifWriter(stream, palette)
    writing = portion(progress, _MEASURING, 1)
    for number, (sheet, glide) in enumerate(zip(sheets, glides, strict=True)):
        writing(number / len(sheets))
        count = int(_frame_counts(travels[number:], sizes[number:], most, budget - writer.size)[0])
        rest = step_length + (_FINAL_REST if sheet is sheets[-1] else 0)
        for frame in range(1, count + 1):
            if writer.size + sizes[number:].sum() > budget:  # the frames cost more than usual
                break
            writer.add(painter.paint(glide.at(frame / (count + 1)), sheet), _FRAME, _TOLERANCE_IN_MOTION)
            rest -= _FRAME
        writer.add(painter.paint(sheet, sheet), rest, _TOLERANCE_AT_REST)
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
        """The axes and marks of `plots`, which may lie between two steps, under the words of the step ahead."""
        drawing = self._drawing
        axes = plots.grid, tuple((panel.x, panel.y) for panel in plots.panels)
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
