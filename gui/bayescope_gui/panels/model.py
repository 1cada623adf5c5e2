"""The model: basis, prior, noise and forgetting."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtGui import QPalette

from bayescope.inference.bases.basis import MAX_WEIGHTS
from bayescope.inference.families.noise import Gamma, LogUniform, NoisePrior, Tabulated
from bayescope.models.model import BASES, NOISE_FORMS, WEAK, parse_noise_prior
from bayescope.study import edits, informed
from bayescope.study.study import Study
from bayescope.words import parse_number, parse_numbers
from bayescope_gui.panels.controls import (
    Choice,
    Count,
    Entry,
    PrecisionSlider,
    button,
    check,
    numbers_text,
    plain_label,
    row,
)
from bayescope_gui.panels.section import Section
from bayescope_gui.state.session import Session

_NOISES = {"known": "Known", "learned": "Learned", "prior": "Learned, own prior", "each": "Each point's own sd"}


def tune(session: Session, report: Callable[[str], object] | None = None) -> None:
    study = session.study
    size = study.engine.basis.size
    slow = size > 30 or (study.model.forgetting < 1 and study.step * size > 300)
    session.work("Tune", informed.tune, report, slow)


def _noise_spec(prior: NoisePrior) -> str:
    if isinstance(prior, Tabulated):
        return "table:" + ",".join(
            f"{value:.12g}" for pair in zip(prior.log_precision, prior.log_densities, strict=True) for value in pair
        )
    first, second = (
        (prior.shape, prior.rate)
        if isinstance(prior, Gamma)
        else (prior.low, prior.high)
        if isinstance(prior, LogUniform)
        else (0, 0)
    )
    return f"{type(prior).__name__.lower()}:{first:.6g},{second:.6g}"


class ModelSection(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Model")
        kinds = {name: kind.title for name, kind in BASES.items()} | {"sum": "A sum, typed…"}
        self.kind = Choice("Basis", "The functions that the weights multiply", kinds, self._choose_kind)
        self.count = Count(
            "Size of the basis",
            "The degree, or the number of bumps, splines or harmonics",
            0,
            MAX_WEIGHTS,
            self._choose_count,
        )
        self.count.setFixedWidth(52)
        forms = ", ".join(kind.form for kind in BASES.values())
        self.spec = Entry("Basis, typed", f"{forms}, joined by +", self._set_basis)
        self.mean = Entry(
            "Prior mean",
            "One number, or one per weight with commas between",
            lambda text: self._type("prior_mean", parse_numbers, text),
        )
        tip = "How sure the prior is: 1 / sd². Type one number or one per weight; 0 is flat"
        self.alpha = PrecisionSlider(
            "Prior precision α", tip, lambda text: self._type("prior_precision", parse_numbers, text)
        )
        self.alpha.slid.connect(self._slide_alpha)
        tip = "Put the prior on centred, scaled x and y, so that it means the same in any units"
        self.scaled, self.scales = (check("Prior scaled to the data", tip, self._set_scaled), plain_label(wrap=True))
        self.scales.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.noise = Choice(
            "Noise", "Whether the noise is known, or learned with the weights", _NOISES, self._choose_noise
        )
        self.beta = PrecisionSlider(
            "Noise precision β",
            "How exact each point is taken to be: 1 / sd²",
            lambda text: self._type("noise", parse_number, text),
        )
        self.beta.slid.connect(lambda value, gesture: self._set("noise", lambda: value, gesture))
        self.noise_prior = Entry("Noise prior", NOISE_FORMS, lambda text: self._type("noise", parse_noise_prior, text))
        tip = "For things that drift: a point k before the newest counts this to the power k. 1 forgets nothing"
        self.forgetting = Entry("Forgetting", tip, lambda text: self._type("forgetting", parse_number, text))
        self.tune = button(
            "Tune",
            "Move α, and β if it is known, to where the evidence is greatest",
            lambda: tune(session, self.refuse),
        )
        self.locked = plain_label(wrap=True)
        self._basis_row, self._last_row = row(self.kind, self.count), row(self.forgetting, self.tune)
        self.form.addRow(self.locked)
        self.form.addRow("Basis", self._basis_row)
        self.form.addRow("", self.spec)
        self.form.addRow("Prior mean", self.mean)
        for widget in (self.alpha, self.scaled, self.scales):
            self.form.addRow(widget)
        self.form.addRow("Noise", self.noise)
        self.form.addRow(self.beta)
        self.form.addRow("", self.noise_prior)
        self.form.addRow("Forgetting", self._last_row)
        self.finish()

    def watched(self, study: Study) -> object:
        return study.model, study.start, study.scales, study.columns

    def display(self, study: Study) -> None:
        model, free, basis = study.model, study.start is None, study.engine.basis
        name, _, size = model.basis.partition(":")
        unit = study.scales.y_size(basis.intercept)
        if not self.beta.slider.isSliderDown():
            self.alpha.display(model.prior_precision, 1.0 if model.scaled else unit**-2)
        if not (self.alpha.slider.isSliderDown() or model.noise is None or isinstance(model.noise, NoisePrior)):
            self.beta.display((model.noise,), 10 * unit**-2)
        if self.alpha.slider.isSliderDown() or self.beta.slider.isSliderDown():
            return
        typed, noise = "+" in model.basis, model.noise
        mode = (
            "each"
            if study.columns.known_sd
            else "learned"
            if noise is None
            else "prior"
            if isinstance(noise, NoisePrior)
            else "known"
        )
        shown = {
            self.spec: typed or "," in size,
            self.scales: model.scaled,
            self.beta: mode == "known",
            self.noise_prior: mode == "prior",
        }
        for widget in (self._basis_row, self.mean, self.alpha, self.scaled, self.noise, self._last_row, *shown):
            self.show_row(widget, free and shown.get(widget, True))
        self.show_row(self.locked, not free)
        if study.start:
            described = study.start.record.model.basis if study.start.record.model else f"{basis.size} weights"
            self.locked.setText(
                f"The prior is a belief ({described}) that has absorbed {study.start.count:,} points. "
                "It fixes the basis and the noise model."
            )
        self.kind.display("sum" if typed else name)
        self.count.setVisible(bool(size) and not typed)
        self.count.display(int(size.partition(",")[0]) if size and not typed else 0)
        self.spec.display(model.basis)
        self.mean.display(numbers_text(model.prior_mean))
        self.scaled.setChecked(model.scaled)
        self.scales.setText(edits.describe_scales(study) if model.scaled else "")
        self.noise.display(mode)
        if isinstance(noise, NoisePrior):
            self.noise_prior.display(_noise_spec(noise))
        self.forgetting.display(f"{model.forgetting:g}")

    def refuse(self, reason: str) -> None:
        self.kind.display(
            "sum" if "+" in self.session.study.model.basis else self.session.study.model.basis.partition(":")[0]
        )
        super().refuse(reason)

    def _set(self, field: str, value: Callable[[], Any], gesture: object = None) -> bool:
        label = "Change the " + field.replace("_", " ")
        return self.edit(label, lambda study: replace(study, model=replace(study.model, **{field: value()})), gesture)

    def _type(self, field: str, parse: Callable[[str], object], text: str) -> bool:
        return self._set(field, lambda: parse(text))

    def _set_basis(self, spec: str) -> bool:
        return self.edit("Change the basis", lambda study: edits.set_basis(study, spec))

    def _choose_kind(self, name: str) -> None:
        if name == "sum":
            self.form.setRowVisible(self.spec, True)
            self.spec.setFocus()
            return
        study = self.session.study
        width, unit = study.scales.x_high - study.scales.x_low, study.columns.time_unit
        period = f"{width:.6g}" if not unit else "1y" if unit == "year" else f"{width:.6g}{unit}"
        self._set_basis(BASES[name].form.replace("N", str(BASES[name].count)).replace("PERIOD", period))

    def _choose_count(self, count: int) -> None:
        name, _, size = self.session.study.model.basis.partition(":")
        self._set_basis(f"{name}:{count}{''.join(size.partition(',')[1:])}")

    def _slide_alpha(self, value: float, gesture: object) -> None:
        """Precisions that differ between weights keep their ratios."""
        old = self.session.study.model.prior_precision
        self._set(
            "prior_precision",
            lambda: tuple(value * (part / max(old)) for part in old) if max(old) else (value,),
            gesture,
        )

    def _set_scaled(self, scaled: bool) -> None:
        study = self.session.study
        precision = WEAK if scaled else float(f"{WEAK / study.scales.y_size(False) ** 2:.2g}")
        model = replace(study.model, scaled=scaled, prior_precision=(precision,), prior_mean=(0.0,))
        self.edit("Change the prior", lambda now: replace(now, model=model))

    def _choose_noise(self, mode: str) -> None:
        """A new way of treating the noise starts from its present size."""
        study, fit = self.session.study, self.session.fit
        sd = study.scales.y_spread / 3
        if (
            fit.ready
            and not study.columns.known_sd
            and (posterior := fit.posterior(study.step)).noise_learned
            and posterior.conditional.determined
        ):
            sd = float(f"{posterior.noise_sd_at(np.array([0.5]))[0]:.3g}")
        starts: dict[str, float | NoisePrior] = {
            "known": float(f"{sd**-2:.3g}"),
            "prior": Gamma(1.0, float(f"{sd**2:.3g}")),
        }
        noise = starts.get(mode)
        if (mode == "each") != study.columns.known_sd:
            self.edit(
                "Change the noise",
                lambda now: edits.set_known_sd(
                    replace(now, model=replace(now.model, noise=noise)), sd if mode == "each" else None
                ),
            )
        elif mode != "each" and type(noise) is not type(study.model.noise):
            self._set("noise", lambda: noise)
