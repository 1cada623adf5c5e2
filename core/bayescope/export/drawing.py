"""Sheets as matplotlib figures. Use all of this within `matplotlib_lock`."""

import io
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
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
from bayescope.export.sheets import FigureSheet, by_grid
from bayescope.export.style import POINTS_PER_INCH, FigureStyle
from bayescope.progress import Progress
from bayescope.scene.marks import is_corner_note

# In pixels.
_MOST_PIXELS = 100_000_000
_SHORTEST_SIDE = 16
_LONGEST_SIDE = 2**16 - 1
"""A GIF can hold no more."""
_FINEST_IMAGE = 3000
"""Along a vector figure. Fields have far fewer cells than that."""
_ROUNDING = 1e-6
"""matplotlib cuts a fraction of a pixel off, so a rounding error could cost a whole one."""

_NO_DATE: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def _layouts_of(sheets: Sequence[FigureSheet], style: FigureStyle) -> dict[Hashable, FigureLayout]:
    """Find a layout for each grid among the sheets. All have the same size."""
    groups = by_grid(sheets)
    layouts = {grid: lay_out(alike, style) for grid, alike in groups.items()}
    height = max(layout.height for layout in layouts.values())
    tall = replace(style, height=height / POINTS_PER_INCH)
    return {
        grid: replace(layout if layout.height == height else lay_out(groups[grid], tall), height=height)
        for grid, layout in layouts.items()
    }


class Drawing:
    """A figure that can show any sheet of a series. Its three layers of artists can also be made one by one.

    There are no matplotlib axes: the scene has chosen the ticks, and the layout the room for them.

    Parameters
    ----------
    sheets
        Every sheet that it will show.
    style
        Its size and colours.
    layouts
        Those of these sheets, if they are known already.

    Attributes
    ----------
    figure : matplotlib.figure.Figure
        Empty until `show` is called.
    layout : FigureLayout
        That of the sheet that was last drawn, or of the first.
    marks : list of Artist
        The artists of the marks that are shown.
    """

    def __init__(
        self, sheets: Sequence[FigureSheet], style: FigureStyle, layouts: Mapping[Hashable, FigureLayout] | None = None
    ) -> None:
        self.style = style
        self.layouts = layouts or _layouts_of(sheets, style)
        self.layout = self.layouts[sheets[0].grid]
        self.theme = theme_of(style)
        self.figure = Figure(dpi=style.dpi, facecolor="none" if style.transparent else self.theme.paper)
        self.canvas = FigureCanvasAgg(self.figure)
        self.marks: list[Artist] = []
        self._points = Affine2D().scale(1 / POINTS_PER_INCH) + self.figure.dpi_scale_trans
        self._fit_whole_pixels()

    @property
    def pen(self) -> Pen:
        """Makes artists at the sizes of the present layout."""
        return Pen(self._points, self.theme, self.style, self.layout.em, self.layout.pixel)

    @property
    def inches(self) -> tuple[float, float]:
        """The width and height on paper."""
        return self.layout.width / POINTS_PER_INCH, self.layout.height / POINTS_PER_INCH

    @property
    def pixels(self) -> tuple[int, int]:
        """The width and height as an image."""
        width, height = self.inches
        return round(width * self.style.dpi), round(height * self.style.dpi)

    def check_pixels(self) -> None:
        """Raise ValueError if the figure is too large or too small to be an image."""
        width, height = self.pixels
        if width * height > _MOST_PIXELS or max(width, height) > _LONGEST_SIDE or min(width, height) < _SHORTEST_SIDE:
            raise ValueError(f"an image cannot be {width:,} × {height:,} pixels: change its size or its resolution")

    def axes_layer(self, sheet: FigureSheet) -> list[Artist]:
        """Return the lowest layer: the grids and axes."""
        self.layout = self.layouts[sheet.grid]
        artists = []
        for number, (panel, cell) in enumerate(zip(sheet.panels, self.layout.cells, strict=True)):
            artists += decorations.axes_artists(panel, sheet.shares_x(number), cell, self.pen)
        return self._adopt(artists)

    def words_layer(self, sheet: FigureSheet) -> list[Artist]:
        """Return the middle layer: the caption, titles and legends."""
        self.layout = self.layouts[sheet.grid]
        artists = decorations.caption_artists(sheet.caption, self.layout.caption, self.pen)
        for words, box in zip(sheet.row_captions, self.layout.row_captions, strict=False):
            artists += decorations.caption_artists(words, box, self.pen)
        for number, cell in enumerate(self.layout.cells):
            artists += decorations.title_artists(sheet.title(number), cell, self.pen)
            artists += decorations.legend_artists(sheet.seats(number), cell, self.pen)
        return self._adopt(artists)

    def marks_layer(self, sheet: FigureSheet) -> list[Artist]:
        """Return the top layer: what lies inside the plots."""
        self.layout = self.layouts[sheet.grid]
        artists = []
        for panel, cell in zip(sheet.panels, self.layout.cells, strict=True):
            plot = PlotBox(cell.plot, panel.x.span, panel.y.span)
            for mark in panel.marks:
                if not is_corner_note(mark):
                    artists += mark_artists(mark, plot, self.pen)
        return self._adopt(artists)

    def show(self, sheet: FigureSheet) -> Figure:
        """Put a sheet in the figure, in place of the last, and return the figure."""
        self.marks = self.marks_layer(sheet)
        self.figure.artists[:] = [*self.axes_layer(sheet), *self.words_layer(sheet), *self.marks]
        return self.figure

    def save(self, sheet: FigureSheet, target: Any, form: str, title: str = "") -> None:
        """Write a sheet. No date goes in, so the bytes are always the same.

        Parameters
        ----------
        sheet
            One of the series.
        target
            A binary stream, or `PdfPages`.
        form
            "png", "svg" or "pdf".
        title
            For the file's metadata.
        """
        dpi = self.style.dpi
        if form == "png":
            self.check_pixels()
            self._fit_whole_pixels()
        else:
            dpi = min(dpi, _FINEST_IMAGE / max(self.inches))
            self.figure.set_size_inches(self.inches)
        self.show(sheet).savefig(target, format=form, dpi=dpi, metadata=_metadata(form, title))

    def png(self, sheet: FigureSheet) -> bytes:
        """Return a sheet as the bytes of a PNG file."""
        stream = io.BytesIO()
        self.save(sheet, stream, "png")
        return stream.getvalue()

    def _fit_whole_pixels(self) -> None:
        width, height = ((side + _ROUNDING) / self.style.dpi for side in self.pixels)
        self.figure.set_size_inches(width, height)

    def _adopt(self, artists: list[Artist]) -> list[Artist]:
        for artist in artists:
            artist.set_figure(self.figure)
            artist.set_zorder(1)  # the order of the list decides
        return artists


def _metadata(form: str, title: str) -> dict[str, Any]:
    metadata = dict(_NO_DATE[form])
    if title:
        metadata["Title"] = printable(title)
    return metadata


def write_pdf(
    stream: BinaryIO, drawing: Drawing, sheets: Sequence[FigureSheet], title: str, progress: Progress
) -> None:
    """Write a PDF with a page for each sheet."""
    from matplotlib.backends.backend_pdf import PdfPages

    with PdfPages(stream, metadata=_metadata("pdf", title)) as pages:
        for number, sheet in enumerate(sheets):
            progress(number / len(sheets))
            drawing.save(sheet, pages, "pdf")
