"""Which steps are exported, and the fit at each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from bayescope.data.points import MAX_POINTS
from bayescope.export.request import MOST_HISTORY, check_count
from bayescope.study.captions import numbers_at
from bayescope.study.fit import Fit
from bayescope.study.stepping import go_to, held_steps, tour
from bayescope.study.study import Study

_LONGEST_TOUR = 2000
"""A longer one is too long for any series of pictures, and slow to walk."""
_MOST_CAPTIONED_ROWS = 8
_RANGE = re.compile(r"(?P<first>\d{1,12})(?:[-–](?P<last>\d{1,12})(?::(?P<stride>[1-9]\d{0,11}))?)?")


def parse_steps(text: str, study: Study) -> tuple[int, ...]:
    """Read `all`, or steps and ranges such as "0,1,5-10,20-100:20". They come out in rising order, each once.

    Raises
    ------
    ValueError
        If the text is malformed, names a step that the study cannot reach, or names too many.
    """
    text = "".join(text.lower().split())
    if text == "all":
        return all_steps(study)
    runs = [_parse_range(part, study) for part in text.split(",")]
    check_count(sum(map(len, runs)), MOST_HISTORY, "an export")
    return tuple(sorted({step for run in runs for step in run}))


def all_steps(study: Study) -> tuple[int, ...]:
    """Return every step that Next passes or that has a caption, up to the last point that the study holds."""
    views = [study.view, *(caption.view for caption in study.captions)]
    if study.captions and any(view.by_batch or study.points.count // view.chunk < _LONGEST_TOUR for view in views):
        steps = [stop.step for stop in islice(tour(study), _LONGEST_TOUR)]
        if len(steps) < _LONGEST_TOUR:
            return tuple(dict.fromkeys(steps))
    return tuple(held_steps(study))


def _parse_range(text: str, study: Study) -> range:
    if match := _RANGE.fullmatch(text):
        first = int(match["first"])
        last = int(match["last"] or first)
        if first <= last:
            _check_step(last, study)
            return range(first, last + 1, int(match["stride"] or 1))
    raise ValueError(
        f"“{text}” is not a step: write all, a number from 0, a list such as 0,1,2,20, or a range such as 0-10"
    )


def _check_step(step: int, study: Study) -> None:
    last = MAX_POINTS if study.endless else study.points.count
    if not 0 <= step <= last:
        raise ValueError(f"there is no step {step:,}: the steps run from 0 to {last:,}")


def storyboard_steps(study: Study) -> tuple[int, ...]:
    """Return the usual rows of a storyboard: the steps of a few captions, or else the first three and the last."""
    captioned = sorted({caption.step for caption in study.captions if caption.step <= study.points.count})
    if len(captioned) > 1 and len(study.captions) <= _MOST_CAPTIONED_ROWS:
        return tuple(captioned)
    held = captioned if len(captioned) > 1 else all_steps(study)
    return tuple(sorted({*held[:3], held[-1]}))


def steps_up_to(study: Study, last: int) -> tuple[int, ...]:
    """Return the steps that lead from the prior to `last`, which is the last of them."""
    earlier = [step for step in all_steps(go_to(study, last)) if step < last]
    return (*earlier, last)


def fits_at(fit: Fit, steps: Sequence[int], every_caption: bool = False) -> Iterator[Fit]:
    """Yield the fit at each step, in the scene of its first caption or of `every_caption` there.

    All hold the points of the last, so that axes over the steps are the same in all.
    """
    _check_step(max(steps), fit.study)
    if tuple(steps) == (fit.study.step,) and not every_caption:
        yield fit.follow(fit.study, blocking=True)
        return
    held = go_to(fit.study, max(steps))
    # Each scene is reached from the study's own, so that the user's page and model last as they would on screen.
    study = replace(fit.study, points=held.points, batches=held.batches, generated=held.generated)
    for step in steps:
        for beat in range(max(1, len(numbers_at(study, step))) if every_caption else 1):
            fit = fit.follow(go_to(study, step, beat), blocking=True)
            yield fit
