"""On every page of every lesson, the legends take one row, and neither they nor the frames move between steps."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QWidget

from bayescope.scene.context import ViewState
from bayescope.scene.legend_places import name_of
from bayescope.scene.marks import arrange
from bayescope.scene.theme import THEMES
from bayescope.scene.views import pages_for, scene
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_names, load_lesson
from bayescope.study.stepping import go_to
from bayescope_gui.plots.layers import Legend
from bayescope_gui.plots.painting import Look
from bayescope_gui.plots.plot import Plot

BOARDS = {(999, 588): 1.0, (1366, 651): 1.37, (2190, 1040): 2.2}
"""The room for plots in a window of 1280 × 720 and on two projectors, with the size of type there."""


@pytest.fixture(scope="module")
def plots(qapp):
    """A plot for each board. They are laid out, but never painted."""
    parent = QWidget()
    parent.setUpdatesEnabled(False)
    first = scene(Fit(load_lesson("line")))[0]
    made = [Plot(first, Look(THEMES["light"]), None, parent) for _ in BOARDS]
    parent.show()
    yield made
    parent.close()
    parent.deleteLater()


def faults(plot, look, panels):
    """What wraps or moves as a plot shows these panels in turn."""
    frames = set()
    places = {}
    for panel in panels:
        plot.present(panel, look)
        frames.add(plot.area.getRect())
        legend = plot.findChild(Legend)
        for entry in legend.entries:
            if entry.row and legend.y() < plot.area.top():
                yield f"“{entry.text}” wraps"
            if places.setdefault(name_of(entry.mark.label), (entry.left, entry.row)) != (entry.left, entry.row):
                yield f"“{entry.text}” shifts"
        if not (panel.bare or (panel.x.label and panel.y.label)):
            yield "an axis has no label"
    if len(frames) > 1:
        yield f"the frame moves: {sorted(frames)}"


@pytest.mark.parametrize("lesson", lesson_names())
def test_legends_and_frames_hold_still(plots, lesson):
    study = replace(load_lesson(lesson), captions=()).showing(enlarged="")
    count = study.points.count
    steps = sorted({min(step, count) for step in (0, 1, 2, 3, 5, count // 4, count // 2, count)})
    fits = [Fit(go_to(study, 0))]
    fits += [fits[0].follow(go_to(study, step)) for step in steps[1:]]
    found = set()
    for key, page in pages_for(study).items():
        scenes = [scene(fit, page.views, ViewState(live=True)) for fit in fits]
        rows, columns, places = arrange(scenes[0], page.columns)
        for place, panels in zip(places, zip(*scenes, strict=True), strict=True):
            for plot, ((width, height), scale) in zip(plots, BOARDS.items(), strict=True):
                look = Look(THEMES["light"], scale)
                plot.resize(width * place.width // columns, height // rows)
                plot.present(panels[0], look)
                plot.forget_margins()
                found |= {f"{key}, {panels[0].name}, at {scale}: {fault}" for fault in faults(plot, look, panels)}
    assert not found, "\n".join(sorted(found))
