"""The posterior and the newest likelihood over one or two chosen weights, with the rest integrated out."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.conditional import Conditional
from bayescope.inference.posterior import Posterior


class Marginal:
    """The distribution of θ = axes @ weights, for (D, M) axes. Points θ come as a (D, P) array."""

    def __init__(self, posterior: Posterior, axes: Array) -> None:
        self.posterior = posterior
        given = posterior.conditional
        # `centre` and the lower-triangular `root` describe the Gaussian at a typical noise level.
        typical = np.atleast_1d(posterior.weights @ posterior.log_precisions)
        shift, variances = given.given(typical)
        along = axes @ given.factor
        self.centre: Array = axes @ given.centre + along @ shift[0]
        orthogonal, upper = np.linalg.qr((along * np.sqrt(variances)).T)
        signs = np.where(upper.diagonal() < 0, -1.0, 1.0)
        self.root: Array = upper.T * signs
        self._whitened = (orthogonal * signs).T / np.sqrt(variances)
        self._typical_shift, self._typical_variances = shift, variances

    def component(self, u: Array) -> tuple[Array, Array]:
        """The mean and a square root of the covariance at one log precision."""
        if not self.posterior.noise_prior:
            return self.centre, self.root
        shift, variances = self.posterior.conditional.given(u)
        root = self.root @ np.linalg.qr(np.sqrt(variances).T * self._whitened.T, mode="r").T
        return self.centre + self.root @ self._whitened @ (shift - self._typical_shift)[0], root

    def standardise(self, theta: Array) -> Array:
        z: Array = np.linalg.inv(self.root) @ (theta - self.centre[:, None])
        return z

    def log_density(self, theta: Array) -> Array:
        return self.standard_log_density(self.standardise(theta)) - float(np.log(self.root.diagonal()).sum())

    def standard_log_density(self, z: Array, nodes: tuple[Array, Array] | None = None) -> Array:
        """ln p(z), for θ = centre + root @ z. `nodes` replaces the posterior's own nodes and log weights."""
        posterior = self.posterior
        u, log_weights = nodes or (posterior.log_precisions, np.log(np.maximum(posterior.weights, 1e-300)))
        shifts, variances = posterior.conditional.given(u)
        means = (shifts - self._typical_shift) @ self._whitened.T
        roots = np.linalg.qr(np.sqrt(variances)[:, :, None] * self._whitened.T, mode="r")
        inverses = np.linalg.inv(roots).swapaxes(1, 2)
        heights = log_weights - np.log(np.abs(roots.diagonal(0, 1, 2)) * math.sqrt(2 * math.pi)).sum(axis=1)
        # Each component's exponent is linear in (z zᵀ, z, 1), so that one product gives them all.
        precisions = inverses.swapaxes(1, 2) @ inverses
        pulls = (precisions @ means[..., None])[..., 0]
        terms = np.column_stack(
            [-precisions.reshape(len(u), -1) / 2, pulls, heights - (pulls * means).sum(axis=1) / 2]
        )
        exponents = terms @ np.vstack([(z[:, None] * z).reshape(-1, z.shape[1]), z, np.ones(z.shape[1])])
        top: Array = exponents.max(axis=0)
        if len(u) == 1:
            return top
        exponents -= top
        shares = np.exp(np.maximum(exponents, -80.0, dtype=np.float32 if posterior.coarse else float))
        return np.asarray(top + np.log(shares.sum(axis=0)))

    def weights_at(self, theta: Array) -> Array:
        """The most probable weights that have the given θ."""
        given = self.posterior.conditional
        z = self.standardise(theta[:, None])[:, 0]
        weights: Array = given.centre + given.factor @ (
            self._typical_shift[0] + self._typical_variances[0] * (z @ self._whitened)
        )
        return weights


class Likelihood:
    """p(new y | θ, earlier y): what multiplies the marginal before a step to give the one after it.

    It is the ratio of the joint densities p(θ, y) after and before the step.
    """

    def __init__(self, before: Marginal, after: Marginal) -> None:
        self.before, self.after = before, after

    @classmethod
    def of(
        cls,
        before: Posterior,
        after: Posterior,
        marginal: Callable[[Posterior], Marginal],
        axes: Array,
        spans: Array,
    ) -> "Likelihood | None":
        """None while a flat prior leaves the other weights undetermined. `spans` say roughly which θ matter."""
        if not (before.conditional.determined and after.conditional.determined):
            # A factor that depends on θ alone cancels in the ratio, and can make both sides proper.
            extra = np.column_stack([axes, spans.mean(axis=1)]) / np.ptp(spans, axis=1)[:, None]
            before, after = (_anchored(posterior, extra) for posterior in (before, after))
        proper = before.conditional.determined and after.conditional.determined
        return cls(marginal(before), marginal(after)) if proper else None

    def log_value(self, theta: Array) -> Array:
        sides = self.before, self.after
        points = [side.standardise(theta) for side in sides]
        spans = [_widened(side.posterior, z) for side, z in zip(sides, points, strict=True)]
        if self._apart:
            nodes = [side.posterior.nodes_over(*span) for side, span in zip(sides, spans, strict=True)]
        else:
            # On shared nodes the ratio is an average of each node's likelihood, and grid errors cancel.
            u, joint = self.after.posterior.nodes_over(
                min(low for low, _ in spans), max(high for _, high in spans)
            )
            earlier, later = (side.posterior.conditional.log_joint(u) for side in sides)
            nodes = [(u, joint - later + earlier), (u, joint)]
        before, after = (
            side.standard_log_density(z, own) - np.log(side.root.diagonal()).sum()
            for side, z, own in zip(sides, points, nodes, strict=True)
        )
        return np.asarray(after - before)

    @property
    def _apart(self) -> bool:
        """Whether the step sharpens the noise posterior so much that one grid cannot serve both sides."""
        return bool(self.after.posterior.curvature > 4 * self.before.posterior.curvature + 4)

    def quadratic(self, centre: Array, scale: Array) -> tuple[Array, Array]:
        """H and g with ln likelihood ≈ −aᵀH a / 2 + gᵀa, for θ = centre + scale · a. Exact for known noise."""
        after = self.after.posterior
        u = np.atleast_1d(after.weights @ after.log_precisions)
        terms = []
        for side in (self.before, self.after):
            mean, root = side.component(u)
            inverse = np.linalg.inv(root / scale[:, None])
            terms.append((inverse.T @ inverse, inverse.T @ inverse @ ((mean - centre) / scale)))
        return terms[1][0] - terms[0][0], terms[1][1] - terms[0][1]


def _anchored(posterior: Posterior, extra: Array) -> Posterior:
    given = posterior.conditional
    prior = replace(given.prior, rows=np.vstack([given.prior.rows, extra]))
    return Posterior(Conditional(given.summary, prior, given.noise), posterior.coarse)


def _widened(posterior: Posterior, z: Array) -> tuple[Array, Array]:
    """The range of ln τ that matters at points z, given that weights far from the fit imply large noise."""
    low, high = posterior.span
    if not posterior.noise_prior:
        return low, high
    shift = math.log1p(float((z**2).sum(axis=0).max()) / max(2 * float(posterior.curvature), 1.0))
    return np.maximum(low - shift, posterior.noise_prior.support[0]), high
