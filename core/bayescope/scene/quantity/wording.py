"""Outcomes, intervals and steps in words."""

import math

from bayescope.inference.distribution import Distribution
from bayescope.inference.families.outcomes import Tally
from bayescope.scene.quantity.unknown import family_of, is_share
from bayescope.scene.style import level_label
from bayescope.study.prior_pen import editable_prior
from bayescope.study.sides import sides_of
from bayescope.study.stepping import previous_step
from bayescope.study.study import Study
from bayescope.words import counted, short

_DIGITS = 4
_MOST_DIGITS = 12
_WHOLE = 1e15


def amount(value: float) -> str:
    """A count in full, with commas, or any other number to a few digits."""
    if abs(value) < _WHOLE and (value == round(value) or abs(value) >= 10 ** (_DIGITS - 1)):
        return f"{value:,.0f}".replace("-", "−")
    return short(value, _DIGITS)


def precise(value: float, spread: float) -> str:
    """A number with enough digits to show a change of a tenth of `spread`."""
    if not (value and spread > 0):
        return amount(value)
    extra = math.floor(math.log10(abs(value))) - math.floor(math.log10(spread))
    return short(value, min(2 + max(extra, 0), _MOST_DIGITS))


def interval_text(distribution: Distribution, level: float) -> str:
    """Such as "95% sure: 0.35 to 0.88"."""
    lower, upper = (end.item() for end in distribution.interval(level))
    return f"{level_label(level)} sure: {precise(lower, upper - lower)} to {precise(upper, upper - lower)}"


def tally_text(study: Study, tally: Tally) -> str:
    """Such as "6 of 9", "14 events, exposure 5" or "12 values, mean 2.3"."""
    family = family_of(study)
    if is_share(family):
        return f"{amount(tally.total)} of {amount(tally.size)}"
    if family.counts:
        events = "1 event" if tally.total == 1 else f"{amount(tally.total)} events"
        return events if math.isclose(tally.size, 1) else f"{events}, exposure {amount(tally.size)}"
    mean = float(tally.mean)
    text = precise(mean, math.sqrt(tally.squares) / tally.size) if tally.squares else amount(mean)
    return text if math.isclose(tally.size, 1) else f"{amount(tally.size)} values, mean {text}"


def step_text(study: Study, added: Tally) -> str:
    """What a step brought: for a single trial, its word."""
    if is_share(family_of(study)) and math.isclose(added.size, 1):
        sides = sides_of(study)
        return sides.success if added.total else sides.failure
    return tally_text(study, added)


def caption(study: Study) -> str:
    """One line that says what just happened, and what to try."""
    left = study.points.count - study.step
    if study.view.by_batch and left:
        return f"{study.batches[study.batch_of(study.step)].name} is waiting. Press Next batch to learn from it."
    if not study.step:
        action = "step to the first outcome" if left or study.endless else "add an outcome"
        if not editable_prior(study):
            return f"This is the belief that the study starts from. Now {action}."
        if study.view.page == "compare" and study.rivals:
            return f"These are the priors, before any data. Now {action}, and see how each one learns."
        return f"This is the prior: what is believed before any data. Drag it to change it, then {action}."
    if not left and study.source == "file":
        return "Every outcome is in. Press Home, then Play, to watch them being learned."
    count = study.step - previous_step(study)
    newest = f"Outcome {study.step:,} has" if count == 1 else f"The last {counted(count, 'outcome')} have"
    return f"{newest} turned the last posterior into this one. Click on a posterior to read a probability."
