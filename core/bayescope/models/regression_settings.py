"""The settings of a regression model, in the order in which they are shown and applied."""

import re
from typing import cast

from bayescope.inference.bases.basis import MAX_WEIGHTS
from bayescope.inference.bases.placed import Placed
from bayescope.models.axis_settings import AXIS_SETTINGS
from bayescope.models.bases import BASES, FORMS, parse_basis
from bayescope.models.fading_settings import FADING_SETTINGS
from bayescope.models.family_settings import FAMILY_SETTINGS
from bayescope.models.lengths import length_text
from bayescope.models.model import Model
from bayescope.models.noise_settings import NOISE_SETTINGS
from bayescope.models.prior_settings import PRIOR_SETTINGS
from bayescope.models.process_settings import PROCESS_SETTINGS
from bayescope.models.process_spec import PROCESS, parts_of, tidy_spec
from bayescope.models.setting import ChoiceSetting, CountSetting, Option, Setting, Setup, SliderSetting
from bayescope.models.step_spec import STEP, places_of, with_steps, without_steps
from bayescope.models.weight_priors import set_basis

_SUM = "sum"


def _name_basis(setup: Setup[Model], spec: str) -> Setup[Model]:
    return setup.having(basis=tidy_spec(spec))


def _smooth(setup: Setup[Model]) -> str:
    """The basis without its steps, which have a setting of their own."""
    return without_steps(setup.model.basis)


def _set_smooth(setup: Setup[Model], spec: str) -> Setup[Model]:
    return set_basis(setup, with_steps(spec, places_of(setup.model.basis)))


def _set_steps(setup: Setup[Model], text: str) -> Setup[Model]:
    """A comma without a space after it may be a decimal one, and so parts nothing."""
    places = [place for place in re.split(r";|,\s", f"{text} ") if place.strip()]
    return set_basis(setup, with_steps(setup.model.basis, places))


def _basis_kind(setup: Setup[Model]) -> str:
    spec = _smooth(setup)
    return _SUM if len(parts_of(spec)) > 1 else spec.partition(":")[0]


def _set_basis_kind(setup: Setup[Model], name: str) -> Setup[Model]:
    """With its usual size, and a period as long as the data or, for dates over years, of a year."""
    if name == PROCESS:
        return _set_smooth(setup, PROCESS)
    unit = setup.columns.time_unit or ""
    period = "1y" if unit == "year" else f"{setup.scales.x_high - setup.scales.x_low:.6g}{unit}"
    kind = BASES[name]
    return _set_smooth(setup, kind.shortest_form.replace("N", str(kind.count)).replace("PERIOD", period))


def _basis_arguments(setup: Setup[Model]) -> list[str]:
    """Those of a single basis: its size, and perhaps its period or its width."""
    _, _, arguments = _smooth(setup).partition(":")
    return arguments.split(",") if arguments and _basis_kind(setup) in BASES else []


def _set_basis_size(setup: Setup[Model], size: str) -> Setup[Model]:
    return _set_smooth(setup, f"{_basis_kind(setup)}:{','.join([size, *_basis_arguments(setup)[1:]])}")


def _has_width(setup: Setup[Model]) -> bool:
    kind = BASES.get(_basis_kind(setup))
    return bool(kind and kind.has_width)


def _states_length(setup: Setup[Model]) -> bool:
    return len(_basis_arguments(setup)) > 1


def _width(setup: Setup[Model]) -> float:
    return cast(Placed, parse_basis(_smooth(setup), setup.scales, setup.columns)).width


def _width_text(setup: Setup[Model]) -> str:
    return _basis_arguments(setup)[1] if _states_length(setup) else length_text(_width(setup), setup.columns)


def _set_width(setup: Setup[Model], text: str) -> Setup[Model]:
    """No text gives the automatic width."""
    if "," in text:
        raise ValueError("give one width, with a decimal point and no commas")
    spec = f"{_basis_kind(setup)}:{_basis_arguments(setup)[0]}"
    return _set_smooth(setup, f"{spec},{text}" if text.strip() else spec)


REGRESSION_SETTINGS: tuple[Setting, ...] = (
    *AXIS_SETTINGS,
    ChoiceSetting(
        field="basis",
        title="Basis",
        tip="The functions that the weights multiply",
        choices={name: kind.title for name, kind in BASES.items()}
        | {PROCESS: "Gaussian process", _SUM: "A sum, typed…", STEP: "Add a step…"},
        typed_in={_SUM: "Basis, typed", STEP: "Step at"},
        read=_basis_kind,
        write=_set_basis_kind,
    ),
    CountSetting(
        field="basis",
        title="Size of the basis",
        tip="The degree, or the number of bumps, splines or harmonics",
        most=MAX_WEIGHTS,
        read=lambda setup: _basis_arguments(setup)[0],
        write=_set_basis_size,
        shown=lambda setup: bool(_basis_arguments(setup)),
        beside=True,
    ),
    Setting(
        field="basis",
        title="Basis, typed",
        tip=f"{FORMS}, joined by +",
        read=lambda setup: setup.model.basis,
        write=set_basis,
        shown=lambda setup: _basis_kind(setup) == _SUM or (_states_length(setup) and not _has_width(setup)),
        labelled=False,
        option=Option("--basis", "SPEC", f"{FORMS}, or several joined by + (default: poly:1)", _name_basis),
    ),
    SliderSetting(
        field="basis",
        name="width",
        title="Width",
        tip="Of each bump or sigmoid, in the units of x. Empty the box for a width that suits their number",
        read=_width_text,
        write=_set_width,
        values=lambda setup: (_width(setup),),
        natural=lambda setup: _width(_set_width(setup, "")),
        slide=lambda setup, width: _set_width(setup, length_text(width, setup.columns)),
        remark=lambda setup: "" if _states_length(setup) else "automatic",
        decades=1,
        shown=_has_width,
    ),
    *PROCESS_SETTINGS,
    Setting(
        field="basis",
        name="steps",
        title="Step at",
        tip="The x, or a date such as 2024-03-31 14:30, from which the level changes. "
        "For several, put a comma and a space between them. Empty the box for none",
        read=lambda setup: ", ".join(place.replace("T", " ") for place in places_of(setup.model.basis)),
        write=_set_steps,
        shown=lambda setup: bool(places_of(setup.model.basis)),
    ),
    *PRIOR_SETTINGS,
    *FAMILY_SETTINGS,
    *NOISE_SETTINGS,
    *FADING_SETTINGS,
)
