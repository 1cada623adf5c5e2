"""The view of a Gaussian process's kernel."""

from typing import cast

import numpy as np

from bayescope.inference.bases.kernels import KERNELS
from bayescope.inference.bases.process import GaussianProcess
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Curve, Panel, Role
from bayescope.scene.style import HAIRLINE, area_under, vertical_line
from bayescope.words import short

_CORRELATIONS = (0.0, 1.05)
_IN_LENGTHS = np.linspace(0.0, 6.0, 61)
"""Further away, no kernel can be told from 0."""


def kernel_panel(context: SceneContext) -> Panel:
    """How alike two values of the curve are before any data, by their distance along x."""
    process = cast(GaussianProcess, context.engine.basis.process)
    study = context.study
    kernel = KERNELS[process.kernel]
    label = f"distance in {study.columns.time_unit}s" if study.columns.time_unit else f"distance in {study.columns.x}"
    x_axis = context.axis("distance", label, (0.0, study.scales.x_high - study.scales.x_low))
    y_axis = context.axis("correlation", "prior correlation", _CORRELATIONS)
    curve = _IN_LENGTHS * process.length, kernel.correlation(_IN_LENGTHS)
    marks = (
        area_under(*curve, Role.BEFORE),
        Curve(*curve, role=Role.BEFORE, label=kernel.title),
        vertical_line(process.length, y_axis, Role.GUIDE, f"length {short(process.length)}", HAIRLINE),
    )
    return Panel("kernel", "Kernel: how alike two values are", x_axis, y_axis, marks)
