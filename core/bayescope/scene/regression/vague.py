"""How a belief is drawn that allows far more than the plot shows."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.scene.marks import Band

_WASH_OPACITY = 0.07
"""Of a band that has no edge in sight. At its usual opacity it would be a slab of colour."""
_MOST_SWEEPS = 8
"""Curves that cross the whole plot more often than this, on average, make a barcode."""


def fills(band: Band, y_span: Span) -> bool:
    """Whether both edges of the band lie beyond the plot throughout."""
    bottom, top = y_span
    return bool(band.low.max() < bottom and band.high.min() > top)


def washed_out(band: Band, y_span: Span) -> Band:
    """The band, as a faint tint if it fills the plot."""
    return replace(band, opacity=min(band.opacity, _WASH_OPACITY)) if fills(band, y_span) else band


def is_barcode(curves: Array, y_span: Span) -> bool:
    """Whether these (curves, x) values swing from below the plot to above it too often to be told apart."""
    bottom, top = y_span
    sides = (curves > top).astype(int) - (curves < bottom)
    sweeps = sum(np.count_nonzero(np.diff(side[side != 0])) for side in sides)
    return bool(sweeps > _MOST_SWEEPS * len(curves))
