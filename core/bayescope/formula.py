"""A typed formula in x. simpleeval walks its syntax tree, and every operation is NumPy's on floats."""

import ast
import re
import threading
from functools import lru_cache

import numpy as np
import simpleeval

from bayescope.arrays import Array
from bayescope.words import SUPERSCRIPTS, from_superscript

MAX_LENGTH = 300
FUNCTIONS = {
    name: getattr(np, name)
    for name in ("sin", "cos", "tan", "tanh", "arctan", "exp", "log", "log10", "sqrt", "abs", "sign", "floor", "sinc")
}
_OPERATORS = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.MatMult: np.multiply,  # @ marks a product that was written without a sign
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_CALLED = FUNCTIONS | {"ln": np.log}
_CONSTANTS = {"pi": np.pi, "e": np.e}
_SPELLINGS = str.maketrans({"^": "**", "−": "-", "×": "*", "·": "*", "π": "pi"})
_SUPERSCRIPT = re.compile(f"[{SUPERSCRIPTS}]+")
_NUMBER = r"\.?\d[\d_.]*(?:[eE][-+]?\d+)?"
# Calls and unknown words are matched whole, so that the e and the x in them are not taken for factors.
_TERM = re.compile(rf"(?:{'|'.join(_CALLED)})\s*\(|(?P<factor>{_NUMBER}|pi|e|x|\))|\w+")
_NEXT_FACTOR = re.compile(r"\s*[a-z(]")
_HALF_AN_EXPONENT = re.compile(r"[\d.]e[-+](?!\d)")
_PRODUCT_IN_A_POWER = re.compile(rf"\*\*[-+\s]*(?:{_NUMBER}|pi|e|x)@[a-z]")
_ONLY_ARITHMETIC = "a formula holds only numbers, x, + - * / ^ %, and functions of one value"


def _mark_product(term: re.Match[str]) -> str:
    return term[0] + "@" if term["factor"] and _NEXT_FACTOR.match(term.string, term.end()) else term[0]


def _as_python(text: str) -> str:
    """The formula in Python's signs, with @ between factors that stand side by side, as in 2πx."""
    if "@" in text:
        raise ValueError(_ONLY_ARITHMETIC)
    text = _SUPERSCRIPT.sub(lambda power: f"**({from_superscript(power[0])})", text.translate(_SPELLINGS))
    if _HALF_AN_EXPONENT.search(text):
        raise ValueError("a formula like 2e-x can be read in two ways: write 2e^-x or 2*e - x")
    text = _TERM.sub(_mark_product, text).strip()
    if _PRODUCT_IN_A_POWER.search(text):
        raise ValueError("a formula like e^2x can be read in two ways: write e^(2x) or e^2*x")
    return text


def _multiplies_a_divisor(node: ast.AST) -> bool:
    """True for 1/2x. In (1/2)x the product starts at the bracket, before the quotient does."""
    match node:
        case ast.BinOp(op=ast.MatMult(), left=ast.BinOp(op=ast.Div() | ast.Mod()) as quotient):
            return quotient.col_offset == node.col_offset
    return False


def _is_arithmetic(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return len(node.args) == 1
    return isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, *_OPERATORS))


@lru_cache(maxsize=32)
def _parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a formula has at most {MAX_LENGTH} characters")
    source = _as_python(text)
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, MemoryError) as error:
        raise ValueError("the formula cannot be read: write it like 2*x + sin(pi*x)") from error
    for node in ast.walk(tree):
        if _multiplies_a_divisor(node):
            raise ValueError("a formula like 1/2x can be read in two ways: write 1/(2x) or (1/2)x")
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            node.value = float(str(node.value))  # floats overflow at once, where integers would grow without end
        elif not _is_arithmetic(node):
            raise ValueError(_ONLY_ARITHMETIC)
    return tree


class _PerThread(threading.local):
    """Making an evaluator takes longer than using it. It holds x, so threads cannot share one."""

    def __init__(self) -> None:
        self.evaluator = simpleeval.SimpleEval(_OPERATORS, _CALLED, _CONSTANTS)


_THREAD = _PerThread()


def evaluate(text: str, x: Array) -> Array:
    """The value of a typed formula at each x.

    Parameters
    ----------
    text : str
        Such as "2x + sin(pi*x)". It may use numbers, x, pi, e, + - * / ^ % and the `FUNCTIONS`.
    x : ndarray

    Returns
    -------
    ndarray
        Of the shape of x. NaN or infinity where the formula has no value.

    Raises
    ------
    ValueError
        If the formula cannot be read, or can be read in two ways.
    """
    evaluator = _THREAD.evaluator
    evaluator.names = {"x": x, **_CONSTANTS}
    try:
        with np.errstate(all="ignore"):
            return np.full(x.shape, evaluator.eval(text, _parse(text)), float)
    except (simpleeval.InvalidExpression, TypeError) as error:
        raise ValueError(f"a formula may use x, pi, e and {', '.join(f'{name}()' for name in FUNCTIONS)}") from error
    finally:
        evaluator.names = _CONSTANTS  # x may be large
