"""The array type used throughout, and the check that turns a user's numbers into it."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Span = tuple[float, float]


def finite(values: ArrayLike, name: str) -> Array:
    """`values` as floats, or a ValueError that says which one is not a finite number."""
    try:
        if np.any(getattr(values, "_mask", False)):
            raise ValueError("some are masked or missing")
        given = np.asarray(values)
        if given.dtype.kind in "cmM":
            raise TypeError(f"it holds {given.dtype}")
        array = given.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be real numbers: {error}") from error
    # The extremes reveal any NaN or infinity without a mask as long as the data.
    extremes = array.ravel().tolist() if array.size < 16 else (array.min(), array.max())
    if not all(map(math.isfinite, extremes)):
        position = int(np.argmin(np.isfinite(array)))
        cause = "NaN" if np.isnan(array.flat[position]) else "infinity"
        raise ValueError(f"{name} must be finite, but holds {cause} at position {position}")
    return array


def padded(low: float, high: float, share: float) -> Span:
    """A range with a margin of this share of its width on each side. One of no width gets half its size."""
    margin = (high - low) * share if high - low > 1e-13 * abs(high) else abs(high) / 2 or 1.0
    return low - margin, high + margin


def check_magnitude(rows: Array) -> None:
    """Raise ValueError if the squares of these numbers could overflow."""
    if not np.abs(rows).max(initial=0.0) < 1e150:
        raise ValueError("x or y is too large for this basis: the numbers overflow")


def fading_sums(first: Array | float, terms: Array, kept: Array | float) -> Array:
    """s₀ = first and sₖ = keptₖ · sₖ₋₁ + termₖ along the first axis, in log₂ N passes.

    `kept` is one number, or has the shape of the terms.
    """
    sums = np.concatenate([np.asarray(first)[None], terms])
    factors = kept
    lag = 1
    while lag < len(sums):
        sums[lag:] += factors * sums[:-lag]
        factors = factors[lag:] * factors[:-lag] if isinstance(factors, np.ndarray) else kept ** (2 * lag)
        lag *= 2
    return sums


def union(spans: Iterable[Span | None]) -> Span:
    """The least range that holds all those that are not None."""
    lows, highs = zip(*filter(None, spans), strict=True)
    return float(min(lows)), float(max(highs))


def every(stride: int, count: int) -> Array:
    """Every `stride`-th of so many indices, and the last."""
    return np.arange(0, count + stride - 1, stride).clip(max=count - 1)
