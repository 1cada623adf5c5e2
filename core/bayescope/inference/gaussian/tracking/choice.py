"""Which tracker serves a posterior."""

from bayescope.inference.bases.basis import Basis
from bayescope.inference.fading import Fading
from bayescope.inference.families.noise import NoisePrior
from bayescope.inference.gaussian.grid import NoiseGrid
from bayescope.inference.gaussian.tracking.known import PotterTracker
from bayescope.inference.gaussian.tracking.learned import KalmanTracker
from bayescope.inference.gaussian.tracking.nodes import NoiseNodes
from bayescope.inference.tracker import Tracker


def tracker_for(basis: Basis, grid: NoiseGrid, fading: Fading, scores: bool) -> Tracker | None:
    """One that starts from a determined posterior; None if none would be exact. `scores` is whether to find those."""
    conditional = grid.conditional
    noise = NoiseNodes.around(grid, bool(fading)) if isinstance(conditional.noise, NoisePrior) else conditional.noise
    if noise is None:
        return None
    if not fading:
        if isinstance(noise, NoiseNodes):
            return KalmanTracker.start(basis, conditional, noise)
        return PotterTracker.start(basis, conditional, noise)
    # These two need SciPy.
    from bayescope.inference.gaussian.tracking.faded import CholeskyTracker
    from bayescope.inference.gaussian.tracking.faded_learned import EigenTracker

    if isinstance(noise, NoiseNodes):
        return EigenTracker.start(basis, conditional, noise, fading, scores)
    return CholeskyTracker.start(basis, conditional, noise, fading, scores)
