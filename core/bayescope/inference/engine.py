"""What every method of inference offers. A model chooses its engine once, and nothing above asks which it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.fading import Fading
from bayescope.inference.families.family import Family
from bayescope.inference.observations import Observations
from bayescope.inference.posterior import Posterior, PosteriorSeries, Unsupported
from bayescope.inference.prediction import Prediction
from bayescope.inference.tracker import Tracker
from bayescope.progress import Progress, unwatched

UNUSUAL = 0.05
VERY_SURPRISING = 0.001
NO_SIGNAL = (
    "the evidence has no maximum: it keeps rising as the prior narrows, "
    "since the prior mean and noise alone explain these points"
)
_LEAST_SHOWN = 1e-6


class Capability(Enum):
    """Something that a view may need, and that not every engine can give."""

    FUNCTION = auto()
    """A function along x."""
    WEIGHT_SPACE = auto()
    """The joint distribution and the likelihood of chosen weights."""
    EQUATIONS = auto()
    """The terms of a Gaussian update."""
    TUNING = auto()
    """The prior and the noise under which the evidence is greatest."""
    APPROXIMATION = auto()
    """Laplace's approximation, which differs from the posterior."""
    PROCESS = auto()
    """A Gaussian process, with its length and its sd. It comes with the basis."""
    QUANTITY = auto()
    """One unknown for each group of outcomes, with its tally, its likelihood and its outlook."""
    GROUPS = auto()
    """Two or more such unknowns."""


class Statistics(ABC):
    """Sufficient statistics: all that an engine needs to know of a run of points. They hold no prior."""

    count: Any
    """The number of points."""
    latest: Any = None
    """Their largest x, under a half-life."""

    def beside(self, later: "Statistics") -> "Statistics | None":
        """What to save of these beside the statistics of a series that begins with their points, if anything."""
        return self

    def restored(self, later: "Statistics") -> "Statistics":
        """The inverse of `beside`."""
        return self


class Costs(NamedTuple):
    """Rough seconds for a unit of work, by which slow work is sent to the background."""

    summarising: float
    """One point into statistics."""
    tracing: float
    """One posterior of a series."""
    scoring: float
    """One point's one-step-ahead score."""
    solving: float = 0.0
    """One posterior for pictures, from its statistics."""
    reading: float = 0.0
    """What each point behind that posterior adds, where the statistics are the points themselves."""


class Tuning(NamedTuple):
    """Where the evidence is greatest."""

    prior_factor: float
    """What the prior precision is to be multiplied by."""
    noise_precision: float | None = None
    """None if the noise stays as it is."""


@dataclass(frozen=True)
class Consistency:
    """How a new batch sits in the predictions made before it.

    Attributes
    ----------
    coverage : float or None
        The share of its points inside the 95% band, unless that says nothing, as for a yes or a no.
    chance : float
        How often so odd a batch would turn up.
    """

    coverage: float | None
    chance: float

    def __str__(self) -> str:
        verdict = "consistent"
        if self.chance < VERY_SURPRISING:
            verdict = "very surprising"
        elif self.chance < UNUSUAL:
            verdict = "unusual"
        chance = f"p = {self.chance:.2g}" if self.chance >= _LEAST_SHOWN else f"p < {_LEAST_SHOWN:f}"
        inside = "" if self.coverage is None else f"{self.coverage:.0%} inside the 95% band; "
        return f"{inside}{verdict} ({chance})"


class Engine(ABC):
    """A basis, a prior and a family, with the method that turns points into a posterior. A subclass is frozen.

    Attributes
    ----------
    forgetting, half_life
        Those of its `fading`.
    tracks : bool
        Whether it has trackers, and takes any finite point, so that single ones can wait unchecked.
    """

    basis: Basis
    family: Family
    forgetting: float
    half_life: float | None = None
    capabilities: frozenset[Capability]
    tracks: ClassVar[bool] = False

    def __post_init__(self) -> None:
        # The fading refuses numbers that are out of range, and makes plain numbers of the others.
        object.__setattr__(self, "forgetting", self.fading.forgetting)
        object.__setattr__(self, "half_life", self.fading.half_life)

    @cached_property
    def fading(self) -> Fading:
        """How much each point counts. It is false if all count in full."""
        return Fading(self.forgetting, self.half_life)

    @cached_property
    def conversion(self) -> Array:
        """The matrix from the weights of the features to the user's."""
        return self.basis.conversion()

    @property
    def offers(self) -> frozenset[Capability]:
        """Its own `capabilities`, and those that come with its basis."""
        return self.capabilities | {Capability.PROCESS} if self.basis.process else self.capabilities

    @property
    @abstractmethod
    def proper(self) -> bool:
        """Whether the prior is a distribution. One that is flat in any direction gives no evidence."""

    @property
    def no_evidence(self) -> str | None:
        """Why there is no evidence, if there is none."""
        if not self.proper:
            return "under a flat prior the evidence does not exist"
        return "under a half-life the points count only in part" if self.half_life else None

    @property
    def keeps_points(self) -> bool:
        """Whether the statistics are the points themselves, which any other basis could use too."""
        return self.costs.reading > 0

    @property
    def sums_scores(self) -> bool:
        """Whether the evidence is a sum of one-step-ahead scores, which the statistics do not hold."""
        return self.forgetting < 1 and self.proper

    @property
    @abstractmethod
    def costs(self) -> Costs:
        """What its work takes."""

    @property
    @abstractmethod
    def statistics_key(self) -> Hashable:
        """Engines with equal keys make the same statistics of the same points."""

    @property
    @abstractmethod
    def block_size(self) -> int:
        """A number of points whose statistics are worth keeping, and do not outweigh them by much."""

    @abstractmethod
    def empty(self) -> Statistics:
        """The statistics of no points."""

    @abstractmethod
    def summarise(self, points: Observations) -> Statistics:
        """The statistics of points in order."""

    @abstractmethod
    def merge(self, parts: Sequence[Statistics]) -> Statistics:
        """The statistics of consecutive runs of points, oldest first."""

    @abstractmethod
    def faded(self, statistics: Statistics, later: Statistics) -> Statistics:
        """The same points, as they count in the `later` statistics of a series that begins with them."""

    @abstractmethod
    def check(self, statistics: Statistics) -> None:
        """Raise ValueError unless this engine is sound, and could have made these statistics. For saved files."""

    def check_points(self, points: Observations) -> None:
        """Raise ValueError, with the cause, for a point that could not have been observed."""
        self.family.check(points)

    @property
    def rules_out(self) -> bool:
        """Whether `check_possible` can raise."""
        return False

    def check_possible(self, statistics: Statistics) -> None:  # noqa: B027
        """Raise ValueError if the prior rules these points out."""

    def extend(self, statistics: Statistics, points: Observations) -> Statistics:
        """With later points."""
        newer = self.summarise(points)
        return self.merge([statistics, newer]) if statistics.count else newer

    @abstractmethod
    def posterior(self, statistics: Statistics, coarse: bool = False) -> Posterior:
        """The posterior. A `coarse` one is only as exact as a picture needs."""

    @abstractmethod
    def series(
        self, statistics: Sequence[Statistics], coarse: bool = False, progress: Progress = unwatched
    ) -> PosteriorSeries:
        """The posterior for each of the statistics."""

    @abstractmethod
    def running(
        self, start: Statistics, points: Observations, coarse: bool = False, progress: Progress = unwatched
    ) -> PosteriorSeries:
        """N + 1 posteriors: that for `start`, then that after each point."""

    @abstractmethod
    def log_scores(self, start: Statistics, points: Observations, progress: Progress = unwatched) -> Array:
        """ln p(each y | `start` and the points before it)."""

    def replay(self, start: Statistics, points: Observations) -> Prediction:
        """Each point's prediction from `start` and the points before it."""
        raise Unsupported

    @abstractmethod
    def consistency(self, statistics: Statistics, batch: Observations) -> Consistency | None:
        """How a new batch sits in the posterior; None while that predicts nothing."""

    def handed_over(self, posterior: Posterior) -> "Engine | None":
        """This engine, with a prior that keeps only each parameter's own marginal; None if there is no such prior."""
        return None

    def rough_log_evidence(self, statistics: Statistics) -> float:
        """ln p(y) without fading, quickly and smoothly, for a search among models. A flat prior adds a constant."""
        return self.posterior(statistics).log_evidence

    def tune(self, statistics: Statistics, points: Callable[[], Observations], progress: Progress) -> Tuning:
        """Maximise the evidence, keeping the kind of noise. `points` is called only if the statistics will not do."""
        raise Unsupported

    def tracker(self, posterior: Posterior) -> Tracker | None:
        """A tracker that starts from a determined posterior; None if none would be exact."""
        return None
