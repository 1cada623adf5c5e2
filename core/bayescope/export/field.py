"""A field as one small image, which is how heat maps and crowds of points stay light in vector files."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.transforms import Affine2D, Transform
from PIL import Image, ImageColor

from bayescope.arrays import Array
from bayescope.export.layout import Box

_FINE = 1 / 80
"""Cells smaller than this share of the plot need no smoothing, so a vector file takes them as they are."""
_LEAST_AREA = 1e-6
"""In square pixels. A thinner parallelogram shows nothing, and its edges cannot be inverted."""
_UNIT_SQUARE = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])


def opacity_image(values: Array) -> Image.Image:
    """Return opacities from 0 to 1 as a grey image."""
    return Image.fromarray((np.nan_to_num(values).clip(0, 1) * 255 + 0.5).astype(np.uint8))


def tinted(opacity: Image.Image, colour: str) -> Image.Image:
    """Return an image of one colour, whose opacity is a grey image."""
    image = Image.new("RGBA", opacity.size, ImageColor.getrgb(colour))
    image.putalpha(opacity)
    return image


class FieldImage(Artist):
    """One colour at varying opacity, on a parallelogram.

    Parameters
    ----------
    values : (rows, columns) array
        Opacities from 0 to 1.
    corner : (2,) array
        Where the first cell begins, in shares of the box.
    edges : (2, 2) array
        The edge that the columns follow and the edge that the rows follow, in shares of the box.
    colour
        Such as "#0072b2".
    box
        The plot, in points.
    points
        From points to the renderer's pixels.
    """

    def __init__(self, values: Array, corner: Array, edges: Array, colour: str, box: Box, points: Transform) -> None:
        super().__init__()
        self._values = values
        self._corner = corner
        self._edges = edges
        self._colour = colour
        self._box = box
        self._points = points

    def draw(self, renderer: RendererBase) -> None:
        if not (self.get_visible() and self._values.size and np.isfinite([self._corner, *self._edges]).all()):
            return
        box = self._box
        bounds = self._points.transform([(box.left, box.bottom), (box.right, box.top)])
        low, high = bounds
        corner = low + self._corner * (high - low)
        edges = self._edges * (high - low)
        cells = opacity_image(self._values)
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        if renderer.option_scale_image() and self._has_fine_upright_cells():
            left, bottom = corner
            renderer.draw_image(context, left, bottom, self._tinted(cells), Affine2D().scale(*edges.diagonal()))
        else:
            self._draw_resampled(renderer, context, cells, corner, edges, bounds)
        context.restore()

    def _has_fine_upright_cells(self) -> bool:
        rows, columns = self._values.shape
        cell = self._edges / [[columns], [rows]]
        upright = not (cell[0, 1] or cell[1, 0])
        return upright and bool(np.abs(cell).max() < _FINE)

    def _draw_resampled(
        self,
        renderer: RendererBase,
        context: GraphicsContextBase,
        cells: Image.Image,
        corner: Array,
        edges: Array,
        bounds: Array,
    ) -> None:
        """Draws the part within `bounds`, interpolated onto the pixels that the renderer gives an image."""
        zoom = renderer.get_image_magnification()
        corner = corner * zoom
        edges = edges * zoom
        low, high = bounds * zoom
        corners = corner + _UNIT_SQUARE @ edges
        first = np.floor(np.clip(corners.min(axis=0), low, high))
        last = np.ceil(np.clip(corners.max(axis=0), low, high))
        width, height = (last - first).astype(int).tolist()
        if not (width and height and abs(np.linalg.det(edges)) > _LEAST_AREA):
            return
        # Pillow asks, for each pixel, where it lies among the cells. Rows count upwards on both sides.
        to_cells = np.linalg.inv(edges.T) * np.array(cells.size)[:, None]
        matrix = np.column_stack([to_cells, to_cells @ (first - corner)]).ravel().tolist()
        pixels = cells.transform((width, height), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
        left, bottom = first / zoom
        renderer.draw_image(context, left, bottom, self._tinted(pixels))

    def _tinted(self, opacity: Image.Image) -> Array:
        return np.array(tinted(opacity, self._colour))
