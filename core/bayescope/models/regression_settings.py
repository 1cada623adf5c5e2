"""The settings of a regression model, in the order in which they are shown and applied."""

from bayescope.inference.bases.basis import MAX_WEIGHTS
from bayescope.models.model import BASES, Model
from bayescope.models.noise_settings import NOISE_SETTINGS
from bayescope.models.prior_settings import PRIOR_SETTINGS
from bayescope.models.setting import FORGETTING, ChoiceSetting, CountSetting, Option, Setting, Setup
from bayescope.models.weight_priors import set_basis

_BASIS_FORMS = ", ".join(kind.form for kind in BASES.values())
_SUM = "sum"


def _name_basis(setup: Setup[Model], spec: str) -> Setup[Model]:
    return setup.having(basis="".join(spec.lower().split()))


def _basis_kind(setup: Setup[Model]) -> str:
    spec = setup.model.basis
    return _SUM if "+" in spec else spec.partition(":")[0]


def _set_basis_kind(setup: Setup[Model], name: str) -> Setup[Model]:
    """With its usual size, and a period as long as the data or, for dates over years, of a year."""
    unit = setup.columns.time_unit or ""
    period = "1y" if unit == "year" else f"{setup.scales.x_high - setup.scales.x_low:.6g}{unit}"
    kind = BASES[name]
    return set_basis(setup, kind.form.replace("N", str(kind.count)).replace("PERIOD", period))


def _basis_arguments(setup: Setup[Model]) -> list[str]:
    """Those of a single basis: its size, and perhaps its period."""
    _, _, arguments = setup.model.basis.partition(":")
    return arguments.split(",") if arguments and _basis_kind(setup) != _SUM else []


def _set_basis_size(setup: Setup[Model], size: str) -> Setup[Model]:
    return set_basis(setup, f"{_basis_kind(setup)}:{','.join([size, *_basis_arguments(setup)[1:]])}")


REGRESSION_SETTINGS: tuple[Setting, ...] = (
    ChoiceSetting(
        field="basis",
        title="Basis",
        tip="The functions that the weights multiply",
        choices={name: kind.title for name, kind in BASES.items()} | {_SUM: "A sum, typed…"},
        typed_in={_SUM: "Basis, typed"},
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
        tip=f"{_BASIS_FORMS}, joined by +",
        read=lambda setup: setup.model.basis,
        write=set_basis,
        shown=lambda setup: _basis_kind(setup) == _SUM or len(_basis_arguments(setup)) > 1,
        labelled=False,
        option=Option("--basis", "SPEC", f"{_BASIS_FORMS}, or several joined by + (default: poly:1)", _name_basis),
    ),
    *PRIOR_SETTINGS,
    *NOISE_SETTINGS,
    FORGETTING,
)
