"""Moving through a study's points."""

from dataclasses import replace

from bayescope.data.points import MAX_POINTS, Points
from bayescope.study.study import Study


def go_to(study: Study, step: int) -> Study:
    """The study at the nearest step that exists. A generator makes the points that are still missing."""
    step = max(0, min(step, MAX_POINTS if study.endless else study.points.count))
    missing = step - study.points.count
    if missing <= 0 or not study.generator:
        return study if step == study.step else replace(study, step=step)
    new = Points.of(study.generator.points(study.generated, study.generated + missing))
    *earlier, last = study.batches
    batches = (*earlier, replace(last, count=last.count + missing, fingerprint=None))
    return replace(study, points=study.points + new, batches=batches, generated=study.generated + missing, step=step)


def next_step(study: Study) -> int:
    """The step that “next” leads to: a chunk on, or the end of the batch."""
    if study.view.by_batch and study.step < study.points.count:
        return study.ends[study.batch_of(study.step)]
    return min(study.step + study.view.chunk, MAX_POINTS if study.endless else study.points.count)


def previous_step(study: Study) -> int:
    """The step whose posterior is the present step's prior."""
    step = study.step
    chunk = study.view.chunk
    if study.view.by_batch:
        return max((end for end in study.ends if end < step), default=0)
    if step == study.points.count and not study.endless:
        return max(0, (step - 1) // chunk * chunk)  # the last chunk may be a short one
    return max(0, step - chunk)


def held_steps(study: Study) -> list[int]:
    """Every step that "next" passes from the prior to the last point that the study holds."""
    if study.view.by_batch:
        return sorted({0, *study.ends})
    return [*range(0, study.points.count, study.view.chunk), study.points.count]
