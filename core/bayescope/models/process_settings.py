"""The settings of a Gaussian process."""

import math
from functools import partial
from typing import Any, cast

from bayescope.inference.bases.kernels import KERNELS
from bayescope.inference.bases.process import GaussianProcess
from bayescope.models.lengths import length_text
from bayescope.models.model import Model
from bayescope.models.process_spec import AUTO, ProcessSpec, first_guess
from bayescope.models.setting import ChoiceSetting, Setting, Setup, SliderSetting
from bayescope.models.weight_priors import basis_of, set_basis

_ROUNDED_UP = 1.006
"""More than three digits can round away."""


def _has_process(setup: Setup[Model]) -> bool:
    return ProcessSpec.within(setup.model.basis) is not None


def _spec(setup: Setup[Model]) -> ProcessSpec:
    return cast(ProcessSpec, ProcessSpec.within(setup.model.basis))


def _process(setup: Setup[Model]) -> GaussianProcess:
    return cast(GaussianProcess, basis_of(setup).process)


def _with_spec(setup: Setup[Model], spec: ProcessSpec) -> Setup[Model]:
    return set_basis(setup, spec.written_into(setup.model.basis))


def _texts(setup: Setup[Model], length: float, sd: float) -> dict[str, str]:
    length = max(length, _ROUNDED_UP * _process(setup).shortest_length)
    return {"length": length_text(length, setup.columns), "sd": f"{sd:.3g}"}


def _is_open(field: str, setup: Setup[Model]) -> bool:
    return bool(getattr(_spec(setup), field) == AUTO)


def _read(field: str, setup: Setup[Model]) -> str:
    process = _process(setup)
    found = _texts(setup, process.length, process.sd)[field]
    return found if _is_open(field, setup) else getattr(_spec(setup), field)


def _write(field: str, setup: Setup[Model], text: str) -> Setup[Model]:
    """No text leaves it to be found."""
    if set(text) & set(",:") or "+" in text.lower().replace("e+", ""):
        raise ValueError(f"give one {field}, with a decimal point and no commas")
    change: dict[str, Any] = {field: text.strip() or AUTO}
    return _with_spec(setup, _spec(setup)._replace(**change))


def stating_process(setup: Setup[Model], length: float = math.nan, sd: float = math.nan) -> Setup[Model]:
    """With this length, this sd or both, to three digits. The other is stated as it is now, and so holds still."""
    given = _texts(setup, length, sd)
    length_now, sd_now = (_read(field, setup) for field in given)
    spec = _spec(setup)._replace(
        length=length_now if math.isnan(length) else given["length"], sd=sd_now if math.isnan(sd) else given["sd"]
    )
    return _with_spec(setup, spec)


def with_sd_open(setup: Setup[Model]) -> Setup[Model]:
    """With the sd of any process left to be found anew, since the function is about to be in other units."""
    return _write("sd", setup, "").having(found=None) if _has_process(setup) else setup


def _slider(field: str, title: str, tip: str) -> SliderSetting:
    def natural(setup: Setup[Model]) -> float:
        length, sd = first_guess(setup.scales, setup.model.kind.quantity)
        return length if field == "length" else sd

    return SliderSetting(
        field="basis",
        name=field,
        title=title,
        tip=f"{tip}. Empty the box for the {field} at which the evidence is greatest",
        read=partial(_read, field),
        write=partial(_write, field),
        values=lambda setup: (getattr(_process(setup), field),),
        natural=natural,
        slide=lambda setup, value: stating_process(setup, **{field: value}),
        remark=lambda setup: "automatic" if _is_open(field, setup) else "",
        decades=1,
        shown=_has_process,
    )


PROCESS_SETTINGS: tuple[Setting, ...] = (
    ChoiceSetting(
        field="basis",
        name="kernel",
        title="Kernel",
        tip="How smooth the curves are. Matérn 3/2 is the roughest",
        choices={name: kernel.title for name, kernel in KERNELS.items()},
        read=lambda setup: _spec(setup).kernel,
        write=lambda setup, name: _with_spec(setup, _spec(setup)._replace(kernel=name)),
        shown=_has_process,
    ),
    _slider("length", "Length", "How far along x the curve stays alike"),
    _slider("sd", "Curve's sd", "How far the curve strays from its level: in y, or for counts in log odds or log rate"),
)
