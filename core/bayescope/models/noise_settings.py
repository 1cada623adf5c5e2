"""The settings of Gaussian noise, which a regression and a mean share."""

from dataclasses import replace
from typing import Any

from bayescope.inference.families.noise import (
    Gamma,
    LogUniform,
    Noise,
    NoisePrior,
    Tabulated,
    checked_noise,
    checked_sd,
)
from bayescope.models.model import Model
from bayescope.models.setting import ChoiceSetting, Option, Setting, Setup, SliderSetting, sd_remark
from bayescope.words import numbers_text, parse_number, parse_numbers, to_digits

_NOISES = {
    "learned": "Learned",
    "about": "Learned, from a guess",
    "known": "Known",
    "prior": "Learned, own prior",
    "each": "Each point's own sd",
}
_ABOUT = ("about", "~", "≈")
_GUESS_SHAPE = 2.0
"""A guess at the sd is worth four points. The sd is then between 0.6 and 2.9 times the guess, with probability 95%."""
_NATURAL_PRECISION = 10
"""In units of the spread of y."""
NOISE_FORMS = "gamma:SHAPE,RATE, loguniform:LOW_SD,HIGH_SD or table:LOG_PRECISION,LOG_DENSITY,…"


def parse_noise_prior(spec: str) -> NoisePrior:
    """A noise prior in one of the NOISE_FORMS."""
    name, _, rest = spec.lower().partition(":")
    numbers = parse_numbers(rest) if rest else ()
    if name == "table" and numbers:
        return Tabulated(numbers[::2], numbers[1::2])
    if name not in ("gamma", "loguniform") or len(numbers) != 2:
        raise ValueError(f"“{spec}” is not a noise prior: use {NOISE_FORMS}")
    return Gamma(*numbers) if name == "gamma" else LogUniform(*numbers)


def noise_prior_spec(prior: NoisePrior) -> str:
    """The inverse of `parse_noise_prior`."""
    if isinstance(prior, Gamma):
        return f"gamma:{prior.shape:.6g},{prior.rate:.6g}"
    if isinstance(prior, LogUniform):
        return f"loguniform:{prior.low:.6g},{prior.high:.6g}"
    if isinstance(prior, Tabulated):
        rows = zip(prior.log_precision, prior.log_densities, strict=True)
        return "table:" + ",".join(f"{log_precision:.12g},{log_density:.12g}" for log_precision, log_density in rows)
    return type(prior).__name__


def _guess(sd: float) -> Gamma:
    return Gamma(_GUESS_SHAPE, _GUESS_SHAPE * sd**2)


def _kind_of(noise: Noise | None) -> str:
    if noise is None:
        return "learned"
    if isinstance(noise, Gamma) and noise.shape == _GUESS_SHAPE:
        return "about"
    return "prior" if isinstance(noise, NoisePrior) else "known"


def _kind(setup: Setup[Any]) -> str:
    return "each" if setup.columns.known_sd else _kind_of(setup.model.noise)


def _stated_sd(noise: Noise | None) -> float | None:
    """The sd that is known or guessed."""
    if isinstance(noise, Gamma) and _kind_of(noise) == "about":
        return float((noise.rate / noise.shape) ** 0.5)
    return None if noise is None or isinstance(noise, NoisePrior) else float(noise**-0.5)


def with_noise(setup: Setup[Any], noise: Noise | None) -> Setup[Any]:
    """With this noise. One of another kind is kept, for when that kind is chosen again."""
    model = setup.model
    kept = {_kind_of(each): each for each in (*model.kept_noises, model.noise) if each is not None}
    kept.pop(_kind_of(noise), None)
    return setup.having(noise=noise, kept_noises=tuple(kept.values()))


def _set_kind(setup: Setup[Any], kind: str) -> Setup[Any]:
    """With what was last stated of that kind, or else from the noise as it is stated or seems to be."""
    if kind == _kind(setup):
        return setup
    model = setup.model
    sd = _stated_sd(model.noise) or to_digits(setup.noise_sd, 3)
    starts: dict[str, Noise] = {"known": sd**-2, "about": _guess(sd), "prior": Gamma(1.0, to_digits(sd**2, 3))}
    starts |= {_kind_of(each): each for each in model.kept_noises}
    return replace(with_noise(setup, starts.get(kind)), columns=replace(setup.columns, known_sd=kind == "each"))


def _sd_text(setup: Setup[Any]) -> str:
    text = f"{_stated_sd(setup.model.noise):.6g}"
    return f"about {text}" if _kind(setup) == "about" else text


def _state_sd(setup: Setup[Any], text: str) -> Setup[Any]:
    text = text.strip().lower()
    about = next((word for word in _ABOUT if text.startswith(word)), "")
    sd = float(checked_sd(parse_number(text.removeprefix(about))))
    if not 1e-50 <= sd <= 1e50:
        raise ValueError("the noise sd must lie between 1e-50 and 1e50")
    return with_noise(setup, _guess(sd) if about else sd**-2)


def _set_sd(setup: Setup[Any], text: str) -> Setup[Any]:
    """A bare number that is typed over a guess is a new guess."""
    bare = not text.strip().lower().startswith(_ABOUT)
    return _state_sd(setup, f"about {text}" if bare and _kind(setup) == "about" else text)


def _has_noise(setup: Setup[Any]) -> bool:
    model = setup.model
    return model.kind.quantity is None if isinstance(model, Model) else bool(model.quantity == "mean")


def _by_precision(setup: Setup[Any]) -> bool:
    """Whether the noise is known and shown as β, which it is beside a prior that is shown as α."""
    model = setup.model
    return _kind(setup) == "known" and isinstance(model, Model) and not (model.scaled or model.by_weight)


def y_unit(setup: Setup[Model]) -> float:
    """The size of the function, by which sliders are centred."""
    if setup.model.kind.quantity:
        return 1.0
    return setup.scales.y_size(setup.model.basis_on(setup.scales, setup.columns).intercept)


NOISE_SETTINGS: tuple[Setting, ...] = (
    ChoiceSetting(
        field="noise",
        title="Noise",
        tip="Whether the scatter of the points is known, or learned from them",
        choices=_NOISES,
        offered=lambda setup, kind: kind != "each" or isinstance(setup.model, Model),
        read=_kind,
        write=_set_kind,
        shown=_has_noise,
    ),
    Setting(
        field="noise",
        title="Noise sd",
        tip="How far one point typically lies from the truth: 0.3 if that is known, or “about 0.3” for a guess",
        read=_sd_text,
        write=_set_sd,
        shown=lambda setup: _kind(setup) in ("known", "about") and not _by_precision(setup),
        option=Option(
            "--noise-sd",
            "S",
            "known noise, as a standard deviation in the file's own units; or a guess, as 'about 0.3'",
            _state_sd,
            group="noise",
        ),
    ),
    SliderSetting(
        field="noise",
        title="Noise precision β",
        tip="How exact each point is taken to be: 1 / sd²",
        read=lambda setup: numbers_text((setup.model.noise,)),
        write=lambda setup, text: with_noise(setup, checked_noise(parse_number(text))),
        values=lambda setup: (setup.model.noise,),
        natural=lambda setup: _NATURAL_PRECISION * y_unit(setup) ** -2,
        slide=lambda setup, value: setup.having(noise=value),
        remark=lambda setup: sd_remark((setup.model.noise,)),
        shown=_by_precision,
        option=Option("--noise-precision", "B", "known noise: 1 / sd², in the file's own units", group="noise"),
    ),
    Setting(
        field="noise",
        title="Noise prior",
        tip=NOISE_FORMS,
        read=lambda setup: noise_prior_spec(setup.model.noise),
        write=lambda setup, text: with_noise(setup, parse_noise_prior(text)),
        shown=lambda setup: _kind(setup) == "prior",
        labelled=False,
        option=Option("--noise-prior", "PRIOR", f"unknown noise, under {NOISE_FORMS}", group="noise"),
    ),
)
