"""A field as one small image, which is how heat maps and crowds of points stay light in vector files."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Transform
from PIL import Image, ImageColor

from bayescope.arrays import Array
from bayescope_gui.export.layout import Box


class FieldImage(Artist):
    """Opacities on a parallelogram, whose `corner` and `edges` are in shares of the `box`."""

    def __init__(
        self, values: Array, corner: Array, edges: Array, colour: str, box: Box, points: Transform
    ) -> None:
        super().__init__()
        self._values, self._corner, self._edges, self._colour = values, corner, edges, colour
        self._box, self._points = box, points

    def draw(self, renderer: RendererBase) -> None:
        box, zoom = self._box, renderer.get_image_magnification()
        low, high = self._points.transform([(box.left, box.bottom), (box.right, box.top)]) * zoom
        corner, edges = low + self._corner * (high - low), self._edges * (high - low)
        corners = corner + np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) @ edges
        if not (self.get_visible() and self._values.size and np.isfinite(corners).all()):
            return
        first = np.floor(np.clip(corners.min(axis=0), low, high))
        width, height = (np.ceil(np.clip(corners.max(axis=0), low, high)) - first).astype(int).tolist()
        if not (width and height and abs(np.linalg.det(edges)) > 1e-6):
            return
        # Pillow asks, for each pixel, where it lies among the cells. Rows count upwards on both sides.
        to_cells = np.linalg.inv(edges.T) * np.array(self._values.shape)[::-1, None]
        matrix = np.column_stack([to_cells, to_cells @ (first - corner)]).ravel().tolist()
        cells = Image.fromarray((np.nan_to_num(self._values).clip(0, 1) * 255 + 0.5).astype(np.uint8))
        image = Image.new("RGBA", (width, height), ImageColor.getrgb(self._colour))
        image.putalpha(cells.transform(image.size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR))
        context = renderer.new_gc()
        context.set_clip_rectangle(self.get_clip_box())
        renderer.draw_image(context, first[0] / zoom, first[1] / zoom, np.array(image))
        context.restore()
