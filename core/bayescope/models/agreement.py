"""Whether settings that are given with a saved belief only repeat what it already says."""

import math

import numpy as np

from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.bases.slopes import WithSlopes
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.prior import Prior
from bayescope.inference.weighted.engine import WeightedEngine
from bayescope.models.bases import parse_basis
from bayescope.models.belief import Belief
from bayescope.models.families import spec_of
from bayescope.models.kinds import AnyModel
from bayescope.models.lengths import length_text
from bayescope.models.model import Model
from bayescope.models.origin import origin_of, origin_text, per_of, x_of
from bayescope.models.process_spec import describe_process
from bayescope.models.scales import Scales

_PROBED_INPUTS = 7
_ROUNDING = 1e-9


def _numbers(process: GaussianProcess | None) -> object:
    return process and (process.kernel, process.length, process.sd)


def _same_basis(belief: Belief, wanted: Model) -> bool:
    scales = belief.record.scales or Scales()
    held = belief.basis.first if isinstance(belief.basis, WithSlopes) else belief.basis
    process = held.process
    basis = parse_basis(wanted.basis, scales, belief.record.columns, process and (process.length, process.sd))
    if _numbers(basis.process) != _numbers(process):
        return False
    if anchor := held.anchor:
        basis = basis.about(anchor.origin or 0.0, anchor.unit)
    x = np.linspace(*scales.domain, _PROBED_INPUTS)
    return basis.names == held.names and np.allclose(basis(x), held(x))


def _same_prior(belief: Belief, wanted: Model) -> bool:
    engine = belief.engine
    if not isinstance(engine, GaussianEngine | WeightedEngine):
        return False
    ours = Prior.of(wanted.prior_precision, wanted.prior_mean, engine.conversion).rows
    theirs = engine.prior.rows
    return np.allclose(ours.T @ ours, theirs.T @ theirs, rtol=_ROUNDING, atol=0)


def _same_noise(belief: Belief, wanted: Model) -> bool:
    """An sd and the precision that it stands for may differ by rounding."""
    held = belief.noise_precision
    if isinstance(held, float) and isinstance(wanted.noise, float):
        return math.isclose(held, wanted.noise, rel_tol=_ROUNDING)
    return held == wanted.noise


def _other_origin(belief: Belief, wanted: Model) -> str | None:
    columns = belief.record.columns
    held = origin_of(belief.basis, columns)
    if held is None or wanted.origin is None or x_of(held, columns) == x_of(wanted.origin, columns):
        return None
    return f"its origin is {origin_text(held)}"


def _other_fading(belief: Belief, wanted: Model) -> str | None:
    """A half-life in one unit of time and the same in another may differ by rounding."""
    columns = belief.record.columns
    held = belief.engine.fading
    given = wanted.fading_on(columns)
    if held.forgetting == given.forgetting and math.isclose(held.half_life or 0, given.half_life or 0):
        return None
    if held.half_life:
        model = belief.record.model
        written = model.half_life if isinstance(model, Model) else length_text(held.half_life, columns)
        return f"its half-life is {written}"
    return "it has no half-life" if given.half_life else f"its forgetting is {held.forgetting:g}"


def _describe_noise(belief: Belief) -> str:
    noise = belief.noise_precision
    if noise is None:
        return "each point's own"
    if isinstance(noise, NoisePrior):
        return f"learned, under a {type(noise).__name__} prior"
    return f"known, with precision {noise:g}"


def contradiction(belief: Belief, wanted: AnyModel, field: str) -> str | None:
    """What the belief has in place of one field of the `wanted` model; None if they agree."""
    if not isinstance(wanted, Model):
        held = getattr(belief.record.model, field)
        if field == "prior" and belief.record.scales:
            same = getattr(belief.engine, field) == wanted.prior_on(belief.record.scales)
            return None if same else "it was started under another prior"
        return None if held == getattr(wanted, field) else f"it was started with another {field}"
    wanted.check_origin(belief.record.columns)
    if field == "origin":
        return _other_origin(belief, wanted)
    if field == "per" and (per := per_of(belief.basis, belief.record.columns)) not in (None, wanted.per):
        return f"its slope is per {per}"
    if field == "family" and wanted.family != spec_of(belief.engine.family):
        return f"its family is {spec_of(belief.engine.family)}"
    if field == "basis" and not _same_basis(belief, wanted):
        model = belief.record.model
        title = model.basis if isinstance(model, Model) else ", ".join(belief.basis.names)
        if process := belief.basis.process:
            title += f" ({describe_process(process, belief.record.columns)})"
        return f"its basis is {title}"
    if field in ("prior_precision", "prior_mean") and not _same_prior(belief, wanted):
        return "it was started under another prior"
    if field == "noise" and not _same_noise(belief, wanted):
        return f"its noise is {_describe_noise(belief)}"
    return _other_fading(belief, wanted) if field in ("forgetting", "half_life") else None
