"""The settings that say what x and y are fitted as. They are held by the columns, and not by the model."""

from dataclasses import replace
from typing import NamedTuple

from bayescope.models.model import Model
from bayescope.models.noise_settings import with_noise
from bayescope.models.setting import ChoiceSetting, Setting, Setup
from bayescope.models.warp import Warp
from bayescope.models.weight_priors import AUTOMATIC, set_form


class _Axes(NamedTuple):
    title: str
    formula: str
    log_y: bool


_AXES = {
    "linear": _Axes("Linear", "", False),
    "log x": _Axes("Log x", "log(x)", False),
    "log y": _Axes("Log y: exponential", "", True),
    "log-log": _Axes("Log–log: power law", "log(x)", True),
    "arrhenius": _Axes("1/x, log y: Arrhenius", "1/x", True),
    "formula": _Axes("A formula for x", "sqrt(x)", False),
    "formula, log y": _Axes("A formula, log y", "1/(x + 273.15)", True),
}
_TYPED = "formula"


def _formula(setup: Setup[Model]) -> str:
    return setup.columns.x_as.formula if setup.columns.x_as else ""


def _key(setup: Setup[Model]) -> str:
    alike = [key for key, axes in _AXES.items() if axes.log_y == setup.columns.log_y]
    return next((key for key in alike if _AXES[key].formula == _formula(setup)), alike[-1])


def _with_axes(setup: Setup[Model], formula: str, log_y: bool) -> Setup[Model]:
    """A prior, an origin or a noise that was stated on other axes would mean something else on these."""
    if (formula, log_y) == (_formula(setup), setup.columns.log_y):
        return setup
    if log_y != setup.columns.log_y:
        setup = with_noise(setup, None)
    setup = set_form(setup, AUTOMATIC).having(origin=None)
    return replace(setup, columns=replace(setup.columns, x_as=Warp(formula) if formula else None, log_y=log_y))


def _choose(setup: Setup[Model], key: str) -> Setup[Model]:
    """A typed formula stays when only y changes."""
    if key not in _AXES:
        raise ValueError(f"“{key}” is not a choice of axes")
    keeps = key.startswith(_TYPED) and _key(setup).startswith(_TYPED)
    return _with_axes(setup, _formula(setup) if keeps else _AXES[key].formula, _AXES[key].log_y)


def _is_offered(setup: Setup[Model], key: str) -> bool:
    axes = _AXES[key]
    return not ((axes.formula and setup.columns.time_unit) or (axes.log_y and setup.columns.counts))


AXIS_SETTINGS: tuple[Setting, ...] = (
    ChoiceSetting(
        field="axes",
        title="Axes",
        tip="What x and y are fitted as. Predictions stay in the data's own units",
        choices={key: axes.title for key, axes in _AXES.items()},
        offered=_is_offered,
        read=_key,
        write=_choose,
        shown=lambda setup: setup.own_data,
    ),
    Setting(
        field="axes",
        title="x as",
        tip="Any formula in x that only rises or only falls over the data, such as 1/(x + 273.15)",
        read=_formula,
        write=lambda setup, text: _with_axes(setup, "" if text.strip() == "x" else text.strip(), setup.columns.log_y),
        shown=lambda setup: setup.own_data and _key(setup).startswith(_TYPED),
    ),
)
