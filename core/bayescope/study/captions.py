"""A study's captions: which one is due, whether it still holds, and the author's edits to them."""

import hashlib
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Set
from dataclasses import fields, replace
from operator import attrgetter
from weakref import WeakKeyDictionary

from bayescope.arrays import Array
from bayescope.data.points import Points, X, Y
from bayescope.models.kinds import AnyModel
from bayescope.models.settings import settings_for
from bayescope.study.study import MAX_CAPTIONS, Caption, Study

_STEP = attrgetter("step")
_DIGESTED_POINTS = 2000
"""Of more points an even sample is compared, since one among so many makes no caption false."""
_DIGEST_BYTES = 8
_PRIOR_FIELDS = {"prior_precision", "prior_mean", "scaled", "by_weight"}
"""What a regression's setting "prior" changes."""
_digests = WeakKeyDictionary[Points, dict[int, str]]()
"""By the number of first points."""


def numbers_at(study: Study, step: int) -> range:
    """The places in `study.captions` of those at this step."""
    return range(bisect_left(study.captions, step, key=_STEP), bisect_right(study.captions, step, key=_STEP))


def reached(study: Study) -> int | None:
    """The place of the last caption that the study has come to, or None before the first."""
    here = numbers_at(study, study.step)
    number = min(here.start + study.view.beat, here.stop - 1)
    return number if number >= 0 else None


def number_here(study: Study) -> int | None:
    """The same, if that caption is at the present step."""
    number = reached(study)
    return number if number in numbers_at(study, study.step) else None


def scene_in_force(study: Study) -> Caption:
    """The last caption that the study has come to. The first one's scene holds before it too."""
    return study.captions[reached(study) or 0]


def due(study: Study) -> Caption | None:
    """The caption for the present step: its own, or an earlier one that lasts until the next."""
    number = reached(study)
    if number is None:
        return None
    caption = study.captions[number]
    lasting = caption.lasts and number + 1 < len(study.captions)
    return caption if caption.step == study.step or lasting else None


def digest_of(study: Study, step: int) -> str:
    """Tells one set of first points from another. It is empty if the study lacks some of them."""
    count = max(step, 1)
    if count > study.points.count:
        return ""
    known = _digests.setdefault(study.points, {})
    if count not in known:
        known[count] = _digest(study.points.spread(0, count, _DIGESTED_POINTS))
    return known[count]


def _digest(table: Array) -> str:
    return hashlib.blake2b(table[[X, Y]].astype("<f8").tobytes(), digest_size=_DIGEST_BYTES).hexdigest()


def _digest_all(study: Study) -> None:
    """Remember the digest for every caption. One copy of the points is quicker than a walk through them for each."""
    known = _digests.setdefault(study.points, {})
    counts = {caption.step for caption in study.captions if _DIGESTED_POINTS < caption.step <= study.points.count}
    if missing := counts - known.keys():
        table = study.points.table(0, max(missing))
        for count in missing:
            known[count] = _digest(table[:, : count : math.ceil(count / _DIGESTED_POINTS)])


def _free_fields(caption: Caption) -> set[str]:
    """The fields of the model that may differ, which are those of the settings that it mentions."""
    if not caption.settings:
        return set()
    free = {setting.field for setting in settings_for(caption.model) if setting.name in caption.settings}
    return free | (_PRIOR_FIELDS if "prior" in free else set())


def _agree(first: AnyModel, second: AnyModel, free: Set[str] = frozenset()) -> bool:
    """Whether two models are the same but for the `free` fields, and for what a search has found."""
    if first == second:
        return True
    compared = (field.name for field in fields(first) if field.compare and field.name not in {"found", *free})
    return type(first) is type(second) and all(getattr(first, name) == getattr(second, name) for name in compared)


def has_models_of(study: Study, caption: Caption, free: Set[str] = frozenset()) -> bool:
    """Whether the study's model, but for these fields, and its rivals are the caption's."""
    rivals = zip(study.rivals, caption.rivals, strict=True)
    return (
        _agree(study.model, caption.model, free)
        and len(study.rivals) == len(caption.rivals)
        and all(_agree(*pair) for pair in rivals)
    )


def has_points_of(study: Study, caption: Caption) -> bool:
    """Whether the points up to the caption's step are those that it was written for, and are read the same way."""
    if study.columns != caption.columns:
        return False
    return caption.any_points or not caption.points or digest_of(study, caption.step) in ("", caption.points)


def holds(study: Study, caption: Caption) -> bool:
    """Whether no edit has made the caption false."""
    same_models = caption.any_model or has_models_of(study, caption, _free_fields(caption))
    return same_models and has_points_of(study, caption)


def shown(study: Study) -> Caption | None:
    """The caption that is due, unless it has given way to the user's edits."""
    caption = due(study)
    return caption if caption and holds(study, caption) else None


def own(study: Study) -> Caption | None:
    """The caption that is shown, if it was written for this very step."""
    caption = shown(study)
    return caption if caption and caption.step == study.step else None


def gave_way(study: Study) -> bool:
    """Whether a caption is due that the user's edits have made false."""
    caption = due(study)
    return caption is not None and not holds(study, caption)


def outdated(study: Study) -> list[bool]:
    """For each caption, whether it would give way once stepped to. A scene brings its model, but not over edits."""
    _digest_all(study)
    edited = bool(study.captions) and not has_models_of(study, scene_in_force(study))
    return [not (holds if edited else has_points_of)(study, caption) for caption in study.captions]


def retaken(study: Study, caption: Caption) -> Caption:
    """The caption, with the study's present view, models and points as its scene."""
    return replace(
        caption,
        view=replace(study.view, beat=0),
        model=study.model,
        rivals=study.rivals,
        columns=study.columns,
        points=digest_of(study, caption.step),
    )


def with_captions(study: Study, captions: Iterable[Caption]) -> Study:
    """With these captions, in the order of their steps. Those without words are left out."""
    tidy = (replace(caption, text=" ".join(caption.text.split())) for caption in captions)
    return replace(study, captions=tuple(sorted((caption for caption in tidy if caption.text), key=_STEP)))


def write_caption(study: Study, caption: Caption, number: int | None) -> Study:
    """With this caption over the present scene: in place of that with a `number`, or else next, and gone to."""
    new = retaken(study, replace(caption, step=study.step))
    if number is not None:
        return replace_caption(study, number, new)
    if len(study.captions) >= MAX_CAPTIONS:
        raise ValueError(f"a study holds at most {MAX_CAPTIONS} captions")
    last = reached(study)
    place = 0 if last is None else last + 1
    changed = with_captions(study, (*study.captions[:place], new, *study.captions[place:]))
    return changed.showing(beat=place - numbers_at(changed, study.step).start) if new.text.strip() else study


def replace_caption(study: Study, number: int, caption: Caption | None) -> Study:
    """With another caption in this place, or with none."""
    return with_captions(study, (*study.captions[:number], *filter(None, [caption]), *study.captions[number + 1 :]))


def swap_captions(study: Study, number: int) -> Study:
    """With this caption and the next in each other's places, and so at each other's steps."""
    first, second = study.captions[number : number + 2]
    swapped = (
        replace(second, step=first.step, points=first.points),
        replace(first, step=second.step, points=second.points),
    )
    return with_captions(study, (*study.captions[:number], *swapped, *study.captions[number + 2 :]))


def _edited_alike(model: AnyModel, was: AnyModel, now: AnyModel) -> AnyModel:
    """`model` with the edit that led from `was` to `now`, in the fields that it shares with `was`."""
    if not type(model) is type(was) is type(now):
        return now
    shared = (field.name for field in fields(now) if getattr(model, field.name) == getattr(was, field.name))
    return replace(model, **{name: getattr(now, name) for name in shared})


def confirm_captions(study: Study) -> Study:
    """With the captions taken to hold for the present points, and the edits to the model made in every scene."""
    if not study.captions:
        return study
    _digest_all(study)
    was = scene_in_force(study)

    def confirmed(caption: Caption) -> Caption:
        return replace(
            caption,
            model=_edited_alike(caption.model, was.model, study.model),
            rivals=study.rivals if caption.rivals == was.rivals else caption.rivals,
            columns=study.columns,
            points=digest_of(study, caption.step),
        )

    return with_captions(study, map(confirmed, study.captions))
