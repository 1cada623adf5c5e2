"""The rows of the side bar that set the generator. Which are shown depends on what it draws."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLabel, QWidget

from bayescope.data.generator import SPACINGS, Drawn, Generator, truths_for
from bayescope.inference.estimates import NOISE_SD
from bayescope.study.study import Study
from bayescope.words import parse_number, parse_numbers
from bayescope_gui.panels.section import Section
from bayescope_gui.state.operations import change_generator, draw_truth
from bayescope_gui.state.point_fields import group_names
from bayescope_gui.widgets.accessibility import described
from bayescope_gui.widgets.controls import Choice, Count, TextBox
from bayescope_gui.widgets.labels import plain_label
from bayescope_gui.widgets.layouts import row

_DRAWN = "drawn"
_TYPED = "typed"
_LARGEST_SEED = 9999


def _truths(link: str | None) -> dict[str, str]:
    """The list of truths, for a family with this link."""
    named = {formula: name for name, formula in truths_for(link).items()}
    return named | {_DRAWN: "Drawn from the prior", _TYPED: "A formula"}


def _truth_key(formula: str, link: str | None) -> str:
    """The entry in the list of truths. A truth that was drawn from the prior has no formula."""
    if formula in _truths(link):
        return formula
    return _TYPED if formula else _DRAWN


def _with_values(study: Study, text: str) -> Drawn:
    """The generator's truth, with a typed value for each group."""
    assert study.generator and isinstance(study.generator.truth, Drawn)
    truth = study.generator.truth
    values = parse_numbers(text)
    if len(values) == len(truth.weights):
        return replace(truth, weights=values)
    if len(truth.weights) == 1:
        raise ValueError("give one true value, with a decimal point and no commas")
    raise ValueError(f"give a true value for each of {', '.join(truth.basis.names)}, with commas between")


class GeneratorRows:
    """Adds the generator's controls to a section's form, and shows those that apply."""

    def __init__(self, section: Section) -> None:
        self._section = section
        self._truth = Choice("Truth", "The function that the points come from", _truths(None), self._choose_truth)
        self._formula = TextBox(
            "Formula", "Any formula in x, such as exp(-x) * sin(3*x)", lambda text: self._set("truth", lambda: text)
        )
        self._values = TextBox("True value", "", self._set_values)
        self._low = self._number_box("low", "Lowest x", "Where the generator's x begin")
        self._high = self._number_box("high", "Highest x", "Where the generator's x end")
        self._noise = self._number_box(
            "noise_sd", "True noise sd", "The sd, or Student's scale, of the noise that the generator adds"
        )
        self._size = self._number_box("size", "Size of a point", "")
        self._seed = Count(
            "Seed",
            "The same seed gives the same points",
            0,
            _LARGEST_SEED,
            lambda seed: self._set("seed", lambda: seed),
            section.notice.tell,
        )
        self._spacing = Choice(
            "Spacing", "How the generator picks each x", SPACINGS, lambda key: self._set("spacing", lambda: key)
        )
        self._x_range = row(self._low, "to", self._high)
        self._scatter = row(self._noise, self._size, "Seed", self._seed)
        rows: dict[QWidget, str] = {
            self._truth: "Truth",
            self._formula: "y =",
            self._values: "True value",
            self._x_range: "x from",
            self._scatter: "Noise sd",
            self._spacing: "Spacing",
        }
        self._labels: dict[QWidget, QLabel] = {widget: plain_label(text) for widget, text in rows.items()}
        for widget, label in self._labels.items():
            section.form.addRow(label, widget)

    def _number_box(self, field: str, name: str, tip: str) -> TextBox:
        return TextBox(name, tip, lambda text: self._set(field, lambda: parse_number(text)))

    def _rows_for(self, generator: Generator | None) -> list[QWidget]:
        if generator is None:
            return []
        if generator.levels is None:
            return [self._truth, self._formula, self._x_range, self._scatter, self._spacing]
        return [self._values, self._scatter]

    def display(self, study: Study) -> None:
        """Show the study's generator, unless another source makes the points or the truth is hidden."""
        generator = study.generator if study.endless and not study.view.quiz else None
        shown = self._rows_for(generator)
        for widget in self._labels:
            self._section.show_row(widget, widget in shown)
        if generator is None:
            return
        formula = generator.truth if isinstance(generator.truth, str) else ""
        self._truth.offer(_truths(generator.link))
        self._truth.display(_truth_key(formula, generator.link))
        self._labels[self._formula].setText(f"{generator.link or 'y'} =")
        self._formula.display(formula)
        self._low.display(f"{generator.low:.6g}")
        self._high.display(f"{generator.high:.6g}")
        self._seed.display(generator.seed)
        self._spacing.display(generator.spacing)
        self._display_scatter(generator)
        if self._values in shown and isinstance(generator.truth, Drawn):
            self._display_values(generator.truth, group_names(study))

    def _display_scatter(self, generator: Generator) -> None:
        """Counts scatter by their trials or their exposure, and anything else by its noise."""
        family = generator.outcomes
        noise_name = generator.family.noise_name if generator.family else NOISE_SD
        self._noise.setVisible(family is None)
        self._size.setVisible(family is not None)
        self._noise.display(f"{generator.noise_sd:.6g}")
        self._size.display(f"{generator.size:.12g}")
        self._labels[self._scatter].setText((family.size_name if family else noise_name).capitalize())
        if family:
            name = f"{family.size_name.capitalize()} per point"
            described(self._size, name, f"The {family.size_name} behind each point that the generator makes")

    def _display_values(self, truth: Drawn, groups: tuple[str, ...]) -> None:
        several = len(truth.weights) > 1
        tip = "The value that the outcomes come from"
        if several:
            tip += f", for each of {', '.join(groups)}, with commas between. The groups take turns"
        described(self._values, "True value", tip)
        self._labels[self._values].setText("True values" if several else "True value")
        self._values.display(", ".join(f"{value:.10g}" for value in truth.weights))

    def _set(self, field: str, value: Callable[[], object]) -> bool:
        return change_generator(self._section.session, field, value, self._section.notice.tell)

    def _set_values(self, text: str) -> bool:
        study = self._section.session.study
        return self._set("truth", lambda: _with_values(study, text))

    def _choose_truth(self, key: str) -> None:
        if key == _TYPED:
            self._formula.setFocus()
            self._formula.selectAll()
        elif key == _DRAWN:
            draw_truth(self._section.session, self._section.notice.tell)
        else:
            self._set("truth", lambda: key)
