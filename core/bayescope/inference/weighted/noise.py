"""The scale of Student's noise, from weighted nodes."""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.distribution import LEVEL
from bayescope.inference.estimates import Estimate
from bayescope.inference.posterior import NoisePosterior
from bayescope.inference.weighted.marginal import Sampled
from bayescope.inference.weighted.nodes import Nodes

_CURVE_SHARES = (1e-4, 1 - 1e-4)
_CURVE_POINTS = 257


class SampledNoise(NoisePosterior):
    """A learned scale σ. E[σᵖ] is a meaningful number for p below `tail`, and none is unless it is `usable`."""

    learned = True

    def __init__(self, nodes: Nodes, name: str, tail: float, usable: bool) -> None:
        self.name = name
        self._logs = Sampled(np.zeros(1), -nodes.u[None] / 2, nodes.masses, nodes.peaks)
        self._tail = tail
        self._usable = usable

    @property
    def typical_sd(self) -> float:
        return math.exp(self._logs.mean.item())

    def quantiles(self, shares: Array) -> Array:
        return np.asarray(np.exp(self._logs.quantiles(shares.tolist())[:, 0]))

    def curve(self) -> tuple[Array, Array]:
        low, high = self._logs.quantiles(_CURVE_SHARES)[:, 0]
        logs = np.linspace(low, high, _CURVE_POINTS)
        return np.exp(logs), np.exp(self._logs.log_density(logs) - logs)

    def estimate(self, level: float = LEVEL) -> Estimate:
        if not self._usable:
            return Estimate(self.name)
        (scales,) = np.exp(self._logs.offsets)
        mean = float(self._logs.node_masses @ scales)
        sd = math.sqrt(self._logs.node_masses @ (scales - mean) ** 2)
        values, densities = self.curve()
        mode = float(values[densities.argmax()])
        return self._estimate(mean if self._tail > 1 else None, sd if self._tail > 2 else None, mode, level)
