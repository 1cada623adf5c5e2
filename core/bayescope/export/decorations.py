"""What surrounds the marks: grid, axes, titles, legends and the caption."""

from collections.abc import Sequence
from itertools import pairwise

from matplotlib.artist import Artist

from bayescope.export import layout as sizes
from bayescope.export.layout import Box, PanelCell, caption_block, legend_entries, title_block
from bayescope.export.lettering import LEADING, TextBlock, fitted, width_of
from bayescope.export.marks import swatch_artists
from bayescope.export.pen import Pen
from bayescope.scene.marks import Axis, Mark, Panel, Text

Tick = tuple[float, str]


def _placed(axis: Axis, start: float, length: float) -> list[Tick]:
    low, high = axis.span
    shares = (((value - low) / (high - low), text) for value, text in axis.ticks)
    return [(start + share * length, text) for share, text in shares if -1e-6 <= share <= 1 + 1e-6]


def _merit(ticks: Sequence[Tick]) -> tuple[int, bool, int, float]:
    """Two labels give a scale. Then come zero, the date that names its day or year, and round numbers."""
    texts = [text for _, text in ticks]
    words = max(text.count(" ") for text in texts)
    return min(len(texts), 2), "0" in texts, words, -sum(map(len, texts)) / len(texts)


def thinned(ticks: Sequence[Tick], lengths: Sequence[float]) -> list[Tick]:
    """Every n-th tick, for the least n at which labels of these lengths stay apart."""
    for stride in range(1, len(ticks) + 1):
        runs = [range(first, len(ticks), stride) for first in range(stride)]
        clear = [
            [ticks[i] for i in run]
            for run in runs
            if all(ticks[j][0] - ticks[i][0] >= (lengths[i] + lengths[j]) / 2 for i, j in pairwise(run))
        ]
        if clear:
            return max(clear, key=_merit)
    return []


def axes_artists(panel: Panel, shares_x: bool, cell: PanelCell, pen: Pen) -> list[Artist]:
    if panel.bare:
        return []
    plot, outer, em, theme = cell.plot, cell.outer, pen.em, pen.theme
    xs, ys = _placed(panel.x, plot.left, plot.width), _placed(panel.y, plot.bottom, plot.height)
    size, tick = sizes.SMALL * em, sizes.TICK * em
    grid = [[(x, plot.bottom), (x, plot.top)] for x, _ in xs]
    grid += [[(plot.left, y), (plot.right, y)] for y, _ in ys]
    # A label may reach into the gap between panels, but no further than half way.
    xs = [(x, text) for x, text in xs if width_of(text, size) / 2 <= min(x - outer.left, outer.right - x) + 0.6 * em]
    xs = thinned(xs, [width_of(text, size) + 0.6 * em for _, text in xs])
    ys = thinned(ys, [size * LEADING] * len(ys))
    frame = [[(plot.left, plot.top), (plot.left, plot.bottom), (plot.right, plot.bottom)]]
    frame += [[(x, plot.bottom), (x, plot.bottom - tick)] for x, _ in xs]
    frame += [[(plot.left, y), (plot.left - tick, y)] for y, _ in ys]
    artists = [pen.lines(grid, theme.grid, pen.pixel), pen.lines(frame, theme.faint_ink, pen.pixel)]
    for x, text in [] if shares_x else xs:
        artists += pen.words(TextBlock((text,), size), x, plot.bottom - tick - 0.05 * em, (0.5, 1), theme.faint_ink)
    for y, text in ys:
        artists += pen.words(TextBlock((text,), size), plot.left - sizes.TICK_ROOM * em, y, (1, 0.5), theme.faint_ink)
    label = fitted("" if shares_x else panel.x.label, em, outer.width)
    middle = min(plot.left + plot.width / 2, outer.right - label.width / 2)
    artists += pen.words(label, middle, plot.bottom - tick - size * LEADING - 0.1 * em, (0.5, 1), theme.ink)
    label = fitted(panel.y.label, em, plot.height)
    return artists + pen.words(label, outer.left, plot.bottom + plot.height / 2, (0.5, 1), theme.ink, True)


def title_artists(title: str, cell: PanelCell, pen: Pen) -> list[Artist]:
    outer = cell.outer
    return pen.words(title_block(title, pen.em, outer.width), outer.left, outer.top, (0, 1), pen.theme.ink)


def legend_artists(marks: Sequence[Mark], cell: PanelCell, pen: Pen) -> list[Artist]:
    em, artists = pen.em, list[Artist]()
    for entry in legend_entries(marks, em, cell.outer.width)[0]:
        left, top = cell.outer.left + entry.across, cell.legend_top - entry.down
        if isinstance(entry.mark, Text):
            artists += pen.words(entry.words, left, top, (0, 1), pen.theme.colour(entry.mark))
            continue
        middle = top - entry.words.size * LEADING / 2
        artists += swatch_artists(entry.mark, Box(left, middle - 0.35 * em, sizes.SWATCH * em, 0.7 * em), pen)
        artists += pen.words(entry.words, left + sizes.SWATCH_ROOM * em, top, (0, 1), pen.theme.faint_ink)
    return artists


def caption_artists(text: str, box: Box, pen: Pen) -> list[Artist]:
    return pen.words(caption_block(text, pen.em, box.width), box.left, box.top, (0, 1), pen.theme.ink)
