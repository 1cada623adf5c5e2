"""The evidence of a study's absorbed points over the length of its Gaussian process, and the noise or the sd."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from bayescope.arrays import Array, Span
from bayescope.inference.bases.process import GaussianProcess
from bayescope.models.model import Model
from bayescope.models.noise_settings import with_noise
from bayescope.models.process_evidence import MOST_KEPT, Evidence, evidence_of, left_open
from bayescope.models.process_settings import stating_process
from bayescope.progress import Progress
from bayescope.study.fit import Fit
from bayescope.study.settings import apply_setup, setup_of
from bayescope.study.study import Study
from bayescope.words import to_digits

_CELLS = 28
_SLOW_CELLS = 14
"""Along each side, where every cell takes a fit of its own."""


class Landscape(NamedTuple):
    """The (lengths, heights) log evidence, at the centres of even cells between two ranges of log₁₀."""

    lengths: Span
    heights: Span
    log_evidence: Array

    @property
    def peak(self) -> tuple[float, float]:
        """The centre of the highest cell."""
        column, row = np.unravel_index(np.argmax(self.log_evidence), self.log_evidence.shape)
        count = len(self.log_evidence)
        return float(_centres(self.lengths, count)[column]), float(_centres(self.heights, count)[row])


@dataclass
class _Kept:
    """What outlasts a slider: the points as they were taken apart, and the last landscape with what it was for."""

    evidence: Evidence | None = None
    last: tuple[object, Landscape] | None = None


def _centres(span: Span, count: int) -> Array:
    low, high = span
    return low + (high - low) * (np.arange(count) + 0.5) / count


def shares_noise(study: Study) -> bool:
    """Whether there is one noise for all the points. Otherwise the heights of a landscape are sds of the process."""
    return not (study.columns.known_sd or study.columns.counts)


def landscape_of(fit: Fit, lengths: Span, heights: Span) -> Landscape | None:
    """At the study's step, which is above 0. While it is being worked out there is an earlier one, or None."""
    study = fit.study
    model = replace(left_open(cast(Model, study.model)), noise=None)
    sd = cast(GaussianProcess, fit.engine.basis.process).sd if shares_noise(study) else None
    kept = fit.cache.for_points(("landscape", model, study.columns, study.step), _Kept)
    request = lengths, heights, sd
    cells = _SLOW_CELLS if fit.engine.keeps_points else _CELLS
    along, up = (10 ** _centres(span, cells) for span in (lengths, heights))

    def evidence() -> Evidence:
        if kept.evidence is None:
            kept.evidence = evidence_of(model, study.scales, study.columns, study.absorbed())
        return kept.evidence

    def compute(progress: Progress) -> Landscape:
        last = kept.last
        if last is None or last[0] != request:
            sds, noise_sds = (up, None) if sd is None else (np.array([sd]), up)
            last = kept.last = request, Landscape(lengths, heights, evidence().table(along, sds, noise_sds, progress))
        return last[1]

    earlier_request, earlier = kept.last or (None, None)
    seconds = math.inf
    if earlier_request == request:
        seconds = 0.0
    elif kept.evidence or study.step <= MOST_KEPT:
        seconds = evidence().seconds(along, cells)
    return fit.scheduler.result(("landscape", study.step, request), seconds, compute) or earlier


def moved_to(study: Study, length: float, height: float) -> Study:
    """The study with this length, and with this known noise sd or this sd of its process."""
    setup = setup_of(study)
    if not shares_noise(study):
        return apply_setup(study, stating_process(setup, length, height))
    noise_sd = to_digits(height, 3)
    return apply_setup(study, with_noise(stating_process(setup, length), noise_sd**-2))
