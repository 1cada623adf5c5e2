"""The belief at any step of a study."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bayescope.arrays import Array
from bayescope.inference.engine import Statistics
from bayescope.inference.posterior import Posterior
from bayescope.models.belief import Belief
from bayescope.models.fitting import prior_belief
from bayescope.models.kinds import AnyModel
from bayescope.models.record import Absorbed, Record
from bayescope.progress import Progress, unwatched
from bayescope.study.cache import FitCache, by_block
from bayescope.study.provenance import batches_begun, hand_edits
from bayescope.study.scheduler import FRAME, Scheduler
from bayescope.study.sources import absorbed_part
from bayescope.study.study import Study

_FRAMES_TO_FIT = 3
"""A fit that needs longer than this is made in the background."""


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
        same_points = (study.points, study.start, study.scales) == (old.points, old.start, old.scales)
        same_model = study.engine is self.engine
        fit = Fit(study)
        fit.cache = self.cache.carried_over(same_points, same_model)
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
        return self.study.points.uncached(self.engine.block_size, blocks) * self.engine.costs.summarising

    @property
    def ready(self) -> bool:
        """Whether any step is quick enough to show."""
        return self.backlog < _FRAMES_TO_FIT * FRAME

    def prepare(self, progress: Progress) -> None:
        """Summarise every block, after which any step is quick."""
        done = 0

        def count(points: int) -> None:
            nonlocal done
            done += points
            progress(done / max(self.study.points.count, 1))

        self.fresh_statistics(self.study.points.count, count)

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
        return self.cache.for_points((self.engine.statistics_key, step), lambda: self.fresh_statistics(step))

    def posterior(self, step: int, faded_by: int = 0) -> Posterior:
        """The posterior for pictures, after its points have faded while `faded_by` more arrived."""
        engine = self.engine
        return self.cache.for_model(
            ("posterior", step, engine.forgetting**faded_by),
            lambda: engine.posterior(engine.faded(self.statistics(step), faded_by), coarse=True),
        )

    def scores(self, stop: int, progress: Progress = unwatched) -> Array:
        """ln p(y | the points before it) for each of the first `stop` points."""
        points = self.study.observations(self.study.points.table(0, stop))
        return self.engine.log_scores(self.fresh_statistics(0), points, progress)

    def glance(self) -> Belief:
        """The belief at the study's step, quickly: without its batches, and without an evidence that is slow to sum."""
        base = self._base()
        step = self.study.step
        score = 0.0
        if self.engine.sums_scores:
            count = self.study.points.count
            seconds = count * self.engine.costs.scoring
            scores = self.scheduler.result("scores", seconds, partial(self.scores, count), stand_in=False)
            score = math.nan if scores is None else base.score + float(scores[:step].sum())
        return Belief.of(self.engine, self.statistics(step), score, self._record(base))

    def belief(self, progress: Progress = unwatched) -> Belief:
        """The belief at the study's step, with all that is needed to save it and go on later."""
        base = self._base()
        step = self.study.step
        self.engine.check_possible(self.statistics(step))
        score = base.score
        if self.engine.sums_scores:
            score += float(self.scores(step, progress).sum())
        return Belief.of(self.engine, self.statistics(step), score, self._record(base).after(*self._absorbed()))

    def _base(self) -> Belief:
        return self.study.start or prior_belief(self.study.model, self.study.scales, self.study.columns)

    def _record(self, base: Belief) -> Record:
        return replace(base.in_columns(self.study.columns).record, edits=hand_edits(self.study))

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
                fingerprint = absorbed_part(batch, study.points.table(first, end), last - first)
            absorbed.append(Absorbed(batch.name, fingerprint, self.statistics(last)))
        return absorbed
