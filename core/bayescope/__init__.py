"""Exact Bayesian learning, from a coin to a regression, one observation or one batch at a time."""

from typing import TYPE_CHECKING

from bayescope.late import late_names

_MODULE_OF = {
    "Answer": "models.questions.answer",
    "Basis": "inference.bases.basis",
    "Belief": "models.belief",
    "Beta": "inference.quantity_priors",
    "Columns": "models.columns",
    "Crossing": "models.questions.answer",
    "DensityTable": "inference.quantity_priors",
    "Fourier": "inference.bases.fourier",
    "Gamma": "inference.families.noise",
    "Gaussian": "inference.bases.placed",
    "GaussianProcess": "inference.bases.process",
    "Hypotheses": "inference.quantity_priors",
    "Input": "models.columns",
    "Linear": "inference.bases.linear",
    "LogUniform": "inference.families.noise",
    "Marginal": "models.marginal",
    "Mean": "models.quantity",
    "Model": "models.model",
    "Normal": "inference.quantity_priors",
    "Polynomial": "inference.bases.polynomial",
    "Prediction": "inference.prediction",
    "Proportion": "models.quantity",
    "Rate": "models.quantity",
    "Scales": "models.scales",
    "Sigmoid": "inference.bases.placed",
    "Spline": "inference.bases.spline",
    "Step": "inference.bases.step",
    "Tabulated": "inference.families.noise",
    "Uniform": "inference.quantity_priors",
    "UniformSd": "inference.uniform_noise",
    "Warp": "models.warp",
    "fit": "models.one_call",
    "plot": "export.notebook",
    "prior_belief": "models.one_call",
}
"""Each public name is imported on first use."""

if TYPE_CHECKING:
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
else:
    __getattr__, __dir__ = late_names(__name__, _MODULE_OF)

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
