"""Each kind of mark as SVG that stretches with its plot, while lines, dots and words keep their size."""

import base64
import io
from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
from matplotlib.path import Path

from bayescope.arrays import Array
from bayescope.export.field import opacity_image, tinted
from bayescope.export.layout import Box
from bayescope.export.marks import PlotBox, rim_width
from bayescope.export.palette import dashes_of, is_diamond, theme_of
from bayescope.export.style import FigureStyle
from bayescope.scene.marks import FORMULA_EM, Band, Curve, Dots, Field, Intervals, Mark, Role, Text
from bayescope.scene.theme import DOT_DIAMETER, FONT_SIZE, LINE_WIDTH

_GRID = 8000
"""Lines run between whole numbers up to this, which is finer than any screen."""
SURFACE = Box(0, _GRID, _GRID, -_GRID)
"""The whole of a plot. In SVG, y runs downwards."""
_STRAIGHT = 0.7
"""A point that is no further than this from a straight line is left out."""
_BEYOND = 0.05 * _GRID
"""Marks this far outside a plot may still reach into it."""
_SMALL_DOT = 0.7
"""Smaller dots come in hundreds, and have no rim to be seen."""

SHAPES = """<svg class="shapes" aria-hidden="true"><defs>
<circle id="ring" r=".5em"/>
<rect id="square" x="-.5em" y="-.5em" width="1em" height="1em"/>
<rect id="diamond" x="-.47em" y="-.47em" width=".94em" height=".94em" transform="rotate(45)"/>
<g id="cross"><line x1="-.5em" x2=".5em"/><line y1="-.5em" y2=".5em"/></g>
</defs></svg>"""
"""The dots that are no discs, one em across. A page holds these once."""


def css_percent(share: float) -> str:
    """Return a share of a plot's side as a length in SVG or CSS."""
    return f"{round(100 * share, 2):g}%"


def _ems(pixels: float) -> str:
    return f"{pixels / FONT_SIZE:.3f}em"


def _stretched(content: str) -> str:
    return f'<svg viewBox="0 0 {_GRID} {_GRID}" preserveAspectRatio="none">{content}</svg>'


def _path_data(points: Array, filled: bool = False) -> str:
    """A line through (N, 2) points, without the parts that are out of sight and the points that add nothing."""
    path = Path(points)
    path.simplify_threshold = _STRAIGHT
    in_sight = None if filled else (-_BEYOND, -_BEYOND, _GRID + _BEYOND, _GRID + _BEYOND)
    path = path.cleaned(remove_nans=True, clip=in_sight, simplify=True)
    moves = np.diff(np.round(np.asarray(path.vertices)).astype(int), axis=0, prepend=0).tolist()
    # After a move, further pairs are lines.
    letters = {Path.MOVETO: "m", Path.LINETO: " "}
    commands = zip(np.asarray(path.codes), moves, strict=True)
    return "".join(f"{letters[code]}{x} {y}" for code, (x, y) in commands if code in letters).replace(" -", "-")


def _lines(mark: Curve | Intervals, plot: PlotBox, style: FigureStyle) -> str:
    lines = plot.lines(mark)
    theme = theme_of(style)
    width = LINE_WIDTH * mark.size
    look = f'stroke-width="{_ems(width)}" stroke-opacity="{mark.opacity:.3g}"'
    if dashes := dashes_of(mark, style.greyscale):
        look += f' stroke-dasharray="{" ".join(_ems(length * width) for length in dashes)}"'
    paths = (
        f'<path stroke="{theme.colour(mark, number)}" d="{_path_data(line)}"/>' for number, line in enumerate(lines)
    )
    return _stretched(f'<g class="lines" {look}>{"".join(paths)}</g>') if lines.size else ""


def _band(mark: Band, plot: PlotBox, style: FigureStyle) -> str:
    outline = plot.outline(mark)
    if not outline.size:
        return ""
    look = f'fill="{theme_of(style).colour(mark)}" opacity="{mark.opacity:.3g}"'
    return _stretched(f'<path {look} d="{_path_data(outline, filled=True)}"/>')


def _specks(places: Array, diameter: float, colour: str, opacity: float) -> str:
    """Discs as the round ends of the shortest lines, in a quarter of the bytes."""
    data = "".join(f"M{x} {y}h1" for x, y in np.round(places).astype(int).tolist())
    look = f'stroke="{colour}" stroke-width="{_ems(diameter)}" stroke-linecap="round" opacity="{opacity:.3g}"'
    return _stretched(f'<g class="lines"><path {look} d="{data}"/></g>')


def _dots(mark: Dots, plot: PlotBox, style: FigureStyle) -> str:
    theme = theme_of(style)
    places = plot.place(mark.x, mark.y)
    in_sight = (np.abs(places - _GRID / 2) < _GRID / 2 + _BEYOND).all(axis=-1)
    diameter = DOT_DIAMETER * mark.size
    shape = "diamond" if is_diamond(mark, style.greyscale) else mark.shape
    if shape == "disc" and mark.size < _SMALL_DOT and mark.role is not Role.SERIES:
        return _specks(places[in_sight], diameter, theme.colour(mark), mark.opacity)
    dots = []
    for number in np.flatnonzero(in_sight).tolist():
        x, y = map(css_percent, places[number] / _GRID)
        colour = f' color="{theme.colour(mark, number)}"' if mark.role is Role.SERIES else ""
        if shape == "disc":
            dots.append(f'<circle cx="{x}" cy="{y}" r="{_ems(diameter / 2)}"{colour}/>')
        else:
            dots.append(f'<use href="#{shape}" x="{x}" y="{y}" font-size="{_ems(diameter)}"{colour}/>')
    look = f'color="{theme.colour(mark)}" opacity="{mark.opacity:.3g}"'
    if mark.shape == "disc":
        look += f' stroke-width="{_ems(rim_width(mark))}"'
    layers = ("halo", shape) if shape == "cross" else (shape,)
    return "".join(f'<g class="{layer}" {look}>{"".join(dots)}</g>' for layer in layers)


def _field(mark: Field, plot: PlotBox, style: FigureStyle) -> str:
    corner = plot.shares(*mark.frame[0]) * (_GRID, -_GRID) + (0, _GRID)
    edges = mark.frame[1:] / plot.extent * (_GRID, -_GRID)
    if not (mark.values.size and np.isfinite([corner, *edges]).all()):
        return ""
    cells = tinted(opacity_image(mark.values * mark.opacity), theme_of(style).colour(mark))
    stream = io.BytesIO()
    cells.save(stream, "png")
    source = f"data:image/png;base64,{base64.b64encode(stream.getvalue()).decode()}"
    per_cell = edges / np.array(cells.size)[:, None]
    matrix = " ".join(f"{value:.7g}" for value in (*per_cell.ravel(), *corner))
    return _stretched(
        f'<image width="{cells.width}" height="{cells.height}" transform="matrix({matrix})" href="{source}"/>'
    )


SVG_WRITERS: dict[type[Mark], Callable[[Any, PlotBox, FigureStyle], str]] = {
    Curve: _lines,
    Band: _band,
    Dots: _dots,
    Intervals: _lines,
    Field: _field,
}
"""How each kind of mark becomes SVG. Text is HTML instead, so that it can wrap."""


def text_html(mark: Text, style: FigureStyle) -> str:
    """Return a note or a formula at its place in a plot."""
    anchor_x, anchor_y = mark.anchor
    size = f"calc({FORMULA_EM * mark.size:.4g}*min(100cqw,200cqh))" if mark.formula else f"{mark.size:.3g}em"
    look = (
        f"left:{css_percent(mark.x)};bottom:{css_percent(mark.y)};"
        f"transform:translate({css_percent(-anchor_x)},{css_percent(anchor_y)});"
        f"font-size:{size};color:{theme_of(style).colour(mark)};opacity:{mark.opacity:.3g}"
    )
    return f'<span class="{"formula" if mark.formula else "note"}" style="{look}">{escape(mark.text)}</span>'
