"""A belief in one call, for users of Python: `fit`, and the `prior_belief` of exported scripts."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, finite
from bayescope.inference.families.noise import Noise, NoisePrior, checked_noise, checked_sd
from bayescope.inference.observations import Observations, first_input
from bayescope.inference.quantity_priors import QuantityPrior
from bayescope.models import fitting
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns, Outcomes
from bayescope.models.count_arrays import holds_words, is_yes_no, read_counts, stated_size
from bayescope.models.families import columns_for
from bayescope.models.input_arrays import name_of, new_inputs, through_formula
from bayescope.models.kinds import AnyModel, default_model, for_tables
from bayescope.models.model import Model
from bayescope.models.options import OPTIONS, Value, with_options
from bayescope.models.quantity import StatedPrior, as_prior
from bayescope.models.quantity_model import GROUP_SCALES, QuantityModel
from bayescope.models.scales import Scales
from bayescope.models.setting import Setup
from bayescope.models.warp import Warp

_OUTCOME_KEYWORDS = {"trials": "proportion", "success": "proportion", "exposure": "rate"}
"""Those that say how to read outcomes, with the quantity that each is for."""
_NOISE_KEYWORDS = ("sd", "noise_sd", "noise_precision", "noise_prior")
_FLAG = re.compile(r"(?<![\w“-])--([a-z][a-z-]*)")


def prior_belief(model: AnyModel, scales: Scales, columns: Columns) -> Belief:
    """The belief before any data, with the model's basis and prior placed on these scales.

    The origin of a model that states none is 0.
    """
    if isinstance(model, Model):
        model = replace(model, origin=0.0 if model.origin is None else model.origin)
        columns = columns_for(model.family, columns)
    return fitting.prior_belief(model, scales, columns)


def _as_option(keyword: str, value: Any) -> Value:
    """A keyword's value as it would be typed, to every digit. A prior stays as it is."""
    if isinstance(value, str):
        return value
    if keyword == "basis":
        raise ValueError('write the basis as on the command line, such as "poly:2", or use Belief')
    if keyword == "prior":
        return cast(QuantityPrior, as_prior(value))
    if keyword in ("noise_precision", "noise_prior") and isinstance(value, NoisePrior):
        return value
    if keyword == "noise_precision":
        return repr(checked_noise(value))
    if isinstance(value, date | np.datetime64):
        return str(value)
    if isinstance(value, timedelta | np.timedelta64):
        length = np.timedelta64(value)
        if np.datetime_data(length.dtype)[0] in ("Y", "M"):
            length = length.astype("timedelta64[s]")  # an average one, of the same year as SECONDS has
        return f"{length / np.timedelta64(1, 's')}s"
    if np.ndim(value) > 1:
        raise ValueError(f"{keyword} takes one number or a list of them. For a precision matrix, use Belief")
    return ",".join(map(str, np.ravel(value).tolist()))


def _model(quantity: str | None, keywords: Mapping[str, Any], own_sd: bool) -> AnyModel:
    values = {
        flag: _as_option(option.keyword, keywords[option.keyword])
        for flag, option in OPTIONS.items()
        if keywords[option.keyword] is not None
    }
    try:
        return with_options(Setup(default_model(quantity)), values, own_sd)
    except ValueError as error:
        raise ValueError(_FLAG.sub(lambda flag: flag[1].replace("-", "_"), str(error))) from None


def _weights(sd: ArrayLike | None, count: int) -> Array | None:
    if sd is None:
        return None
    sds = checked_sd(sd).reshape(-1)
    if len(sds) not in (1, count):
        raise ValueError(f"x and sd differ in length: {count} and {len(sds)}")
    return np.broadcast_to(sds**-2.0, count)


def _implied_family(y: Any, keywords: Mapping[str, Any]) -> str | None:
    """That of y against x, where none is given."""
    if keywords["exposure"] is not None:
        return "poisson"
    if keywords["trials"] is not None or keywords["success"] is not None:
        return "binomial"
    if keywords["log_y"] or any(keywords[name] is not None for name in _NOISE_KEYWORDS):
        return None
    if is_yes_no(y):
        return "binomial"
    if holds_words(y):
        raise ValueError('y must be real numbers: for two words, give family="binomial"')
    return None


def _fit_curve(model: Model, x: Any, y: Any, keywords: Mapping[str, Any]) -> Belief:
    inputs, columns = new_inputs(x, np.size(y))
    sd = keywords["sd"]
    columns = columns_for(model.family, replace(columns, y=name_of(y, "y"), known_sd=sd is not None))
    if not isinstance(keywords["x_as"], str | None):
        raise ValueError('write x_as as text, such as "log(x)"')
    x_as = Warp.over(keywords["x_as"], first_input(inputs)) if keywords["x_as"] else None
    columns = replace(columns, x_as=x_as, log_y=bool(keywords["log_y"]))
    inputs = np.asarray(through_formula(inputs, columns))
    size = stated_size(columns.counts, keywords["trials"], keywords["exposure"], keywords["success"])
    if columns.counts:
        counts = read_counts(y, columns.counts, size, keywords["success"])
        columns = replace(columns, counts=counts.outcomes)
        points = Observations(inputs, counts.y, counts.size)
    else:
        own = finite(y, "y").reshape(-1)
        weights = _weights(sd, len(inputs))
        if weights is not None and columns.log_y:
            weights = weights * own**2  # the sd of ln y is that of y over y
        points = Observations(inputs, columns.model_y(own), weights)
    placed = for_tables(model, columns)
    return fitting.absorb(fitting.belief_for(placed, columns, points), points, "data")


def _fit_quantity(model: QuantityModel, y: Any, readings: Mapping[str, Any], by: Any) -> Belief:
    for name in readings:
        if _OUTCOME_KEYWORDS[name] != model.quantity:
            raise ValueError(f"{name} does not apply to a {model.quantity}")
    columns = Columns("" if by is None else name_of(by, "group"), name_of(y, "y"), outcomes=Outcomes(model.quantity))
    prior: Any = fitting.prior_belief(model, GROUP_SCALES, columns)
    return cast(Belief, prior.update(y, by=by, **readings))


def fit(
    x: Any = None,
    y: Any = None,
    basis: str | None = None,
    *,
    family: str | None = None,
    x_as: str | None = None,
    log_y: bool = False,
    origin: float | str | date | np.datetime64 | None = None,
    per: str | None = None,
    prior_mean: ArrayLike | None = None,
    prior_sd: ArrayLike | None = None,
    prior_precision: ArrayLike | None = None,
    sd: ArrayLike | None = None,
    noise_sd: float | str | None = None,
    noise_precision: Noise | None = None,
    noise_prior: NoisePrior | str | None = None,
    forgetting: float | None = None,
    half_life: float | str | timedelta | np.timedelta64 | None = None,
    quantity: str | None = None,
    prior: StatedPrior | None = None,
    trials: ArrayLike | None = None,
    exposure: ArrayLike | None = None,
    by: Any = None,
    success: object = None,
) -> Belief:
    """The posterior as the command line gives it. Each keyword is the option of the same name.

    By default that is a straight line, with a weak prior that is scaled to the data, and learned noise.

    Parameters
    ----------
    x, y : (N,) array_like
        x may hold NumPy's or pandas's dates. With `quantity`, give the outcomes alone.
        For several inputs, x is an (N, inputs) array or a DataFrame. The basis is on the first, and each other
        adds a slope or, if it holds text or categories, a weight for each group but the first to appear.
    basis : str, optional
        Such as "poly:2", "rbf:9" or "gp". Default: "poly:1".
    family : {"gaussian", "student", "student:NU", "binomial", "poisson"}, optional
        Default: "binomial" for eight rows or more of two words, or of 0 and 1, unless a noise is given.
        Otherwise "gaussian".
    x_as : str, optional
        A formula in x to fit on, such as "log(x)". Later x are still given in their own units.
    log_y : bool
        Whether to fit ln y. Later y, and predictions, are still in y's own units.
    origin : float, str or date, optional
        A polynomial's weights, and their priors, are those of x − origin. Default: 0, or the earliest date.
    per : {"second", "minute", "hour", "day", "year"}, optional
        For dates, the slope's unit.
    prior_mean, prior_sd, prior_precision : float or (M,) array_like, optional
        One for all the weights or one each, in the data's own units. An infinite sd, or a precision of 0, is flat.
    sd : float or (N,) array_like, optional
        Each point's known noise standard deviation.
    noise_sd : float or str, optional
        One known sd for all the points, or a guess at it, such as "about 0.3".
    noise_precision : float or NoisePrior, optional
        One known 1 / sd² for all the points, or a prior on it.
    noise_prior : NoisePrior or str, optional
        A prior on the noise precision, such as "gamma:1,0.1".
    forgetting : float, optional
        A point k before the newest counts this to the power k.
    half_life : float, str or timedelta, optional
        In place of that, a point counts 2^(−(largest x − x) / half_life) times. For dates it has a unit, as "30d".
    quantity : {"proportion", "rate", "mean"}, optional
        One unknown and no x. The result is a `Proportion`, a `Rate` or a `Mean`.
    prior : Beta, Gamma, Normal, Uniform, Hypotheses, DensityTable or str, optional
        That of the quantity.
    trials, exposure : float or (N,) array_like, optional
        y counts successes in so many trials, or events in so much exposure.
    by : (N,) array_like, optional
        The group of each outcome.
    success : str or number, optional
        Which of two words or numbers counts, for yes/no or a proportion.

    Returns
    -------
    Belief
    """
    keywords = dict(locals())
    if not (family or quantity) and x is not None and y is not None:
        keywords["family"] = _implied_family(y, keywords)
    model = _model(quantity, keywords, own_sd=sd is not None)
    readings = {name: keywords[name] for name in _OUTCOME_KEYWORDS if keywords[name] is not None}
    if isinstance(model, QuantityModel):
        if (x is None) == (y is None) or sd is not None or x_as or log_y:
            raise ValueError(f"a {quantity} is learned from one column of outcomes, with no x, no sd and no transform")
        return _fit_quantity(model, x if y is None else y, readings, by)
    if by is not None or (readings and (x is None or y is None)):
        raise ValueError(f"{'by' if by is not None else next(iter(readings))} goes with quantity")
    if x is None or y is None:
        raise ValueError("give both x and y, or say with quantity what one column of outcomes tells of")
    return _fit_curve(model, x, y, keywords)
