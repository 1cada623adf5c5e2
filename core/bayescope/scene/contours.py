"""Distributions over two parameters, turned into fields and contours.

One whose contours are nearly ellipses is followed along a few rays from its centre. Any other is a `Relief`.
"""

from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.posterior import Joint
from bayescope.scene.relief import Relief
from bayescope.scene.shapes import NORMAL_EXTENT, HeatMap, cell_centres

_INNER_LEVEL = 0.5
_FAINTEST = -5.3
"""The logarithm of a 200th of the peak, below which any density is too faint to see."""
_NARROW_EXTENT = 4.5
"""A field that reaches no farther, in sds, needs only the coarser grid."""
_COARSE_SIDE = 23
_FINE_SIDE = 45
_ALIKE = 0.01
"""Rays count as one if the cube roots of their densities, which weigh the tails too, differ by less."""

_ANGLES = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_RAY_ANGLES = slice(None, -1, 6)
_RAYS = _ANGLES[_RAY_ANGLES]
_STRETCH = np.linspace(0, 5.5, 46)
"""The arcsinh of each radius along a ray. They reach to 120 sds, for the heaviest tails."""
_RADII = np.sinh(_STRETCH)
_POLAR = (_CIRCLE[:, _RAY_ANGLES, None] * _RADII).reshape(2, -1)


class Contours(NamedTuple):
    """The densest regions that hold given shares of a distribution's mass.

    Attributes
    ----------
    x, y : (outlines, angles) array
        Their closed outlines, from the innermost level to the outermost.
    outer : int
        How many of them belong to the outermost.
    extent : float or Relief
        The standardised radius beyond which the density is too faint to see, or else the density itself.
    """

    x: Array
    y: Array
    outer: int
    extent: float | Relief


def _ray_heights(joint: Joint) -> Array:
    """The log density over that at the centre, made to fall along each ray. A row for each ray, or one for all."""
    heights = joint.standard_log_density(_POLAR).reshape(len(_RAYS), -1)
    heights = np.minimum.accumulate(heights - heights[:, :1], axis=1)
    alike = np.ptp(np.exp(heights / 3), axis=0).max() < _ALIKE
    return heights[:1] if alike else heights


def _ray_crossings(heights: Array, shares: Array) -> Array:
    """The radius at which each ray (a column) crosses each contour, and in the last row where it fades out."""
    mass = np.exp(heights) * _RADII * np.cosh(_STRETCH)
    inside = np.cumsum(mass, axis=1) - mass / 2
    # The mass inside each ray's crossing of a level, summed over the rays, for a run of trial levels.
    trials = heights.mean(axis=0)
    held = np.sum([np.interp(-trials, -ray, part) for ray, part in zip(heights, inside, strict=True)], axis=0)
    levels = np.append(np.interp(shares * held[-1], held, trials), _FAINTEST)
    return np.array([np.interp(-levels, -ray, _RADII) for ray in heights]).T


def contour_levels(level: float) -> tuple[float, ...]:
    """The rising shares of the mass that contours hold: that of the view, and a half if that lies inside it."""
    return (_INNER_LEVEL, level) if level > _INNER_LEVEL else (level,)


def contours(joint: Joint, level: float) -> Contours:
    """The contours of a distribution over two parameters, at the `contour_levels`."""
    shares = np.array(contour_levels(level))
    if joint.box is not None:
        relief = Relief(joint, joint.box)
        loops = [relief.outlines(share, len(_ANGLES)) for share in shares.tolist()]
        x, y = np.concatenate(loops, axis=1)
        return Contours(x, y, len(loops[-1][0]), relief)
    if joint.normal:
        radii = np.sqrt(-2 * np.log1p(-shares))[:, None]
        extent = NORMAL_EXTENT
    else:
        heights = _ray_heights(joint)
        crossings = _ray_crossings(heights, shares)
        radii = crossings[:-1]
        if len(heights) > 1:
            radii = np.array([np.interp(_ANGLES, _RAYS, ring, period=2 * np.pi) for ring in radii])
        extent = float(crossings[-1].max())
    rings = (_CIRCLE[:, None] * radii).reshape(2, -1)
    outlines = joint.centre[:, None] + joint.root @ rings
    x, y = outlines.reshape(2, len(shares), -1)
    return Contours(x, y, 1, extent)


def density_field(joint: Joint, outlines: Contours) -> HeatMap:
    """The density over its peak, as far out as it can be seen.

    The cells follow the distribution's own axes, so that few are needed however thin it is.
    """
    extent = outlines.extent
    if isinstance(extent, Relief):
        return extent.heat_map
    side = _COARSE_SIDE if extent < _NARROW_EXTENT else _FINE_SIDE
    z = (2 * cell_centres(side, side) - 1) * extent
    heights = -(z * z).sum(axis=0) / 2 if joint.normal else joint.standard_log_density(z)
    edges = 2 * extent * joint.root.T
    frame = np.vstack([joint.centre - edges.sum(axis=0) / 2, edges])
    return HeatMap(np.exp(heights - heights.max()).reshape(side, side), frame)
