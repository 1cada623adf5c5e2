"""A panel on real matplotlib axes, in the data's own units, so that a user can go on drawing there."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.dates import ConciseDateFormatter, date2num
from matplotlib.transforms import Affine2D

from bayescope.arrays import Array
from bayescope.models.columns import SECONDS
from bayescope.scene.marks import Axis, Band, Curve, Dots, Field, Intervals, Mark, Panel, Role, Text
from bayescope.scene.regression.response import on_rails
from bayescope.scene.theme import DOT_DIAMETER, LINE_WIDTH, THEMES
from bayescope.study.asking import plotted_columns
from bayescope.study.study import Study

_THEME = THEMES["light"]
_colour = _THEME.colour
_POINTS_A_PIXEL = 0.75
_MARKERS = {"disc": "o", "ring": "o", "square": "s", "cross": "+"}
_LETTERS_AN_INCH = 15
_NOTE_BACKING = {"facecolor": _THEME.paper, "alpha": 0.8, "linewidth": 0, "pad": 2}
_ALIGNMENTS = {"horizontalalignment": ("left", "center", "right"), "verticalalignment": ("bottom", "center", "top")}
_FORMULA_POINTS = 9
_Convert = Callable[[Any], Array]


def _plain(text: str) -> str:
    """A column's name may hold dollar signs, between which matplotlib would look for mathematics."""
    return text.replace("$", r"\$")


@dataclass(frozen=True)
class _Canvas:
    """Axes, and what turns a panel's x and y into theirs."""

    axes: Axes
    x: _Convert
    y: _Convert


def _stroke(mark: Curve | Intervals) -> dict[str, Any]:
    width = LINE_WIDTH * _POINTS_A_PIXEL * mark.size
    return {"linewidth": width, "linestyle": "--" if mark.dashed else "-", "alpha": mark.opacity}


def _curve(mark: Curve, canvas: _Canvas) -> Any:
    rows = zip(*np.broadcast_arrays(canvas.x(mark.x), np.atleast_2d(canvas.y(mark.y))), strict=True)
    lines = [canvas.axes.plot(x, y, color=_colour(mark, number), **_stroke(mark)) for number, (x, y) in enumerate(rows)]
    return lines[0][0] if lines else None


def _band(mark: Band, canvas: _Canvas) -> Any:
    edges = canvas.x(mark.x), canvas.y(mark.low), canvas.y(mark.high)
    return canvas.axes.fill_between(*edges, color=_colour(mark), alpha=mark.opacity, linewidth=0)


def _dots(mark: Dots, canvas: _Canvas) -> Any:
    colours = [_colour(mark, number) for number in range(len(mark.x))] if mark.role is Role.SERIES else _colour(mark)
    hollow = mark.shape in ("ring", "square")
    paint: dict[str, Any] = {"facecolors": "none", "edgecolors": colours} if hollow else {"c": colours}
    area = (DOT_DIAMETER * _POINTS_A_PIXEL * mark.size) ** 2
    width = 0.0 if mark.shape == "disc" else 1.0
    places = canvas.x(mark.x), canvas.y(mark.y)
    return canvas.axes.scatter(
        *places, area, marker=_MARKERS[mark.shape], alpha=mark.opacity, linewidths=width, **paint
    )


def _intervals(mark: Intervals, canvas: _Canvas) -> Any:
    ends = np.array([[canvas.x(mark.x0), canvas.y(mark.y0)], [canvas.x(mark.x1), canvas.y(mark.y1)]])
    lines = LineCollection(list(ends.transpose(2, 0, 1)), colors=_colour(mark), **_stroke(mark))
    return canvas.axes.add_collection(lines)


def _field(mark: Field, canvas: _Canvas) -> Any:
    tints = LinearSegmentedColormap.from_list("", [to_rgba(_colour(mark), alpha) for alpha in (0, mark.opacity)])
    look: dict[str, Any] = {"cmap": tints, "vmin": 0, "vmax": 1}
    values = np.nan_to_num(mark.values)
    corner, along, up = mark.frame
    if canvas.x is canvas.y is np.asarray:
        shear = Affine2D.from_values(*along, *up, *corner) + canvas.axes.transData
        look |= {"origin": "lower", "extent": (0, 1, 0, 1), "aspect": "auto", "interpolation": "bilinear"}
        canvas.axes.imshow(values, transform=shear, **look)
    else:  # an image cannot follow a logarithmic axis. Along the data's own axes no field is sheared
        rows, columns = values.shape
        x = canvas.x(corner[0] + along[0] * np.linspace(0, 1, columns + 1))
        y = canvas.y(corner[1] + up[1] * np.linspace(0, 1, rows + 1))
        canvas.axes.pcolormesh(x, y, values, rasterized=True, **look)
    (swatch,) = canvas.axes.fill([], [], color=_colour(mark), alpha=mark.opacity, linewidth=0)
    return swatch


def _text(mark: Text, canvas: _Canvas) -> None:
    sides = zip(_ALIGNMENTS.items(), mark.anchor, strict=True)
    look: dict[str, Any] = {key: names[round(2 * share)] for (key, names), share in sides}
    if mark.formula:
        look |= {"family": "serif", "size": _FORMULA_POINTS * mark.size}
        text = mark.text
    else:
        look |= {"size": "small", "bbox": _NOTE_BACKING}
        inches = canvas.axes.bbox.width / canvas.axes.figure.dpi
        text = "\n".join(textwrap.fill(line, max(1, int(_LETTERS_AN_INCH * inches))) for line in mark.text.splitlines())
    canvas.axes.text(mark.x, mark.y, _plain(text), color=_colour(mark), transform=canvas.axes.transAxes, **look)


_DRAWERS: dict[type[Mark], Callable[[Any, _Canvas], Any]] = {
    Curve: _curve,
    Band: _band,
    Dots: _dots,
    Intervals: _intervals,
    Field: _field,
    Text: _text,
}
"""Each draws one kind of mark, and gives the artist that stands for it in the legend."""


def _set_up(side: Any, axis: Axis, study: Study) -> _Convert:
    """Label and scale one side of the axes, and give what turns the panel's values into its own."""
    columns = plotted_columns(study)
    log_scale = {f"{side.axis_name}scale": "log"}
    side.set_label_text(_plain(columns.x if axis.link == "x" and columns.x_as else axis.label))
    convert: _Convert = np.asarray
    if axis.link == "x" and columns.time_unit:
        epoch = date2num(np.datetime64(0, "s"))  # type: ignore[no-untyped-call]
        days = SECONDS[columns.time_unit] / SECONDS["day"]
        side.axis_date()
        side.set_label_text(_plain(f"{columns.x} (UTC)" if columns.zone else columns.x))
        side.set_major_formatter(ConciseDateFormatter(side.get_major_locator()))  # type: ignore[no-untyped-call]
        convert = lambda x: np.asarray(epoch + days * np.asarray(x))  # noqa: E731
    elif axis.link == "x":
        convert = columns.own_x
        if columns.x_as and columns.x_as.log_base:
            side.axes.set(**log_scale)
    elif axis.link == "y" and not on_rails(study):
        convert = columns.own_y
        if columns.log_y:
            side.axes.set(**log_scale)
    else:
        side.set_ticks([place for place, _ in axis.ticks], [_plain(text) for _, text in axis.ticks])
    return convert


def draw_panel(panel: Panel, study: Study, axes: Axes) -> None:
    """Add a panel of a study's scene to the axes."""
    canvas = _Canvas(axes, _set_up(axes.xaxis, panel.x, study), _set_up(axes.yaxis, panel.y, study))
    for mark in panel.marks:
        artist = _DRAWERS[type(mark)](mark, canvas)
        if artist is not None and mark.label:
            artist.set_label(_plain(mark.label))
    axes.set_xlim(*sorted(canvas.x(np.array(panel.x.span))))
    axes.set_ylim(*canvas.y(np.array(panel.y.span)))
    axes.set_title(_plain(panel.title))
    if panel.square:
        axes.set_box_aspect(1)
    if panel.bare:
        axes.set_axis_off()
    if panel.legend:
        axes.legend(fontsize="small")
