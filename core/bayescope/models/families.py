"""The families that can be named in the window and on the command line, and the engine that serves each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from bayescope.inference.bases.basis import Basis
from bayescope.inference.engine import Engine
from bayescope.inference.families.counts import Binomial, Poisson
from bayescope.inference.families.family import Family
from bayescope.inference.families.gaussian import GaussianFamily, KnownNoise
from bayescope.inference.families.smooth import SmoothFamily
from bayescope.inference.families.student import USUAL_DEGREES, Student
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.prior import Prior
from bayescope.inference.weighted import engine as weighted
from bayescope.models.columns import Columns, Outcomes
from bayescope.words import parse_number

FEWEST_FOR_YES_NO = 8
"""With fewer rows, a y of 0 and 1 may be measurements that happen to be so."""


@dataclass(frozen=True)
class FamilyKind:
    """A row of FAMILIES.

    Attributes
    ----------
    title, form : str
        Its name in the window, and how it is typed.
    make : callable
        From what is known of the noise, the degrees of freedom, and whether points carry a size.
    quantity : str or None
        What the function is, if y is a count: "proportion" or "rate".
    """

    title: str
    form: str
    make: Callable[[GaussianFamily, float, bool], Family]
    quantity: str | None = None

    @property
    def name(self) -> str:
        """Its key in FAMILIES."""
        return self.form.partition("[")[0]

    @property
    def has_degrees(self) -> bool:
        """Whether degrees of freedom may follow its name."""
        return "NU" in self.form


FAMILIES = {
    "gaussian": FamilyKind("Gaussian noise", "gaussian", lambda noise, _, __: noise),
    "student": FamilyKind("Student-t noise", "student[:NU]", lambda noise, degrees, _: Student(noise, degrees)),
    "binomial": FamilyKind("Yes or no", "binomial", lambda _, __, sized: Binomial(sized), "proportion"),
    "poisson": FamilyKind("Counts", "poisson", lambda _, __, sized: Poisson(sized), "rate"),
}
FAMILY_FORMS = ", ".join(kind.form for kind in FAMILIES.values())


class NamedFamily(NamedTuple):
    """A family as it is typed. Only some kinds use the degrees of freedom."""

    kind: FamilyKind
    degrees: float

    @property
    def spec(self) -> str:
        """The one way in which a model writes it."""
        return f"{self.kind.name}:{self.degrees:.12g}" if self.kind.has_degrees else self.kind.name

    @property
    def title(self) -> str:
        """Its name in a legend."""
        usual = self.degrees == USUAL_DEGREES
        return self.kind.title if usual else f"{self.kind.title}, ν {self.degrees:g}"


@lru_cache(maxsize=32)
def parse_family(spec: str) -> NamedFamily:
    """A family in one of the FAMILY_FORMS, such as "student:3"."""
    name, colon, rest = "".join(str(spec).lower().split()).partition(":")
    if name not in FAMILIES or (colon and not FAMILIES[name].has_degrees):
        raise ValueError(f"“{spec}” is not a family: use {FAMILY_FORMS}")
    named = NamedFamily(FAMILIES[name], parse_number(rest) if colon else USUAL_DEGREES)
    named.kind.make(KnownNoise(1.0), named.degrees, False)  # refuses degrees that are out of range
    return named


def spec_of(family: Family) -> str:
    """The inverse of `family_of`."""
    return NamedFamily(FAMILIES[family.name], family.degrees if isinstance(family, Student) else USUAL_DEGREES).spec


def family_for(columns: Columns) -> str:
    """The usual family for such data."""
    quantity = columns.counts and columns.counts.quantity
    return next(name for name, kind in FAMILIES.items() if kind.quantity == quantity)


def columns_for(spec: str, columns: Columns) -> Columns:
    """The columns as this family reads them. A size stays from one kind of count to the other."""
    quantity = parse_family(spec).kind.quantity
    if quantity is None:
        return replace(columns, counts=None)
    if columns.counts and columns.counts.quantity == quantity:
        return columns
    if columns.log_y:
        raise ValueError("counts have a logarithmic link already, so they cannot have a logarithmic y")
    return replace(columns, counts=Outcomes(quantity, columns.size_name), known_sd=False, sd_name=None)


def family_of(spec: str, noise: GaussianFamily, columns: Columns) -> Family:
    """The named family, for data in these columns."""
    kind, degrees = parse_family(spec)
    return kind.make(noise, degrees, bool(columns.size_name))


def engine_for(basis: Basis, prior: Prior, family: Family, forgetting: float, half_life: float | None = None) -> Engine:
    """The engine that serves a family of y against x."""
    if isinstance(family, SmoothFamily):
        return weighted.WeightedEngine(basis, prior, family, forgetting, half_life)
    assert isinstance(family, GaussianFamily)
    return GaussianEngine(basis, prior, family, forgetting, half_life)
