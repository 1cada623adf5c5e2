from itertools import combinations

import pytest
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from bayescope.export.drawing import Drawing
from bayescope.export.matplotlib_lock import matplotlib_lock
from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.export.style import PRESETS
from bayescope.export.text import fit_text
from bayescope.scene.context import ViewState
from bayescope.scene.views import PAGES
from bayescope.study.fit import Fit
from tests.core.export.studies import lesson, table

LONG = "Mean annual discharge at the gauging station below the dam (m³/s)"
CASES = {
    "rbf": (lambda: lesson("rbf"), Request("pdf", (0, 5), captions=True)),
    "one-weight": (lambda: lesson("one-weight"), Request("pdf", (0, 5))),
    "storyboard": (lambda: lesson("line"), Request("pdf", (0, 1, 2, 20), storyboard=True)),
    "batches": (lambda: lesson("batches"), Request("pdf", (100, 120))),
    "dates": (lambda: lesson("co2"), Request("pdf", (300,), PAGES["history"].views)),
    "equations": (lambda: lesson("line"), Request("pdf", (3,), PAGES["update"].views)),
    "long names": (lambda: table(x=LONG, y=LONG.replace(" ", "_"), shift=1e9), Request("pdf", (30,))),
}


def faults(drawing, sheet):
    """Words that leave the figure, touch other words, or lie over a plot that they do not belong to."""
    figure = drawing.show(sheet)
    renderer = drawing.canvas.get_renderer()
    words = [(text, text.get_window_extent(renderer).padded(-0.5)) for text in figure.findobj(Text)]
    plots = [
        Bbox.from_bounds(*vars(cell.plot).values()).transformed(drawing.pen.points) for cell in drawing.layout.cells
    ]
    for text, box in words:
        frame = text.get_clip_box() or figure.bbox
        if frame.count_contains(box.corners()) < 4:
            yield f"cut off: {text}"
        if text not in drawing.marks and box.count_overlaps(plots):
            yield f"over a plot: {text}"
    for (text, box), (other, beside) in combinations(words, 2):
        if box.overlaps(beside):
            yield f"{text} overlaps {other}"


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("case", CASES)
def test_no_words_overlap_or_are_cut_off(case, preset):
    study, request = CASES[case]
    sheets = sheets_of(Fit(study()), ViewState(), request)
    with matplotlib_lock():
        drawing = Drawing(sheets, PRESETS[preset].style)
        assert [fault for sheet in sheets for fault in faults(drawing, sheet)] == []
    assert drawing.layout.em >= 5


def test_long_words_wrap_without_losing_a_letter_and_only_an_essay_is_cut():
    with matplotlib_lock():
        wrapped = fit_text(LONG, 10, 120)
        essay = fit_text(LONG * 500, 10, 120)
        assert max(wrapped.width, essay.width) <= 120
    assert " ".join(wrapped.lines) == LONG
    assert essay.lines[-1].endswith("…")
