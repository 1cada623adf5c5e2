"""Sheets as matplotlib figures. Use all of this within `matplotlib_turn`."""

import io
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any, BinaryIO

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from bayescope.export import decorations
from bayescope.export.fonts import printable
from bayescope.export.layout import FigureLayout, lay_out
from bayescope.export.marks import PlotBox, mark_artists
from bayescope.export.palette import theme_of
from bayescope.export.pen import Pen
from bayescope.export.sheets import FigureSheet, is_corner_note
from bayescope.export.style import FigureStyle
from bayescope.progress import Progress

MOST_PIXELS = 100_000_000
_FINEST_IMAGE = 3000  # pixels along a vector figure; fields have far fewer cells than that


class Drawing:
    """A figure for any sheet of a series. Its three layers of artists can also be made one by one.

    There are no matplotlib axes: the scene has chosen the ticks, and the layout the room for them.
    """

    def __init__(self, sheets: Sequence[FigureSheet], style: FigureStyle, layout: FigureLayout | None = None) -> None:
        self.style, self.layout = style, layout or lay_out(sheets, style)
        theme = theme_of(style)
        self.figure = Figure(dpi=style.dpi, facecolor="none" if style.transparent else theme.paper)
        self.canvas = FigureCanvasAgg(self.figure)
        points = Affine2D().scale(1 / 72) + self.figure.dpi_scale_trans
        self.pen = Pen(points, theme, style, self.layout.em, self.layout.pixel)
        self.marks: list[Artist] = []
        self._resize(raster=True)

    @property
    def pixels(self) -> tuple[int, int]:
        return round(self.layout.width / 72 * self.style.dpi), round(self.layout.height / 72 * self.style.dpi)

    def check_pixels(self) -> None:
        width, height = self.pixels
        if width * height > MOST_PIXELS or max(width, height) >= 2**16 or min(width, height) < 16:
            raise ValueError(f"an image cannot be {width:,} × {height:,} pixels: change its size or its resolution")

    def _resize(self, raster: bool) -> None:
        # matplotlib cuts a fraction of a pixel off, so a rounding error could cost a whole one.
        width, height = ((side + 1e-6) / self.style.dpi for side in self.pixels)
        inches = (width, height) if raster else (self.layout.width / 72, self.layout.height / 72)
        self.figure.set_size_inches(inches)

    def _own(self, artists: list[Artist]) -> list[Artist]:
        for artist in artists:
            artist.set_figure(self.figure)
            artist.set_zorder(1)  # the order of the list decides
        return artists

    def axes_layer(self, sheet: FigureSheet) -> list[Artist]:
        artists = []
        for number, (panel, cell) in enumerate(zip(sheet.panels, self.layout.cells, strict=True)):
            artists += decorations.axes_artists(panel, sheet.shares_x(number), cell, self.pen)
        return self._own(artists)

    def words_layer(self, sheet: FigureSheet) -> list[Artist]:
        artists = decorations.caption_artists(sheet.caption, self.layout.caption, self.pen)
        for number, (panel, cell) in enumerate(zip(sheet.panels, self.layout.cells, strict=True)):
            artists += decorations.title_artists(panel.title, cell, self.pen)
            artists += decorations.legend_artists(sheet.legend(number), cell, self.pen)
        return self._own(artists)

    def marks_layer(self, sheet: FigureSheet) -> list[Artist]:
        artists = []
        for panel, cell in zip(sheet.panels, self.layout.cells, strict=True):
            plot = PlotBox(cell.plot, panel.x.span, panel.y.span)
            for mark in filterfalse(is_corner_note, panel.marks):
                artists += mark_artists(mark, plot, self.pen)
        return self._own(artists)

    def show(self, sheet: FigureSheet) -> Figure:
        """Put the sheet in the figure, in place of the last. `marks` then holds the artists of its marks."""
        self.marks = self.marks_layer(sheet)
        self.figure.artists[:] = [*self.axes_layer(sheet), *self.words_layer(sheet), *self.marks]
        return self.figure

    def save(self, sheet: FigureSheet, target: Any, form: str, title: str = "") -> None:
        """Write the sheet to a stream or to `PdfPages`. No date goes in, so the bytes are always the same."""
        raster, dpi = form == "png", self.style.dpi
        if raster:
            self.check_pixels()
        else:
            dpi = min(dpi, _FINEST_IMAGE * 72 / max(self.layout.width, self.layout.height))
        self._resize(raster)
        self.show(sheet).savefig(target, format=form, dpi=dpi, metadata=_metadata(form, title))

    def png(self, sheet: FigureSheet) -> bytes:
        stream = io.BytesIO()
        self.save(sheet, stream, "png")
        return stream.getvalue()


def _metadata(form: str, title: str) -> dict[str, Any]:
    unsaid = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[form]
    return {**unsaid, "Title": printable(title)} if title else unsaid


def write_pdf(
    stream: BinaryIO, drawing: Drawing, sheets: Sequence[FigureSheet], title: str, progress: Progress
) -> None:
    from matplotlib.backends.backend_pdf import PdfPages

    with PdfPages(stream, metadata=_metadata("pdf", title)) as pages:
        for number, sheet in enumerate(sheets):
            progress(number / len(sheets))
            drawing.save(sheet, pages, "pdf")
