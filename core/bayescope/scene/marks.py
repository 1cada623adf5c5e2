"""What a renderer is given: panels, their axes, and six kinds of mark."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Literal

from bayescope.arrays import Array, Span


class Role(Enum):
    """What a mark stands for. A theme gives each role its colour."""

    BEFORE = auto()
    LIKELIHOOD = auto()
    AFTER = auto()
    TRUTH = auto()
    DATA = auto()
    NEWEST = auto()
    POINTER = auto()
    GUIDE = auto()
    SERIES = auto()
    """One of a numbered set of colours: a mark's k-th curve or dot takes number `series` + k."""


@dataclass(frozen=True, eq=False)
class Mark:
    """A mark with a `label` has a legend entry. `size` multiplies the usual line width or dot diameter."""

    _: KW_ONLY
    role: Role
    label: str = ""
    series: int = 0
    size: float = 1.0
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    """One line, or one for each row of `y`; `x` broadcasts against it. NaN breaks a line."""

    x: Array
    y: Array
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves, which have no NaN."""

    x: Array
    low: Array
    high: Array


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    """A shape at each (x, y). A ring and a square are hollow, and a cross is upright."""

    x: Array
    y: Array
    shape: Literal["disc", "ring", "square", "cross"] = "disc"


@dataclass(frozen=True, eq=False)
class Intervals(Mark):
    """Straight lines from each (x0, y0) to each (x1, y1). All four have the same length."""

    x0: Array
    y0: Array
    x1: Array
    y1: Array
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Field(Mark):
    """An image in the role's colour, with `values` from 0 to 1 as its opacity.

    The rows of `frame` are a corner and two edges. Cell (i, j) of h × w has its centre at
    corner + (j + ½) / w · first edge + (i + ½) / h · second edge. So a thin ridge at any angle needs few cells.
    """

    values: Array
    frame: Array


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """Plain text, never markup, at a share of the plot's width and height from its lower left corner.

    `anchor` is the point of the text that lies there, in the same terms. A `formula` is set in a serif face
    that scales with the plot: at size 1 its em is FORMULA_EM times the lesser of the width and 2 × the height.
    Other text is in the labels' face, on a backing of the plot's colour, and wraps to the plot's width.
    """

    x: float
    y: float
    text: str
    anchor: tuple[float, float] = (0.5, 0.5)
    formula: bool = False


FORMULA_EM = 0.028


@dataclass(frozen=True)
class Axis:
    """Always linear. Axes with the same `link` zoom together. A `provisional` range rests on too few points."""

    link: str
    label: str
    span: Span
    ticks: tuple[tuple[float, str], ...] = ()
    provisional: bool = False


class Gesture(Enum):
    """What the left button does on a panel, besides panning it."""

    NONE = auto()
    EDIT_POINTS = auto()
    """A click adds a point, and a drag moves one."""
    ASK = auto()
    """A click asks the generator for a point at that x."""
    TRY_WEIGHTS = auto()
    """A drag shows the function with the weights under the pointer."""
    GO_TO_STEP = auto()


@dataclass(frozen=True, eq=False)
class Panel:
    """Marks are drawn in order. A `bare` panel has no axes; `width` is the number of grid columns it takes."""

    name: str
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    bare: bool = False
    width: int = 1
    gesture: Gesture = Gesture.NONE

    @property
    def legend(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.label]


def note(text: str, centred: bool = False) -> Text:
    """A short message inside the plot."""
    place, anchor = ((0.5, 0.5), (0.5, 0.5)) if centred else ((0.015, 0.985), (0.0, 1.0))
    return Text(*place, text[0].upper() + text[1:], anchor, role=Role.DATA)


def arrange(panels: Sequence[Panel], columns: int | None = None) -> tuple[int, int, list[tuple[int, int, int]]]:
    """The rows and columns of a grid, and each panel's row, column and width in it."""
    cells = sum(panel.width for panel in panels)
    columns = min(cells, columns or (2 if cells <= 4 else 3 if cells <= 9 else 4))
    places, row, column = [], 0, 0
    for panel in panels:
        width = min(panel.width, columns)
        if column + width > columns:
            row, column = row + 1, 0
        places.append((row, column, width))
        column += width
    return row + 1, columns, places
