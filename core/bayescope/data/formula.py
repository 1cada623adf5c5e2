"""A typed formula in x. simpleeval walks its syntax tree, and every operation is NumPy's on floats."""

import ast
from functools import lru_cache
from typing import Any

import numpy as np
import simpleeval

from bayescope.arrays import Array

MAX_LENGTH = 300
FUNCTIONS = {
    name: getattr(np, name)
    for name in ("sin", "cos", "tan", "tanh", "arctan", "exp", "log", "log10", "sqrt", "abs", "sign", "floor", "sinc")
}
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "π": "pi", "²": "**2", "³": "**3"})


@lru_cache(maxsize=32)
def _parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a formula has at most {MAX_LENGTH} characters")
    try:
        tree = ast.parse(text.translate(_SPELLINGS).strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError) as error:
        raise ValueError("the formula cannot be read: write it like 2*x + sin(pi*x)") from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            node.value = float(str(node.value))  # floats overflow at once, where integers would grow without end
        elif not isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, *_OPERATORS)) and not (
            isinstance(node, ast.Call) and len(node.args) == 1
        ):
            raise ValueError("a formula holds only numbers, x, + - * / ^ %, and functions of one value")
    return tree


def evaluate(text: str, x: Array) -> Array:
    """The formula's value at each x: NaN or infinity where it has none."""
    names: dict[str, Any] = {"x": x, "pi": np.pi, "e": np.e}
    evaluator = simpleeval.SimpleEval(_OPERATORS, FUNCTIONS | {"ln": np.log}, names)
    try:
        with np.errstate(all="ignore"):
            return np.full(x.shape, evaluator.eval(text, _parse(text)), float)
    except (simpleeval.InvalidExpression, TypeError) as error:
        raise ValueError(f"a formula may use x, pi, e and {', '.join(f'{name}()' for name in FUNCTIONS)}") from error
