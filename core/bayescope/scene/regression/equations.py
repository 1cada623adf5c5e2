"""The view of the update equations, set from text and lines, with this step's numbers filled in.

Places and lengths are shares of the panel, from its lower left corner.
"""

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import X, Y, inputs_of
from bayescope.inference.posterior import BeforeAndAfter, UpdateTerms
from bayescope.scene.context import SceneContext
from bayescope.scene.formulas import formula, formula_panel
from bayescope.scene.marks import Curve, Mark, Panel, Role
from bayescope.scene.style import HAIRLINE
from bayescope.scene.weight_space import shown_weights
from bayescope.words import short

_TERM_X = (0.19, 0.5, 0.81)
_TERM_ROLES = (Role.AFTER, Role.BEFORE, Role.LIKELIHOOD)
_SIGN_X = (0.345, 0.655)
_CENTRE_X = 0.5

_BAYES_Y = 0.94
_PRECISION_Y = 0.79
_MEAN_Y = 0.47
_FACTS_Y = 0.15
_REMARKS_Y = 0.06

_LINE = 0.085
_NUMBERS_DROP = 1.6
"""In lines, from an equation's symbols to the middle of its numbers."""
_CELL_WIDTH = 0.125
_CELL_LINES = 0.85
_BRACKET_LINES = 0.45
"""Half a bracket's height, for each row of its matrix."""
_BRACKET_GAP = 0.005
_BRACKET_SERIF = 0.008

_NUMBER_SIZE = 0.8
_REMARK_SIZE = 0.68
_DIGITS = 4
_MOST_WEIGHTS = 2
"""The matrices of more weights do not fit, so the numbers are those of the function at the newest x."""


def _brackets(x: float, y: float, rows: int, columns: int, role: Role) -> Curve:
    side = columns * _CELL_WIDTH / 2 + _BRACKET_GAP
    tip = side - _BRACKET_SERIF
    top = rows * _LINE * _BRACKET_LINES
    across = np.array([tip, side, side, tip])
    up = np.array([top, top, -top, -top])
    return Curve(x + np.array([-across, across]), y + np.array([up, up]), role=role, size=HAIRLINE)


def _matrix(x: float, y: float, values: Array, role: Role) -> list[Mark]:
    """A matrix about the centre (x, y). A single number has no brackets."""
    rows, columns = values.shape
    marks: list[Mark] = []
    for row, column in np.ndindex(rows, columns):
        cell_x = x + (column - (columns - 1) / 2) * _CELL_WIDTH
        cell_y = y - (row - (rows - 1) / 2) * _LINE * _CELL_LINES
        marks.append(formula(cell_x, cell_y, short(float(values[row, column]), _DIGITS), role, _NUMBER_SIZE))
    if values.size > 1:
        marks.append(_brackets(x, y, rows, columns, role))
    return marks


def _equation(y: float, terms: tuple[str, str, str], signs: str, values: BeforeAndAfter | None = None) -> list[Mark]:
    """after = before + change, as symbols and, beneath them, as numbers."""
    marks: list[Mark] = [formula(x, y, term, role) for x, term, role in zip(_TERM_X, terms, _TERM_ROLES, strict=True)]
    below = y - _NUMBERS_DROP * _LINE
    levels = [y] if values is None else [y, below]
    marks += [formula(x, level, sign) for x, sign in zip(_SIGN_X, signs, strict=True) for level in levels]
    if values is not None:
        matrices = values.after, values.before, values.after - values.before
        for x, matrix, role in zip(_TERM_X, matrices, _TERM_ROLES, strict=True):
            marks += _matrix(x, below, matrix, role)
    return marks


def _numbers(context: SceneContext, count: int, newest: Array) -> UpdateTerms:
    """The numbers that there is room for, of a step of `count` points whose last is the table `newest`."""
    if not count or context.trouble:
        return UpdateTerms(means=None, precisions=None)
    if context.basis.size <= _MOST_WEIGHTS:
        return context.after.update_terms(context.before, shown_weights(context.study).rows)
    terms = context.after.update_terms(context.before, context.engine.basis.features(inputs_of(newest)))
    # The precision of the function at one x grows by a simple term only for a point at that x.
    return terms if count == 1 else terms._replace(precisions=None)


def _facts(context: SceneContext, count: int, newest: Array) -> str:
    facts = ["Λ: precision", "m: mean"]
    if count == 1:
        x = short(newest[X, 0], _DIGITS)
        if context.study.columns.others:
            x = f"({x}, …)"
        facts.append(f"x = {x}, y = {short(newest[Y, 0], _DIGITS)}")
    noise = context.after.noise
    if noise is None:
        facts.append("β = 1 / sd² for each point")
    elif not context.trouble:
        facts.append(f"β {'≈' if noise.learned else '='} {short(noise.typical_sd**-2)}")
    return ";  ".join(facts)


def _remarks(context: SceneContext, count: int, numbers: UpdateTerms) -> str:
    if not count:
        return "Take a point to fill in the numbers."
    remarks = []
    if numbers.means and context.basis.size > _MOST_WEIGHTS:
        remarks.append("The numbers are for f = φᵀw at the newest x.")
    if context.after.noise and context.after.noise.learned:
        remarks.append("The noise is learned: the plots average over β.")
    if context.engine.fading:
        remarks.append("Λ and m have faded.")
    return " ".join(remarks)


def equations_panel(context: SceneContext) -> Panel:
    """Bayes' rule, and the updates of the precision and the mean that follow from it."""
    count = context.step - context.previous
    newest = context.study.points.table(max(context.step - 1, 0), context.step)
    numbers = _numbers(context, count, newest)
    if count <= 1:
        likelihood = "p(y | w)"
        precision_change = "β φφᵀ"
        mean_change = "Λ′⁻¹ β φ (y − φᵀm)"
    else:
        likelihood = "p(new y | w)"
        precision_change = "β ΦᵀΦ"
        mean_change = "Λ′⁻¹ β Φᵀ(y − Φm)"
    marks = (
        *_equation(_BAYES_Y, ("p(w | all y)", "p(w | earlier y)", likelihood), "∝×"),
        *_equation(_PRECISION_Y, ("Λ′", "Λ", precision_change), "=+", numbers.precisions),
        *_equation(_MEAN_Y, ("m′", "m", mean_change), "=+", numbers.means),
        formula(_CENTRE_X, _FACTS_Y, _facts(context, count, newest), size=_NUMBER_SIZE),
        formula(_CENTRE_X, _REMARKS_Y, _remarks(context, count, numbers), Role.GUIDE, _REMARK_SIZE),
    )
    return formula_panel("equations", "The update", marks)
