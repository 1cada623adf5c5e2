"""The edits that panels and menus ask for by name, each with its label in the history.

A `report` is told why an edit is refused. Without one, the reason goes to the window's message line.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from bayescope.models import remedies
from bayescope.progress import Progress
from bayescope.study import batches, captions, checks, edits, truth, tuning
from bayescope.study.fit import LONGEST_DELAY, Fit
from bayescope.study.stepping import go_to_caption, restore_models
from bayescope.study.study import Study
from bayescope_gui.state.history import Swap
from bayescope_gui.state.session import Report, Session

_QUICK_FORGETTING_STEPS = 2000
"""With forgetting, a belief is made one point at a time, so more points than this take a noticeable time."""


def tune(session: Session, report: Report | None = None) -> None:
    """Tune the model, in the background if that is slow."""
    slow = tuning.tuning_is_slow(session.study) or session.fit.engine.keeps_points
    session.work("Tune", tuning.tune, report, slow)


def apply_remedy(session: Session, remedy: "remedies.Remedy") -> None:
    """Change the model as a failed check advises."""
    session.work(remedy.button or remedy.advice, lambda fit, _: checks.remedied(fit.study, remedy))


def use_as_prior(session: Session) -> None:
    """Make the present posterior the start."""
    study = session.study
    slow = study.engine.forgetting < 1 and not study.engine.keeps_points and study.step > _QUICK_FORGETTING_STEPS
    session.work("Use as prior", batches.use_as_prior, slow=slow)


def reorder(session: Session, order: str) -> None:
    """Put the points of each batch in one of the `ORDERS`."""
    label = "Shuffle" if order == "shuffled" else "Change the order"
    seed = session.history.count()  # so that the next shuffle differs
    session.work(label, lambda fit, _: edits.reorder(fit.study, order, seed))


def _draws_slowly(session: Session) -> bool:
    """Whether it takes long to draw a function from the belief that the study starts from."""
    return session.fit.solving(0, exact=True) > LONGEST_DELAY


def change_generator(session: Session, field: str, value: Callable[[], Any], report: Report) -> bool:
    """Set a field of the generator, and return whether that was accepted.

    A new seed also draws a new truth, if the truth is a function that was drawn from the prior.

    Parameters
    ----------
    value
        Gives the field's new value, or raises ValueError to refuse what was typed.
    """

    def changed(fit: Fit, _: Progress) -> Study:
        assert fit.study.generator
        generator = replace(fit.study.generator, **{field: value()})
        if field == "seed" and generator.levels is None and not isinstance(generator.truth, str):
            return truth.draw_truth(fit.study, generator)
        return truth.set_generator(fit.study, generator)

    slow = field == "seed" and _draws_slowly(session)
    return bool(session.study.generator) and session.work("Change the generator", changed, report, slow)


def draw_truth(session: Session, report: Report) -> None:
    """Give the generator a function that is drawn from the prior."""
    if generator := session.study.generator:
        session.work(
            "Draw a truth", lambda fit, _: truth.draw_truth(fit.study, generator), report, _draws_slowly(session)
        )


def add_outcome(session: Session, y: float, size: float | None = None) -> bool:
    """Absorb an outcome of the chosen group, of so many trials or so much exposure, and return whether it can be."""
    return session.edit_points("Add outcome", lambda study: edits.add_point(study, study.group, y, size))


def toss(session: Session, success: bool) -> None:
    """Absorb the outcome of one trial."""
    add_outcome(session, float(success))


def next_group(session: Session) -> None:
    """Choose the group after the chosen one, or the first after the last."""
    study = session.study
    session.view(group=(study.group + 1) % study.engine.basis.size)


def keep_model(session: Session, label: str) -> bool:
    """Add the present model to those that are compared, and return whether there was room for it."""

    def kept(study: Study) -> Study:
        rivals = dict.fromkeys([*study.rivals, study.model])
        return replace(study, rivals=tuple(rivals))

    return session.edit(label, kept)


def clear_comparison(session: Session) -> None:
    """Compare no other models."""
    session.edit("Clear the comparison", lambda study: replace(study, rivals=()))


def turn_to(session: Session, page: str) -> None:
    """Show a page, with all of its plots."""
    session.view(page=page, enlarged="")


def turn_caption(session: Session, by: int) -> None:
    """Go to the next caption, or with −1 to the one before."""
    study = session.study
    last = captions.reached(study)
    between = captions.number_here(study) is None
    number = 0 if last is None else last + (max(by, 0) if between else by)
    if study.captions:
        session.move(partial(go_to_caption, number=min(max(number, 0), len(study.captions) - 1)))


def back_to_lesson(session: Session) -> None:
    """Undo the edits that hide any caption, and go to the one that is due. Changes to captions are never undone."""
    number = captions.reached(session.study)
    history = session.history
    while any(captions.outdated(session.study)):
        last = history.command(history.index() - 1)
        if not isinstance(last, Swap) or last.before.study.captions != last.after.study.captions:
            break
        history.undo()
    if number is not None:
        session.move(partial(go_to_caption, number=number))
    if captions.gave_way(session.study):
        session.edit("Go back to the lesson's model", restore_models)
    if captions.gave_way(session.study):
        session.say(
            "This caption was written for other points, which Undo cannot bring back by itself. "
            "If it is true of these too, press “They still hold” in the list of captions."
        )
