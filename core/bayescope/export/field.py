"""A field as one small image, which is how heat maps and crowds of points stay light in vector files."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Affine2D, Transform
from PIL import Image, ImageColor

from bayescope.arrays import Array
from bayescope.export.layout import Box

_FINE = 1 / 80
"""Cells smaller than this share of the plot need no smoothing, so a vector file takes them as they are."""


class FieldImage(Artist):
    """Opacities on a parallelogram, whose `corner` and `edges` are in shares of the `box`."""

    def __init__(self, values: Array, corner: Array, edges: Array, colour: str, box: Box, points: Transform) -> None:
        super().__init__()
        self._values, self._corner, self._edges, self._colour = values, corner, edges, colour
        self._box, self._points = box, points

    def draw(self, renderer: RendererBase) -> None:
        if not (self.get_visible() and self._values.size and np.isfinite([self._corner, *self._edges]).all()):
            return
        box, context = self._box, renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        low, high = self._points.transform([(box.left, box.bottom), (box.right, box.top)])
        corner, edges = low + self._corner * (high - low), self._edges * (high - low)
        cells = Image.fromarray((np.nan_to_num(self._values).clip(0, 1) * 255 + 0.5).astype(np.uint8))
        cell = self._edges / np.array(cells.size)[:, None]
        if renderer.option_scale_image() and not cell[0, 1] and not cell[1, 0] and np.abs(cell).max() < _FINE:
            stretch = Affine2D().scale(*edges.diagonal())
            renderer.draw_image(context, corner[0], corner[1], self._tinted(cells), stretch)
        else:
            zoom = renderer.get_image_magnification()
            first, pixels = _resampled(cells, corner * zoom, edges * zoom, low * zoom, high * zoom)
            if pixels:
                renderer.draw_image(context, first[0] / zoom, first[1] / zoom, self._tinted(pixels))
        context.restore()

    def _tinted(self, opacity: Image.Image) -> Array:
        image = Image.new("RGBA", opacity.size, ImageColor.getrgb(self._colour))
        image.putalpha(opacity)
        return np.array(image)


def _resampled(
    cells: Image.Image, corner: Array, edges: Array, low: Array, high: Array
) -> tuple[Array, Image.Image | None]:
    """The first pixel that the parallelogram covers between `low` and `high`, and the image from there on."""
    corners = corner + np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) @ edges
    first = np.floor(np.clip(corners.min(axis=0), low, high))
    width, height = (np.ceil(np.clip(corners.max(axis=0), low, high)) - first).astype(int).tolist()
    if not (width and height and abs(np.linalg.det(edges)) > 1e-6):
        return first, None
    # Pillow asks, for each pixel, where it lies among the cells. Rows count upwards on both sides.
    to_cells = np.linalg.inv(edges.T) * np.array(cells.size)[:, None]
    matrix = np.column_stack([to_cells, to_cells @ (first - corner)]).ravel().tolist()
    return first, cells.transform((width, height), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
