"""The settings of a regression's prior, and of the origin about which it is stated."""

import numpy as np

from bayescope.models.columns import SECONDS
from bayescope.models.model import Model
from bayescope.models.noise_settings import y_unit
from bayescope.models.origin import origin_of, origin_text, parse_origin, per_of
from bayescope.models.setting import (
    ChoiceSetting,
    Option,
    Setting,
    Setup,
    SliderSetting,
    WeightRow,
    WeightsSetting,
    sd_remark,
)
from bayescope.models.weight_priors import (
    AUTOMATIC,
    BY_WEIGHT,
    SCALED,
    SHARED,
    basis_of,
    for_each_weight,
    form_of,
    set_form,
    set_per,
    stating,
)
from bayescope.models.weight_titles import weight_titles
from bayescope.words import numbers_text, parse_number, parse_numbers

_FORMS = {
    AUTOMATIC: "Automatic, weak",
    SCALED: "Automatic, tuned",
    BY_WEIGHT: "Mean ± sd of each",
    SHARED: "One α for all",
}
_FLAT = ("flat", "inf", "∞")


def _is_offered(setup: Setup[Model], form: str) -> bool:
    return form != SCALED or SCALED in [form_of(setup.model), *map(form_of, setup.model.kept_priors)]


def _is_shared(setup: Setup[Model]) -> bool:
    return form_of(setup.model) == SHARED


def _state_origin(setup: Setup[Model], text: str) -> Setup[Model]:
    return setup.having(origin=parse_origin(text))


def _set_origin(setup: Setup[Model], text: str) -> Setup[Model]:
    """No text gives the default, which then stays put."""
    model = (_state_origin(setup, text) if text.strip() else setup.having(origin=None)).model
    model.check_origin(setup.columns)
    return setup.having(origin=model.origin_on(setup.scales, setup.columns))


def _precision_of(sd_text: str) -> float:
    if sd_text.strip().lower() in _FLAT:
        return 0.0
    sd = parse_number(sd_text)
    if not 1e-100 <= sd <= 1e100:
        raise ValueError("a prior sd must be above 0, between 1e-100 and 1e100. For no prior at all, write flat")
    return sd**-2


def _sd_text(precision: float) -> str:
    return f"{precision**-0.5:.6g}" if precision else _FLAT[0]


def _rows(setup: Setup[Model]) -> list[WeightRow]:
    basis = basis_of(setup)
    means = [f"{mean:z.12g}" for mean in for_each_weight(setup.model.prior_mean, basis)]
    sds = map(_sd_text, for_each_weight(setup.model.prior_precision, basis))
    return list(map(WeightRow, weight_titles(basis, setup.columns), means, sds))


def _set_row(setup: Setup[Model], index: int | None, field: str, value: float) -> Setup[Model]:
    basis = basis_of(setup)
    prior = {name: for_each_weight(getattr(setup.model, f"prior_{name}"), basis) for name in ("mean", "precision")}
    prior[field][np.s_[:] if index is None else index] = value
    return stating(setup, prior["mean"], prior["precision"])


def _slide_prior(setup: Setup[Model], largest: float) -> Setup[Model]:
    """Precisions that differ between weights keep their ratios."""
    old = setup.model.prior_precision
    if not max(old):
        return setup.having(prior_precision=(largest,))
    return setup.having(prior_precision=tuple(largest * (value / max(old)) for value in old))


def _state_precision(setup: Setup[Model], precision: tuple[float, ...], by_weight: bool) -> Setup[Model]:
    """In the data's own units, so that a mean on scaled weights no longer applies."""
    mean = (0.0,) if setup.model.scaled else setup.model.prior_mean
    return setup.having(prior_precision=precision, prior_mean=mean, scaled=False, by_weight=by_weight)


def _state_mean(setup: Setup[Model], text: str) -> Setup[Model]:
    if setup.model.scaled:
        raise ValueError("--prior-mean needs --prior-precision or --prior-sd, which say how sure of it you are")
    return setup.having(prior_mean=parse_numbers(text))


PRIOR_SETTINGS: tuple[Setting, ...] = (
    Setting(
        field="origin",
        title="Origin",
        tip="The x at which the level is stated, in the prior, the plots and the tables",
        read=lambda setup: origin_text(origin_of(basis_of(setup), setup.columns) or 0.0),
        write=_set_origin,
        shown=lambda setup: origin_of(basis_of(setup), setup.columns) is not None,
        option=Option(
            "--origin",
            "X",
            "a polynomial's weights, and their priors, are those of x - X (default: 0, or for dates the earliest x)",
            _state_origin,
        ),
    ),
    ChoiceSetting(
        field="per",
        title="Slope per",
        tip="The unit of time of the slope",
        choices={unit: unit for unit in SECONDS},
        read=lambda setup: per_of(basis_of(setup), setup.columns) or "",
        write=set_per,
        shown=lambda setup: per_of(basis_of(setup), setup.columns) is not None,
        option=Option(
            "--per", "UNIT", f"for dates, the slope's unit: {', '.join(SECONDS)} (default: suits their span)"
        ),
    ),
    ChoiceSetting(
        field="prior",
        title="Prior",
        tip="What is believed about the weights before any data. Each choice keeps what you typed under it",
        choices=_FORMS,
        offered=_is_offered,
        read=lambda setup: form_of(setup.model),
        write=set_form,
    ),
    WeightsSetting(
        field="prior_precision",
        title="Prior of each weight",
        tip="In the data's own units. A weight lies within two sds of its mean with probability 95%. An sd may be flat",
        read=lambda setup: ", ".join(map(_sd_text, setup.model.prior_precision)),
        write=lambda setup, text: _state_precision(setup, tuple(map(_precision_of, text.split(","))), by_weight=True),
        rows=_rows,
        write_mean=lambda setup, index, text: _set_row(setup, index, "mean", parse_number(text)),
        write_sd=lambda setup, index, text: _set_row(setup, index, "precision", _precision_of(text)),
        shown=lambda setup: form_of(setup.model) == BY_WEIGHT,
        option=Option(
            "--prior-sd", "S[,S…]", "one sd, or one per weight, in the file's own units; or flat", group="prior"
        ),
    ),
    SliderSetting(
        field="prior_precision",
        title="Prior precision α",
        tip="How sure the prior is: 1 / sd², in the data's own units. Type one number or one per weight; 0 is flat",
        read=lambda setup: numbers_text(setup.model.prior_precision),
        write=lambda setup, text: _state_precision(setup, parse_numbers(text), by_weight=False),
        values=lambda setup: setup.model.prior_precision,
        natural=lambda setup: y_unit(setup) ** -2,
        slide=_slide_prior,
        remark=lambda setup: sd_remark(setup.model.prior_precision),
        shown=_is_shared,
        option=Option("--prior-precision", "A[,A…]", "as --prior-sd, but 1 / sd²; 0 is flat", group="prior"),
    ),
    Setting(
        field="prior_mean",
        title="Prior mean",
        tip="One number, or one per weight with commas between",
        read=lambda setup: numbers_text(setup.model.prior_mean),
        write=lambda setup, text: setup.having(prior_mean=parse_numbers(text)),
        shown=_is_shared,
        option=Option("--prior-mean", "M[,M…]", "goes with --prior-sd or --prior-precision (default: 0)", _state_mean),
    ),
)
