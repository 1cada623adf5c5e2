"""Formulas in the notation of a blackboard."""

import numpy as np
import pytest
from numpy import cos, e, exp, log10, pi, sin, sinc, tanh
from numpy.testing import assert_allclose

from bayescope.formula import evaluate

x = np.array([0.3, 1.7])
READINGS = {
    "sin(πx)": sin(pi * x),
    "2x": 2 * x,
    ".5x - 1.x": -0.5 * x,
    "cos(2πx)": cos(2 * pi * x),
    "2 pi x": 2 * pi * x,
    "3(x+1)": 3 * (x + 1),
    "x(x+1)(x-2)": x * (x + 1) * (x - 2),
    "x sin(x)": x * sin(x),
    "xsin (x)cos(x)": x * sin(x) * cos(x),
    "2sinc(x)tanh(x)log10(x)": 2 * sinc(x) * tanh(x) * log10(x),
    "2exp(-x)": 2 * exp(-x),
    "2e^-x": 2 * exp(-x),
    "2e - x": 2 * e - x,
    "1e3x + 2E-1x + 1e+1": 1000.2 * x + 10,
    "-2x^2": -2 * x**2,
    "x^2 sin(x)": x**2 * sin(x),
    "x^2(x+1)": x**2 * (x + 1),
    "e^(2x)": exp(2 * x),
    "2x/3": 2 * x / 3,
    "1/(2x) + (1/2)x": 1 / (2 * x) + x / 2,
    "1/2*3x": 1.5 * x,
    "x²³": x**23,
    "x⁰ + x¹ + x⁴⁵ + x⁶⁷ + x⁸⁹": 1 + x + x**45 + x**67 + x**89,
    "x⁻¹": 1 / x,
    "3x²sin(x)": 3 * x**2 * sin(x),
    "e⁻²ˣ": exp(-2 * x),
    "2^x²": 2 ** (x**2),
}


@pytest.mark.parametrize("text", READINGS)
def test_products_need_no_sign_and_powers_may_be_raised(text):
    assert_allclose(evaluate(text, x), READINGS[text], rtol=1e-13)


@pytest.mark.parametrize("text", ["2e-x", "2e+(x)", "1e- 3", "1/2x", "x/2π", "1/x² sin(x)", "x%2π", "e^2x", "e^-πx"])
def test_what_can_be_read_in_two_ways_is_refused_with_both(text):
    with pytest.raises(ValueError, match=r"two ways: write .* or "):
        evaluate(text, x)


@pytest.mark.parametrize(
    "text", ["x2", "2 3", "sin x", "sinx", "sin²(x)", "log2(x)", "max(x)", "exp", "x⁻", "x@x", "2y"]
)
def test_what_is_no_product_is_still_refused(text):
    with pytest.raises(ValueError, match="formula"):
        evaluate(text, x)
