"""The belief at any step of a study."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import X, Y
from bayescope.inference.engine import Engine, Statistics
from bayescope.inference.posterior import Posterior
from bayescope.models.belief import Belief
from bayescope.models.fitting import prior_belief
from bayescope.models.kinds import AnyModel
from bayescope.models.record import Absorbed, Record
from bayescope.progress import Progress, portion, unwatched
from bayescope.study import sources
from bayescope.study.cache import FitCache, Lasting, by_block
from bayescope.study.provenance import batches_begun, hand_edits
from bayescope.study.scheduler import FRAME, Scheduler
from bayescope.study.stepping import previous_step
from bayescope.study.study import Study

Value = TypeVar("Value")
LONGEST_DELAY = 3 * FRAME
"""A fit that needs longer than this is made in the background."""
_SLOW_TRACING = 2 * FRAME
_EXACT_TIMES = 10
"""An exact posterior takes about so many times as long to solve as one for pictures."""


@lru_cache(maxsize=4)
def _first_posterior(engine: Engine, start: Belief | None) -> Posterior:
    """It outlasts edits to the points."""
    return engine.posterior(start.statistics if start else engine.empty(), coarse=True)


class Fit:
    """A study with its engine's results, each computed when first asked for.

    Parameters
    ----------
    study : Study
    blocking : bool
        Whether slow results are computed at once. Otherwise they are left in `scheduler.pending`.
    """

    def __init__(self, study: Study, blocking: bool = True) -> None:
        self.study = study
        self.engine = study.engine
        self.cache = FitCache.empty()
        self.scheduler = Scheduler(blocking)

    def follow(self, study: Study, blocking: bool | None = None) -> "Fit":
        """The fit of an edited study, which reuses all that the edit left valid."""
        old = self.study
        same_start = (study.start, study.scales) == (old.start, old.scales)
        same_points = same_start and study.points is old.points
        appended = same_start and study.points.extends(old.points)
        same_model = study.engine is self.engine
        fit = Fit(study)
        fit.cache = self.cache.carried_over(same_points, same_model, appended)
        fit.scheduler = self.scheduler.carried_over(
            blocking=self.scheduler.blocking if blocking is None else blocking,
            same_results=same_points and same_model,
            same_parameters=(study.engine.basis, study.columns) == (self.engine.basis, old.columns),
        )
        return fit

    def of_model(self, model: AnyModel) -> "Fit":
        """The fit of the same points under another model."""
        return self.follow(replace(self.study, model=model, start=None), blocking=True)

    @property
    def backlog(self) -> float:
        """Estimated seconds until every block of points is summarised."""
        blocks = by_block(self.cache.statistics, self.engine.statistics_key)
        points = self.study.points
        costs = self.engine.costs
        uncached = points.uncached(self.engine.block_size, blocks)
        # Each merge up the tree takes about as long as a posterior of a series, unless it only joins points.
        merges = math.log2(max(points.count / self.engine.block_size, 1)) if uncached and not costs.reading else 0
        return uncached * costs.summarising + merges * costs.tracing

    @property
    def _solving(self) -> float:
        """Seconds for one posterior. With very many weights, merging the blocks for a step makes any engine slow."""
        costs = self.engine.costs
        if costs.solving or costs.tracing < _SLOW_TRACING or self.study.points.count <= self.engine.block_size:
            return costs.solving
        return costs.tracing

    def solving(self, step: int, exact: bool = False) -> float:
        """Estimated seconds for a posterior at this step, from its statistics."""
        costs = self.engine.costs
        count = step + self.study.earlier_count
        return self._solving * (_EXACT_TIMES if exact else 1) + costs.reading * count if count else 0.0

    def _unsolved(self, wanted: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Of these arguments for `posterior`, those that would take time."""
        by_key = {self._key(*arguments): arguments for arguments in wanted} if self._solving else {}
        return [arguments for key, arguments in by_key.items() if key not in self.cache.for_model.values]

    @property
    def _needed(self) -> list[tuple[int, int]]:
        """The arguments of the posteriors that any page may ask for."""
        study = self.study
        previous = previous_step(study)
        return [(0, 0), (study.points.count, 0), (previous, study.step - previous), (study.step, 0)]

    def delay_of(self, wanted: list[tuple[int, int]]) -> float:
        """Estimated seconds until the posteriors with these arguments are known."""
        return self.backlog + sum(self.solving(step) for step, _ in self._unsolved(wanted))

    @property
    def delay(self) -> float:
        """Estimated seconds until the study's step can be shown."""
        return self.delay_of(self._needed) if self._solving else self.backlog

    @property
    def ready(self) -> bool:
        """Whether the study's step is quick enough to show."""
        return self.delay < LONGEST_DELAY

    def prepare(self, progress: Progress) -> None:
        """Summarise every block and solve what takes time, after which the study's step is quick."""
        unsolved = self._unsolved(self._needed)
        parts = 1 + len(unsolved)
        self.summarise(portion(progress, 0.0, 1 / parts))
        for part, arguments in enumerate(unsolved, 1):
            progress(part / parts)
            _ = self.posterior(*arguments).approximation  # it may read every point too

    def summarise(self, progress: Progress) -> None:
        """Work off the `backlog`."""
        done = 0

        def count(points: int) -> None:
            nonlocal done
            done += points
            progress(done / max(self.study.points.count, 1))

        self.fresh_statistics(self.study.points.count, count)

    def soon(self, key: Hashable, seconds: float, compute: Callable[[], Value], topic: Hashable) -> Value | None:
        """A value that is kept with the model's, or None while it is left for the background.

        Of the work that waits under one `topic`, only the latest is done.
        """
        if key in self.cache.for_model.values or self.scheduler.can_wait(seconds):
            return self.cache.for_model(key, compute)
        self.scheduler.pending[topic] = lambda _: self.cache.for_model(key, compute)
        return None

    def fresh_statistics(self, step: int, count: Callable[[int], None] = unwatched) -> Statistics:
        """`statistics`, for a step that is not worth remembering. `count` is told the size of each block it reads."""
        engine = self.engine

        def summarise(table: Array) -> Statistics:
            count(table.shape[1])
            return engine.summarise(self.study.observations(table))

        blocks = by_block(self.cache.statistics, engine.statistics_key)
        own: Statistics = self.study.points.fold(step, engine.block_size, blocks, summarise, engine.merge)
        return engine.merge([self.study.start.statistics, own]) if self.study.start else own

    def statistics(self, step: int) -> Statistics:
        """Those of the start and the first `step` points."""
        return self.cache.for_points(Lasting(self.engine.statistics_key, step), lambda: self.fresh_statistics(step))

    def _key(self, step: int, faded_by: int) -> Hashable:
        return Lasting("posterior", (step, faded_by if self.engine.fading else 0))

    def _solve(self, step: int, faded_by: int) -> Posterior:
        engine = self.engine
        if engine.fading and faded_by:
            return engine.posterior(engine.faded(self.statistics(step), self.statistics(step + faded_by)), coarse=True)
        if not step:
            return _first_posterior(engine, self.study.start)
        return engine.posterior(self.statistics(step), coarse=True)

    def posterior(self, step: int, faded_by: int = 0) -> Posterior:
        """The posterior for pictures, after its points have faded while `faded_by` more arrived."""
        return self.cache.for_model(self._key(step, faded_by), partial(self._solve, step, faded_by))

    def before(self, step: int, previous: int) -> Posterior:
        """The belief, for pictures, that the points from `previous` to `step` met."""

        def derived() -> Posterior | None:
            return self.posterior(step).without_newest(self.statistics(previous))

        quick = self.cache.for_model(("before", step), derived) if step == previous + 1 else None
        return quick or self.posterior(previous, step - previous)

    def posterior_soon(self, topic: Hashable, step: int, faded_by: int = 0) -> Posterior | None:
        """The same, or None while it is left for the background. See `soon`."""
        return self.soon(self._key(step, faded_by), self.solving(step), partial(self._solve, step, faded_by), topic)

    def exact_posterior(self, step: int) -> Posterior | None:
        """The posterior for small probabilities, `soon`. That for pictures has its far tails cut off."""
        seconds = self.solving(step, exact=True)
        return self.soon(("exact", step), seconds, lambda: self.engine.posterior(self.statistics(step)), "exact")

    def scores(self, stop: int, progress: Progress = unwatched) -> Array:
        """ln p(y | the points before it) for each of the first `stop` points."""
        points = self.study.observations(self.study.points.table(0, stop))
        return self.engine.log_scores(self.fresh_statistics(0), points, progress)

    @property
    def log_jacobians(self) -> Array:
        """For each step, what turns the log density of its own points' ln y into that of y; else 0."""
        study = self.study
        if not study.columns.log_y:
            return np.broadcast_to(0.0, study.points.count + 1)
        return self.cache.for_points("jacobians", lambda: np.append(0.0, -np.cumsum(study.points.table()[Y])))

    def glance(self) -> Belief:
        """The belief at the study's step, quickly: without its batches, and without an evidence that is slow to sum."""
        base = self._base()
        step = self.study.step
        score = base.score
        if self.engine.sums_scores:
            count = self.study.points.count
            seconds = count * self.engine.costs.scoring
            scores = self.scheduler.result("scores", seconds, partial(self.scores, count), stand_in=False)
            score = math.nan if scores is None else base.score + float(scores[:step].sum())
        return Belief.of(self.engine, self.statistics(step), score + self.log_jacobians[step], self._record(base))

    def belief(self, progress: Progress = unwatched) -> Belief:
        """The belief at the study's step, with all that is needed to save it and go on later."""
        base = self._base()
        step = self.study.step
        self.engine.check_possible(self.statistics(step))
        score = base.score + self.log_jacobians[step]
        if self.engine.sums_scores:
            score += float(self.scores(step, progress).sum())
        return Belief.of(self.engine, self.statistics(step), score, self._record(base).after(*self._absorbed()))

    def _base(self) -> Belief:
        return self.study.start or prior_belief(self.study.model, self.study.scales, self.study.columns)

    def _record(self, base: Belief) -> Record:
        record = replace(base.in_columns(self.study.columns).record, edits=hand_edits(self.study))
        return self.covering(record, self.study.step)

    def covering(self, record: Record, step: int) -> Record:
        """The record of the start, with the range of x after so many points."""
        points = self.study.points
        if not step:
            return record
        x = (points if step == points.count else points.spliced(step, points.count)).bounds[:, X]
        return record.covering(float(x.min()), float(x.max()), self.study.earlier_count)

    def _absorbed(self) -> list[Absorbed]:
        """The study's own batches, as far as the step has reached."""
        study = self.study
        absorbed = []
        for batch, end in zip(study.batches[: batches_begun(study)], study.ends, strict=False):
            if not (batch.count or batch.excluded):
                continue
            first = end - batch.count
            last = min(end, study.step)
            fingerprint = batch.fingerprint
            if last < end or fingerprint is None:
                fingerprint = sources.absorbed_part(batch, study.points.table(first, end), last - first)
            statistics = self.statistics(last)
            absorbed.append(Absorbed(batch.name, fingerprint, statistics if statistics.count else None))
        return absorbed
