"""A Gaussian prior on the weights, kept as rows of pseudo-observations."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, check_magnitude, finite

_LEAST_PRECISION = 1e-300


@dataclass(frozen=True, eq=False)
class Prior:
    """ln p(v) = log_det − |L v − L m|² / 2 + constant, where `rows` is [L, L m] and v weights the features.

    Each of the `flat` directions in which the prior is exactly flat is a row of zeros.
    """

    rows: Array
    flat: int
    log_det: float

    @classmethod
    def of(cls, precision: ArrayLike, mean: ArrayLike, conversion: Array) -> "Prior":
        """The prior under which the weights `conversion @ v` are N(mean, precision⁻¹).

        Parameters
        ----------
        precision : float, (M,) or (M, M) array_like
            0 is exactly flat.
        mean : float or (M,) array_like
        conversion : (M, M + latent) array
            From `Basis.conversion`. Any latent weights are standard normal.
        """
        size, total = conversion.shape
        centre = finite(mean, "prior_mean")
        if centre.shape not in ((), (1,), (size,)):
            raise ValueError(f"the prior mean needs one number or {size}, one per weight, not {centre.size}")
        if not (np.isfinite(conversion).all() and conversion.diagonal().all()):
            raise ValueError("the powers of x overflow in these units: lower the degree, or rescale x")
        root = _root(finite(precision, "prior_precision"), size)
        flat = int((~root.any(axis=1)).sum())
        log_det = 0.0 if flat else np.linalg.slogdet(root)[1] + np.log(np.abs(conversion.diagonal())).sum()
        with np.errstate(over="ignore", invalid="ignore"):
            rows = np.column_stack([root @ conversion, root @ (centre + np.zeros(size))])
        if not np.abs(rows).max() < 1e150:
            raise ValueError("the prior's precision or mean is too large: the numbers overflow")
        latent = np.eye(total - size, total + 1, size)
        return cls(np.vstack([rows, latent]), flat, float(log_det))

    def check(self, size: int) -> None:
        """Raise ValueError unless this is a sound prior on so many weights. For saved files."""
        check_magnitude(self.rows)
        if self.rows.shape != (size, size + 1) or self.flat != (~self.rows[:, :-1].any(axis=1)).sum():
            raise ValueError("its prior does not match its basis")

    def _root(self, conversion: Array) -> Array:
        """L, for the weights `conversion @ v`."""
        size = len(conversion)
        return np.asarray(np.linalg.solve(conversion[:, :size].T, self.rows[:size, :size].T).T)

    def precision(self, conversion: Array) -> Array:
        """The precision matrix of the weights `conversion @ v`."""
        root = self._root(conversion)
        return np.asarray(root.T @ root)

    def centre(self, conversion: Array) -> Array:
        """The mean of the same weights, with 0 in any direction in which the prior is flat."""
        root = self._root(conversion)
        lengths = np.maximum(np.linalg.norm(root, axis=1), 1e-300)
        targets = self.rows[: len(root), -1]
        return np.asarray(np.linalg.lstsq(root / lengths[:, None], targets / lengths, rcond=1e-9)[0])

    def scaled(self, factor: float) -> "Prior":
        """The same mean, with the precision multiplied by `factor`."""
        if not 0 < factor < np.inf:
            raise ValueError("the prior precision lies too far from the data's scale: start from a milder one")
        growth = (len(self.rows) - self.flat) * float(np.log(factor)) / 2
        return Prior(self.rows * np.sqrt(factor), self.flat, self.log_det + growth)


def _root(precision: Array, size: int) -> Array:
    """L with LᵀL = precision."""
    if precision.shape not in ((), (1,), (size,), (size, size)):
        raise ValueError(
            f"the prior needs one sd or precision, {size} (one per weight), or a {size} × {size} precision matrix, "
            f"not {' × '.join(map(str, precision.shape))}"
        )
    diagonal = precision.diagonal() if precision.ndim == 2 else precision + np.zeros(size)
    if diagonal.min() < 0:
        raise ValueError("the prior precision must not be negative")
    if diagonal[diagonal > 0].min(initial=1.0) < _LEAST_PRECISION:
        raise ValueError(f"a prior precision below {_LEAST_PRECISION:g} has no finite variance: use 0 for a flat prior")
    if precision.ndim < 2:
        return np.diag(np.sqrt(diagonal))
    # On a unit diagonal, "zero to rounding" means the same for weights in any units.
    scale = np.sqrt(np.where(diagonal > 0, diagonal, 1.0))
    unit = precision / np.outer(scale, scale)
    if np.abs(unit - unit.T).max() > 1e-6:
        raise ValueError("the prior precision matrix must be symmetric")
    values, vectors = np.linalg.eigh((unit + unit.T) / 2)
    if values[0] < -1e-12 * size:
        raise ValueError("the prior precision matrix must be positive semi-definite: it has a negative eigenvalue")
    values[values < 4 * size * np.finfo(float).eps] = 0.0
    root: Array = np.sqrt(values)[:, None] * vectors.T * np.sqrt(diagonal)
    return root
