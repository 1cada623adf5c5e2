"""The marks of a guess at the hidden truth."""

import numpy as np

from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band, Curve, Intervals, Mark, Role
from bayescope.scene.style import HEAVY, THIN
from bayescope.study.verdict import is_judged

_MISS_OPACITY = 0.22


def guess_marks(context: SceneContext) -> list[Mark]:
    """The drawn curve, dashed where it only runs on level, and once the truth is out, the gap between the two."""
    guess = context.view.guess
    generator = context.study.generator
    judged = is_judged(context.study)
    if not (guess and guess.drawn and generator and (context.view.quiz or judged)):
        return []
    ends = np.array([guess.x[0], guess.x[-1]])
    heights = guess.at(ends)
    edges = np.array([generator.low, generator.high])
    marks: list[Mark] = [
        Intervals(ends, heights, edges, heights, dashed=True, role=Role.POINTER, size=THIN),
        Curve(np.array(guess.x), np.array(guess.y), role=Role.POINTER, label="your guess", size=HEAVY),
    ]
    if judged and context.shows_truth:
        x = generator.grid
        low, high = np.sort([guess.at(x), generator.function(x)], axis=0)
        marks.insert(0, Band(x, low, high, role=Role.POINTER, opacity=_MISS_OPACITY))
    return marks
