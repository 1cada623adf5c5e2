"""One order of legend entries for a whole series of steps, where they are all known beforehand, as in a file."""

from collections.abc import Sequence
from typing import NamedTuple

from bayescope.scene.legend_places import name_of
from bayescope.scene.marks import Mark


class Seat(NamedTuple):
    """A place in a legend: the `longest` entry that ever takes it, and the one that does at this step, if any."""

    longest: Mark
    mark: Mark | None


def _seat_numbers(legend: Sequence[Mark], longest: list[Mark], names: list[set[str]]) -> dict[int, Mark]:
    """Each entry takes the seat that its name has had, or else a free one of its colour, or else a new one."""
    taken: dict[int, Mark] = {}
    newcomers = []
    for mark in legend:
        own = [number for number, known in enumerate(names) if name_of(mark.label) in known and number not in taken]
        if own:
            taken[own[0]] = mark
        else:
            newcomers.append(mark)
    for mark in newcomers:
        alike = (number for number, was in enumerate(longest) if (was.role, was.series) == (mark.role, mark.series))
        new = max(len(longest), max(taken, default=-1) + 1)
        taken[next((number for number in alike if number not in taken), new)] = mark
    return taken


def seats_of(legends: Sequence[Sequence[Mark]]) -> list[list[Seat]]:
    """The seats of one panel's legend at each step, from its labelled marks there. Every step has the same seats."""
    longest: list[Mark] = []
    names: list[set[str]] = []
    seated = []
    for legend in legends:
        seated.append(_seat_numbers(legend, longest, names))
        for number, mark in sorted(seated[-1].items()):
            if number == len(longest):
                longest.append(mark)
                names.append(set())
            longest[number] = max(longest[number], mark, key=lambda each: len(each.label))
            names[number].add(name_of(mark.label))
    return [[Seat(mark, taken.get(number)) for number, mark in enumerate(longest)] for taken in seated]
