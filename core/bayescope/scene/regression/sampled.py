"""The values of the sampled functions."""

from functools import lru_cache

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.bases.process import GaussianProcess
from bayescope.inference.observations import first_input
from bayescope.scene.context import SceneContext


@lru_cache(maxsize=4)
def _unexplained(process: GaussianProcess, x: bytes, seed: int, count: int) -> Array:
    return process.unexplained_draws(np.frombuffer(x), seed, count)


def sampled_functions(context: SceneContext, x: Array, features: Array) -> Array:
    """The expected y of each sample, as a row, at these x and their features."""
    values = context.samples @ features.T
    if process := context.basis.process:
        values += _unexplained(
            process, first_input(context.study.inputs_at(x)).tobytes(), context.view.seed, context.view.samples
        )
    return context.engine.family.expected(values)
