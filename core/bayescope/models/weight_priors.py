"""The forms that a prior on the weights can take, and changing between them without losing what was stated."""

from collections import Counter
from dataclasses import fields, replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.basis import Basis
from bayescope.models.model import KeptPrior, Model
from bayescope.models.process_spec import tidy_spec
from bayescope.models.scaled_prior import WEAK, units_of
from bayescope.models.setting import Setup
from bayescope.words import to_digits

AUTOMATIC = "automatic"
SCALED = "scaled"
"""The automatic prior, after tuning or a saved study has made it other than weak."""
BY_WEIGHT = "weights"
SHARED = "shared"
_START_DIGITS = 2
_LINK_SIZE = 0.5
"""Stands for the size of y, where the function is its log odds or its logarithm."""
_KEPT_FIELDS = [field.name for field in fields(KeptPrior)]


def form_of(prior: Model | KeptPrior) -> str:
    """AUTOMATIC, SCALED, BY_WEIGHT or SHARED."""
    if prior.scaled:
        return AUTOMATIC if (prior.prior_precision, prior.prior_mean) == ((WEAK,), (0.0,)) else SCALED
    return BY_WEIGHT if prior.by_weight else SHARED


def basis_of(setup: Setup[Model]) -> Basis:
    """The model's basis, on the setup's scales."""
    return setup.model.basis_on(setup.scales, setup.columns)


def for_each_weight(values: tuple[float, ...], basis: Basis) -> Array:
    """One number for each weight, from one for all or one each."""
    return np.broadcast_to(values, len(basis.names)).astype(float)


def stating(setup: Setup[Model], mean: Array, precision: Array) -> Setup[Model]:
    """With this mean and precision for each weight, in the data's own units."""
    return setup.having(
        prior_mean=tuple(mean.tolist()), prior_precision=tuple(precision.tolist()), scaled=False, by_weight=True
    )


def weak_rows(setup: Setup[Model]) -> tuple[Array, Array]:
    """Round means and precisions for the weights, each as wide as under the automatic prior."""
    basis = basis_of(setup)
    scales = setup.scales
    quantity = setup.model.kind.quantity
    sizes, centre = units_of(basis, quantity, scales)
    with np.errstate(all="ignore"):
        sds = np.linalg.norm(basis.conversion()[:, : len(sizes)] * sizes, axis=1) * WEAK**-0.5
        precision = np.array([to_digits(sd, _START_DIGITS) for sd in sds]) ** -2
    places = _START_DIGITS - 1 - (0 if quantity else int(np.floor(np.log10(scales.y_spread))))
    return basis.constant[: len(sizes)] * round(centre, places), precision


def _numbered_names(basis: Basis) -> list[tuple[str, int]]:
    """Each weight's name, and how many times it has come so far, since the parts of a sum may share names."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in basis.names:
        seen[name] += 1
        numbered.append((name, seen[name]))
    return numbered


def set_basis(setup: Setup[Model], spec: str) -> Setup[Model]:
    """Under another basis, with as much of the prior as carries over.

    Rows for each weight stay with the weights of the same name, and new weights start weak.
    Several precisions cannot carry over to another number of weights, and the largest does.
    """
    model = setup.model
    changed = setup.having(basis=tidy_spec(spec))
    old = basis_of(setup)
    new = basis_of(changed)
    if not new.process:
        changed = changed.having(found=None)
    if old.names == new.names:
        return changed
    if form_of(model) == BY_WEIGHT:
        mean, precision = weak_rows(changed)
        places = {name: place for place, name in enumerate(_numbered_names(old))}
        for index, name in enumerate(_numbered_names(new)):
            if name in places:
                mean[index] = for_each_weight(model.prior_mean, old)[places[name]]
                precision[index] = for_each_weight(model.prior_precision, old)[places[name]]
        return stating(changed, mean, precision)
    if len(new.names) == len(old.names):
        return changed
    shared_mean = model.prior_mean if len(model.prior_mean) == 1 else (0.0,)
    return changed.having(prior_precision=(max(model.prior_precision),), prior_mean=shared_mean)


def set_per(setup: Setup[Model], unit: str) -> Setup[Model]:
    """With the slope per another unit of time. Rows for each weight are converted, so that they say the same."""
    changed = setup.having(per=unit.strip().lower())
    if not (setup.columns.time_unit and form_of(setup.model) == BY_WEIGHT):
        return changed
    old = basis_of(setup)
    new = basis_of(changed)
    if not (old.anchor and new.anchor):
        return changed
    factors = (new.anchor.unit / old.anchor.unit) ** old.powers
    mean = for_each_weight(setup.model.prior_mean, old) * factors
    return stating(changed, mean, for_each_weight(setup.model.prior_precision, old) / factors**2)


def _restored(setup: Setup[Model], prior: KeptPrior) -> Setup[Model]:
    """A prior in the data's units comes back with the origin and the unit that it was stated in."""
    model = setup.model
    if prior.scaled:
        prior = replace(prior, origin=model.origin, per=model.per)
    return set_basis(setup.having(**vars(prior)), model.basis)


def _started(setup: Setup[Model], form: str) -> Setup[Model]:
    """A first prior of some form: weak, or the one α written out for each weight."""
    model = setup.model
    if form == BY_WEIGHT:
        return stating(setup, *weak_rows(setup)) if model.scaled else setup.having(by_weight=True)
    size = _LINK_SIZE if model.kind.quantity else setup.scales.y_size(False)
    precision = WEAK if form == AUTOMATIC else to_digits(WEAK / size**2, 2)
    return setup.having(scaled=form == AUTOMATIC, by_weight=False, prior_precision=(precision,), prior_mean=(0.0,))


def set_form(setup: Setup[Model], form: str) -> Setup[Model]:
    """With a prior of another form, about the origin that is in sight. The present one is kept for later."""
    if form == form_of(setup.model):
        return setup
    model = setup.model.pinned(setup.scales, setup.columns)
    present = KeptPrior(**{name: getattr(model, name) for name in _KEPT_FIELDS})
    kept = {form_of(prior): prior for prior in (*model.kept_priors, present) if form_of(prior) != AUTOMATIC}
    earlier = kept.pop(form, None)
    setup = replace(setup, model=replace(model, kept_priors=tuple(kept.values())))
    return _restored(setup, earlier) if earlier else _started(setup, form)
