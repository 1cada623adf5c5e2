"""The bases that can be named in the window and on the command line, and how they are placed on the data."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial, reduce
from operator import add

import numpy as np

from bayescope.inference.bases.basis import MAX_WEIGHTS, Basis, check_size
from bayescope.inference.bases.fourier import Fourier
from bayescope.inference.bases.placed import Gaussian, Sigmoid
from bayescope.inference.bases.polynomial import Polynomial
from bayescope.inference.bases.spline import Spline
from bayescope.inference.bases.step import Step
from bayescope.models.columns import Columns
from bayescope.models.lengths import parse_length
from bayescope.models.process_spec import PROCESS_FORM, LengthAndSd, ProcessSpec, first_guess, parts_of, without_process
from bayescope.models.scales import Scales
from bayescope.models.step_spec import STEP_FORM, is_step, parse_step
from bayescope.words import counted

_Make = Callable[[int, Scales, float | None], Basis]
_LOW_DEGREES = ("constant", "line", "parabola", "cubic")


@dataclass(frozen=True)
class BasisKind:
    """A basis that can be named in the window and on the command line.

    Attributes
    ----------
    title, form : str
        Its name in the window, and how it is typed. What is in brackets may be left out.
    count : int
        The usual value of N in its `form`.
    make : callable
        From N, the scales and any length along x that follows N, of which it uses what it needs.
    words : callable
        From N, its name in a legend or a sentence.
    """

    title: str
    form: str
    count: int
    make: _Make
    words: Callable[[int], str]

    @property
    def shortest_form(self) -> str:
        """The `form` without what may be left out."""
        return self.form.partition("[")[0]

    @property
    def has_width(self) -> bool:
        """Whether a width may follow N."""
        return "WIDTH" in self.form

    @property
    def length_noun(self) -> str:
        """What the length that may follow N is."""
        return "width" if self.has_width else "period"


def _placed(kind: type[Gaussian | Sigmoid]) -> _Make:
    def make(count: int, scales: Scales, width: float | None) -> Basis:
        check_size(count)
        centres = np.linspace(*scales.domain, count) if count > 1 else [sum(scales.domain) / 2]
        if width is None:
            width = (scales.x_high - scales.x_low) / count / kind.widths_per_gap
        elif not 1e-100 < width < 1e100:
            raise ValueError("the width must be above 0: from 1e-100 to 1e100")
        return kind(centres, width)

    return make


def _polynomial_words(degree: int) -> str:
    return _LOW_DEGREES[degree] if degree < len(_LOW_DEGREES) else f"polynomial of degree {degree}"


def _so_many(noun: str) -> Callable[[int], str]:
    return partial(counted, noun=noun)


BASES = {
    "poly": BasisKind(
        "Polynomial", "poly:N", 1, lambda n, scales, _: Polynomial(n, domain=scales.domain), _polynomial_words
    ),
    "slope": BasisKind(
        "Slope only", "slope", 1, lambda _, scales, __: Polynomial(1, False, scales.domain), lambda _: "slope only"
    ),
    "rbf": BasisKind("Gaussian bumps", "rbf:N[,WIDTH]", 9, _placed(Gaussian), _so_many("Gaussian bump")),
    "sigmoid": BasisKind("Sigmoids", "sigmoid:N[,WIDTH]", 9, _placed(Sigmoid), _so_many("sigmoid")),
    "spline": BasisKind(
        "B-splines",
        "spline:N",
        8,
        lambda n, scales, _: Spline(n, scales.domain, min(3, max(n - 1, 0))),
        _so_many("B-spline"),
    ),
    "fourier": BasisKind(
        "Fourier", "fourier:N,PERIOD", 3, lambda n, _, period: Fourier(n, period or 0.0), _so_many("harmonic")
    ),
}
FORMS = ", ".join([*(kind.form for kind in BASES.values()), PROCESS_FORM, STEP_FORM])


def _part(part: str, scales: Scales, columns: Columns) -> Basis:
    if is_step(part):
        return parse_step(part, columns)
    name, *arguments = re.split("[:,]", part)
    if name not in BASES:
        raise ValueError(f"“{part}” is not a basis: use {FORMS}, or several joined by +")
    kind = BASES[name]
    counts = [len(re.findall("[:,]", form)) for form in (kind.shortest_form, kind.form)]
    if len(arguments) not in counts or not all(n.isdecimal() for n in arguments[:1]):
        hint = ", with a whole number N" if ":" in kind.form else ""
        raise ValueError(f"“{part}” should be written {kind.form}{hint}")
    length = parse_length(arguments[1], kind.length_noun, columns) if len(arguments) > 1 else None
    return kind.make(int(arguments[0]) if arguments else kind.count, scales, length)


def _with_steps_checked(parts: list[Basis]) -> list[Basis]:
    """A step adds one weight to other parts, and so brings no constant to those that have none."""
    places = [at for part in parts for at in part.jumps]
    if len(set(places)) < len(places):
        raise ValueError("two steps are at the same place")
    others = [part for part in parts if not part.jumps]
    if others and not any(part.intercept for part in others):
        return [replace(part, intercept=False) if isinstance(part, Step) else part for part in parts]
    return parts


@lru_cache(maxsize=64)
def parse_basis(spec: str, scales: Scales, columns: Columns, found: LengthAndSd | None = None) -> Basis:
    """A basis such as "poly:1+fourier:2,12", placed on the scales' range of x.

    A Gaussian process takes from `found` what the `spec` leaves open.
    """
    parts = _with_steps_checked([_part(part, scales, columns) for part in parts_of(without_process(spec))])
    if process := ProcessSpec.within(spec):
        room = MAX_WEIGHTS - reduce(add, parts).size - sum(other.weights for other in columns.others)
        parts[process.place] = process.placed(scales, columns, found or first_guess(scales, None), room)
    return reduce(add, parts)
