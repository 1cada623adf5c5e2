"""Export's speed: a million points against twenty, and an animation's frame against replotting."""

import io
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from bayescope.export.animation import write_gif
from bayescope.export.drawing import Drawing
from bayescope.export.job import export
from bayescope.export.matplotlib_lock import matplotlib_lock
from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.progress import unwatched
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to
from tests.benchmarks.peer_plots import replot
from tests.benchmarks.timing import as_long, faster, side_by_side


def _crowds(folder: Path):
    """Once with the fit that the window holds, and once with the fitting of the points counted."""
    fits = [Fit(go_to(load_lesson("line"), count)) for count in (1_000_000, 20)]

    def write(number: int, form: str, fitted: bool) -> None:
        fit = fits[number] if fitted else Fit(fits[number].study)
        export(fit, ViewState(), Request(form, (fit.study.step,)), folder / f"{number}.{form}")

    rows = []
    for form, fitted in product(("svg", "pdf"), (True, False)):
        many, few = side_by_side(partial(write, 0, form, fitted), partial(write, 1, form, fitted))
        size = (folder / f"0.{form}").stat().st_size / 1e6
        work = f"{form.upper()} of 1,000,000 points ({size:.2f} MB)"
        if not fitted:
            work += ", fit included"
        rows.append(as_long(work, many, few, "20 points"))
    return rows


def _frames():
    """Ours is a whole GIF, palette and encoding included, divided by its frames."""
    request = Request("gif", (1, 2, 3, 4, 5))
    sheets = sheets_of(Fit(load_lesson("rbf")), ViewState(), request)
    with matplotlib_lock():
        drawing = Drawing(sheets, request.style)
        stream = io.BytesIO()
        write_gif(stream, drawing, sheets, None, unwatched)
        count = Image.open(stream).n_frames
        figure = Figure(drawing.figure.get_size_inches(), request.style.dpi)
        FigureCanvasAgg(figure)
        figure.subplots(2, 2)
        gif, replotted = side_by_side(
            lambda: write_gif(io.BytesIO(), Drawing(sheets, request.style), sheets, None, unwatched),
            lambda: (replot(figure, sheets[2].panels), figure.savefig(io.BytesIO(), format="png")),
            rounds=3,
        )
    work = "a frame of a GIF, {} × {}".format(*drawing.pixels)
    return [faster(work, gif / count, replotted, "replotting and saving")]


def run():
    """Return the rows of the benchmark's table."""
    with tempfile.TemporaryDirectory() as folder:
        return [*_crowds(Path(folder)), *_frames()]
