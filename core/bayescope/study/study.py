"""The study: everything that the user chose, as one frozen value."""

from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

import numpy as np

from bayescope.arrays import Array, Span, union
from bayescope.caching import cached_property
from bayescope.data import generator as generators
from bayescope.data.dates import transform_of, y_transform_of
from bayescope.data.points import EXTRA, MAX_NUMBERS, MAX_PLACE, MAX_POINTS, NO_POINTS, OTHERS, Points, X, Y, inputs_of
from bayescope.data.transform import Numbers, Transform
from bayescope.inference.bases.basis import Basis
from bayescope.inference.bases.sliced import Slice, Sliced
from bayescope.inference.engine import Engine
from bayescope.inference.observations import Observations
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns, Outcomes
from bayescope.models.fingerprint import Fingerprint
from bayescope.models.kinds import AnyModel, engine_of
from bayescope.models.model import Model
from bayescope.models.scales import Scales
from bayescope.models.slices import slice_within
from bayescope.study.view import View

SOURCES = {"generator": "Generator", "file": "File", "hand": "By hand"}
ORDERS = {"given": "As given", "x": "By x", "shuffled": "Shuffled"}
MAX_RIVALS = 7
MAX_BATCHES = 10_000
"""Of a study's own, beside those behind its start. A saved one with more still opens."""
MAX_CAPTIONS = 500
MAX_CAPTION_LENGTH = 300
"""In characters, of one that is typed. More would not fit above the plots."""


@dataclass(frozen=True)
class Batch:
    """A run of `count` points. `fingerprint` is that of its rows as they arrived, before any edit.

    `excluded` more of its rows are set aside in `Study.excluded`, and `skipped` were unusable, if that is known.
    `notes` say how it was read.
    """

    name: str
    count: int
    fingerprint: Fingerprint | None = None
    excluded: int = 0
    skipped: int | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Extent:
    """Scales, with the ranges of x and y that the function plots show."""

    scales: Scales
    frame: tuple[Span, Span]


@dataclass(frozen=True)
class Caption:
    """Words about one step, with the scene that they were written for. See `captions` and `stepping`.

    Attributes
    ----------
    view, model, rivals
        What stepping to it brings on.
    columns, points
        How the data was read, and a digest of the points up to its step. An empty digest matches any.
    settings
        The names of the settings that it mentions. Presenter mode shows them, and changing them leaves it true.
    lasts
        Whether it stays on screen until the next caption.
    any_points, any_model
        Whether it stays true when the points are edited, and when the model is.
    """

    step: int
    text: str
    view: View = field(default_factory=View)
    model: AnyModel = field(default_factory=Model)
    rivals: tuple[AnyModel, ...] = ()
    columns: Columns = field(default_factory=Columns)
    points: str = ""
    settings: tuple[str, ...] = ()
    lasts: bool = False
    any_points: bool = False
    any_model: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.step <= MAX_POINTS:
            raise ValueError(f"a caption's step must lie between 0 and {MAX_POINTS:,}")


@dataclass(frozen=True)
class Study:
    """The first `step` of the `points` are absorbed. With a `start`, that belief takes the place of the `model`."""

    title: str = "Untitled"
    credit: str = ""
    captions: tuple[Caption, ...] = ()
    """In the order of their steps."""
    source: str = "hand"
    generator: "generators.Generator | None" = None
    """The truth, where it is known. It makes further points only if it is the source."""
    generated: int = 0
    points: Points = field(default_factory=Points)
    excluded: Points = NO_POINTS
    """Rows of files that the user has taken out of the fit, batch by batch."""
    batches: tuple[Batch, ...] = (Batch("points", 0),)
    order: str = "given"
    columns: Columns = field(default_factory=Columns)
    kept_counts: Outcomes | None = None
    """How y was last read as counts. Its words and its sizes come back with a family of counts."""
    scales: Scales = field(default_factory=Scales)
    frame: tuple[Span, Span] = ((-1.0, 1.0), (-1.0, 1.0))
    """The ranges of x and y that the function plots show."""
    stated: Extent | None = None
    """Scales and frame as a generator, a belief or the user gave them, if points have since changed them."""
    model: AnyModel = field(default_factory=Model)
    rivals: tuple[AnyModel, ...] = ()
    start: Belief | None = None
    step: int = 0
    view: View = field(default_factory=View)

    def __post_init__(self) -> None:
        if self.source not in SOURCES or self.order not in ORDERS or (self.endless and not self.generator):
            raise ValueError("the source or the order of the points is unknown")
        if not self.batches or min(batch.count for batch in self.batches) < 0 or self.ends[-1] != self.points.count:
            raise ValueError("the batches do not add up to the points")
        excluded = [batch.excluded for batch in self.batches]
        if min(excluded) < 0 or sum(excluded) != self.excluded.count:
            raise ValueError("the batches do not add up to the excluded points")
        if not 0 <= self.step <= self.points.count:
            raise ValueError(f"there is no step {self.step}: the steps run from 0 to {self.points.count}")
        if not 0 <= self.generated < MAX_PLACE - MAX_POINTS:
            raise ValueError("the generator's series has no such place")
        if not all(-1e101 < low < high < 1e101 for low, high in self.frame):
            raise ValueError("the plot's ranges are empty or too large")
        if any(first.step > second.step for first, second in pairwise(self.captions)):
            raise ValueError("the captions are not in the order of their steps")
        if len(self.rivals) > MAX_RIVALS:
            raise ValueError(f"at most {MAX_RIVALS + 1} models can be compared")
        if self.columns.x_as and not self.columns.x_as.invertible:
            raise ValueError(f"{self.columns.x_term} turns within the range of the data, so no axis can show it")
        basis = self.engine.basis
        if basis.input_shape:
            self._check_inputs()
        if self.points.count and abs(self.points.bounds[:, X]).max() > basis.largest_input + abs(self.scales.x_low):
            raise ValueError("x lies so far outside the model's range that the basis overflows")
        for rival in self.rivals:
            engine_of(rival, self.scales, self.columns)

    def _check_inputs(self) -> None:
        others = self.columns.others
        if not others or len(self.scales.others) != len(others):
            raise ValueError(
                "a belief on a Linear basis has no plots or study: it gives numbers only. Make it with fit instead"
            )
        most = MAX_NUMBERS // (OTHERS + len(others))
        if self.points.count + self.excluded.count > most:
            raise ValueError(f"a study of {len(others) + 1} inputs holds at most {most:,} points: use bayescope fit")
        for points in (self.points, self.excluded):
            for other, (least, greatest) in zip(others, points.other_bounds.T.tolist(), strict=False):
                if other.groups and not (least >= 0 and greatest < len(other.groups)):
                    raise ValueError(f"a point has a group that “{other.name}” lacks")

    @cached_property
    def engine(self) -> Engine:
        """That of the start, or of the model on the study's scales."""
        return self.start.engine if self.start else engine_of(self.model, self.scales, self.columns)

    @cached_property
    def transform(self) -> Transform:
        """How the plots' x is read, typed and shown."""
        return self.transform_for(self.slice.along)

    def transform_for(self, number: int) -> Transform:
        """The same for the input with this number, if it holds no groups."""
        return Numbers() if number else transform_of(self.columns)

    @cached_property
    def slice(self) -> Slice:
        """The input that the plots run along, and where any others are held."""
        return slice_within(self.columns, self.scales, self.view.along, self.view.held)

    def inputs_at(self, x: Array) -> Array:
        """The engine's inputs at these (P,) x of the plots, with the others held."""
        return self.slice.inputs_at(x)

    @property
    def x_name(self) -> str:
        """That of the plots' x."""
        return self.columns.inputs[self.slice.along]

    def span_of(self, number: int) -> Span:
        """The range in the data of the input with this number."""
        if not number:
            return self.scales.domain
        of_points = self.points.other_bounds[:, number - 1] if self.points.count else None
        return union([self.scales.others[number - 1], None if of_points is None else tuple(of_points)])

    @cached_property
    def curve_basis(self) -> Basis:
        """The basis as a function of the plots' x."""
        return Sliced(self.engine.basis, self.slice) if self.columns.others else self.engine.basis

    @cached_property
    def curve_scales(self) -> Scales:
        """The scales, with the range of the plots' x as their domain."""
        if not self.slice.along:
            return self.scales
        low, high = self.span_of(self.slice.along)
        return replace(self.scales, x_low=low, x_high=high, only_x=None)

    @cached_property
    def y_transform(self) -> Transform:
        """How y is read, typed and shown."""
        return y_transform_of(self.columns)

    @property
    def group(self) -> int:
        """The view's group, or the last if there are fewer now."""
        return min(self.view.group, self.engine.basis.size - 1)

    @property
    def endless(self) -> bool:
        """Whether a generator makes more points when they are needed."""
        return self.source == "generator"

    @property
    def earlier_count(self) -> int:
        """How many points lie behind the `start`."""
        return self.start.count if self.start else 0

    @cached_property
    def ends(self) -> list[int]:
        """The step at which each batch is complete."""
        return list(accumulate(batch.count for batch in self.batches))

    def check_room_for_batch(self) -> None:
        """Raise ValueError unless another batch can be added, and the belief then saved."""
        if len(self.batches) >= MAX_BATCHES:
            raise ValueError(
                f"the study has reached the limit of {MAX_BATCHES:,} batches. Save the belief, and start from that"
            )
        if self.start:
            self.start.record.check_room(1 + sum(batch.count > 0 for batch in self.batches))

    def batch_of(self, index: int) -> int:
        """The number of the batch that holds the point at `index`; the last, for a point still to come."""
        return next((number for number, end in enumerate(self.ends) if index < end), len(self.batches) - 1)

    def observations(self, table: Array) -> Observations:
        """x, y and weight from a table of points."""
        x = inputs_of(table) if table.size else np.empty((0, *self.engine.basis.input_shape))
        return Observations(x, table[Y], self.engine.family.weight_of(table[EXTRA]))

    def absorbed(self) -> Observations:
        """The first `step` points, as the engine takes them."""
        return self.observations(self.points.table(0, self.step))

    def showing(self, **options: object) -> "Study":
        """With these fields of the view changed."""
        return replace(self, view=replace(self.view, **options))  # type: ignore[arg-type]


def surveyed(study: Study) -> Study:
    """The study, once all has been read that any picture asks of its points. They remember it."""
    for points in (study.points, study.excluded):
        _ = points.bounds, points.edited
    return study
