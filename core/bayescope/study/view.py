"""How a study is shown and stepped through."""

from dataclasses import dataclass

from bayescope.arrays import Span
from bayescope.inference.distribution import LEVEL, checked_level
from bayescope.study.guess import Guess
from bayescope.study.questions import NO_QUESTIONS, Questions

MAX_SAMPLES = 100
_MOST_ASKED = 50
QUANTITY_LINK = "quantity"
"""That of the axis of one unknown quantity."""


@dataclass(frozen=True)
class Threshold:
    """A value on the axis with this link, for which the probability on each side is shown."""

    link: str
    value: float


@dataclass(frozen=True)
class Zoom:
    """The range shown on the axes with this link."""

    link: str
    span: Span

    def __post_init__(self) -> None:
        if not -1e101 < self.span[0] < self.span[1] < 1e101:
            raise ValueError("a zoom's range is empty or too large")


@dataclass(frozen=True)
class View:
    """How the study is shown and stepped through. Changing it is not an edit to undo."""

    page: str = "overview"
    chunk: int = 1
    by_batch: bool = False
    samples: int = 10
    seed: int = 0
    truth: bool = True
    weights: tuple[int, ...] | None = None
    """The one or two weights on the axes; none of them for all as intervals; None to leave the choice open."""
    at: tuple[float, ...] = ()
    """Where predictions are asked for, along the plots' x."""
    along: int = 0
    """Of several inputs, the number of the one that the plots run along."""
    held: tuple[float, ...] = ()
    """Of several inputs, the value at which each is held while the plots run along another."""
    handover: bool = False
    approximation: bool = False
    """Laplace's approximation is laid over the posterior."""
    scaled_basis: bool = False
    quiz: bool = False
    """The truth is hidden, and a click asks the generator at that x."""
    asking: bool = False
    """Stepping asks at the best x, until the function's 95% band is narrower than `target_width`."""
    target_width: float = 0.0
    level: float = LEVEL
    """Of the intervals in tables and pictures."""
    thresholds: tuple[Threshold, ...] = ()
    group: int = 0
    """Of several groups, the one that single views show, and that outcomes by hand go to."""
    questions: Questions = NO_QUESTIONS
    zoom: tuple[Zoom, ...] = ()
    """The ranges that a caption keeps. The user's own zoom wins over them."""
    enlarged: str = ""
    """The name of the panel that fills the page, if any."""
    overlay: bool = False
    """The likelihood is laid over the belief before it."""
    guess: Guess | None = None
    """At the hidden truth."""
    beat: int = 0
    """Of several captions at the present step, the one that is shown."""

    @property
    def spans(self) -> dict[str, Span]:
        """The ranges of its `zoom`, by link."""
        return {zoom.link: zoom.span for zoom in self.zoom}

    @property
    def above(self) -> list[float]:
        """The thresholds on the axis of one quantity."""
        return [threshold.value for threshold in self.thresholds if threshold.link == QUANTITY_LINK]

    def __post_init__(self) -> None:
        checked_level(self.level)
        if self.group < 0 or self.beat < 0:
            raise ValueError("there is no such group or caption")
        if self.chunk < 1 or self.seed < 0 or not 0 <= self.samples <= MAX_SAMPLES:
            raise ValueError(f"a step must take 1 point or more, and the number of samples at most {MAX_SAMPLES}")
        if len(self.at) > _MOST_ASKED or any(abs(x) > 1e100 for x in self.at):
            raise ValueError(f"predictions can be shown at up to {_MOST_ASKED} values of x, below 1e100 in size")
        if any(abs(value) > 1e100 for value in self.held):
            raise ValueError("an input can be held only at a value below 1e100 in size")
