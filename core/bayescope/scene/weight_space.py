"""Which weights are shown, what they are called, and on what axes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.inference.bases.basis import Basis
from bayescope.inference.posterior import Joint, Posterior
from bayescope.models.columns import Columns
from bayescope.models.weight_titles import weight_titles
from bayescope.scene.context import SceneContext
from bayescope.scene.like_scales import alike, effects
from bayescope.scene.marks import Axis
from bayescope.scene.zoom import Zoom
from bayescope.study.cache import Lasting
from bayescope.study.evaluation import nearest_weights
from bayescope.study.study import Study
from bayescope.words import subscript


@dataclass(frozen=True, eq=False)
class Weights:
    """The M weights as the user sees them.

    Attributes
    ----------
    origin : float
        Their powers are of x − origin.
    rows : (M, M) array
        Leads from the features' weights to these.
    symbols, labels : tuple of str
        Such as "w₁", and "w₁, slope".
    """

    origin: float
    rows: Array
    symbols: tuple[str, ...]
    labels: tuple[str, ...]

    def of(self, feature_weights: Array) -> Array:
        """These weights from those of the features, which run along the last axis."""
        return np.asarray(feature_weights @ self.rows.T)


@lru_cache(maxsize=16)
def _weights(basis: Basis, columns: Columns) -> Weights:
    titles = weight_titles(basis, columns)
    if basis.levels is not None:
        return Weights(0.0, basis.conversion(), titles, titles)
    first = 0 if basis.names[0] == "1" else 1
    symbols = tuple(subscript(f"w{first + i}") for i in range(len(titles)))
    labels = tuple(f"{symbol}, {title}" for symbol, title in zip(symbols, titles, strict=True))
    origin = basis.anchor.origin if basis.anchor else None
    return Weights(origin or 0.0, basis.conversion(), symbols, labels)


def shown_weights(study: Study) -> Weights:
    """The study's weights as the user sees them."""
    return _weights(study.engine.basis, study.columns)


def chosen_weights(study: Study) -> tuple[int, ...]:
    """The indices of the one or two weights on the axes; none if all are shown as intervals."""
    basis = study.engine.basis
    count = len(basis.names)
    if count <= 2:
        return tuple(range(count))
    wish = study.view.weights
    if wish is not None and len(set(wish)) == len(wish) <= 2 and all(0 <= i < count for i in wish):
        return wish
    return () if basis.local and not basis.process else (0, 1)


class WeightSpace:
    """The weights of one scene. Views get it by `context.shared(WeightSpace)`.

    Attributes
    ----------
    context : SceneContext
    weights : Weights
    chosen : tuple of int
        See `chosen_weights`.
    links : list of str
        The link of each chosen weight's axis.
    rows : (D, M) array
        Leads from the features' weights to the chosen ones.
    zoom : Zoom
    """

    def __init__(self, context: SceneContext) -> None:
        self.context = context
        self.weights = shown_weights(context.study)
        self.chosen = chosen_weights(context.study)
        self.links = [f"w{i}" for i in self.chosen]
        self.rows = self.weights.rows[list(self.chosen)]
        self.zoom = Zoom(context, self.weights.rows, len(self.chosen))

    @cached_property
    def truth(self) -> Array | None:
        """All the true weights, if they are to be shown and the basis can express the truth."""
        generator = self.context.study.generator
        if not (generator and self.context.shows_truth):
            return None
        nearest = nearest_weights(generator, self.context.basis)
        return self.weights.of(nearest.weights) if nearest.exact else None

    def joint(self, posterior: Posterior) -> Joint:
        """The distribution of the chosen weights together."""
        key = Lasting("joint", (posterior, self.chosen))
        return self.context.fit.cache.for_model(key, lambda: posterior.joint(self.rows))

    def pointed_weights(self) -> Array | None:
        """The most probable weights of the features that agree with the pointer, if it is over the chosen ones."""
        place = self.context.pointing(*self.links) if self.chosen else None
        if not (place and self.context.determined):
            return None
        return self.joint(self.context.after).weights_at(np.array(place))

    @property
    def provisional(self) -> bool:
        """Whether the ranges rest on too few points, or on a weak prior alone."""
        return bool(self.context.trouble) or (not self.context.step and self.context.study.model.scaled)

    @cached_property
    def equal_scales(self) -> bool:
        """Whether two weights are chosen that are alike, both in their effect on the function and in their prior."""
        study = self.context.study
        basis = study.engine.basis
        if len(self.chosen) != 2 or basis.input_shape or basis.levels is not None:
            return False
        pair = list(self.chosen)
        return alike(effects(basis, study.scales.domain)[pair]) and alike(self.zoom.prior_widths[pair])

    @cached_property
    def axes(self) -> list[Axis]:
        """An axis for each chosen weight."""
        zoomed = [span for link in self.links if (span := self.context.view_state.spans.get(link))]
        spans = zoomed if len(zoomed) == len(self.chosen) else self.zoom.spans(self.chosen, self.equal_scales)
        return [
            self.context.axis(link, self.weights.labels[i], span, provisional=self.provisional)
            for i, link, span in zip(self.chosen, self.links, spans, strict=True)
        ]
