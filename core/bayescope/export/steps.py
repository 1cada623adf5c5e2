"""Which steps are exported, and the fit at each."""

import re
from collections.abc import Iterator, Sequence

from bayescope.data.points import MAX_POINTS
from bayescope.export.request import MOST_HISTORY, check_count
from bayescope.study.fit import Fit
from bayescope.study.stepping import go_to, held_steps
from bayescope.study.study import Study


def parse_steps(text: str, study: Study) -> tuple[int, ...]:
    """`all`, or steps and ranges such as "0,1,5-10,20-100:20". They come out in rising order, each once."""
    text = "".join(text.lower().split())
    if text == "all":
        return tuple(held_steps(study))
    runs = []
    for part in text.split(","):
        match = re.fullmatch(r"(\d{1,12})(?:[-–](\d{1,12})(?::([1-9]\d{0,11}))?)?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise ValueError(
                f"“{part}” is not a step: write all, a number from 0, a list such as 0,1,2,20, or a range such as 0-10"
            )
        first, last = int(match[1]), int(match[2] or match[1])
        _check_step(last, study)
        runs.append(range(first, last + 1, int(match[3] or 1)))
    check_count(sum(map(len, runs)), MOST_HISTORY, "an export")
    return tuple(sorted({step for run in runs for step in run}))


def _check_step(step: int, study: Study) -> None:
    last = MAX_POINTS if study.endless else study.points.count
    if not 0 <= step <= last:
        raise ValueError(f"there is no step {step:,}: the steps run from 0 to {last:,}")


def storyboard_steps(study: Study) -> tuple[int, ...]:
    """The prior, the first two steps and the last."""
    held = held_steps(study)
    return tuple(sorted({*held[:3], held[-1]}))


def steps_up_to(study: Study, last: int) -> tuple[int, ...]:
    return (*(step for step in held_steps(go_to(study, last)) if step < last), last)


def fits_at(fit: Fit, steps: Sequence[int]) -> Iterator[Fit]:
    """Each holds the points of the last step, so that axes over the steps are the same in all."""
    _check_step(max(steps), fit.study)
    study = go_to(fit.study, max(steps))
    for step in steps:
        fit = fit.follow(go_to(study, step), blocking=True)
        yield fit
