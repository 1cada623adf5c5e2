"""Whether settings that are given with a saved belief only repeat what it already says."""

import numpy as np

from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.prior import Prior
from bayescope.models.belief import Belief
from bayescope.models.kinds import AnyModel
from bayescope.models.model import Model, parse_basis
from bayescope.models.scales import Scales

_PROBED_INPUTS = 7


def _same_basis(belief: Belief, wanted: Model) -> bool:
    scales = belief.record.scales or Scales()
    basis = parse_basis(wanted.basis, scales, belief.record.columns)
    x = np.linspace(*scales.domain, _PROBED_INPUTS)
    return basis.names == belief.basis.names and np.allclose(basis(x), belief.basis(x))


def _same_prior(belief: Belief, wanted: Model) -> bool:
    engine = belief.engine
    if not isinstance(engine, GaussianEngine):
        return False
    ours = Prior.of(wanted.prior_precision, wanted.prior_mean, engine.conversion).rows
    theirs = engine.prior.rows
    return np.allclose(ours.T @ ours, theirs.T @ theirs, rtol=1e-9, atol=0)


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
    if field == "basis" and not _same_basis(belief, wanted):
        model = belief.record.model
        return f"its basis is {model.title if model else ', '.join(belief.basis.names)}"
    if field in ("prior_precision", "prior_mean") and not _same_prior(belief, wanted):
        return "it was started under another prior"
    if field == "noise" and wanted.noise != belief.noise_precision:
        return f"its noise is {_describe_noise(belief)}"
    if field == "forgetting" and wanted.forgetting != belief.engine.forgetting:
        return f"its forgetting is {belief.engine.forgetting:g}"
    return None
