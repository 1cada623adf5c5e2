"""The update equations, set from text and lines, with this step's numbers filled in."""

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import X, Y
from bayescope.inference.posterior import BeforeAndAfter
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Axis, Curve, Mark, Panel, Role, Text
from bayescope.scene.weight_space import shown_weights
from bayescope.words import short

_LINE = 0.085
_COLUMNS = (0.19, 0.5, 0.81)
_ROLES = (Role.AFTER, Role.BEFORE, Role.LIKELIHOOD)


def _words(x: float, y: float, text: str, role: Role = Role.DATA, size: float = 1.0) -> Text:
    return Text(x, y, text, formula=True, role=role, size=size)


def _matrix(x: float, y: float, values: Array, role: Role) -> list[Mark]:
    rows, columns = values.shape
    cells: list[Mark] = [
        _words(
            x + (j - (columns - 1) / 2) * 0.125,
            y - (i - (rows - 1) / 2) * _LINE * 0.85,
            short(float(values[i, j]), 4),
            role,
            0.8,
        )
        for i, j in np.ndindex(rows, columns)
    ]
    if values.size == 1:
        return cells
    half, tall = columns * 0.0625 + 0.005, rows * _LINE * 0.45
    across = x + np.outer([-1, 1], [half - 0.008, half, half, half - 0.008])
    return [*cells, Curve(across, y + np.array([[tall, tall, -tall, -tall]] * 2), role=role, size=0.5)]


def _equation(y: float, terms: tuple[str, str, str], signs: str, values: list[Array] | None) -> list[Mark]:
    """after = before + change, as symbols and, beneath them, as numbers."""
    marks: list[Mark] = [_words(x, y, term, role) for x, term, role in zip(_COLUMNS, terms, _ROLES, strict=True)]
    below = y - 1.6 * _LINE
    marks += [
        _words(x, level, sign)
        for x, sign in zip((0.345, 0.655), signs, strict=True)
        for level in (y, below)[: 1 + bool(values)]
    ]
    for x, value, role in zip(_COLUMNS, values or [], _ROLES, strict=False):
        marks += _matrix(x, below, value, role)
    return marks


def _sum(values: BeforeAndAfter | None) -> list[Array] | None:
    """The terms of after = before + change."""
    return None if values is None else [values.after, values.before, values.after - values.before]


def equations_panel(context: SceneContext) -> Panel:
    count, small = context.step - context.previous, context.basis.size <= 2
    new = "y" if count <= 1 else "new y"
    marks = _equation(0.94, ("p(w | all y)", "p(w | earlier y)", f"p({new} | w)"), "∝×", None)
    noise = context.after.noise
    learned = noise is not None and noise.learned
    newest = context.study.points.table(max(context.step - 1, 0), context.step)
    rows = shown_weights(context.study).rows if small else context.basis.features(newest[X])
    precisions = means = None
    if count and not context.trouble:
        terms = context.after.update_terms(context.before, rows)
        means = _sum(terms.means)
        precisions = _sum(terms.precisions) if small or count == 1 else None
    outer, pull = ("β φφᵀ", "Λ′⁻¹ β φ (y − φᵀm)") if count <= 1 else ("β ΦᵀΦ", "Λ′⁻¹ β Φᵀ(y − Φm)")
    marks += _equation(0.79, ("Λ′", "Λ", outer), "=+", precisions) + _equation(0.47, ("m′", "m", pull), "=+", means)
    facts = ["Λ: precision", "m: mean"]
    if count == 1:
        facts.append(f"x = {short(newest[X, 0], 4)}, y = {short(newest[Y, 0], 4)}")
    if noise is None:
        facts.append("β = 1 / sd² for each point")
    elif not context.trouble:
        facts.append(f"β {'≈' if learned else '='} {short(noise.typical_sd**-2)}")
    remarks = [
        ("The numbers are for f = φᵀw at the newest x." if not small and means else ""),
        ("The noise is learned: the plots average over β." if learned else ""),
        ("Λ and m have faded." if context.engine.forgetting < 1 else ""),
    ]
    marks.append(_words(0.5, 0.15, ";  ".join(facts), size=0.8))
    marks.append(
        _words(
            0.5,
            0.06,
            " ".join(filter(None, remarks)) if count else "Take a point to fill in the numbers.",
            Role.GUIDE,
            0.68,
        )
    )
    x_axis, y_axis = (Axis(f"equations {name}", "", (0.0, 1.0)) for name in "xy")
    return Panel("equations", "The update", x_axis, y_axis, tuple(marks), bare=True, width=2)
