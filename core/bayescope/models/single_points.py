"""The door for single points: whatever form one comes in, it leaves as plain numbers, without NumPy's overhead.

Only what is plainly good passes. Anything else gives None, and is left to `reading`, which names any fault.
"""

import math
from datetime import date
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from bayescope.inference.engine import Engine
from bayescope.inference.families.outcomes import OutcomeFamily
from bayescope.inference.stream import Point
from bayescope.models.columns import Outcomes
from bayescope.models.input_arrays import looks_like_year, model_inputs, one_date, one_row
from bayescope.models.outcome_arrays import numbers_are_labels
from bayescope.models.record import Record

if TYPE_CHECKING:
    from bayescope.models.quantity_model import QuantityModel

SingleInput = tuple[Any, tuple[int, ...]]
"""A float or, for a basis over several inputs, a list of them; and the shape that results for it take."""

_NUMBERS = frozenset({float, int, bool, *(np.dtype(code).type for code in "?efd" + np.typecodes["AllInteger"])})
_LARGEST_Y = 1e100
_LEAST_WEIGHT = 1e-50
_MOST_WEIGHT = 1e50
_SCALAR_SHAPES = {(): (), (1,): (1,), (1, 1): (1, 1)}


def plain_number(value: Any) -> float:
    """One number, alone or in a list, a tuple or an array. Anything else is NaN, which lies in no range."""
    kind = type(value)
    if kind is np.ndarray and value.size == 1 and value.dtype.type in _NUMBERS:
        return float(value.item())
    if (kind is list or kind is tuple) and len(value) == 1:
        (value,) = value
    try:
        return float(value) if type(value) in _NUMBERS else math.nan
    except OverflowError:
        return math.nan


class SinglePoints:
    """Takes the single points that a belief can absorb as it is: with no new scales, groups or names."""

    def __init__(self, engine: Engine, record: Record) -> None:
        basis = engine.basis
        scales = record.scales
        columns = record.columns
        self._columns = columns
        self._family = engine.family
        self._width = basis.input_shape[0] if basis.input_shape else 0
        self._shapes = {(self._width,): (), (1, self._width): (1,)} if self._width else _SCALAR_SHAPES
        self._as_given = not (columns.x_as or columns.grouped)
        self._dated = bool(columns.time_unit)
        self._largest = basis.largest_input
        narrow = scales and (basis.local or scales.only_x is not None)
        self._low, self._high = scales.reach if scales and narrow else (-self._largest, self._largest)
        others = enumerate(scales.only_others if scales else (), 1)
        self._unvaried = [(number, only) for number, only in others if only is not None]
        """Another value of one of these inputs sets its range."""
        model = record.model
        self._least, self._most = scales.hold if scales and model and model.follows_y else (-_LARGEST_Y, _LARGEST_Y)
        of_quantity = cast("QuantityModel", model) if columns.outcomes else None
        self._greatest_rate = of_quantity.greatest_rate(scales) if scales and of_quantity else math.inf
        self._rules_out = engine.rules_out
        self._usual_weight = None if engine.family.needs_sd else 1.0
        self.open = engine.tracks and not columns.log_y
        """Whether points can be taken as users give them, with no more to do for y."""
        self.labelled = bool(columns.outcomes and numbers_are_labels(columns.outcomes))
        """Whether a proportion's outcomes must be looked up, even if they are numbers."""

    def input(self, x: Any, absorbed: bool = False) -> SingleInput | None:
        """One input as users give it: also a date, or a row with names or groups. See `one_date` for `absorbed`."""
        if self._as_given and (single := self.model_input(x)):
            return None if self._dated and looks_like_year(single[0][0] if self._width else single[0]) else single
        if self._columns.others:
            return self.model_input(one_row(x, self._columns, absorbed))
        if isinstance(x, date | np.datetime64):
            return self.model_input(one_date(x, self._columns, absorbed))
        if type(x) in _NUMBERS:
            return self.model_input(model_inputs(x, self._columns))
        return None

    def model_input(self, x: Any) -> SingleInput | None:
        """One input as the model sees it."""
        kind = type(x)
        if kind is float and not self._width:
            return (x, ()) if self._low <= x <= self._high else None
        shape: tuple[int, ...] | None = ()
        if kind is np.ndarray:
            shape = self._shapes.get(x.shape)
            element = x.dtype.type
            if shape is None or element not in _NUMBERS:
                return None
            if element is not np.float64:
                x = x.astype(float)
            values = (x if x.ndim == 1 else x.ravel()).tolist()
        else:
            if kind is not list and not isinstance(x, tuple):
                x = (x,)
            elif not self._width:
                shape = (1,)
            elif len(x) == 1 and type(x[0]) in (list, tuple):
                shape = (1,)
                (x,) = x
            if len(x) != (self._width or 1) or not _NUMBERS.issuperset(map(type, x)):
                return None
            try:
                values = [*map(float, x)]
            except OverflowError:
                return None
        if self._unvaried and any(values[number] != only for number, only in self._unvaried):
            return None
        if self._low <= values[0] <= self._high and math.hypot(*values) < self._largest:
            return values if self._width else values[0], shape or ()
        return None

    def weight(self, weight: Any, sd: Any) -> float | None:
        """How much a point counts, from its weight, from its sd, or from neither."""
        if sd is None:
            if weight is None:
                return self._usual_weight
            value = plain_number(weight)
        elif weight is None and _LEAST_WEIGHT < (own_sd := plain_number(sd)) < _MOST_WEIGHT:
            value = float(self._family.weight_of_sd(own_sd))  # type: ignore[arg-type]
        else:
            return None
        return value if _LEAST_WEIGHT < value < _MOST_WEIGHT else None

    def point(self, single: SingleInput | None, y: Any, weight: float | None) -> Point | None:
        """The point at an input and with a weight that have both passed."""
        if type(y) is not float:
            y = plain_number(y)
        return (single[0], y, weight) if single and weight and self._least <= y <= self._most else None

    def outcome(self, y: Any, size: Any, group: Any) -> Point | None:
        """One outcome of a quantity, with any trials or exposure and the name of any group."""
        outcomes = cast(Outcomes, self._columns.outcomes)
        named = isinstance(group, str) and group in outcomes.groups if outcomes.groups else group is None
        if not named or self._rules_out or (size is not None and not outcomes.size_name):
            return None
        number = outcomes.groups.index(group) if outcomes.groups else 0
        point = self.point((float(number), ()), y, self.weight(size, None))
        if not point or point[1] > self._greatest_rate * point[2]:
            return None
        return point if cast(OutcomeFamily, self._family).allows(*point[1:]) else None
