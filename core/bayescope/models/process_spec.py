"""How a Gaussian process is written in a basis, as in "poly:1+gp:matern52,7,auto"."""

import re
from functools import lru_cache
from typing import NamedTuple

from bayescope.inference.bases.basis import MAX_WEIGHTS
from bayescope.inference.bases.kernels import KERNELS, USUAL_KERNEL, kernel_named
from bayescope.inference.bases.process import GaussianProcess, shortest_length
from bayescope.models.columns import Columns
from bayescope.models.lengths import parse_length
from bayescope.models.scales import Scales
from bayescope.words import parse_number, short

PROCESS = "gp"
PROCESS_FORM = "gp[:KERNEL[,LENGTH,SD]]"
AUTO = "auto"
"""Stands for a length or an sd that is to maximise the evidence."""
LengthAndSd = tuple[float, float]
_LENGTHS_IN_RANGE = 5
_AT_LIMIT = 1.04


def tidy_spec(spec: str) -> str:
    """A basis as a model holds it: without spaces, and in lower case but for the T between a date and its time."""
    return re.sub(r"(?<=\d{4}-\d\d-\d\d)t?(?=\d)", "T", "".join(spec.lower().split()))


def parts_of(spec: str) -> list[str]:
    """The parts of a sum of bases. A plus before a digit belongs to a number, or to a time zone."""
    return re.split(r"\+(?!\d)", tidy_spec(spec))


def first_guess(scales: Scales, quantity: str | None) -> LengthAndSd:
    """The length and the sd while there are no points to go by. With a `quantity`, the sd is on its link's scale."""
    return (scales.x_high - scales.x_low) / _LENGTHS_IN_RANGE, 1.0 if quantity else scales.y_spread


class ProcessSpec(NamedTuple):
    """A process as it is typed, and its `place` among the parts of the sum."""

    place: int
    kernel: str = USUAL_KERNEL
    length: str = AUTO
    sd: str = AUTO

    @classmethod
    @lru_cache(maxsize=64)
    def within(cls, spec: str) -> "ProcessSpec | None":
        """That of a basis, if it has one. Raises ValueError if it is badly written."""
        found = []
        for place, part in enumerate(parts_of(spec)):
            name, *arguments = re.split("[:,]", part)
            if name != PROCESS:
                continue
            if len(arguments) > len(cls._field_defaults) or not all(arguments):
                raise ValueError(f"“{part}” should be written {PROCESS_FORM}. The length or the sd may be {AUTO}")
            found.append(cls(place, *arguments))
            kernel_named(found[-1].kernel)
        if len(found) > 1:
            raise ValueError("a sum can hold only one Gaussian process")
        return found[0] if found else None

    @property
    def is_open(self) -> bool:
        """Whether it leaves the length or the sd to be found."""
        return AUTO in (self.length, self.sd)

    def written_into(self, spec: str) -> str:
        """The basis with this process in place of its own, as briefly as it can be written."""
        text = f"{PROCESS}:{self.kernel},{self.length},{self.sd}"
        for default in (f",{AUTO}", f",{AUTO}", f":{USUAL_KERNEL}"):
            text = text.removesuffix(default)
        return _with_part(spec, self.place, text)

    def placed(self, scales: Scales, columns: Columns, found: LengthAndSd, most: int) -> GaussianProcess:
        """The process over all the x that the scales reach, with at most so many weights."""
        length, sd = found
        domain = scales.wide_domain
        if self.length != AUTO:
            length = parse_length(self.length, "length", columns)
            if scales.only_x is not None:  # the range is then a guess, which may be far too many lengths wide
                domain = scales.only_x - length, scales.only_x + length
        elif most > 0:
            length = max(length, shortest_length(self.kernel, domain, most))
        if self.sd != AUTO:
            sd = parse_number(self.sd)
        return GaussianProcess(length, sd, domain, self.kernel, most=most)


def _with_part(spec: str, place: int, text: str) -> str:
    parts = parts_of(spec)
    parts[place] = text
    return "+".join(parts)


def without_process(spec: str) -> str:
    """The basis with only the constant in place of any process."""
    process = ProcessSpec.within(spec)
    return _with_part(spec, process.place, "poly:0") if process else spec


def describe_process(process: GaussianProcess, columns: Columns) -> str:
    """Its kernel, its length and its sd, in words."""
    unit = f" {columns.time_unit}s" if columns.time_unit else ""
    length = f"{short(process.length, 4)}{unit}"
    if process.length < _AT_LIMIT * process.shortest_length:
        length += f" (the shortest that {MAX_WEIGHTS} weights allow)"
    return f"{KERNELS[process.kernel].title} kernel, length {length}, sd {short(process.sd, 4)}"


def process_json(process: GaussianProcess, columns: Columns) -> dict[str, object]:
    """The same for `--json`. For dates, the length is counted in `length_unit`."""
    return {"kernel": process.kernel, "length": process.length, "length_unit": columns.time_unit, "sd": process.sd}
