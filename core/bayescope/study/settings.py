"""Changing a study's model through its settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bayescope.models import weight_priors
from bayescope.models.model import Model
from bayescope.models.quantity_model import prior_title
from bayescope.models.setting import Setting, Setup, SliderSetting, WeightsSetting
from bayescope.models.settings import settings_for
from bayescope.study import family_change
from bayescope.study.axes import set_axes
from bayescope.study.edits import set_known_sd
from bayescope.study.fit import Fit
from bayescope.study.study import Study
from bayescope.words import numbers_text, to_digits

_SPREADS_PER_NOISE_SD = 3
"""A guess, for as long as the points do not show the noise."""


def settings_of(study: Study) -> tuple[Setting, ...]:
    """Those of the study's model. A belief that it starts from fixes them all."""
    return () if study.start else settings_for(study.model)


def setup_of(study: Study) -> Setup[Any]:
    """What the settings show."""
    own_data = study.columns.warped or bool(study.points.count and not study.endless)
    return Setup(study.model, study.scales, study.columns, study.scales.y_spread / _SPREADS_PER_NOISE_SD, own_data)


def settings_named(study: Study, names: Sequence[str]) -> list[Setting]:
    """The settings in use that have these names, and that fit on one line. Where one is a slider, only that."""
    setup = setup_of(study)
    found: list[Setting] = []
    for name in names:
        named = [each for each in settings_of(study) if each.name == name and each.shown(setup)]
        sliders = [each for each in named if isinstance(each, SliderSetting)]
        found += sliders or [each for each in named if not isinstance(each, WeightsSetting)]
    return found


def names_at_hand(study: Study) -> dict[str, str]:
    """The names that a caption can mention, each with the title of its first control."""
    named = {each.name: settings_named(study, [each.name]) for each in settings_of(study) if not each.wide}
    return {name: settings[0].title for name, settings in named.items() if settings}


def fitted_setup(fit: Fit) -> Setup[Any]:
    """`setup_of` its study, with the size of the noise that the fit has found, if it has."""
    setup = setup_of(fit.study)
    if not fit.ready:
        return setup
    posterior = fit.posterior(fit.study.step)
    if not (posterior.noise and posterior.noise_learned and posterior.determined):
        return setup
    (median,) = posterior.noise.quantiles(np.array([0.5]))
    return replace(setup, noise_sd=to_digits(median, 3))


def reads_points(study: Study, setup: Setup[Any]) -> bool:
    """Whether `apply_setup` must read or rewrite every point."""
    models = study.model, setup.model
    return setup.columns != study.columns or len({model.family for model in models if isinstance(model, Model)}) > 1


def apply_setup(study: Study, setup: Setup[Any]) -> Study:
    """The study with what a setting has written."""
    if (setup.columns.x_as, setup.columns.log_y) != (study.columns.x_as, study.columns.log_y):
        return set_axes(study, setup.model, setup.columns.x_as, setup.columns.log_y)
    changed = (
        family_change.set_family(study, setup.model)
        if isinstance(setup.model, Model)
        else replace(study, model=setup.model)
    )
    if setup.columns.known_sd == changed.columns.known_sd:
        return changed
    return set_known_sd(changed, setup.noise_sd if setup.columns.known_sd else None)


def set_basis(study: Study, spec: str) -> Study:
    """The study under another basis, with as much of its prior as carries over."""
    return apply_setup(study, weight_priors.set_basis(setup_of(study), spec))


def describe_model(study: Study) -> str:
    """What the settings do not show: the belief that fixes them, or the scales that the prior is on."""
    basis = study.engine.basis
    if study.start:
        model = study.start.record.model
        described = model.title if model else f"{basis.size} weights"
        return (
            f"The prior is a belief ({described}) that has absorbed {study.start.count:,} points. It fixes the model."
        )
    if not study.model.scaled:
        return ""
    scales = study.scales
    if not isinstance(study.model, Model):
        return f"On the scale of the data: {prior_title(study.model.prior_on(scales))}"
    low, high = map(study.transform_for(0).brief, scales.domain)
    if link := study.engine.family.link:
        return _with_numbers(f"The weights are those of the {link}. Scaled to x from {low} to {high}", study.model)
    centre = f"about {scales.y_centre:.4g} " if basis.intercept else ""
    text = f"Scaled to x from {low} to {high}; y {centre}in units of {scales.y_size(basis.intercept):.3g}"
    return _with_numbers(text, study.model)


def _with_numbers(text: str, model: Model) -> str:
    if model.weak:
        return text
    text += f". On those scales, α is {numbers_text(model.prior_precision)}"
    return f"{text} and the mean {numbers_text(model.prior_mean)}" if any(model.prior_mean) else text


def with_model_of(earlier: Study, study: Study) -> Study:
    """`study` with the basis and the fading of `earlier`, which are what can make a model slow to fit."""
    old = earlier.model
    new = study.model
    half_life = {"half_life": old.half_life} if isinstance(old, Model) and isinstance(new, Model) else {}
    restored = Setup(new).having(forgetting=old.forgetting, **half_life).model
    if isinstance(old, Model) and isinstance(restored, Model):
        carried = weight_priors.set_basis(setup_of(earlier), restored.basis).model
        untouched = (carried.prior_precision, carried.prior_mean) == (restored.prior_precision, restored.prior_mean)
        restored = weight_priors.set_basis(replace(setup_of(study), model=restored), old.basis).model
        if untouched:
            # The prior has not been edited since, so what the other basis could not hold of it comes back.
            restored = replace(restored, prior_precision=old.prior_precision, prior_mean=old.prior_mean)
    return replace(study, model=restored)
