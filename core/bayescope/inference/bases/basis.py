"""What every basis offers, and sums of bases."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bayescope.arrays import Array, Span, finite
from bayescope.caching import cached_property

if TYPE_CHECKING:
    from bayescope.inference.bases.process import GaussianProcess

MAX_WEIGHTS = 200


def check_size(size: int) -> None:
    """Raise ValueError unless a basis may have this many weights."""
    if size > MAX_WEIGHTS:
        raise ValueError(f"the basis has {size} weights, and the limit is {MAX_WEIGHTS}")
    if size < 1:
        raise ValueError("the basis has no weights")


class Anchor(NamedTuple):
    """Powers are taken of (x − origin) / unit. Without a constant the curve passes through 0, and has no origin."""

    origin: float | None
    unit: float


class Basis(ABC):
    """Functions φ₁ … φ_M of x, for the model f(x) = Σ wⱼ φⱼ(x). A subclass is a frozen dataclass.

    The arithmetic runs on `features`, which span the same functions but may be better conditioned.
    `conversion` leads from their weights back to the user's.

    A Gaussian process adds `latent` weights, which come last. They have no labels, `design` and `conversion` leave
    them out, and their prior is standard normal.
    """

    intercept: bool

    @abstractmethod
    def labels(self, variable: str) -> tuple[str, ...]:
        """A name for each weight, with x written as `variable`."""

    @abstractmethod
    def features(self, x: Array) -> Array:
        """The (N, M) matrix that the arithmetic runs on, for x of shape (N,) or (N, inputs)."""

    def row(self, x: Any) -> Array:
        """The features of one input."""
        row: Array = self.features(np.array([x]))[0]
        return row

    def unexplained(self, features: Array) -> Array | None:
        """The prior variance of the function, at inputs with these features, that no weight accounts for; if any."""
        process = self.process
        return process.unexplained(features) if process else None

    @property
    def process(self) -> "GaussianProcess | None":
        """The Gaussian process among the functions, if there is one."""
        return None

    @property
    def latent(self) -> int:
        """How many of the weights are those of the `process`."""
        return self.process.latent if self.process else 0

    def design(self, x: Array, origin: float | None = None) -> Array:
        """The (N, M) matrix φⱼ(xᵢ), with powers taken about `origin` in place of the basis's own."""
        return self.features(x)

    def conversion(self, origin: float | None = None) -> Array:
        """T such that T v holds the weights of `design`, where v holds those of `features`."""
        return np.eye(len(self.names), self.size)

    @property
    def anchor(self) -> Anchor | None:
        """Where any powers of x are taken from, and in what unit."""
        return None

    def about(self, origin: float, unit: float = 1.0) -> "Basis":
        """The same functions, with the weights of any powers being those of (x − origin) / unit."""
        return self

    @property
    def powers(self) -> Array:
        """For each weight, the power of x that it multiplies; 0 for any other function."""
        return np.zeros(len(self.names))

    @property
    def orders(self) -> Array:
        """As `powers`, but of any input."""
        return self.powers

    @property
    def input_numbers(self) -> Array:
        """For each feature, the column of x that it is a function of."""
        return np.zeros(self.size, int)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A name for each weight."""
        return self.labels("x")

    @cached_property
    def size(self) -> int:
        """The number of weights, M."""
        return len(self.names) + self.latent

    @property
    def constant(self) -> Array:
        """The weights that give f = 1; zeros for a basis without a constant."""
        weights = np.zeros(self.size)
        weights[0] = float(self.intercept)
        return weights

    @property
    def input_shape(self) -> tuple[int, ...]:
        """The shape of one x: () for a number, or (inputs,)."""
        return ()

    @property
    def levels(self) -> Array | None:
        """The only values that x can take, if it is the number of a group."""
        return None

    @property
    def largest_input(self) -> float:
        """A magnitude of x below which no feature overflows."""
        return 1e100

    @property
    def local(self) -> bool:
        """Whether the functions were placed for one range of x, and say nothing true outside it."""
        return False

    @property
    def reach(self) -> Span:
        """Beyond this range of x some of the functions level off, whatever the data did."""
        return -np.inf, np.inf

    @property
    def shortest_wave(self) -> float:
        """The shortest period among the functions, or its like."""
        return np.inf

    @property
    def jumps(self) -> tuple[float, ...]:
        """The x at which some of the functions jump."""
        return ()

    def inputs_of(self, x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        """Checked inputs, one per row, and the shape that results for them take."""
        array = finite(x, "x")
        tail = self.input_shape
        if tail == (1,) and array.shape[-1:] != tail:
            array = array[..., None]
        if tail and array.shape[-1:] != tail:
            raise ValueError(f"x must have {tail[0]} columns, but has shape {array.shape}")
        return array.reshape(-1, *tail), array.shape[: array.ndim - len(tail)]

    def __call__(self, x: ArrayLike) -> Array:
        """The (N, M) design matrix φⱼ(xᵢ), for one x or N of them. Over several inputs, x has a column for each."""
        return self.design(self.inputs_of(x)[0])

    def __add__(self, other: "Basis") -> "Sum":
        """The functions of both, with one constant at most."""
        if not isinstance(other, Basis):
            return NotImplemented
        left, right = (side.parts if isinstance(side, Sum) else (side,) for side in (self, other))
        return Sum((*left, *right))


def after_one(intercept: bool, labels: Iterable[str]) -> tuple[str, ...]:
    """The labels, after that of the constant if there is one."""
    return ("1", *labels) if intercept else tuple(labels)


def after_ones(columns: Array, intercept: bool) -> Array:
    """The columns, after one of ones if there is a constant."""
    return np.concatenate([np.ones((len(columns), 1)), columns], axis=1) if intercept else columns


def _with_intercept(part: Any, intercept: bool) -> Basis:
    changed: Basis = part if part.intercept == intercept else replace(part, intercept=intercept)
    return changed


class _Piece(NamedTuple):
    """A part of a sum, and how many of its leading columns (0 or 1) are left out."""

    part: Basis
    skip: int

    @property
    def named(self) -> slice:
        """Its columns that are kept, and are not latent."""
        return slice(self.skip, len(self.part.names))


@dataclass(frozen=True)
class Sum(Basis):
    """The weights of each part in turn. Only the first part that has a constant keeps it."""

    parts: tuple[Basis, ...]

    def __post_init__(self) -> None:
        if len({part.input_shape for part in self.parts}) != 1:
            raise ValueError("the parts of a sum must take the same number of inputs")
        if sum(bool(part.process) for part in self.parts) > 1:
            raise ValueError("a sum can hold only one Gaussian process")
        object.__setattr__(self, "intercept", any(part.intercept for part in self.parts))
        check_size(self.size)

    @cached_property
    def _pieces(self) -> list[_Piece]:
        # With a constant anywhere in the sum, every part may be centred as though it had its own.
        if not self.intercept:
            return [_Piece(part, 0) for part in self.parts]
        keeper = [part.intercept for part in self.parts].index(True)
        return [_Piece(_with_intercept(part, True), int(i != keeper)) for i, part in enumerate(self.parts)]

    def labels(self, variable: str) -> tuple[str, ...]:
        return tuple(name for part, skip in self._pieces for name in part.labels(variable)[skip:])

    def features(self, x: Array) -> Array:
        blocks = [(piece.part.features(x), piece.named) for piece in self._pieces]
        latent = [block[:, named.stop :] for block, named in blocks]
        return np.hstack([*(block[:, named] for block, named in blocks), *latent])

    def row(self, x: Any) -> Array:
        return np.concatenate([part.row(x) for part, _ in self._pieces]).take(self._order)

    @cached_property
    def _order(self) -> Array:
        """Where each feature stands among all those of the parts."""
        named: list[int] = []
        latent: list[int] = []
        start = 0
        for piece in self._pieces:
            places = range(start, start + piece.part.size)
            named += places[piece.named]
            latent += places[piece.named.stop :]
            start = places.stop
        return np.array(named + latent)

    @cached_property
    def process(self) -> "GaussianProcess | None":
        return next((part.process for part in self.parts if part.process), None)

    def design(self, x: Array, origin: float | None = None) -> Array:
        return np.hstack([part.design(x, origin)[:, skip:] for part, skip in self._pieces])

    def conversion(self, origin: float | None = None) -> Array:
        matrix = np.zeros((len(self.names), self.size))
        start = 0
        for piece in self._pieces:
            own = piece.part.conversion(origin)[:, piece.named]
            block = slice(start, start + own.shape[1])
            matrix[block, block] = own[piece.named]
            if piece.skip:
                matrix[:, block] += np.outer(self.constant[: len(matrix)], own[0])
            start = block.stop
        return matrix

    @property
    def anchor(self) -> Anchor | None:
        return next((part.anchor for part, _ in self._pieces if part.anchor), None)

    def about(self, origin: float, unit: float = 1.0) -> Basis:
        # A part without a constant of its own borrows the sum's, and so has an origin too.
        moved = (piece.part.about(origin, unit) for piece in self._pieces)
        return Sum(tuple(_with_intercept(new, old.intercept) for new, old in zip(moved, self.parts, strict=True)))

    @property
    def powers(self) -> Array:
        return np.concatenate([part.powers[skip:] for part, skip in self._pieces])

    @property
    def constant(self) -> Array:
        named = [
            np.zeros(len(piece.part.names) - 1) if piece.skip else piece.part.constant[piece.named]
            for piece in self._pieces
        ]
        return np.concatenate([*named, np.zeros(self.latent)])

    @property
    def input_shape(self) -> tuple[int, ...]:
        return self.parts[0].input_shape

    @property
    def largest_input(self) -> float:
        return min(part.largest_input for part in self.parts)

    @property
    def local(self) -> bool:
        return any(part.local for part in self.parts)

    @property
    def reach(self) -> Span:
        lows, highs = zip(*(part.reach for part in self.parts), strict=True)
        return max(lows), min(highs)

    @property
    def shortest_wave(self) -> float:
        return min(part.shortest_wave for part in self.parts)

    @property
    def jumps(self) -> tuple[float, ...]:
        return tuple(at for part in self.parts for at in part.jumps)
