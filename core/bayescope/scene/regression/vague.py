"""How a belief is drawn that allows far more than the plot shows."""

from dataclasses import replace

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Band

VAGUE_OPACITY = 0.35
"""Of the mean in a band that fills the plot, which would otherwise look like a claim."""
_WASH_OPACITY = 0.07
"""Of a band that has no edge in sight. At its usual opacity it would be a slab of colour."""
_SLIVER = 0.02
"""Of the plot's height."""
_MOST_SWEEPS = 8
"""Curves that cross the whole plot more often than this, on average, make a barcode."""


def possible_span(context: SceneContext) -> Span:
    """The part of the y axis that the function can reach: a probability or a rate has bounds."""
    least, most = context.engine.family.support
    bottom, top = (min(max(end, least), most) for end in context.y_axis.span)
    return bottom, top


def fills(band: Band, y_span: Span) -> bool:
    """Whether the band covers all but a sliver of this range, throughout."""
    bottom, top = y_span
    sliver = _SLIVER * (top - bottom)
    return bool(band.low.max() < bottom + sliver and band.high.min() > top - sliver)


def washed_out(band: Band, y_span: Span) -> Band:
    """The band, as a faint tint if it fills the plot."""
    return replace(band, opacity=min(band.opacity, _WASH_OPACITY)) if fills(band, y_span) else band


def is_barcode(curves: Array, y_span: Span) -> bool:
    """Whether these (curves, x) values swing from below the plot to above it too often to be told apart."""
    bottom, top = y_span
    sides = (curves > top).astype(int) - (curves < bottom)
    sweeps = sum(np.count_nonzero(np.diff(side[side != 0])) for side in sides)
    return bool(sweeps > _MOST_SWEEPS * len(curves))
