"""The strip under the plots. It shows only the options of the views in sight."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from bayescope.scene.views import page_of
from bayescope.scene.weight_space import chosen_weights, shown_weights
from bayescope.study.study import MAX_SAMPLES, Study
from bayescope.words import parse_number
from bayescope_gui.plots.viewport import Viewport
from bayescope_gui.state.session import Session
from bayescope_gui.widgets.controls import Choice, Count, TextBox, button, check
from bayescope_gui.widgets.layouts import row


class OptionStrip(QWidget):
    def __init__(self, session: Session, viewport: Viewport, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._session, self._shown = session, object()

        def acting(name: str, text: str) -> QWidget:
            return button(text, actions[name].statusTip(), actions[name].trigger)

        self.samples = Count(
            "Samples",
            "How many functions are drawn from the posterior",
            0,
            MAX_SAMPLES,
            lambda n: session.view(samples=n),
        )
        self.first = Choice("Weight across", "The weight on the horizontal axis", {}, lambda _: self._choose_weights())
        self.second = Choice("Weight up", "The weight on the vertical axis", {}, lambda _: self._choose_weights())
        for box in (self.first, self.second):
            box.setMinimumContentsLength(12)
        self.truth = check("Truth", "Show the function that the points come from", lambda on: session.view(truth=on))
        self.scaled = check(
            "Times their weights",
            "Multiply each basis function by the mean of its weight",
            lambda on: session.view(scaled_basis=on),
        )
        tip = "Overlay what is left if only each weight's mean and sd are handed to the next batch"
        self.handover = check("Means and sds only", tip, lambda on: session.view(handover=on))
        self.asking = check(
            "Always ask, until the band is under",
            "Let Next and Play take each point where it teaches most",
            lambda on: session.view(asking=on),
        )
        self.target = TextBox(
            "Target width",
            "The width of the function's 95% band at which Play stops; 0 for never",
            self._set_target,
            60,
        )
        self.reset = acting("reset", "Reset zoom")
        keep = button(
            "Keep this model", "Keep the present model in the comparison; then change it on the left", self._keep
        )
        clear = button(
            "Clear",
            "Compare no other models",
            lambda: session.edit("Clear the comparison", lambda study: replace(study, rivals=())),
        )
        self._parts: list[tuple[QWidget, Callable[[Study, set[str]], object]]] = [
            (row("Samples", self.samples, acting("redraw", "Redraw")), lambda _, views: "samples" in views),
            (row(acting("ask", "Ask here"), self.asking, self.target), lambda _, views: "information" in views),
            (row(keep, clear), lambda study, views: "models" in views and not study.start),
            (
                row("Weights", self.first, self.second),
                lambda study, views: study.engine.basis.size > 2 and views & {"likelihood", "weights", "marginals"},
            ),
            (self.scaled, lambda _, views: "basis" in views),
            (self.handover, lambda study, _: len(study.batches) > 1 or (study.start and study.points.count)),
            (self.truth, lambda study, _: study.generator and not study.view.quiz),
            (acting("reveal", "Reveal"), lambda study, _: study.view.quiz),
        ]
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 8, 3)
        layout.setSpacing(14)
        for widget, _ in self._parts:
            layout.addWidget(widget)
        layout.addStretch()
        layout.addWidget(self.reset)
        self.setFixedHeight(self.sizeHint().height())
        self.reset.hide()
        viewport.changed.connect(lambda: self.reset.setVisible(bool(viewport.spans)))
        session.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        study = self._session.study
        view, weights = study.view, shown_weights(study)
        if (
            watched := (view, weights, study.generator, len(study.batches), study.start, not study.points.count)
        ) == self._shown:
            return
        self._shown, views = watched, set(page_of(study).views)
        for widget, wanted in self._parts:
            widget.setVisible(bool(wanted(study, views)))
        labels, chosen = (
            {str(i): label for i, label in enumerate(weights.labels)},
            [*map(str, chosen_weights(study)), "", ""],
        )
        for box, key, none in ((self.first, chosen[0], "All, as intervals"), (self.second, chosen[1], "alone")):
            box.offer({"": none} | labels)
            box.display(key)
        self.second.setVisible(bool(chosen[0]))
        self.samples.display(view.samples)
        self.target.display(f"{view.target_width:g}")
        for switch, on in (
            (self.truth, view.truth),
            (self.scaled, view.scaled_basis),
            (self.handover, view.handover),
            (self.asking, view.asking),
        ):
            switch.setChecked(on)

    def _choose_weights(self) -> None:
        keys = (self.first.currentData(), self.second.currentData()) if self.first.currentData() else ()
        self._session.view(weights=tuple(dict.fromkeys(int(key) for key in keys if key)))

    def _set_target(self, text: str) -> bool:
        return self._session.attempt(lambda: self._session.view(target_width=max(parse_number(text), 0.0)))

    def _keep(self) -> None:
        if self._session.edit(
            "Keep the model", lambda study: replace(study, rivals=tuple(dict.fromkeys([*study.rivals, study.model])))
        ):
            self._session.say("Kept. Now change the model on the left, and the two are compared.")
