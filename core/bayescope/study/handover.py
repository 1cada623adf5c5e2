"""What is left when only each weight's mean and sd are handed from one batch to the next."""

from bisect import bisect_left

from bayescope.inference.engine import Engine
from bayescope.inference.posterior import Posterior
from bayescope.progress import checkpoint
from bayescope.study.fit import Fit

_SECONDS_PER_BATCH = 5e-4
"""At least, for its posterior and the prior that is made of that."""


def handed_over(fit: Fit) -> Posterior | None:
    """The posterior at the study's step, had every finished batch dropped the correlations.

    None if none has, and while it is left for the background.
    """
    study = fit.study
    ends = [0, *study.ends] if study.start else study.ends
    finished = ends[: bisect_left(ends, study.step)]
    if not finished:
        return None
    # By a batch's number, the engine whose prior it hands on. Steps share them.
    engines = fit.cache.for_model(("handed on", *ends), dict[int, Engine | None])
    first = min(len(engines), len(finished))
    costs = fit.engine.costs
    per_batch = _SECONDS_PER_BATCH + costs.tracing + fit.solving(1)
    points = study.step - (finished[first - 1] if first else 0)
    seconds = (len(finished) - first + 1) * per_batch + points * costs.summarising + fit.solving(study.step)

    def after(number: int, stop: int) -> Posterior | None:
        """The posterior at `stop`, within the batch that has this number."""
        if not number:
            return fit.posterior(stop)
        engine = engines[number - 1]
        points = study.observations(study.points.table(finished[number - 1], stop))
        return engine.posterior(engine.summarise(points), coarse=True) if engine else None

    def compute() -> Posterior | None:
        for number in range(first, len(finished)):
            checkpoint()
            posterior = after(number, finished[number])
            engines[number] = fit.engine.handed_over(posterior) if posterior and posterior.usable else None
        return after(len(finished), study.step)

    return fit.soon(("handover", study.step, *ends), seconds, compute, "handover")
