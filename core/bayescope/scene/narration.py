"""The line above the plots: a lesson's caption, or else what just happened and what to try."""

from bayescope.inference.engine import Capability
from bayescope.study import captions
from bayescope.study.fit import Fit
from bayescope.study.stepping import previous_step
from bayescope.study.study import Study
from bayescope.study.verdict import game_caption


def _newest(study: Study, noun: str) -> str:
    count = study.step - previous_step(study)
    newest = f"{noun.capitalize()} {study.step:,} has" if count == 1 else f"{count:,} more {noun}s have"
    return f"{newest} turned the last posterior into this one."


def plain_line(study: Study) -> str:
    """What the picture shows, in words that are true of any study, and that ask for no click."""
    if not study.step:
        return (
            "This is the belief that the study starts from." if study.start else "This is the prior, before any data."
        )
    return _newest(study, "outcome" if Capability.QUANTITY in study.engine.capabilities else "point")


def _regression_line(study: Study) -> str:
    left = study.points.count - study.step
    if study.view.by_batch and left:
        name = study.batches[study.batch_of(study.step)].name
        return f"{name} is waiting. See how it sits in the band, then press Next batch."
    if not study.step:
        action = "Press Next point, or click" if left or study.endless else "Click"
        return f"{plain_line(study)} {action} on a function plot to add an observation."
    if not left and study.source == "file":
        return "Every point is in. Press Home, then Next point or Play, to watch them being learned."
    return f"{plain_line(study)} Drag a point to move it, or right-click to remove it."


def caption(study: Study, fit: Fit | None = None) -> str:
    """One line that says what just happened, and what to try. The study's `fit`, if it is at hand, saves another."""
    if game := game_caption(study, fit):
        return game
    if shown := captions.shown(study):
        return shown.text
    if captions.gave_way(study):
        return f"{plain_line(study)} Your edits have changed the picture that the caption here was written for."
    if study.step and study.captions and study.step < study.captions[-1].step:
        following = study.captions[captions.numbers_at(study, study.step).stop]
        return f"{plain_line(study)} Play goes on to the next caption, at step {following.step:,}."
    if Capability.QUANTITY in study.engine.capabilities:
        from bayescope.scene.quantity import wording  # a regression needs none of that package

        return wording.caption(study)
    return _regression_line(study)
