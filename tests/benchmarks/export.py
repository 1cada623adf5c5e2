"""Export's speed: a million points against twenty, and an animation's frame against replotting."""

import io
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from bayescope.progress import unwatched
from bayescope.scene.marks import Band, Curve, Dots, Field
from bayescope.scene.moment import Passing
from bayescope.study.fit import Fit
from bayescope.study.stepping import go_to
from bayescope_gui.export.animation import timed_sheets, write_gif
from bayescope_gui.export.drawing import Drawing
from bayescope_gui.export.job import export
from bayescope_gui.export.request import Request
from bayescope_gui.export.sheets import Sheet, sheets_of
from bayescope_gui.export.turns import matplotlib_turn
from bayescope_gui.lessons import load_lesson

Row = tuple[str, float, float, str]


def _side_by_side(*jobs: Callable[[], object], rounds: int = 5) -> list[float]:
    """Median seconds. The jobs take turns, so that a busy machine slows them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(1 + rounds):  # the first warms up
        for job, taken in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken[1:]) for taken in times]


def _crowds(folder: Path) -> list[Row]:
    """Once with the fit that the window holds, and once with the fitting of the points counted."""
    fits = [Fit(go_to(load_lesson("line"), count)) for count in (1_000_000, 20)]

    def write(number: int, form: str, fitted: bool) -> None:
        fit = fits[number] if fitted else Fit(fits[number].study)
        export(fit, Passing(), Request(form, (fit.study.step,)), folder / f"{number}.{form}")

    rows = []
    for form, fitted in product(("svg", "pdf"), (True, False)):
        many, few = _side_by_side(partial(write, 0, form, fitted), partial(write, 1, form, fitted))
        size = (folder / f"0.{form}").stat().st_size / 1e6
        work = f"{form.upper()} of 1,000,000 points ({size:.2f} MB)" + ", fit included" * (not fitted)
        rows.append((work, many, few, "the same of 20 points"))
    return rows


def _replot(figure: Figure, sheet: Sheet, drawing: Drawing) -> None:
    """The usual script: clear the axes, plot the same marks, and save. It is spared any automatic layout."""
    for axes, panel in zip(figure.axes, sheet.panels, strict=True):
        axes.clear()
        for mark in panel.marks:
            colour = drawing.pen.theme.colour(mark)
            style = {"color": colour, "alpha": mark.opacity}
            if isinstance(mark, Curve):
                x, y = np.broadcast_arrays(mark.x, mark.y)
                axes.plot(x.T, y.T, "--" if mark.dashed else "-", **style)[0].set_label(mark.label)
            elif isinstance(mark, Band):
                axes.fill_between(mark.x, mark.low, mark.high, label=mark.label, **style)
            elif isinstance(mark, Dots):
                axes.plot(mark.x, mark.y, "o", label=mark.label, **style)
            elif isinstance(mark, Field):
                image = np.dstack([np.broadcast_to(to_rgb(colour), (*mark.values.shape, 3)), mark.values])
                place = Affine2D.from_values(*mark.frame[1], *mark.frame[2], *mark.frame[0]) + axes.transData
                axes.imshow(image, extent=(0, 1, 0, 1), origin="lower", aspect="auto", transform=place)
        axes.set(xlim=panel.x.span, ylim=panel.y.span, xlabel=panel.x.label, ylabel=panel.y.label)
        axes.set_title(panel.title)
        axes.grid()
        axes.legend(loc="upper left")
    figure.savefig(io.BytesIO(), format="png")


def _frames() -> list[Row]:
    """Ours is a whole GIF, palette and encoding included, divided by its frames."""
    request = Request("gif", (1, 2, 3, 4, 5))
    sheets = sheets_of(Fit(load_lesson("rbf")), Passing(), request)
    count = sum(1 for _ in timed_sheets(sheets, None))
    with matplotlib_turn():
        drawing = Drawing(sheets, request.look)
        figure = Figure(drawing.figure.get_size_inches(), request.look.dpi)
        FigureCanvasAgg(figure)
        figure.subplots(2, 2)
        gif, replotted, redrawn = _side_by_side(
            lambda: write_gif(io.BytesIO(), Drawing(sheets, request.look), sheets, None, unwatched),
            lambda: _replot(figure, sheets[2], drawing),
            lambda: drawing.png(sheets[2]),
            rounds=3,
        )
    work = "a frame of a GIF, {} × {}".format(*drawing.pixels)
    return [
        (work, gif / count, replotted, "matplotlib, replotting and saving"),
        (work, gif / count, redrawn, "export's own still PNG"),
    ]


def run() -> list[Row]:
    """The work, our seconds, the peer's seconds, and the peer's name."""
    with tempfile.TemporaryDirectory() as folder:
        return [*_crowds(Path(folder)), *_frames()]


if __name__ == "__main__":
    for work, ours, theirs, peer in run():
        print(f"{work}: {ours * 1e3:.0f} ms; {peer}: {theirs * 1e3:.0f} ms; ratio {ours / theirs:.2f}")
