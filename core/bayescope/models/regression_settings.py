"""The settings of a regression model, in the order in which they are shown and applied."""

from dataclasses import replace

from bayescope.inference.bases.basis import MAX_WEIGHTS
from bayescope.inference.families.noise import Gamma, NoisePrior, checked_noise
from bayescope.models.model import BASES, NOISE_FORMS, WEAK, Model, noise_prior_spec, parse_basis, parse_noise_prior
from bayescope.models.setting import (
    FORGETTING,
    ChoiceSetting,
    CountSetting,
    Option,
    PrecisionSetting,
    Setting,
    Setup,
    SwitchSetting,
)
from bayescope.words import numbers_text, parse_number, parse_numbers

_BASIS_FORMS = ", ".join(kind.form for kind in BASES.values())
_SUM = "sum"
_NOISES = {"known": "Known", "learned": "Learned", "prior": "Learned, own prior", "each": "Each point's own sd"}
_NATURAL_NOISE_PRECISION = 10
"""In units of the spread of y."""


def _name_basis(setup: Setup[Model], spec: str) -> Setup[Model]:
    return setup.having(basis="".join(spec.lower().split()))


def set_basis(setup: Setup[Model], spec: str) -> Setup[Model]:
    """A prior given weight by weight cannot carry over to another number of weights; its largest precision does."""
    model = setup.model
    changed = _name_basis(setup, spec)
    old, new = (parse_basis(each.basis, setup.scales, setup.columns) for each in (model, changed.model))
    if new.size == old.size:
        return changed
    mean = model.prior_mean if len(model.prior_mean) == 1 else (0.0,)
    return changed.having(prior_precision=(max(model.prior_precision),), prior_mean=mean)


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


def _y_unit(setup: Setup[Model]) -> float:
    return setup.scales.y_size(parse_basis(setup.model.basis, setup.scales, setup.columns).intercept)


def _slide_prior(setup: Setup[Model], largest: float) -> Setup[Model]:
    """Precisions that differ between weights keep their ratios."""
    old = setup.model.prior_precision
    if not max(old):
        return setup.having(prior_precision=(largest,))
    return setup.having(prior_precision=tuple(largest * (value / max(old)) for value in old))


def _state_prior_precision(setup: Setup[Model], text: str) -> Setup[Model]:
    """In the data's own units, so that a mean on scaled weights no longer applies."""
    mean = (0.0,) if setup.model.scaled else setup.model.prior_mean
    return setup.having(prior_precision=parse_numbers(text), prior_mean=mean, scaled=False)


def _state_prior_mean(setup: Setup[Model], text: str) -> Setup[Model]:
    if setup.model.scaled:
        raise ValueError("--prior-mean needs --prior-precision, which says how sure of it you are")
    return setup.having(prior_mean=parse_numbers(text))


def _set_scaled(setup: Setup[Model], on: str) -> Setup[Model]:
    precision = WEAK if on else float(f"{WEAK / setup.scales.y_size(False) ** 2:.2g}")
    return setup.having(scaled=bool(on), prior_precision=(precision,), prior_mean=(0.0,))


def _noise_kind(setup: Setup[Model]) -> str:
    noise = setup.model.noise
    if setup.columns.known_sd:
        return "each"
    if noise is None:
        return "learned"
    return "prior" if isinstance(noise, NoisePrior) else "known"


def _set_noise_kind(setup: Setup[Model], kind: str) -> Setup[Model]:
    if kind == _noise_kind(setup):
        return setup
    starts: dict[str, float | NoisePrior] = {
        "known": float(f"{setup.noise_sd**-2:.3g}"),
        "prior": Gamma(1.0, float(f"{setup.noise_sd**2:.3g}")),
    }
    return replace(setup.having(noise=starts.get(kind)), columns=replace(setup.columns, known_sd=kind == "each"))


def _noise_precisions(setup: Setup[Model]) -> tuple[float, ...]:
    noise = setup.model.noise
    return () if noise is None or isinstance(noise, NoisePrior) else (noise,)


def _noise_prior_text(setup: Setup[Model]) -> str:
    noise = setup.model.noise
    return noise_prior_spec(noise) if isinstance(noise, NoisePrior) else ""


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
    PrecisionSetting(
        field="prior_precision",
        title="Prior precision α",
        tip="How sure the prior is: 1 / sd². Type one number or one per weight; 0 is flat",
        read=lambda setup: numbers_text(setup.model.prior_precision),
        write=lambda setup, text: setup.having(prior_precision=parse_numbers(text)),
        values=lambda setup: setup.model.prior_precision,
        natural=lambda setup: 1.0 if setup.model.scaled else _y_unit(setup) ** -2,
        slide=_slide_prior,
        option=Option(
            "--prior-precision",
            "A[,A…]",
            "one value, or one per weight, in the file's own units; 0 is flat",
            _state_prior_precision,
        ),
    ),
    Setting(
        field="prior_mean",
        title="Prior mean",
        tip="One number, or one per weight with commas between",
        read=lambda setup: numbers_text(setup.model.prior_mean),
        write=lambda setup, text: setup.having(prior_mean=parse_numbers(text)),
        option=Option("--prior-mean", "M[,M…]", "goes with --prior-precision (default: 0)", _state_prior_mean),
    ),
    SwitchSetting(
        field="scaled",
        title="Prior scaled to the data",
        tip="Put the prior on centred, scaled x and y, so that it means the same in any units",
        read=lambda setup: "on" if setup.model.scaled else "",
        write=_set_scaled,
    ),
    ChoiceSetting(
        field="noise",
        title="Noise",
        tip="Whether the noise is known, or learned with the weights",
        choices=_NOISES,
        read=_noise_kind,
        write=_set_noise_kind,
    ),
    PrecisionSetting(
        field="noise",
        title="Noise precision β",
        tip="How exact each point is taken to be: 1 / sd²",
        read=lambda setup: numbers_text(_noise_precisions(setup)),
        write=lambda setup, text: setup.having(noise=checked_noise(parse_number(text))),
        values=_noise_precisions,
        natural=lambda setup: _NATURAL_NOISE_PRECISION * _y_unit(setup) ** -2,
        slide=lambda setup, value: setup.having(noise=value),
        shown=lambda setup: _noise_kind(setup) == "known",
        option=Option("--noise-precision", "B", "known noise: 1 / sd², in the file's own units", group="noise"),
    ),
    Setting(
        field="noise",
        title="Noise prior",
        tip=NOISE_FORMS,
        read=_noise_prior_text,
        write=lambda setup, text: setup.having(noise=parse_noise_prior(text)),
        shown=lambda setup: _noise_kind(setup) == "prior",
        labelled=False,
        option=Option("--noise-prior", "PRIOR", f"unknown noise, under {NOISE_FORMS}", group="noise"),
    ),
    FORGETTING,
)
