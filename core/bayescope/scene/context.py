"""One step of a study as the panels see it, together with what is only passing."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from bayescope.arrays import Array, Span, padded
from bayescope.data.points import EXTRA
from bayescope.inference.bases.basis import Basis
from bayescope.inference.distribution import Distribution
from bayescope.inference.posterior import Posterior
from bayescope.models.scales import Scales
from bayescope.scene.marks import Axis, Gesture
from bayescope.study.fit import Fit
from bayescope.study.provenance import edited_points
from bayescope.study.stepping import previous_step
from bayescope.study.study import Study
from bayescope.ticks import Ticks, number_ticks

Value = TypeVar("Value")
REACH = 7.0
"""How many pixels from a point or curve the pointer counts as on it."""
CROWD = 1000
"""Above this many points, they are drawn as a density."""
_MOST_X = 600


@dataclass(frozen=True)
class Pointer:
    """The pointer's value on the axes of its panel, and the size of a pixel on them, both by link."""

    panel: str
    at: Mapping[str, float]
    pixel: Mapping[str, float]
    pressed: bool = False


@dataclass(frozen=True)
class ViewState:
    """What is never saved or undone. `spans` override automatic ranges, by link.

    While a pan or zoom goes on, `settled` holds the spans from before it, so that a density is not binned anew.
    """

    spans: Mapping[str, Span] = field(default_factory=dict)
    settled: Mapping[str, Span] | None = None
    pointer: Pointer | None = None
    preview: bool = False


@lru_cache(maxsize=8)
def _draws(seed: int, count: int, size: int) -> tuple[Array, Array]:
    # A stream per sample, so that more samples or more weights leave the earlier draws as they were.
    streams = [np.random.default_rng([seed, number]) for number in range(count)]
    uniforms = np.array([stream.random() for stream in streams])
    return np.array([stream.standard_normal(size) for stream in streams]).reshape(count, size), uniforms


@lru_cache(maxsize=4)
def _sampled(basis: Basis, span: Span, scales: Scales) -> tuple[Array, Array]:
    """No more x than the curves need, and the features there."""
    limit = basis.largest_input + abs(scales.x_low)
    low, high = np.clip(span, -limit, limit)
    waves = (high - low) / basis.shortest_wave
    zoom = max(1.0, (high - low) / (scales.x_high - scales.x_low))
    grid = np.linspace(low, high, int(min(max(min(24 + 5 * basis.size, 160) * zoom, 6 * waves), _MOST_X)))
    if waves > _MOST_X / 3:
        # Evenly spaced x would alias waves too short to draw into long false ones. These fill their envelope.
        grid[1:-1] += (np.arange(len(grid) - 2) ** 2 * 0.618034 % 1 - 0.5) * (grid[1] - grid[0])
    return grid, basis.features(grid)


def point_under(fit: Fit, pointer: Pointer) -> int | None:
    """The index of the absorbed point at the pointer. In a crowd, only the newest can be told from the rest."""
    if not {"x", "y"} <= pointer.at.keys():
        return None
    study, (x, y), (dx, dy) = (fit.study, (pointer.at[k] for k in "xy"), (pointer.pixel[k] * REACH for k in "xy"))
    if study.step > CROWD:
        newest = study.points[study.step - 1]
        if math.hypot((newest[0] - x) / dx, (newest[1] - y) / dy) <= 1:
            return study.step - 1
    near = study.points.near(x, y, dx, dy, study.step)
    return min(near)[1] if near and (study.step <= CROWD or len(near) <= 3) else None


def excluded_under(study: Study, pointer: Pointer) -> int | None:
    """The index in `Study.excluded` of the cross at the pointer."""
    if not {"x", "y"} <= pointer.at.keys():
        return None
    x_reach, y_reach = (pointer.pixel[link] * REACH for link in "xy")
    near = study.excluded.near(pointer.at["x"], pointer.at["y"], x_reach, y_reach, edited_points(study).excluded)
    return min(near)[1] if near else None


class SceneContext:
    """What several panels need, each computed once and only if some panel asks."""

    def __init__(self, fit: Fit, view_state: ViewState) -> None:
        self.fit, self.view_state, self.study, self.view = fit, view_state, fit.study, fit.study.view
        self.engine, self.basis = fit.engine, fit.engine.basis
        self.step, self.previous = fit.study.step, previous_step(fit.study)
        self._shared: dict[object, Any] = {}

    def shared(self, make: "Callable[[SceneContext], Value]") -> Value:
        """`make(self)`, computed once for all the panels that ask."""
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
        low, high = self.view_state.spans.get(link, span)
        shown = (
            (float(low), float(high))
            if high - low > 1e-14 * abs(high) + 1e-250
            else padded(float(high), float(high), 0)
        )
        return Axis(link, label, shown, ticks(shown), provisional)

    @cached_property
    def after(self) -> Posterior:
        return self.fit.posterior(self.step)

    @cached_property
    def before(self) -> Posterior:
        return self.fit.posterior(self.previous, self.step - self.previous)

    @cached_property
    def trouble(self) -> str | None:
        return self.after.shortfall

    @property
    def determined(self) -> bool:
        return bool(self.after.determined)

    @property
    def has_ghost(self) -> bool:
        return bool(self.step and self.before.determined)

    @cached_property
    def data_spans(self) -> tuple[Span, Span]:
        """The study's frame, widened for the predictions that are asked for."""
        (x_low, x_high), (y_low, y_high) = self.study.frame
        beyond = np.array([x for x in self.view.at if not x_low <= x <= x_high and abs(x) < self.basis.largest_input])
        if beyond.size:
            x_low, x_high = padded(min(x_low, beyond.min()), max(x_high, beyond.max()), 0.03)
            last = self.fit.posterior(self.study.points.count)
            if last.determined and last.noise_learned:
                low, high = self.observed(last, last.function(self.basis.features(beyond))).interval(0.95, 1e-2)
                margin = (y_high - y_low) / 20
                y_low, y_high = min(y_low, low.min() - margin), max(y_high, high.max() + margin)
        return (x_low, x_high), (y_low, y_high)

    def observed(self, posterior: Posterior, function: Distribution) -> Distribution:
        """A new observation of the function; the function itself where each point has its own sd."""
        return function if self.engine.family.extra else posterior.observation(function)

    @cached_property
    def x_axis(self) -> Axis:
        transform = self.study.transform
        return self.axis("x", transform.label(self.study.columns.x), self.data_spans[0], transform.ticks)

    @cached_property
    def y_axis(self) -> Axis:
        return self.axis("y", self.study.columns.y, self.data_spans[1])

    @cached_property
    def grid(self) -> Array:
        return _sampled(self.basis, self.x_axis.span, self.study.scales)[0]

    @cached_property
    def features(self) -> Array:
        return _sampled(self.basis, self.x_axis.span, self.study.scales)[1]

    @cached_property
    def function(self) -> Distribution:
        return self.after.function(self.features)

    @cached_property
    def samples(self) -> Array:
        """Weights of the features, a row per sampled function."""
        return self.after.samples(*_draws(self.view.seed, self.view.samples, self.basis.size))[0]

    @property
    def shows_truth(self) -> bool:
        return bool(self.study.generator and self.view.truth and not self.view.quiz)

    def gesture_along_x(self, otherwise: Gesture = Gesture.NONE) -> Gesture:
        """While the truth is hidden, a click on any panel over x asks for a point there."""
        return Gesture.ASK if self.view.quiz else otherwise

    def pointing(self, *links: str) -> list[float] | None:
        """The pointer's value on these axes, if its panel has them all."""
        pointer = self.view_state.pointer
        return [pointer.at[link] for link in links] if pointer and set(links) <= pointer.at.keys() else None

    @cached_property
    def hovered_point(self) -> int | None:
        return point_under(self.fit, self.view_state.pointer) if self.view_state.pointer else None

    @cached_property
    def hovered_sample(self) -> int | None:
        pointer, place = self.view_state.pointer, self.pointing("x", "y")
        if not (pointer and place and pointer.panel == "samples" and self.determined and self.view.samples):
            return None
        ends = self.samples @ self.basis.features(place[0] + np.array([-0.5, 0.5]) * pointer.pixel["x"]).T
        slopes = (ends[:, 1] - ends[:, 0]) / pointer.pixel["y"]
        distances = np.abs(ends.mean(axis=1) - place[1]) / pointer.pixel["y"] / np.hypot(1, slopes)
        return int(distances.argmin()) if distances.min() < REACH / 2 and self.hovered_point is None else None

    @property
    def usual_extra(self) -> float | None:
        """The third number, such as the sd, that a new point would most likely have. None if nothing suggests one."""
        if not self.engine.family.extra:
            return 1.0
        return float(self.study.points[max(self.step - 1, 0)][EXTRA]) if self.study.points.count else None

    @cached_property
    def previewed(self) -> Posterior | None:
        """The posterior that a click at the pointer would give."""
        place = self.pointing("x", "y")
        if not (place and self.view_state.preview and self.hovered_point is None and not self.view.quiz):
            return None
        extra = self.usual_extra
        if extra is None:
            return None
        point = self.study.observations(np.array([[place[0]], [place[1]], [extra]]))
        posterior = self.engine.posterior(self.engine.extend(self.fit.statistics(self.step), point), coarse=True)
        return posterior if posterior.determined else None
