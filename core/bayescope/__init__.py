"""Exact Bayesian linear regression, one observation or one batch at a time."""

from bayescope.inference.bases import Fourier, Gaussian, Linear, Polynomial, Sigmoid, Spline
from bayescope.inference.basis import Basis
from bayescope.inference.belief import Belief
from bayescope.inference.noise import Gamma, LogUniform, Tabulated
from bayescope.inference.prediction import Prediction
from bayescope.study.batches import fit

__version__ = "0.1.0"
__all__ = [
    "Basis",
    "Belief",
    "Fourier",
    "Gamma",
    "Gaussian",
    "Linear",
    "LogUniform",
    "Polynomial",
    "Prediction",
    "Sigmoid",
    "Spline",
    "Tabulated",
    "fit",
]
