import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.special import expit

import bayescope as bs
from tests.core import direct

X = np.array([-0.8, 0.0, 0.25, 1.0])


@pytest.mark.parametrize(
    ("basis", "columns"),
    [
        (bs.Polynomial(2, domain=(5, 9)), [X**0, X, X**2]),
        (bs.Polynomial(1, intercept=False), [X]),
        (bs.Gaussian([0.5], 2.0), [X**0, np.exp(-((X - 0.5) ** 2) / 8)]),
        (bs.Sigmoid([0.5], 2.0, intercept=False), [expit((X - 0.5) / 2)]),
        (bs.Fourier(1, 4.0), [X**0, np.cos(np.pi * X / 2), np.sin(np.pi * X / 2)]),
        (bs.Spline(3, (-1, 1), degree=1), [np.maximum(-X, 0), 1 - abs(X), np.maximum(X, 0)]),
        (
            bs.Polynomial(1, intercept=False) + bs.Polynomial(0) + bs.Fourier(1, 4.0),
            [X, X**0, np.cos(np.pi * X / 2), np.sin(np.pi * X / 2)],
        ),
    ],
)
def test_bases_are_the_functions_they_name(basis, columns):
    assert_allclose(basis(X), np.transpose(columns), atol=1e-14)


@given(direct.bases)
def test_features_span_the_same_functions_about_any_origin(basis):
    for origin in (0.0, 0.4):
        assert_allclose(basis.design(X, origin) @ basis.conversion(origin), basis.features(X), atol=1e-13)
        moved = basis.about(origin, 0.5)
        assert_allclose(moved(X) @ moved.conversion(), moved.features(X), atol=1e-13)
    assert_allclose(basis.row(0.25), basis.features(X)[2])
    assert_allclose(basis.features(X) @ basis.constant, float(basis.intercept))


@pytest.mark.parametrize(
    "make",
    [
        lambda: bs.Polynomial(-1),
        lambda: bs.Polynomial(10**9),
        lambda: bs.Polynomial(1, domain=(1, 1)),
        lambda: bs.Gaussian([0], 0),
        lambda: bs.Spline(3, (0, 1)),
        lambda: bs.Linear(2) + bs.Polynomial(1),
        lambda: bs.Polynomial(150) + bs.Fourier(50, 1),
    ],
)
def test_impossible_bases_are_refused(make):
    with pytest.raises(ValueError, match=r"must|limit"):
        make()


@pytest.mark.parametrize("field", ["origin", "unit"])
def test_a_polynomial_refuses_several_numbers_in_place_of_one(field):
    with pytest.raises(ValueError, match=f"the {field} must be one number"):
        bs.Polynomial(2, **{field: [1, 2]})


def test_only_a_basis_can_be_added_to_a_basis():
    with pytest.raises(TypeError, match="unsupported operand"):
        bs.Polynomial(1) + 3
