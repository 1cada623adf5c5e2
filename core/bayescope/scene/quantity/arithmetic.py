"""The view of the update with this step's numbers: conjugate sums, or a table over point hypotheses.

Places are shares of the panel, from its lower left corner.
"""

import math

import numpy as np

from bayescope.arrays import Array
from bayescope.inference.posterior import Arithmetic, Term
from bayescope.scene.context import SceneContext
from bayescope.scene.formulas import formula, formula_panel
from bayescope.scene.marks import Curve, Mark, Panel, Role, Text
from bayescope.scene.quantity.outlines import chances
from bayescope.scene.quantity.unknown import Unknown
from bayescope.scene.quantity.wording import amount, precise, step_text
from bayescope.scene.style import HAIRLINE
from bayescope.words import short

_TERM_X = (0.2, 0.5, 0.8)
_TERM_ROLES = (Role.BEFORE, Role.LIKELIHOOD, Role.AFTER)
_SIGN_X = (0.34, 0.66)
_CENTRE_X = 0.5
_BAYES_Y = 0.93
_FORM_Y = 0.77
_SUMS_Y = (0.61, 0.35)
_NUMBERS_DROP = 0.105
_REMARK_Y = 0.06
_REMARK_SIZE = 0.85

_COLUMN_X = (0.09, 0.27, 0.48, 0.69, 0.9)
_COLUMN_ROLES = (Role.DATA, Role.BEFORE, Role.LIKELIHOOD, Role.DATA, Role.AFTER)
_HEAD_Y = 0.92
_ROW_SPACING = 0.13
_TABLE_HEIGHT = 0.62
_MOST_ROWS = 6
_TABLE_SIZE = 0.9
_LEAST_LOG = math.log(1e-6)
"""Likelihoods that are all below this are shown as shares of the greatest."""
_LONGEST_TERM = 20
_WAITING = "Take an outcome to fill in the numbers."


def _remark(text: str) -> Text:
    return formula(_CENTRE_X, _REMARK_Y, text, Role.GUIDE, _REMARK_SIZE)


def _line(y: float, terms: tuple[str, str, str], signs: str) -> list[Mark]:
    """Before, the step's part and after, with a sign between each two."""
    marks: list[Mark] = [formula(x, y, term, role) for x, term, role in zip(_TERM_X, terms, _TERM_ROLES, strict=True)]
    return marks + [formula(x, y, sign) for x, sign in zip(_SIGN_X, signs, strict=True)]


def _bayes(context: SceneContext) -> list[Mark]:
    added = context.shared(Unknown).added
    likelihood = f"likelihood of {step_text(context.study, added)}"
    fits = added.size and len(likelihood) <= _LONGEST_TERM
    return _line(_BAYES_Y, ("before", likelihood if fits else "likelihood", "after"), "×∝")


def _numbers(term: Term, counts: bool) -> tuple[str, str, str]:
    """A parameter before the step, its change, and the parameter after it."""
    change = term.after - term.before
    if counts:
        return amount(term.before), amount(change), amount(term.after)
    spread = abs(change) / 10
    return precise(term.before, spread), short(change), precise(term.after, spread)


def _conjugate(context: SceneContext, arithmetic: Arithmetic) -> list[Mark]:
    unknown = context.shared(Unknown)
    form = formula(_CENTRE_X, _FORM_Y, f"θ ~ {arithmetic.form}, before and after", size=_REMARK_SIZE)
    marks = [*_bayes(context), form]
    for y, term in zip(_SUMS_Y, arithmetic.terms, strict=True):
        numbers = _numbers(term, unknown.family.counts) if unknown.learned else (amount(term.before), "?", "?")
        marks += _line(y, (term.symbol, term.added, f"{term.symbol}′"), "+=")
        marks += _line(y - _NUMBERS_DROP, numbers, "+=")
    return [*marks, _remark(_conjugate_remark(context))]


def _conjugate_remark(context: SceneContext) -> str:
    unknown = context.shared(Unknown)
    if not unknown.learned:
        return f"This step brought nothing for {unknown.names[unknown.group]}." if context.step else _WAITING
    if context.engine.forgetting < 1:
        return "The earlier outcomes have faded a little first."
    if not unknown.family.counts:
        noise = short(unknown.family.known_scatter(None))
        return (
            f"λ: precision;  n = {amount(unknown.added.size)};  ȳ = {short(float(unknown.added.mean), 4)};  σ = {noise}"
        )
    before = unknown.marginal(context.before).mean.item()
    after = unknown.after.mean.item()
    change = abs(after - before)
    return f"The mean of θ goes from {precise(before, change)} to {precise(after, change)}."


def _likelihoods(context: SceneContext, values: Array) -> tuple[Array, bool]:
    """The likelihood of each hypothesis, and whether these are the very probabilities of this step's total."""
    unknown = context.shared(Unknown)
    family = unknown.family
    if family.counts:
        size, total, _ = unknown.added
        logs = family.log_likelihood(values, unknown.added) + family.log_constants(np.array([total]), np.array([size]))
        if not -np.inf < logs.max() < _LEAST_LOG:
            return np.exp(logs), True
    logs = context.after.step_log_likelihood(context.before, unknown.group, values)
    return np.exp(logs - logs.max()), False


def _table_row(y: float, cells: list[str]) -> list[Mark]:
    columns = zip(_COLUMN_X, cells, _COLUMN_ROLES, strict=True)
    return [formula(x, y, cell, role, _TABLE_SIZE) for x, cell, role in columns if cell]


def _rule(y: float) -> Curve:
    return Curve(np.array([0.02, 0.98]), np.full(2, y), role=Role.GUIDE, size=HAIRLINE)


def _table(context: SceneContext) -> list[Mark]:
    unknown = context.shared(Unknown)
    values = unknown.prior.knots
    before = chances(unknown.marginal(context.before))
    columns = np.full((len(_COLUMN_X), len(values)), np.nan)
    columns[0] = values
    columns[1] = before if context.before.determined else np.nan
    remark = _WAITING
    if unknown.learned:
        columns[2], exact = _likelihoods(context, values)
        columns[3] = columns[1] * columns[2]
        remark = "Each product is divided by their sum." if exact else "Likelihoods are shares of the greatest."
        if context.determined:
            columns[4] = chances(unknown.after)
        else:
            remark = "Every product is 0: the prior rules these outcomes out."
    shown = np.sort(np.argsort(-chances(unknown.after), kind="stable")[:_MOST_ROWS])
    if len(shown) < len(values):
        remark = f"The top {len(shown)} of {len(values)}. {remark}"

    def cells(numbers: Array) -> list[str]:
        return ["?" if np.isnan(number) else short(number) for number in numbers]

    spacing = min(_ROW_SPACING, _TABLE_HEIGHT / len(shown))
    marks = [
        *_table_row(_HEAD_Y, ["θ", "before", "× likelihood", "= product", "→ after"]),
        _rule(_HEAD_Y - spacing / 2),
    ]
    for number, index in enumerate(shown, 1):
        marks += _table_row(_HEAD_Y - number * spacing, cells(columns[:, index]))
    foot = _HEAD_Y - (len(shown) + 1) * spacing
    _, whole_before, _, products, whole_after = cells(columns.sum(axis=1))
    marks += [_rule(foot + spacing / 2), *_table_row(foot, ["sum", whole_before, "", products, whole_after])]
    return [*marks, _remark(remark)]


def _on_grid(context: SceneContext) -> list[Mark]:
    lines = "There is no shortcut for this model.\nAt each value of θ, the curve before is multiplied\n"
    lines += "by the likelihood. The result is scaled to an area of 1."
    marks = [*_bayes(context), formula(_CENTRE_X, 0.5, lines, size=_TABLE_SIZE)]
    noise = context.after.noise
    if not context.shared(Unknown).family.counts and (noise is None or noise.learned):
        marks.append(_remark("The noise is learned: the likelihood averages over its size."))
    return marks


def arithmetic_panel(context: SceneContext) -> Panel:
    """Bayes' rule as it is worked out for this prior."""
    unknown = context.shared(Unknown)
    if unknown.prior.discrete:
        marks = _table(context)
    elif arithmetic := context.after.arithmetic(context.before, unknown.group):
        marks = _conjugate(context, arithmetic)
    else:
        marks = _on_grid(context)
    return formula_panel("arithmetic", unknown.titled("The update"), marks)
