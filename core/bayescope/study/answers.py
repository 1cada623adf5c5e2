"""The answers to a study's questions, as sentences and as JSON."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from bayescope.data.dates import transform_of
from bayescope.inference.bases.sliced import Slice
from bayescope.inference.distribution import LEVEL, interval_shares
from bayescope.models.columns import Columns
from bayescope.models.marginal import Marginal
from bayescope.models.questions.answer import NOWHERE, Answer, Crossing, Problem
from bayescope.models.questions.crossing import crossing
from bayescope.models.questions.curve import Curve
from bayescope.models.questions.held import columns_along
from bayescope.models.questions.inverse import invert
from bayescope.models.questions.wording import chance_text, place_text
from bayescope.study.places import held_values
from bayescope.study.questions import Questions
from bayescope.words import short

_ALL_DIGITS = 12
_QUANTILES = {"q025": 0.025, "q50": 0.5, "q975": 0.975}


@dataclass(frozen=True, eq=False)
class Answered:
    """A reading or a limit `y`, with its answer, the level of its interval, and where other inputs are held."""

    y: float
    is_limit: bool
    answer: Answer
    questions: Questions
    columns: Columns
    level: float
    held: str

    @property
    def places(self) -> list[float]:
        """The lower end of the interval, the median and the upper end. One that does not exist is not finite."""
        lower, upper = interval_shares(self.level)
        return list(self.answer.quantile([lower, 0.5, upper]).tolist())

    @property
    def chances(self) -> list[tuple[float, float]]:
        """Each deadline, with the probability that the limit is reached by then."""
        deadlines = self.questions.deadlines if isinstance(self.answer, Crossing) else ()
        return [(x, Marginal.cdf(self.answer, x)) for x in deadlines]  # as numbers, which are never meant as years

    @property
    def _subject(self) -> str:
        value = short(self.y, _ALL_DIGITS)
        if self.is_limit:
            return f"Limit {value}"
        if self.columns.counts:
            return f"{'Probability' if self.columns.counts.quantity == 'proportion' else 'Rate'} {value}"
        replicates = self.questions.replicates
        return f"Reading {value}" + (f" (mean of {replicates})" if replicates > 1 else "")

    @property
    def _result(self) -> str | None:
        places = self.places
        finite = [place for place in places if math.isfinite(place)]
        doubt = min((b - a for a, b in pairwise(finite)), default=math.inf)
        low, median, high = (place_text(x, doubt, self.columns) if math.isfinite(x) else None for x in places)
        level = f"{100 * self.level:.12g}%"
        if not finite:
            return None
        interval = f"{level} interval from {low or 'before the data'} to {high or 'never'}"
        if self.answer.problem is Problem.TWICE or not median:
            return f"{self.columns.x} has a {interval}"  # the median may lie between the places that fit
        if not isinstance(self.answer, Crossing):
            return f"{self.columns.x} = {median}, {interval}"
        return f"reached from {'below' if self.answer.rising else 'above'} at {self.columns.x} = {median}, {interval}"

    def sentences(self, with_held: bool = True) -> list[str]:
        """The result, any problem, and the chance by each deadline."""
        subject = f"{self._subject}, with {self.held}" if self.held and with_held else self._subject
        result = self._result
        note = self.answer.note or ""
        lines = [f"{subject}: {result}.", note] if result else [f"{subject}: {note[:1].lower()}{note[1:]}"]
        written = transform_of(self.columns.plain).format
        for x, chance in self.chances:
            known = isinstance(self.answer, Crossing) and x <= self.answer.horizon
            amount = chance_text(chance) if known else "not known: the model ends before then"
            lines.append(f"The chance of reaching it by {written(x)} is {amount}.")
        return [line for line in lines if line]

    def as_json(self) -> dict[str, Any]:
        """Its entry in `inverse` or in `crossings`."""
        answer = self.answer
        written = transform_of(self.columns.plain).json
        shares = dict(_QUANTILES)
        if self.level != LEVEL:
            shares["lower"], shares["upper"] = interval_shares(self.level)
        places = {key: answer.quantile(share) for key, share in shares.items()}
        common = {key: written(x) if math.isfinite(x) else None for key, x in places.items()}
        trouble = {"problem": answer.problem and answer.problem.value, "message": answer.note}
        if not self.is_limit:
            return {"y": self.y, "replicates": self.questions.replicates, **common, **trouble}
        found = answer if isinstance(answer, Crossing) else None
        return {
            "limit": self.y,
            "probability": found and found.probability,
            **common,
            "passed": found and found.passed,
            "direction": found and ("rising" if found.rising else "falling"),
            "by": [
                {"x": written(x), "probability": chance if found and x <= found.horizon else None}
                for x, chance in self.chances
            ],
            **trouble,
        }


def answers(
    curve: Callable[[], Curve], columns: Columns, along: Slice | None, questions: Questions, level: float
) -> list[Answered]:
    """Those of the readings, and then of the limits. A question that has none gets the reason in its place."""
    made: Curve | None = None
    values = held_values(columns, along) if questions and along else {}
    held = ", ".join(f"{name} = {value}" for name, value in values.items())
    columns = columns_along(columns, along)

    def answer(y: float, is_limit: bool) -> Answer:
        nonlocal made
        try:
            made = made or curve()
            return crossing(made, y) if is_limit else invert(made, y, questions.replicates, questions.reading_sd)
        except ValueError as error:
            return Answer(NOWHERE, columns, Problem.UNANSWERED, f"There is no answer: {error}.")

    asked = [*((y, False) for y in questions.readings), *((y, True) for y in questions.limits)]
    return [Answered(y, is_limit, answer(y, is_limit), questions, columns, level, held) for y, is_limit in asked]
