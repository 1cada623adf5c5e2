"""A finding as one plain sentence, with its remedy."""

import math
import re
from dataclasses import dataclass, field, replace

from bayescope.inference.checks.finding import Fault, Finding
from bayescope.inference.engine import Engine
from bayescope.inference.families.noise import NoisePrior
from bayescope.models import remedies
from bayescope.models.clock import Clock
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.model import Model
from bayescope.models.remedies import Interface, Remedy, other_basis
from bayescope.words import to_digits

_FEW_DIGITS = 6
_HIGHEST_DEGREE = 4
_YEARLY = 0.02
"""A period so near to a year, a week or a day is taken for that."""
_CALENDAR = {"1y": SECONDS["year"], "7d": 7 * SECONDS["day"], "1d": SECONDS["day"]}


@dataclass(frozen=True)
class Check:
    """A check that has failed.

    Attributes
    ----------
    name : str
        "outliers", "shape", "dependence", "spread", "noise", "prior" or "family".
    message : str
        What is wrong and what to do, with the keywords of `fit`.
    along : int
        The input along which the residuals show it.
    """

    name: str
    problem: str = field(repr=False)
    remedy: Remedy = field(repr=False)
    along: int = field(default=0, repr=False)
    message: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", self.worded("python"))

    def worded(self, interface: Interface) -> str:
        """The sentence for Python, the command line or the window."""
        return f"{self.problem}: {self.remedy.worded(interface)}."

    def __str__(self) -> str:
        return self.message


def _times(ratio: float) -> str:
    rounded = to_digits(ratio, 2)
    return f"{rounded:,.0f}" if 10 <= rounded < 1e9 else f"{rounded:g}"


@dataclass(frozen=True)
class Wording:
    """Puts findings about one model into words.

    Attributes
    ----------
    model : Model or None
        None for a belief that was made from a basis.
    goes_on : bool
        Whether the points follow an earlier belief, which fixes the model.
    """

    engine: Engine
    columns: Columns
    model: Model | None
    noise: float | NoisePrior
    goes_on: bool

    def check(self, finding: Finding) -> Check:
        """The sentence for a finding."""
        check = self._of_shape(finding) or self._of_scatter(finding) or self._of_family(finding)
        check = check or self._of_statement(finding)
        remedy = check.remedy
        if self.goes_on and (remedy.give or remedy.omit):
            remedy = replace(remedy, advice=f"{remedy.advice}, fitting all the data afresh")
        return replace(check, remedy=remedy, along=finding.along or 0)

    def _x_text(self, x: float) -> str:
        if not (unit := self.columns.time_unit):
            own = float(self.columns.own_x(x))
            return f"{own:.{_FEW_DIGITS if abs(own) < 10**_FEW_DIGITS else 15}g}"
        return Clock(unit, self.columns.zone).format(x)

    def _between(self, last: float, first: float) -> str:
        """The x of the later of two points or, if that has many digits, a short number between them."""
        if self.columns.time_unit:
            return self._x_text(first)
        low, high = sorted(self.columns.own_x([last, first]).tolist())
        if float(text := f"{high:.{_FEW_DIGITS}g}") == high:
            return text
        middles = (to_digits((low + high) / 2, digits) for digits in range(1, 18))
        return f"{next((middle for middle in middles if low < middle < high), high):.15g}"

    def _period(self, period: float) -> str:
        if unit := self.columns.time_unit:
            for text, seconds in _CALENDAR.items():
                if abs(period * SECONDS[unit] / seconds - 1) < _YEARLY:
                    return text
        return f"{period:.4g}{unit or ''}"

    def _with(self, part: str) -> str | None:
        return f"{self.model.basis}+{part}" if self.model else None

    def _of_degree(self, degree: int) -> str | None:
        if not self.model:
            return None
        spec, replaced = re.subn(r"poly:\d+|slope", f"poly:{degree}", self.model.basis, count=1)
        return spec if replaced else self._with(f"poly:{degree}")

    def _along(self, finding: Finding) -> str:
        return "the fitted value" if finding.along is None else self.columns.inputs[finding.along]

    def _flexible(self) -> Remedy:
        if self.engine.basis.process:
            return Remedy("give the Gaussian process a shorter length, or a rougher kernel")
        keeps = self.model and re.search("step|fourier", self.model.basis)
        return other_basis("use a Gaussian process", "Use a Gaussian process", self._with("gp") if keeps else "gp")

    def _of_shape(self, finding: Finding) -> Check | None:
        y = self.columns.y
        bends = "The points bend away from the curve"
        match finding.fault:
            case Fault.BEND if finding.size <= _HIGHEST_DEGREE and not self.engine.basis.local:
                degree = int(finding.size)
                advice = f"use a polynomial of degree {degree}"
                return Check("shape", bends, other_basis(advice, f"Use degree {degree}", self._of_degree(degree)))
            case Fault.BEND | Fault.WIGGLE:
                return Check("shape", "The points follow a shape that the curve cannot take", self._flexible())
            case Fault.STEP:
                place = self._between(finding.size, finding.place)
                remedy = other_basis("add a step there", "Add the step", self._with(f"step:{place.replace(' ', 'T')}"))
                return Check("shape", f"The points jump at {self.columns.x} = {place}", remedy)
            case Fault.WAVE:
                period = self._period(finding.size)
                remedy = other_basis("add that cycle", "Add the cycle", self._with(f"fourier:2,{period}"))
                return Check("shape", f"The points rise and fall about the curve with a period of {period}", remedy)
            case Fault.OTHER_INPUT:
                advice = "make it the first input, since only that one takes a basis or a formula"
                if finding.along is None:
                    advice = "try a logarithmic y, or add the product of two inputs to the table as a further one"
                return Check("shape", f"{bends} along {self._along(finding)}", Remedy(advice))
            case Fault.DRIFT:
                advice = "shorten the half-life" if self.engine.half_life else "lower the forgetting factor"
                return Check("shape", "The points drift faster than the curve can follow", Remedy(advice))
            case Fault.EXPONENTIAL:
                return Check("shape", f"{bends}, since {y} changes by factors", remedies.LOG_Y)
            case Fault.POWER_LAW:
                return Check("shape", "The points follow a power law rather than a line", remedies.LOG_LOG)
        return None

    def _of_scatter(self, finding: Finding) -> Check | None:
        match finding.fault:
            case Fault.OUTLIERS:
                where = f"{_times(finding.size)} sd from the rest, at {self.columns.x} = {self._x_text(finding.place)}"
                problem = f"One point lies {where}"
                if finding.count > 1:
                    problem = f"{finding.count:,} points lie far out, the farthest {where}"
                look = f"check {'them' if finding.count > 1 else 'it'}"
                if self.engine.family.whole:
                    return Check("outliers", problem, Remedy(f"{look}, and leave out what is a mistake"))
                return Check("outliers", problem, replace(remedies.STUDENT, advice=f"{look}, or use Student-t noise"))
            case Fault.WANDER | Fault.RUNS:
                which = "Neighbouring points" if finding.fault is Fault.WANDER else "Successive rows"
                correlation = math.floor(100 * finding.size) / 100
                problem = f"{which} miss the curve alike (correlation {correlation:g}), so the intervals are too narrow"
                return Check("dependence", problem, self._for_dependence(finding))
            case Fault.SPREAD:
                problem = f"The scatter changes {_times(finding.size)}-fold with {self._along(finding)}"
                if self.engine.family.needs_sd:
                    return Check("spread", f"{problem}, beyond what the points' own sds say", Remedy("check those"))
                return Check("spread", problem, remedies.OWN_SDS)
            case Fault.PROPORTIONAL:
                remedy = remedies.LOG_LOG if finding.along is None else remedies.LOG_Y
                return Check("spread", f"The scatter grows with {self.columns.y}", remedy)
        return None

    def _for_dependence(self, finding: Finding) -> Remedy:
        if finding.fault is Fault.RUNS:
            return Remedy("add what changes from row to row, such as the time, as an input")
        if self.engine.basis.process:
            return Remedy("average neighbouring points, and fit the averages")
        return other_basis("add a Gaussian process for the wander", "Add a process", self._with("gp:matern32"))

    def _of_family(self, finding: Finding) -> Check | None:
        y = self.columns.y
        match finding.fault:
            case Fault.YES_NO:
                return Check("family", f"Every value of {y} is 0 or 1", remedies.YES_NO)
            case Fault.COUNTS:
                return Check("family", f"The values of {y} are whole, and scatter as counts do", remedies.COUNTS)
            case Fault.LOG_NORMAL:
                return Check("family", f"The scatter of {y} is skewed upwards", remedies.LOG_Y)
            case Fault.SKEW:
                problem = f"The scatter is skewed {'upwards' if finding.size > 0 else 'downwards'}"
                advice = "transform y, or follow the bulk of the points with Student-t noise"
                return Check("family", problem, replace(remedies.STUDENT, advice=advice))
            case Fault.OVERDISPERSION:
                problem = f"The counts scatter {_times(finding.size)} times as widely as chance allows"
                remedy = (
                    Remedy("add the input that they differ by") if self.columns.size_name else remedies.MEASUREMENTS
                )
                return Check("family", f"{problem}, so the intervals are too narrow", remedy)
        return None

    def _of_statement(self, finding: Finding) -> Check:
        if finding.fault is Fault.PRIOR:
            problem = f"The prior contradicts the data, which lies {_times(finding.size)} sd from it"
            return Check("prior", problem, remedies.AUTOMATIC_PRIOR)
        size = f"{_times(finding.size)} times" if finding.size > 1 else f"only {finding.size:.2g} times"
        if self.engine.family.needs_sd:
            stated, remedy = "their stated errors say", remedies.learned_noise("sd")
        elif isinstance(self.noise, NoisePrior):
            stated, remedy = "the prior on the noise says", remedies.learned_noise("noise_sd", "noise_prior")
        else:
            stated, remedy = "the stated noise says", remedies.learned_noise("noise_sd", "noise_precision")
        return Check("noise", f"The points scatter {size} as widely as {stated}", remedy)
