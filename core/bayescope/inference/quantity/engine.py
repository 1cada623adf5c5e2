"""The engine for a proportion, a rate or a mean."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from bayescope.arrays import Array, fading_sums
from bayescope.caching import cached_property
from bayescope.inference.bases.groups import Groups
from bayescope.inference.engine import Capability, Consistency, Costs, Engine, Statistics
from bayescope.inference.families.outcomes import OutcomeFamily, Tally
from bayescope.inference.observations import Observations
from bayescope.inference.quantity.consistency import judge
from bayescope.inference.quantity.posterior import RULED_OUT, QuantityPosterior, QuantitySeries
from bayescope.inference.quantity.statistics import NO_TALLIES, Tallies, merge, running, sizes_of, summarise
from bayescope.inference.quantity.updates import Update, update_for
from bayescope.inference.quantity_priors import QuantityPrior
from bayescope.progress import Progress, unwatched

_BLOCK = 16384
_LARGEST = 1e100
_SCORING_COST = 4  # times that of a posterior for a picture: a score takes two exact ones
_SECONDS_TO_SUMMARISE = 3e-8
_FORGETTING_COST = 3  # times that


def _own(statistics: Statistics) -> Tallies:
    """An engine is only ever handed statistics of its own making, or ones that passed its `check`."""
    return cast(Tallies, statistics)


@dataclass(frozen=True, eq=False)
class QuantityEngine(Engine):
    """Each group has its own unknown, under the same prior. A point's x is the number of its group."""

    basis: Groups
    prior: QuantityPrior
    family: OutcomeFamily
    forgetting: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self._update  # refuses a prior that does not suit the quantity
        several = {Capability.GROUPS} if self.basis.size > 1 else set()
        object.__setattr__(self, "capabilities", frozenset({Capability.QUANTITY, *several}))

    @cached_property
    def _update(self) -> Update:
        return update_for(self.prior, self.family)

    @property
    def proper(self) -> bool:
        return True

    @cached_property
    def costs(self) -> Costs:
        seconds = self._update.seconds
        summarising = _SECONDS_TO_SUMMARISE * (_FORGETTING_COST if self.forgetting < 1 else 1)
        return Costs(summarising=summarising, tracing=seconds * self.basis.size, scoring=seconds * _SCORING_COST)

    @property
    def statistics_key(self) -> Hashable:
        return type(self.family), self.forgetting

    @property
    def block_size(self) -> int:
        return _BLOCK

    def empty(self) -> Tallies:
        return NO_TALLIES

    def summarise(self, points: Observations) -> Tallies:
        return summarise(self.family, points, self.forgetting)

    def merge(self, parts: Sequence[Statistics]) -> Tallies:
        return merge(self.family, cast(Sequence[Tallies], parts), self.forgetting)

    def faded(self, statistics: Statistics, later: Statistics) -> Tallies:
        return _own(statistics).faded(self.fading.left(statistics, later))

    def check(self, statistics: Statistics) -> None:
        if not (isinstance(statistics, Tallies) and statistics.table.ndim == 2 and len(statistics.table) == 3):
            raise ValueError("its data are not tallies")
        tally = Tally(*statistics.table)
        least, most = self.family.support
        counted = isinstance(statistics.count, int) and 0 <= statistics.count < 2**62
        fits = 0 < len(tally.size) <= self.basis.size and np.abs(statistics.table).max() < 1e250
        if not (counted and fits and min(tally.size.min(), tally.squares.min()) >= 0):
            raise ValueError("its tallies do not match its groups")
        unseen = tally.size == 0
        if tally.total[unseen].any() or tally.squares[unseen].any() or (not statistics.count and not unseen.all()):
            raise ValueError("its tallies do not match its count")
        if tally.mean.min() < least or tally.mean.max() > most + 1e-9:
            raise ValueError(f"its tallies are not those of a {self.family.quantity}")

    def check_points(self, points: Observations) -> None:
        if points.x.any() and (unknown := ~np.isin(points.x, self.basis.levels)).any():
            raise ValueError(f"there is no group number {points.x[unknown][0]:g}")
        if not -_LARGEST < points.y.min(initial=0.0) <= points.y.max(initial=0.0) < _LARGEST:
            raise ValueError(f"an outcome must be below {_LARGEST:g} in size")
        super().check_points(points)

    @property
    def rules_out(self) -> bool:
        return self._update.prior.distribution.discrete

    def check_possible(self, statistics: Statistics) -> None:
        if not self.posterior(statistics).determined:
            raise ValueError(RULED_OUT)

    def posterior(self, statistics: Statistics, coarse: bool = False) -> QuantityPosterior:
        return QuantityPosterior(self._update, self.basis.names, _own(statistics), coarse)

    def series(
        self, statistics: Sequence[Statistics], coarse: bool = False, progress: Progress = unwatched
    ) -> QuantitySeries:
        parts = cast(Sequence[Tallies], statistics)
        tally = Tally(*np.stack([part.tally(self.basis.size) for part in parts], axis=1))
        return QuantitySeries(self._update, tally, np.array([part.log_constant for part in parts]), coarse)

    def running(
        self, start: Statistics, points: Observations, coarse: bool = False, progress: Progress = unwatched
    ) -> QuantitySeries:
        first = _own(start)
        tally = running(self.family, first.tally(self.basis.size), points, self.forgetting)
        constants = self.family.log_constants(points.y, sizes_of(points))
        return QuantitySeries(self._update, tally, fading_sums(first.log_constant, constants, self.forgetting), coarse)

    def log_scores(self, start: Statistics, points: Observations, progress: Progress = unwatched) -> Array:
        scores = np.empty(len(points.y))
        length = self._update.scored_at_once
        for first in range(0, len(scores), length):
            run = slice(first, first + length)
            scores[run] = self.running(start, points.pick(run)).log_scores(points.pick(run))
            start = self.extend(start, points.pick(run))
            progress(min(run.stop / len(scores), 1.0))
        return scores

    def consistency(self, statistics: Statistics, batch: Observations) -> Consistency | None:
        """Groups that predict nothing yet are passed over. The p is the least of the others', times their number."""
        posterior = self.posterior(statistics)
        groups = [group for group in np.unique(batch.x).astype(int).tolist() if posterior.predicts(group)]
        if not groups:
            return None
        members = [batch.pick(batch.x == group) for group in groups]
        verdicts = [
            judge(self.family, posterior.marginals(self.conversion[[group]]), posterior.tally(group), points)
            for group, points in zip(groups, members, strict=True)
        ]
        coverage = np.average([verdict.coverage for verdict in verdicts], weights=[len(each.y) for each in members])
        return Consistency(float(coverage), min(1.0, len(groups) * min(verdict.chance for verdict in verdicts)))
