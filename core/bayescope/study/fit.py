"""The belief at any step of a study. This is the one place that caches."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from bayescope.arrays import Array
from bayescope.data.points import Points
from bayescope.inference.gaussian.posterior import Posterior
from bayescope.inference.gaussian.replay import log_scores
from bayescope.inference.gaussian.statistics import GaussianStatistics, merge, summarise
from bayescope.models.belief import Belief
from bayescope.models.model import Model
from bayescope.models.record import Absorbed, Record
from bayescope.progress import Progress, unwatched
from bayescope.study.batches import prior_belief
from bayescope.study.provenance import batches_begun, hand_edits
from bayescope.study.sources import absorbed_part
from bayescope.study.study import MAX_RIVALS, Study

Value = TypeVar("Value")
_FRAME = 0.012  # seconds of estimated work that may be done between two frames
_KEPT = 48
_KEPT_FOLDS = {"summaries": MAX_RIVALS + 3, "cells": 2}
FoldKey = tuple[str, Hashable]


def _recent(store: dict[Any, Value], key: Hashable, make: Callable[[], Value], most: int) -> Value:
    """A least-recently-used cache. A thread that loses a race only computes the value again."""
    try:
        value = store.pop(key)
    except KeyError:
        value = make()
    store[key] = value
    for old in list(store)[:-most]:
        store.pop(old, None)
    return value


class Fit:
    """`follow` gives the fit of an edited study, which reuses all that the edit left valid.

    A `blocking` fit computes whatever it is asked for. Any other leaves slow work in `wanted`, for its
    owner to run in the background.
    """

    def __init__(self, study: Study, blocking: bool = True) -> None:
        self.study, self.blocking, self.engine = study, blocking, study.engine
        self.wanted: dict[Hashable, Callable[[Progress], object]] = {}
        self._folds: dict[str, dict[Hashable, WeakKeyDictionary[Points, Any]]] = {}
        self._memo: dict[Hashable, Any] = {}
        self._data: dict[Hashable, Any] = {}
        self._slow: dict[Hashable, Any] = {}
        self._stale: dict[Hashable, Any] = {}

    def follow(self, study: Study, blocking: bool | None = None) -> "Fit":
        fit, old = Fit(study, self.blocking if blocking is None else blocking), self.study
        fit._folds = self._folds
        if (fit.engine.basis, study.columns) == (self.engine.basis, old.columns):
            fit._stale = self._stale
        if (study.points, study.start, study.scales) == (old.points, old.start, old.scales):
            fit._data = self._data
            if fit.engine is self.engine:
                fit._memo, fit._slow = self._memo, self._slow
        return fit

    def of_model(self, model: Model) -> "Fit":
        """The fit of the same points under another model."""
        return self.follow(replace(self.study, model=model, start=None), blocking=True)

    def memo(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Remember a value that depends on nothing but the points, the model and `key`."""
        value: Value = _recent(self._memo, key, compute, _KEPT)
        return value

    def data_memo(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Remember a value that depends on the points and `key` alone, and so outlasts a slider."""
        value: Value = _recent(self._data, key, compute, _KEPT)
        return value

    def slow(self, key: Hashable, seconds: float, compute: Callable[[Progress], Value]) -> Value | None:
        """Like `memo`, for work that takes about this long. Until it is done, the last such value stands in."""

        def run(progress: Progress) -> None:
            self._slow[key] = self._stale[key] = compute(progress)

        if key not in self._slow:
            if self.blocking or seconds < _FRAME:
                run(unwatched)
            else:
                self.wanted[key] = run
        value: Value | None = self._slow.get(key, self._stale.get(key))
        return value

    def fold(
        self,
        key: FoldKey,
        stop: int,
        grain: int,
        of_table: Callable[[Array], Value],
        merged: Callable[[Sequence[Value]], Value],
    ) -> Value:
        """`Points.fold`, with the values of blocks kept for as long as any study holds those blocks."""
        value: Value = self.study.points.fold(stop, grain, self._cache(key), of_table, merged)
        return value

    def can_fold(self, key: FoldKey, grain: int, seconds_each: float, fold: Callable[[int], object]) -> bool:
        """Whether `fold(stop)` is quick. If it is not, it is left in `wanted` for all the points."""
        count = self.study.points.count
        if self.blocking or self.study.points.uncached(grain, self._cache(key)) * seconds_each < _FRAME:
            return True

        def in_parts(progress: Progress) -> None:
            for part in range(1, 17):
                fold(count * part // 16)
                progress(part / 16)

        self.wanted[key] = in_parts
        return False

    def _cache(self, key: FoldKey) -> "WeakKeyDictionary[Points, Any]":
        return _recent(self._folds.setdefault(key[0], {}), key, WeakKeyDictionary[Points, Any], _KEPT_FOLDS[key[0]])

    @cached_property
    def _summaries(self) -> tuple[FoldKey, int]:
        """The key and the grain of the blocks' summaries, which never outweigh the points by much."""
        basis = self.engine.basis
        key = "summaries", (basis, self.engine.forgetting, self.study.columns.known_sd)
        return key, max(16384 // basis.size, basis.size**2 // 4)

    @property
    def backlog(self) -> float:
        """Estimated seconds until every block is summarised."""
        key, grain = self._summaries
        return self.study.points.uncached(grain, self._cache(key)) * (25 + self.engine.basis.size) * 1.5e-8

    @property
    def ready(self) -> bool:
        return self.backlog < 3 * _FRAME

    def prepare(self, progress: Progress) -> None:
        """Summarise every block, after which any step is quick."""
        done = 0

        def count(points: int) -> None:
            nonlocal done
            done += points
            progress(done / max(self.study.points.count, 1))

        self._summarise(self.study.points.count, count)

    def _summarise(self, step: int, count: Callable[[int], None]) -> GaussianStatistics:
        model, (key, grain) = self.engine, self._summaries

        def of_table(table: Array) -> GaussianStatistics:
            count(table.shape[1])
            return summarise(model.basis, *self.study.observations(table), model.forgetting)

        own = self.fold(key, step, grain, of_table, lambda parts: merge(parts, model.forgetting))
        return merge([self.study.start.statistics, own], model.forgetting) if self.study.start else own

    def fresh_statistics(self, step: int) -> GaussianStatistics:
        """`summary`, for a step that is not worth remembering."""
        return self._summarise(step, unwatched)

    def statistics(self, step: int) -> GaussianStatistics:
        return self.data_memo((self._summaries[0], step), lambda: self.fresh_statistics(step))

    def posterior(self, step: int, faded_by: int = 0) -> Posterior:
        """The posterior for pictures, after its points have faded while `faded_by` more arrived."""
        share = self.engine.forgetting**faded_by
        return self.memo(
            ("posterior", step, share), lambda: self.engine.posterior(self.statistics(step).faded(share), coarse=True)
        )

    def scores(self, stop: int, progress: Progress = unwatched) -> Array:
        """ln p(y | the points before it) for each of the first `stop` points."""
        observations = self.study.observations(self.study.points.table(0, stop))
        return log_scores(self.engine, self.fresh_statistics(0), *observations, progress)

    def _base(self) -> Belief:
        return self.study.start or prior_belief(self.study.model, self.study.scales, self.study.columns)

    @property
    def _scored(self) -> bool:
        return self.engine.forgetting < 1 and not self.engine.prior.flat

    def glance(self) -> Belief:
        """The belief at the study's step, quickly: without its batches, and without an evidence that is slow to sum."""
        base, step, count = self._base(), self.study.step, self.study.points.count
        score = 0.0
        if self._scored:
            self._stale.pop("scores", None)
            scores = self.slow("scores", count * (2e-5 + 2e-7 * base.basis.size**2), partial(self.scores, count))
            score = math.nan if scores is None else base.score + float(scores[:step].sum())
        return Belief.of(self.engine, self.statistics(step), score, self._record(base))

    def belief(self, progress: Progress = unwatched) -> Belief:
        """The belief at the study's step, with all that is needed to save it and go on later."""
        study, step = self.study, self.study.step
        base = self._base()
        absorbed = []
        for batch, end in zip(study.batches[: batches_begun(study)], study.ends, strict=False):
            first, last = end - batch.count, min(end, step)
            if batch.count or batch.excluded:
                fingerprint = (last == end and batch.fingerprint) or absorbed_part(
                    batch, study.points.table(first, end), last - first
                )
                absorbed.append(Absorbed(batch.name, fingerprint, self.statistics(last)))
        score = base.score + (float(self.scores(step, progress).sum()) if self._scored else 0.0)
        return Belief.of(self.engine, self.statistics(step), score, self._record(base).after(*absorbed))

    def _record(self, base: Belief) -> Record:
        return replace(base.record.in_zone(self.study.columns.zone), edits=hand_edits(self.study))
