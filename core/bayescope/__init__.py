"""Exact Bayesian linear regression, one observation or one batch at a time."""

from bayescope.inference.bases import Fourier, Gaussian, Linear, Polynomial, Sigmoid, Spline
from bayescope.inference.basis import Basis
from bayescope.inference.belief import Belief
from bayescope.inference.model import Model
from bayescope.inference.noise import Gamma, LogUniform, Tabulated
from bayescope.inference.prediction import Prediction
from bayescope.inference.scales import Columns, Scales
from bayescope.study.batches import fit, prior_belief

__version__ = "0.2.0"
__all__ = [
    "Basis",
    "Belief",
    "Columns",
    "Fourier",
    "Gamma",
    "Gaussian",
    "Linear",
    "LogUniform",
    "Model",
    "Polynomial",
    "Prediction",
    "Scales",
    "Sigmoid",
    "Spline",
    "Tabulated",
    "fit",
    "prior_belief",
]
