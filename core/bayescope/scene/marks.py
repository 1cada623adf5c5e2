"""What a renderer is given: panels, their axes, and six kinds of mark."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from bayescope.arrays import Array, Span

Shape = Literal["disc", "ring", "square", "cross"]

FORMULA_EM = 0.028
"""The em of a formula of size 1, as a share of its plot. See `Text`."""
_CENTRE = (0.5, 0.5)
_UPPER_LEFT = (0.0, 1.0)
_NOTE_PLACE = (0.015, 0.985)
"""Just inside the upper left corner, clear of the frame."""
_NEAR_THE_TOP = 0.9
_MOST_COLUMNS = 4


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
    """Something drawn on a panel, in the units of its axes.

    Attributes
    ----------
    role : Role
        What it stands for, and so its colour.
    label : str
        Its entry in the legend. Without one it has none.
    brief : str
        A shorter label, for a legend that lacks room.
    series : int
        The number of its first colour, for `Role.SERIES`.
    size : float
        Multiplies the usual line width, dot diameter or font size.
    opacity : float
        From 0 to 1.
    """

    _: KW_ONLY
    role: Role
    label: str = ""
    brief: str = ""
    series: int = 0
    size: float = 1.0
    opacity: float = 1.0

    def words(self, brief: bool) -> str:
        """Its label or, if that is wanted and it has one, its brief label."""
        return self.brief if brief and self.brief else self.label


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
    shape: Shape = "disc"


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
    anchor: tuple[float, float] = _CENTRE
    formula: bool = False


@dataclass(frozen=True)
class Axis:
    """A linear axis. Marks that need another scale are transformed before they are made.

    Attributes
    ----------
    link : str
        Axes with the same link zoom together.
    label : str
    span : (float, float)
        The range shown.
    ticks : tuple of (float, str)
        The place and the text of each tick.
    provisional : bool
        Whether the range rests on too few points to be kept for other steps.
    """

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
    EDIT_POINTS_AND_LEVELS = auto()
    """The same, and a drag moves a reading or a limit."""
    ASK = auto()
    """A click asks the generator for a point at that x."""
    ASK_OR_GUESS = auto()
    """The same, and a drag draws a guess at the hidden truth."""
    TRY_WEIGHTS = auto()
    """A drag shows the function with the weights under the pointer."""
    GO_TO_STEP = auto()
    """Goes to the step under the pointer."""
    SET_THRESHOLD = auto()
    """A click or a drag puts a threshold on the x axis, and a right click takes it away."""
    SET_PROCESS = auto()
    """A click or a drag sets the length of a Gaussian process, and the noise or its sd."""
    SHAPE_PRIOR = auto()
    """A drag moves and widens the prior of one quantity, or draws it."""
    EDIT_OUTCOMES = auto()
    """A click adds or changes an outcome, and a right click removes one."""


@dataclass(frozen=True, eq=False)
class Panel:
    """One plot.

    Attributes
    ----------
    name : str
        Tells it from the other panels of its scene, and stays the same from step to step.
    title : str
    x, y : Axis
    marks : tuple of Mark
        Drawn in order.
    bare : bool
        Whether the axes are hidden.
    width : int
        The number of grid columns that it takes.
    gesture : Gesture
    square : bool
        Whether the plot is as wide as it is high, so that ranges of equal width have equal scales.
    later : tuple of Mark
        Plain marks that stand for legend entries which only some steps have. The legend keeps room for them.
    """

    name: str
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    bare: bool = False
    width: int = 1
    gesture: Gesture = Gesture.NONE
    square: bool = False
    later: tuple[Mark, ...] = ()

    @property
    def legend(self) -> list[Mark]:
        """The marks that have an entry in the legend."""
        return [mark for mark in self.marks if mark.label]

    @property
    def corner_notes(self) -> list[Text]:
        """The notes in its upper left corner."""
        return [mark for mark in self.marks if isinstance(mark, Text) and is_corner_note(mark)]


def note(text: str, centred: bool = False) -> Text:
    """A short message, with a capital, in the upper left corner of the plot or at its centre."""
    sentence = text[0].upper() + text[1:]
    if centred:
        return Text(*_CENTRE, sentence, role=Role.DATA)
    return Text(*_NOTE_PLACE, sentence, _UPPER_LEFT, role=Role.DATA)


def is_corner_note(mark: Mark) -> bool:
    """Whether a mark is a note in the upper left corner, which a renderer may set outside the plot."""
    return isinstance(mark, Text) and not mark.formula and mark.anchor == _UPPER_LEFT and mark.y > _NEAR_THE_TOP


class GridCell(NamedTuple):
    """Where a panel lies in a grid, counted from 0, and how many columns it takes."""

    row: int
    column: int
    width: int


class Arrangement(NamedTuple):
    """The size of a grid, and the place of each panel in it."""

    rows: int
    columns: int
    places: list[GridCell]


def _square_columns(cells: int) -> int:
    """The side of the least square that holds the cells, within what a screen has room for."""
    return next((side for side in range(2, _MOST_COLUMNS) if cells <= side**2), _MOST_COLUMNS)


def arrange(panels: Sequence[Panel], columns: int | None = None) -> Arrangement:
    """Lay panels out row by row, in at most so many columns, or else in a grid that is about square."""
    cells = sum(panel.width for panel in panels)
    columns = min(cells, columns or _square_columns(cells))
    places = []
    row = 0
    column = 0
    for panel in panels:
        width = min(panel.width, columns)
        if column + width > columns:
            row += 1
            column = 0
        places.append(GridCell(row, column, width))
        column += width
    return Arrangement(row + 1, columns, places)
