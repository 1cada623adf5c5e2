"""Textbook formulas on dense matrices: independent answers for well-conditioned problems."""

import numpy as np
from hypothesis import strategies as st
from scipy import stats

import bayescope as bs

BASES = [
    bs.Polynomial(1),
    bs.Polynomial(1, intercept=False),
    bs.Polynomial(3, domain=(-1, 2)),
    bs.Polynomial(2, intercept=False, domain=(-1, 2)),
    bs.Gaussian([-1, 0, 1], 0.6),
    bs.Sigmoid([-0.5, 0.5], 0.3),
    bs.Fourier(2, 3.0),
    bs.Spline(5, (-1, 1)),
    bs.Gaussian([0.0], 0.5) + bs.Polynomial(2, domain=(-1, 3)),
    bs.Spline(4, (-1, 1)) + bs.Fourier(1, 0.7),
]
bases = st.sampled_from(BASES)
seeds = st.integers(0, 10_000)
noises = st.sampled_from([9.0, bs.Gamma(2.0, 0.3), bs.LogUniform(0.05, 3.0)])


def points(seed, count):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, count)
    return x, np.sin(2 * x) + 0.3 * rng.standard_normal(count)


def gaussian_posterior(design, y, precision, mean, noise):
    """Mean and covariance, for a precision matrix and a noise precision per point."""
    covariance = np.linalg.inv(precision + design.T @ (design * noise[:, None]))
    return covariance @ (precision @ mean + design.T @ (noise * y)), covariance


def log_evidence(design, y, precision, mean, noise):
    covariance = design @ np.linalg.inv(precision) @ design.T + np.diag(1 / noise)
    return stats.multivariate_normal(design @ mean, covariance).logpdf(y)


def noise_nodes(noise, count=1201):
    """Precisions and their prior probabilities, by Simpson's rule on a fixed, wide grid."""
    if isinstance(noise, float):
        return np.array([noise]), np.ones(1)
    if isinstance(noise, bs.Gamma):
        u = np.linspace(-14, 7, count)
        density = stats.gamma(noise.shape, scale=1 / noise.rate).pdf(np.exp(u)) * np.exp(u)
    else:
        u = np.linspace(-2 * np.log(noise.high), -2 * np.log(noise.low), count)
        density = np.full(count, 1 / (u[-1] - u[0]))
    rule = np.where(np.arange(count) % 2, 4.0, 2.0)
    rule[[0, -1]] = 1
    return np.exp(u), density * rule * (u[1] - u[0]) / 3


def log_density_over_noise(residual, signal, noise):
    """ln ∫ N(residual | 0, signal + I / τ) p(τ) dτ."""
    if not len(residual):
        return 0.0
    precisions, shares = noise_nodes(noise)
    values, vectors = np.linalg.eigh(signal)
    sds = np.sqrt(np.maximum(values, 0) + 1 / precisions[:, None])
    logs = stats.norm.logpdf(vectors.T @ residual, scale=sds).sum(axis=1)
    return logs.max() + np.log(shares @ np.exp(logs - logs.max()))
