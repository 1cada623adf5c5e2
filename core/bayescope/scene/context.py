"""One step of a study as the views see it, with the zoom and the pointer."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from bayescope.arrays import Array, Span, padded
from bayescope.caching import cached_property
from bayescope.data.points import Points, X, Y
from bayescope.inference.bases.basis import Basis
from bayescope.inference.distribution import Distribution
from bayescope.inference.posterior import Posterior
from bayescope.scene.marks import Axis, Gesture, Role
from bayescope.scene.regression.grid import DataSpans, data_spans, sample_x
from bayescope.scene.regression.levels import with_room
from bayescope.scene.regression.response import y_label, y_ticks
from bayescope.scene.style import no_ticks
from bayescope.study.adjusted import drawn, placed
from bayescope.study.evaluation import centre_of
from bayescope.study.fit import Fit
from bayescope.study.handover import handed_over
from bayescope.study.provenance import edited_points
from bayescope.study.stepping import previous_step
from bayescope.ticks import Ticks, number_ticks

Value = TypeVar("Value")
REACH = 7.0
"""How many pixels from a point or curve the pointer counts as on it."""
HANDED_OVER = "means and sds only"
"""The label of the overlay that keeps no correlations."""
CROWD = 1000
"""Above this many points, they are drawn as a density."""
_MOST_NEIGHBOURS = 3
"""In a crowd, a point can be picked out where no more than these are in reach."""
_ROUNDING = 1e-14
"""A range that is no wider than this share of its end is lost in rounding."""
_LEAST_WIDTH = 1e-250
"""Pixels per unit would overflow on a narrower range."""


@dataclass(frozen=True)
class Pointer:
    """Where the mouse is.

    Attributes
    ----------
    panel : str
        The name of the panel under it.
    at, pixel : mapping
        Its value on each axis of that panel, and the size of a pixel there, by link.
    pressed : bool
    """

    panel: str
    at: Mapping[str, float]
    pixel: Mapping[str, float]
    pressed: bool = False


@dataclass(frozen=True)
class ViewState:
    """The zoom and the pointer, which are never saved or undone.

    Attributes
    ----------
    spans : mapping
        Ranges that override the automatic ones, by link.
    settled : mapping or None
        While a pan or zoom goes on, the spans from before it, so that a density is not binned anew.
    pointer : Pointer or None
    preview : bool
        Whether to show what a click at the pointer would do.
    live : bool
        Whether the scene is for the window, and not for a file.
    """

    spans: Mapping[str, Span] = field(default_factory=dict)
    settled: Mapping[str, Span] | None = None
    pointer: Pointer | None = None
    preview: bool = False
    live: bool = False

    def over(self, spans: Mapping[str, Span]) -> "ViewState":
        """With these ranges for the links that it leaves automatic."""
        if not spans:
            return self
        settled = None if self.settled is None else {**spans, **self.settled}
        return replace(self, spans={**spans, **self.spans}, settled=settled)


class Overlay(NamedTuple):
    """A simpler belief that is drawn over the posterior in dashes, to show what it loses."""

    posterior: Posterior
    label: str
    role: Role


@lru_cache(maxsize=8)
def _draws(seed: int, count: int, size: int) -> tuple[Array, Array]:
    """(count, size) standard normals, and `count` uniforms."""
    # A stream per sample, so that more samples or more weights leave the earlier draws as they were.
    streams = [np.random.default_rng([seed, number]) for number in range(count)]
    uniforms = np.array([stream.random() for stream in streams])
    normals = np.array([stream.standard_normal(size) for stream in streams])
    return normals.reshape(count, size), uniforms


def _nearest(near: list[tuple[float, int]]) -> int | None:
    if not near:
        return None
    _, index = min(near)
    return index


def _can_place(fit: Fit) -> bool:
    """With several inputs, a point's place follows from the posterior, which must not be waited for."""
    return not fit.study.columns.others or fit.scheduler.blocking or fit.ready


def point_under(fit: Fit, pointer: Pointer) -> int | None:
    """The index of the absorbed point at the pointer. In a crowd, only the newest and the lone ones count."""
    if not {"x", "y"} <= pointer.at.keys():
        return None
    study = fit.study
    x, y = (pointer.at[link] for link in "xy")
    x_reach, y_reach = (pointer.pixel[link] * REACH for link in "xy")
    if not _can_place(fit):
        return None
    crowded = study.step > CROWD
    if crowded:
        newest = placed(fit, study.points.table(study.step - 1, study.step))[:, 0]
        if math.hypot((newest[X] - x) / x_reach, (newest[Y] - y) / y_reach) <= 1:
            return study.step - 1
    if study.columns.others:
        table, indices = drawn(fit, study.step)
        found = Points(table).near(x, y, x_reach, y_reach, len(indices))
        near = [(distance, int(indices[place])) for distance, place in found]
    else:
        near = study.points.near(x, y, x_reach, y_reach, study.step)
    return None if crowded and len(near) > _MOST_NEIGHBOURS else _nearest(near)


def excluded_under(fit: Fit, pointer: Pointer) -> int | None:
    """The index in `Study.excluded` of the cross at the pointer."""
    if not ({"x", "y"} <= pointer.at.keys() and _can_place(fit)):
        return None
    study = fit.study
    count = edited_points(study).excluded
    crosses = Points.of(placed(fit, study.excluded.table(0, count))) if study.columns.others else study.excluded
    x_reach, y_reach = (pointer.pixel[link] * REACH for link in "xy")
    near = crosses.near(pointer.at["x"], pointer.at["y"], x_reach, y_reach, count)
    return _nearest(near)


class SceneContext:
    """What a view is given. Each result is computed once, and only if some view asks.

    Attributes
    ----------
    fit : Fit
    study : Study
    engine : Engine
    view : View
        The study's own options for showing it.
    view_state : ViewState
        With the view's zoom beneath the user's own.
    step, previous : int
        The number of points absorbed now, and before this step.
    """

    def __init__(self, fit: Fit, view_state: ViewState) -> None:
        self.fit = fit
        self.study = fit.study
        self.engine = fit.engine
        self.view = fit.study.view
        self.view_state = view_state.over(self.view.spans)
        self.step = fit.study.step
        self.previous = previous_step(fit.study)
        self._shared: dict[object, Any] = {}

    def shared(self, make: "Callable[[SceneContext], Value]") -> Value:
        """`make(self)`, computed once for all the views that ask."""
        if make not in self._shared:
            self._shared[make] = make(self)
        value: Value = self._shared[make]
        return value

    def axis(
        self,
        link: str,
        label: str,
        span: Span,
        ticks: Callable[[Span], Ticks] = number_ticks,
        provisional: bool = False,
    ) -> Axis:
        """An axis over `span`, or over the range to which the user has zoomed its link. See `Axis`."""
        low, high = map(float, self.view_state.spans.get(link, span))
        shown = (low, high) if high - low > _ROUNDING * abs(high) + _LEAST_WIDTH else padded(high, high, 0)
        return Axis(link, label, shown, ticks(shown), provisional)

    def blank_axis(self, link: str, label: str = "") -> Axis:
        """An axis without a scale, for a panel that has only a message to show."""
        return self.axis(link, label, (0, 1), no_ticks, provisional=True)

    def pointing(self, *links: str) -> list[float] | None:
        """The pointer's value on these axes, if its panel has them all."""
        pointer = self.view_state.pointer
        return [pointer.at[link] for link in links] if pointer and set(links) <= pointer.at.keys() else None

    @cached_property
    def after(self) -> Posterior:
        """The posterior at this step."""
        return self.fit.posterior(self.step)

    @cached_property
    def before(self) -> Posterior:
        """The belief that this step's points met."""
        return self.fit.before(self.step, self.previous)

    @property
    def last(self) -> Posterior:
        """The posterior after all the study's points, by which axes are set that must hold still."""
        return self.fit.posterior(self.study.points.count)

    @cached_property
    def overlays(self) -> list[Overlay]:
        """Those that are asked for, and exist."""
        simpler = {
            HANDED_OVER: handed_over(self.fit) if self.view.handover else None,
            "Laplace": self.after.approximation if self.view.approximation and self.after.usable else None,
        }
        roles = iter((Role.LIKELIHOOD, Role.POINTER))
        return [Overlay(posterior, label, next(roles)) for label, posterior in simpler.items() if posterior]

    @cached_property
    def trouble(self) -> str | None:
        """Why this step gives no usable numbers, if it does not."""
        return self.after.shortfall

    @property
    def determined(self) -> bool:
        """Whether the posterior at this step is proper."""
        return bool(self.after.determined)

    @property
    def shows_before(self) -> bool:
        """Whether there is an earlier belief to draw behind this one."""
        return bool(self.step and self.before.determined)

    @property
    def shows_truth(self) -> bool:
        """Whether the truth is known and is to be drawn."""
        return bool(self.study.generator and self.view.truth and not self.view.quiz)

    @cached_property
    def samples(self) -> Array:
        """Weights of the features, a row per sample. The draws are fixed, so that they glide from step to step."""
        weights, _ = self.after.samples(*_draws(self.view.seed, self.view.samples, self.basis.size))
        return weights

    @property
    def basis(self) -> Basis:
        """The engine's basis, as a function of the plots' x."""
        return self.study.curve_basis

    # The rest is for models with a function along x.

    @cached_property
    def data_spans(self) -> DataSpans:
        """The automatic ranges of x and y."""
        return with_room(self.fit, data_spans(self.fit))

    @cached_property
    def x_axis(self) -> Axis:
        """The axis of the input."""
        transform = self.study.transform
        return self.axis("x", transform.label(self.study.x_name), self.data_spans.x, transform.ticks)

    @cached_property
    def y_axis(self) -> Axis:
        """The axis of the observations."""
        return self.axis("y", y_label(self.study), self.data_spans.y, y_ticks(self.study))

    @cached_property
    def grid(self) -> Array:
        """The P values of x at which curves are drawn."""
        return sample_x(self.basis, self.x_axis.span, self.study.curve_scales).x

    @cached_property
    def features(self) -> Array:
        """The (P, M) features on the `grid`."""
        return sample_x(self.basis, self.x_axis.span, self.study.curve_scales).features

    @cached_property
    def function(self) -> Distribution:
        """The posterior of the function on the `grid`."""
        return self.after.function(self.features)

    @cached_property
    def centre(self) -> Array:
        """The one curve on the `grid` that stands for the function."""
        return centre_of(self.function, self.engine.family, self.after.band_stride)

    @cached_property
    def hovered_point(self) -> int | None:
        """The index of the absorbed point under the pointer."""
        return point_under(self.fit, self.view_state.pointer) if self.view_state.pointer else None

    def gesture_along_x(self) -> Gesture:
        """The gesture of a panel over x. While the truth is hidden, a click on any of them asks for a point there."""
        return Gesture.ASK if self.view.quiz else Gesture.NONE
