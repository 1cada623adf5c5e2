"""Distributions over one or two weights, turned into curves, fields and contours."""

from functools import lru_cache

import numpy as np
from contourpy import contour_generator

from bayescope.arrays import Array, Span
from bayescope.inference.mixture import Mixture
from bayescope.inference.plane import Likelihood, Marginal

LEVELS = np.array([0.5, 0.95])
_ANGLES = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_RAYS = _ANGLES[:-1:4]
_STRETCH = np.linspace(0, 5.5, 56)
_RADII = np.sinh(_STRETCH)
_POLAR = (_CIRCLE[:, :-1:4, None] * _RADII).reshape(2, -1)


@lru_cache(maxsize=8)
def _cells(height: int, width: int) -> Array:
    """The (2, height · width) centres of a field's cells, in the unit square."""
    return np.array(
        np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    ).reshape(2, -1)


def density_curve(mixture: Mixture, span: Span) -> tuple[Array, Array]:
    """A single density across `span`, with most of its x where the peak is."""
    mean, sd = (
        float(mixture.mean.item()),
        float(np.exp((mixture.weights * np.log(mixture.variances + 1e-300)).sum() / 2)),
    )
    x = mean + sd * 1.5 * np.sinh(
        np.linspace(*np.clip(np.arcsinh((np.array(span) - mean) / sd / 1.5), -3.5, 3.5), 81)
    )
    x = np.clip(np.concatenate([span[:1], x, span[1:]]), *span)
    return x, np.exp(mixture.log_density(x))


def contours(marginal: Marginal) -> tuple[Array, float]:
    """The (2, levels, angles) outlines of the densest regions that hold the LEVELS of mass, and the standardised
    radius at which the density is down to a 200th of its peak."""
    radii, extent = np.sqrt(-2 * np.log1p(-LEVELS))[:, None], 3.4
    if marginal.posterior.noise_prior:
        heights = marginal.standard_log_density(_POLAR).reshape(len(_RAYS), -1)
        heights = np.minimum.accumulate(heights - heights[:, :1], axis=1)
        mass = np.exp(heights) * _RADII * np.cosh(_STRETCH)
        inside = np.cumsum(mass, axis=1) - mass / 2
        # The mass inside each ray's crossing of a level, averaged over the rays, for a run of trial levels.
        trials = heights.mean(axis=0)
        held = np.sum(
            [np.interp(-trials, -ray, part) for ray, part in zip(heights, inside, strict=True)], axis=0
        )
        levels = np.append(np.interp(LEVELS * held[-1], held, trials), -5.3)
        crossings = np.array([np.interp(-levels, -ray, _RADII) for ray in heights]).T
        radii = np.array([np.interp(_ANGLES, _RAYS, ring, period=2 * np.pi) for ring in crossings[:-1]])
        extent = float(crossings[-1].max())
    outlines = marginal.centre[:, None] + marginal.root @ (_CIRCLE[:, None] * radii).reshape(2, -1)
    return outlines.reshape(2, len(LEVELS), -1), extent


def density_field(marginal: Marginal, extent: float) -> tuple[Array, Array]:
    """The values and frame of a field that follows the distribution's own axes, however thin it is."""
    z = (2 * _cells(41, 41) - 1) * extent
    heights = marginal.standard_log_density(z) if marginal.posterior.noise_prior else -(z * z).sum(axis=0) / 2
    edges = 2 * extent * marginal.root.T
    return np.exp(heights - heights.max()).reshape(41, 41), np.vstack(
        [marginal.centre - edges.sum(axis=0) / 2, edges]
    )


def _ridge(likelihood: Likelihood, spans: Array) -> tuple[Array, Array]:
    """The likelihood's own directions as columns, with the view as [−1, 1]ᴰ, and its (2, D) range along each."""
    curvature, pull = likelihood.quadratic(spans.mean(axis=1), np.ptp(spans, axis=1) / 2)
    values, directions = np.linalg.eigh(curvature)
    values, reach = np.maximum(values, 1e-9), np.abs(directions).sum(axis=0) * 1.04
    sds = 12.0 if likelihood.after.posterior.noise_prior else 3.6
    ends = np.clip(directions.T @ pull / values + np.array([[-sds], [sds]]) / np.sqrt(values), -reach, reach)
    return directions, np.where(ends[0] < ends[1], ends, [-reach, reach])


def likelihood_curve(likelihood: Likelihood, span: Span) -> tuple[Array, Array]:
    """x across `span`, and the log likelihood there."""
    direction, ends = _ridge(likelihood, np.array([span]))
    near = np.clip(direction[0, 0] * np.linspace(*ends[:, 0], 81), -1, 1)
    x = sum(span) / 2 + (span[1] - span[0]) / 2 * np.sort(np.append(near, np.linspace(-1, 1, 41)))
    return x, likelihood.log_value(x[None])


def likelihood_field(likelihood: Likelihood, spans: Array) -> tuple[Array, Array, Array]:
    """The values relative to the greatest, their frame, and (2, n) contours at 1 and 2 sds of a normal curve."""
    directions, ends = _ridge(likelihood, spans)
    half = np.ptp(spans, axis=1) / 2
    frame = np.vstack(
        [spans.mean(axis=1) + half * (directions @ ends[0]), (directions * (ends[1] - ends[0])).T * half]
    )
    ridge = (
        likelihood.after.posterior.conditional.summary.count
        - likelihood.before.posterior.conditional.summary.count
        == 1
    )
    shape = (61 if likelihood.after.posterior.noise_prior else 41, 15 if ridge else 51)
    heights = likelihood.log_value(frame[0][:, None] + frame[1:].T @ _cells(*shape)).reshape(shape)
    heights = heights - heights.max()
    tracer = contour_generator(z=heights, line_type="ChunkCombinedNan")
    traced = [line for level in (-0.5, -2.0) for line in tracer.lines(level)[0] if line is not None]
    lines = np.concatenate([np.empty((0, 2)), *(np.vstack([line, [np.nan, np.nan]]) for line in traced)])
    return np.exp(heights), frame, (frame[0] + (lines + 0.5) / shape[::-1] @ frame[1:]).T
