"""A basis in plain words, such as "Parabola" for "poly:2"."""

import re

from bayescope.inference.bases.kernels import KERNELS
from bayescope.models.bases import BASES
from bayescope.models.process_spec import AUTO, PROCESS, ProcessSpec, parts_of
from bayescope.models.step_spec import is_step, places_of


def _of_process(process: ProcessSpec) -> str:
    """With whatever is not left to the defaults."""
    usual = ProcessSpec(process.place)
    details = [] if process.kernel == usual.kernel else [KERNELS[process.kernel].title]
    details += [f"{name} {text}" for name, text in (("length", process.length), ("sd", process.sd)) if text != AUTO]
    return f"Gaussian process ({', '.join(details)})" if details else "Gaussian process"


def _of_part(part: str) -> str:
    if is_step(part):
        (place,) = places_of(part)
        return f"step at {place.replace('T', ' ')}"
    name, *arguments = re.split("[:,]", part)
    if name == PROCESS and (process := ProcessSpec.within(part)):
        return _of_process(process)
    if name not in BASES:
        return part
    kind = BASES[name]
    count, *length = arguments or [str(kind.count)]
    words = kind.words(int(count))
    return f"{words} of {kind.length_noun} {length[0]}" if length else words


def basis_title(spec: str) -> str:
    """The name of a basis, with a capital."""
    title = " + ".join(map(_of_part, parts_of(spec)))
    return title[:1].upper() + title[1:]
