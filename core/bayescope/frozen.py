"""Frozen dataclasses that are quick to define, since a program defines about a hundred as it starts."""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Kind = TypeVar("Kind", bound=type)


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(kind: Kind) -> Kind:
    """`dataclass(frozen=True)` in little over half the time, as `==`, `hash` and `repr` are not compiled anew."""
    dataclass(kind, frozen=True, eq=False, repr=False)
    compared = attrgetter("__class__", *(each.name for each in fields(kind) if each.compare))

    def equals(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    methods = {"__eq__": equals, "__hash__": lambda self: hash(compared(self)), "__repr__": _repr}
    for name, method in methods.items():
        if name not in vars(kind):
            setattr(kind, name, method)
    return kind
