"""The options of the plots. Only those of the views in sight are shown."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from bayescope.inference.engine import Capability
from bayescope.scene.views import page_of
from bayescope.scene.weight_space import chosen_weights, shown_weights
from bayescope.study.batches import hands_over
from bayescope.study.study import Study
from bayescope.study.view import MAX_SAMPLES
from bayescope.words import parse_number, to_digits
from bayescope_gui.plots.viewport import Viewport
from bayescope_gui.state.operations import clear_comparison, keep_model
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import Choice, Count, TextBox, action_button, button, check
from bayescope_gui.widgets.layouts import row

_WEIGHT_VIEWS = {"likelihood", "weights", "marginals"}
_OVERLAID_VIEWS = {"prediction", "posterior", "marginals"}
_COMPARING_VIEWS = {"models", "priors"}
_NO_WEIGHT = ""


class _Part(NamedTuple):
    """Some controls, and the test of whether they apply to a study and the names of the views in sight."""

    widget: QWidget
    applies: Callable[[Study, set[str]], object]


class _Rivals(NamedTuple):
    """What is compared, as the controls call it."""

    noun: str

    @property
    def button(self) -> str:
        return f"Keep this {self.noun}"

    @property
    def tip(self) -> str:
        return f"Keep the present {self.noun} in the comparison; then change it under Model"


_MODELS = _Rivals("model")
_PRIORS = _Rivals("prior")


def _can(study: Study, capability: Capability) -> bool:
    return capability in study.engine.capabilities


def _rivals_of(study: Study) -> _Rivals:
    return _PRIORS if _can(study, Capability.QUANTITY) else _MODELS


def _has_many_weights(study: Study) -> bool:
    return _can(study, Capability.WEIGHT_SPACE) and len(study.engine.basis.names) > 2


def _parse_level(text: str) -> float:
    """From "89%", "89" or "0.89"."""
    number = parse_number(text.strip().removesuffix("%"))
    level = number if number < 1 and "%" not in text else to_digits(number / 100, 15)
    if not 0 < level < 1:
        raise ValueError(f"the level of an interval must lie between 0% and 100%, such as 95%, not {text.strip()}")
    return level


def _level_text(level: float) -> str:
    return f"{100 * level:.12g}%"


class _WeightChoice:
    """The two lists that choose the weights on the axes of the weight plots."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.across = Choice("Weight across", "The weight on the horizontal axis", {}, self._choose)
        self.up = Choice("Weight up", "The weight on the vertical axis", {}, self._choose)
        for box in (self.across, self.up):
            box.setMinimumContentsLength(5)

    def display(self, study: Study, labels: Sequence[str]) -> None:
        weights = {str(index): label for index, label in enumerate(labels)}
        chosen = map(str, chosen_weights(study))
        across = next(chosen, _NO_WEIGHT)
        up = next(chosen, _NO_WEIGHT)
        self.across.offer({_NO_WEIGHT: "All, as intervals"} | weights)
        self.across.display(across)
        self.up.offer({_NO_WEIGHT: "alone"} | weights)
        self.up.display(up)
        self.up.setVisible(across != _NO_WEIGHT)

    def _choose(self, _: str) -> None:
        across = self.across.currentData()
        keys = (across, self.up.currentData()) if across else ()
        indices = dict.fromkeys(int(key) for key in keys if key)
        self._session.view(weights=tuple(indices))


def _stack(holder: QWidget, parts: Sequence[_Part]) -> None:
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(6, 0, 2, 0)
    layout.setSpacing(5)
    for part in parts:
        layout.addWidget(part.widget)


class PlotOptions(QWidget):
    """Controls for the study's view options, and a button that resets the zoom.

    Attributes
    ----------
    lesser : QWidget
        Holds those that are seldom needed, and can be folded away.
    """

    def __init__(self, session: Session, viewport: Viewport, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._switches: dict[str, QCheckBox] = {}
        self._weights = _WeightChoice(session)
        self.samples = Count(
            "Samples",
            "How many functions are drawn from the posterior",
            0,
            MAX_SAMPLES,
            lambda count: session.view(samples=count),
            session.complain,
        )
        self.target = TextBox(
            "Target width",
            "The width of the function's 95% band at which Play stops; 0 for never",
            self._set_target,
            width=48,
        )
        self.level = TextBox(
            "Level", "The level of the intervals in the plots and the summary", self._set_level, width=58
        )
        self.keep = button(_MODELS.button, _MODELS.tip, self._keep)
        self.reset = action_button(actions["reset"], "Reset zoom")
        self._viewport = viewport
        self.lesser = QWidget()
        main_parts = self._main_parts(actions)
        lesser_parts = self._lesser_parts(actions)
        _stack(self, main_parts)
        _stack(self.lesser, lesser_parts)
        self._parts = main_parts + lesser_parts
        viewport.changed.connect(self.refresh)
        session.changed.connect(self.refresh)
        self.refresh()

    def _switch(self, option: str, text: str, tip: str) -> QCheckBox:
        """A check box for one of the view's options."""
        self._switches[option] = check(text, tip, lambda on: self._session.view(**{option: on}))
        return self._switches[option]

    def _main_parts(self, actions: Mapping[str, QAction]) -> list[_Part]:
        overlay = self._switch(
            "overlay", "Likelihood over the prior", "Lay the step's likelihood over the belief before it"
        )
        scaled = self._switch(
            "scaled_basis", "Times their weights", "Multiply each basis function by the mean of its weight"
        )
        handover = self._switch(
            "handover",
            "Means and sds only",
            "Overlay what is left if only each weight's mean and sd are handed to the next batch",
        )
        approximation = self._switch(
            "approximation", "Laplace's approximation", "Overlay the Gaussian that matches the posterior's peak"
        )
        asking = self._switch(
            "asking", "Ask until the band is under", "Let Next and Play take each point where it teaches most"
        )
        clear = button("Clear", "Compare no others", lambda: clear_comparison(self._session))
        weights = row(self._weights.across, self._weights.up, stretch=True)
        return [
            _Part(action_button(actions["ask"]), lambda _, views: "information" in views),
            _Part(row(asking, self.target), lambda _, views: "information" in views),
            _Part(overlay, lambda _, views: "likelihood" in views),
            _Part(row(self.keep, clear), lambda study, views: views & _COMPARING_VIEWS and not study.start),
            _Part(weights, lambda study, views: _has_many_weights(study) and views & _WEIGHT_VIEWS),
            _Part(scaled, lambda _, views: "basis" in views),
            _Part(handover, lambda study, _: _can(study, Capability.WEIGHT_SPACE) and hands_over(study)),
            _Part(
                approximation, lambda study, views: _can(study, Capability.APPROXIMATION) and views & _OVERLAID_VIEWS
            ),
            _Part(self.reset, lambda study, _: self._viewport.spans or study.view.zoom),
        ]

    def _lesser_parts(self, actions: Mapping[str, QAction]) -> list[_Part]:
        truth = self._switch("truth", "Truth", "Show the truth that the points come from")
        sampling = row("Samples", self.samples, action_button(actions["redraw"], "Redraw"))
        return [
            _Part(truth, lambda study, _: study.generator and not study.view.quiz),
            _Part(sampling, lambda _, views: "samples" in views),
            _Part(row("Level of the intervals", self.level), lambda *_: True),
        ]

    def refresh(self) -> None:
        """Show the options of the session's study. From one step to the next there is nothing to do."""
        study = self._session.study
        view = study.view
        weights = shown_weights(study) if _can(study, Capability.WEIGHT_SPACE) else None
        zoomed = bool(self._viewport.spans)
        watched = (view, zoomed, weights, study.engine.capabilities, study.generator, study.start, hands_over(study))
        if watched == self._shown:
            return
        self._shown = watched
        views = set(page_of(study).views)
        views = views & {view.enlarged} or views
        for part in self._parts:
            part.widget.setVisible(bool(part.applies(study, views)))
        if weights:
            self._weights.display(study, weights.labels)
        rivals = _rivals_of(study)
        self.keep.setText(rivals.button)
        described(self.keep, rivals.button, rivals.tip)
        self.level.display(_level_text(view.level))
        self.samples.display(view.samples)
        self.target.display(f"{view.target_width:g}")
        for option, switch in self._switches.items():
            switch.setChecked(getattr(view, option))

    def _set_target(self, text: str) -> bool:
        return self._session.attempt(lambda: self._session.view(target_width=max(parse_number(text), 0.0)))

    def _set_level(self, text: str) -> bool:
        session = self._session
        accepted = session.attempt(lambda: session.show(session.study.showing(level=_parse_level(text))))
        if accepted:
            self.level.display(_level_text(session.study.view.level))
        return accepted

    def _keep(self) -> None:
        noun = _rivals_of(self._session.study).noun
        if keep_model(self._session, f"Keep the {noun}"):
            self._session.say(f"Kept. Now change the {noun} under Model, and the two are compared.")
