"""Exact Bayesian learning, from a coin to a regression, one observation or one batch at a time."""

from bayescope.export.notebook import plot
from bayescope.inference.bases.basis import Basis
from bayescope.inference.bases.fourier import Fourier
from bayescope.inference.bases.linear import Linear
from bayescope.inference.bases.placed import Gaussian, Sigmoid
from bayescope.inference.bases.polynomial import Polynomial
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.bases.spline import Spline
from bayescope.inference.bases.step import Step
from bayescope.inference.families.noise import Gamma, LogUniform, Tabulated
from bayescope.inference.prediction import Prediction
from bayescope.inference.quantity_priors import Beta, DensityTable, Hypotheses, Normal, Uniform
from bayescope.inference.uniform_noise import UniformSd
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns, Input
from bayescope.models.marginal import Marginal
from bayescope.models.model import Model
from bayescope.models.one_call import fit, prior_belief
from bayescope.models.quantity import Mean, Proportion, Rate
from bayescope.models.questions.answer import Answer, Crossing
from bayescope.models.scales import Scales
from bayescope.models.warp import Warp

__version__ = "0.2.0"
__all__ = [
    "Answer",
    "Basis",
    "Belief",
    "Beta",
    "Columns",
    "Crossing",
    "DensityTable",
    "Fourier",
    "Gamma",
    "Gaussian",
    "GaussianProcess",
    "Hypotheses",
    "Input",
    "Linear",
    "LogUniform",
    "Marginal",
    "Mean",
    "Model",
    "Normal",
    "Polynomial",
    "Prediction",
    "Proportion",
    "Rate",
    "Scales",
    "Sigmoid",
    "Spline",
    "Step",
    "Tabulated",
    "Uniform",
    "UniformSd",
    "Warp",
    "fit",
    "plot",
    "prior_belief",
]
