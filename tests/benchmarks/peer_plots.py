"""A scene drawn by matplotlib in the two usual ways. It is given the marks, and so does no mathematics."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.transforms import Affine2D

from bayescope.scene.marks import Band, Curve, Dots, Field, Text
from bayescope.scene.theme import THEMES

_THEME = THEMES["light"]


def _drawn(panel):
    """Notes come and go between frames, so the peer is spared them."""
    return [mark for mark in panel.marks if not isinstance(mark, Text)]


def _lines(mark):
    return zip(*np.broadcast_arrays(np.atleast_2d(mark.x), np.atleast_2d(mark.y)), strict=True)


def _image(mark, axes):
    pixels = np.dstack([np.broadcast_to(to_rgb(_THEME.colour(mark)), (*mark.values.shape, 3)), mark.values])
    return pixels, Affine2D.from_values(*mark.frame[1], *mark.frame[2], *mark.frame[0]) + axes.transData


def _plot(axes, mark):
    style = {"color": _THEME.colour(mark), "alpha": mark.opacity, "label": mark.label}
    if isinstance(mark, Curve):
        style |= {"ls": "--" if mark.dashed else "-", "lw": 1.44 * mark.size}
        return [
            axes.plot(x, y, **style | {"color": _THEME.colour(mark, i), "label": mark.label * (not i)})[0]
            for i, (x, y) in enumerate(_lines(mark))
        ]
    if isinstance(mark, Band):
        return [axes.fill_between(mark.x, mark.low, mark.high, lw=0, **style)]
    if isinstance(mark, Dots):
        return axes.plot(mark.x, mark.y, "o", **style)
    if isinstance(mark, Field):
        pixels, place = _image(mark, axes)
        return [axes.imshow(pixels, extent=(0, 1, 0, 1), origin="lower", aspect="auto", transform=place)]
    return []


def replot(figure, panels):
    """Clear the axes and plot again. Returns the artists of each mark."""
    artists = []
    for axes, panel in zip(figure.axes, panels, strict=True):
        axes.clear()
        artists += [_plot(axes, mark) for mark in _drawn(panel)]
        axes.set(xlim=panel.x.span, ylim=panel.y.span, xlabel=panel.x.label, ylabel=panel.y.label, title=panel.title)
        axes.grid()
        axes.legend(loc="upper left")
    return artists


class Blitter:
    """Axes and legends are drawn once. A frame draws only the marks, and the two titles that count steps."""

    def __init__(self, figure, panels):
        self.figure, self.artists = figure, replot(figure, panels)
        for artist in (artist for group in self.artists for artist in group):
            artist.set_animated(True)
        for axes in figure.axes[2:]:
            axes.title.set_animated(True)
        figure.canvas.draw()
        self.background = figure.canvas.copy_from_bbox(figure.bbox)

    def show(self, panels, titles):
        self.figure.canvas.restore_region(self.background)
        for mark, artists in zip((mark for panel in panels for mark in _drawn(panel)), self.artists, strict=True):
            if isinstance(mark, Curve | Dots):
                for artist, line in zip(artists, _lines(mark), strict=True):
                    artist.set_data(*line)
            elif isinstance(mark, Band):
                artists[0].set_data(mark.x, mark.low, mark.high)
            elif isinstance(mark, Field):
                pixels, place = _image(mark, artists[0].axes)
                artists[0].set_data(pixels)
                artists[0].set_transform(place)
            for artist in artists:
                self.figure.draw_artist(artist)
        for axes, panel in zip(self.figure.axes[2:], panels[2:], strict=True) if titles else ():
            axes.title.set_text(panel.title)
            self.figure.draw_artist(axes.title)
        self.figure.canvas.blit(self.figure.bbox)
