"""Moving through a study's points, and through the scenes that its captions keep."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from bayescope.arrays import Array
from bayescope.data.generator import Generator
from bayescope.data.points import MAX_POINTS, Points, joined
from bayescope.progress import long_work_ahead
from bayescope.study.captions import has_models_of, numbers_at, scene_in_force
from bayescope.study.study import Caption, Study

MADE_AT_ONCE = 100_000
"""A generator makes so many points before that counts as long work."""


def _made_by(generator: Generator, start: int, stop: int) -> Points:
    tables: list[Array] = []
    for first in range(start, stop, MADE_AT_ONCE):
        if stop - start > MADE_AT_ONCE:
            long_work_ahead()
        tables.append(generator.points(first, min(first + MADE_AT_ONCE, stop)))
    return Points.of(joined(tables))


def _at_step(study: Study, step: int) -> Study:
    step = max(0, min(step, MAX_POINTS if study.endless else study.points.count))
    missing = step - study.points.count
    if missing <= 0 or not study.generator:
        return study if step == study.step else replace(study, step=step)
    new = _made_by(study.generator, study.generated, study.generated + missing)
    *earlier, last = study.batches
    batches = (*earlier, replace(last, count=last.count + missing, fingerprint=None))
    return replace(study, points=study.points + new, batches=batches, generated=study.generated + missing, step=step)


def _with_models_of(study: Study, caption: Caption) -> Study:
    if study.columns == caption.columns:
        with suppress(ValueError):  # the points may have moved beyond its reach
            return replace(study, model=caption.model, rivals=caption.rivals)
    return study


def staged(before: Study, study: Study) -> Study:
    """`study`, one move on from `before`, with whatever its scene has that the scene of `before` had not.

    So a page that the user has turned to stays until the lesson turns to another. A model that they have edited stays.
    """
    if not (study.captions and before.captions):
        return study
    left = scene_in_force(before)
    entered = scene_in_force(study)
    if entered is left:
        return study
    changes = {name: value for name, value in vars(entered.view).items() if value != getattr(left.view, name)}
    if changes:
        study = study.showing(**changes)
    if (entered.model, entered.rivals) != (left.model, left.rivals) and has_models_of(before, left):
        return _with_models_of(study, entered)
    return study


def go_to(study: Study, step: int, beat: int = 0) -> Study:
    """The study at the nearest step that exists, in that step's scene. A generator makes the points that are missing.

    Of several captions at the step, `beat` counts which is shown.
    """
    moved = _at_step(study, step)
    beat = max(0, min(beat, len(numbers_at(moved, moved.step)) - 1))
    if beat != moved.view.beat:
        moved = moved.showing(beat=beat)
    return study if moved is study else staged(study, moved)


def go_to_caption(study: Study, number: int) -> Study:
    """The study at the caption in this place, with all of its view."""
    caption = study.captions[number]
    moved = go_to(study, caption.step, number - numbers_at(study, caption.step).start)
    return replace(moved, view=replace(caption.view, beat=moved.view.beat))


def restore_models(study: Study) -> Study:
    """With the models of the scene that is in force, in place of the user's own."""
    return _with_models_of(study, scene_in_force(study))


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


def has_next_beat(study: Study) -> bool:
    """Whether another caption is still to come at the present step."""
    return study.view.beat + 1 < len(numbers_at(study, study.step))


def can_advance(study: Study) -> bool:
    """Whether “next” leads anywhere."""
    return has_next_beat(study) or next_step(study) > study.step


def advance(study: Study) -> Study:
    """What “next” does: it shows the step's next caption, or else takes the next step."""
    if has_next_beat(study):
        return go_to(study, study.step, study.view.beat + 1)
    return go_to(study, next_step(study)) if can_advance(study) else study


def retreat(study: Study) -> Study:
    """What “back” does, which is the reverse."""
    beat = min(study.view.beat, len(numbers_at(study, study.step)) - 1)
    if beat > 0 or not study.step:
        return go_to(study, study.step, beat - 1)
    return go_to(study, previous_step(study), beat=len(study.captions))


def held_steps(study: Study) -> list[int]:
    """Every step that "next" passes from the prior to the last point that the study holds."""
    if study.view.by_batch:
        return sorted({0, *study.ends})
    return [*range(0, study.points.count, study.view.chunk), study.points.count]


def tour(study: Study) -> Iterator[Study]:
    """Every stop of “next” and every caption, from the prior to the last point held, each in its scene."""
    last = study.points.count
    study = go_to(study, 0)
    yield study
    while study.step < last or has_next_beat(study):
        if has_next_beat(study):
            study = advance(study)
        else:
            later = numbers_at(study, study.step).stop
            study = go_to(
                study, min(next_step(study), last, *(each.step for each in study.captions[later : later + 1]))
            )
        yield study
