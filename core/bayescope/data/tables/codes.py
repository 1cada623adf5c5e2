"""Numbers that stand for "no reading", such as -999 or a meter's overload.

A code is told by its digits, by being repeated, and by how far it lies from the other values of its column.
"""

import re
from collections.abc import Collection, Sequence
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.cells import Kind
from bayescope.data.tables.columns import Column
from bayescope.data.tables.errors import AmbiguityError, quoted

_MOST_CODES = 6
"""At each end of a column."""
_NEIGHBOURS = 20
_REMEMBERED_ROWS = 1000
_OVERLOAD = 9e36
"""Meters write 9.9e37, and other programs about the largest number in single precision."""
_OVERLOAD_RATIO = 1e6
_INTEGER_LIMITS = {2**bits - less for bits in (15, 16, 31, 32) for less in (0, 1)}
_SMALLEST_CODE = 9
_LARGE_CODE = 999
"""From here on, a repeated code is suspected even where other values reach half of it."""
_CLEAR_ISOLATION = 10
_DOUBTFUL_ISOLATION = 4
"""Values of `_isolation` above which a suspect clearly stands apart, or may do so."""
_FAR = 0.5
"""A value is far out if no other reaches this share of it."""
_FEWEST_LEVELS = 5
"""A column with fewer different values may hold levels of anything, however uneven."""


class _Verdict(Enum):
    REAL = "real"
    DOUBTFUL = "doubtful"
    CODE = "code"


class Codes:
    """Finds the codes of one table. Rows that arrive later are judged beside those that came before.

    Parameters
    ----------
    columns : sequence of Column
    given : sequence of float or None
        The user's codes. If there is such a list, even an empty one, no others are looked for.
    spared : collection of str
        The roles of the columns in which none are looked for.
    """

    def __init__(self, columns: Sequence[Column], given: Sequence[float] | None, spared: Collection[str] = ()) -> None:
        self._columns = columns
        self._judged = [column.kind is Kind.NUMBER and column.role not in spared for column in columns]
        self._given = given is not None
        self._known = [list(given or ()) if column.kind is Kind.NUMBER else [] for column in columns]
        self._earlier = [np.empty(0) for _ in columns]

    def find(self, arrays: Sequence[Array], lines: Array) -> list[list[float]]:
        """The codes of each column so far.

        Parameters
        ----------
        arrays : sequence of ndarray of shape (N,)
            The new rows, column by column.
        lines : ndarray of shape (N,)
            Their line numbers.

        Raises
        ------
        AmbiguityError
            For a value that may or may not be a code.
        """
        if self._given or not (len(lines) and any(self._judged)):
            return self._known
        pairs = zip(self._earlier, arrays, strict=True)
        every = [np.append(earlier, new) if len(earlier) else new for earlier, new in pairs]
        doubts: dict[float, str] = {}
        for at, column in enumerate(self._columns):
            if not self._judged[at]:
                continue
            partner = every[1 if column.is_input else 0]
            for sign in (-1, 1):
                usable = ~np.isin(every[at], self._known[at]) if self._known[at] else slice(None)
                for value, verdict in _judge_end(every[at][usable], partner[usable], sign, column.role).items():
                    if verdict is _Verdict.CODE:
                        self._known[at].append(value)
                    elif len(found := lines[arrays[at] == value]):
                        doubts[value] = f"Line {found[0]}: {spelled(value)} in {quoted(column.name)}"
        if doubts:
            sure = sorted({code for codes in self._known for code in codes})
            choices = [",".join(map(spelled, codes)) or "none" for codes in ([*sure, *doubts], sure)]
            question = f"{next(iter(doubts.values()))} lies far from the other values, and may be a code for no data."
            raise AmbiguityError(question, "missing", choices)
        self._remember(every)
        return self._known

    def _remember(self, arrays: Sequence[Array]) -> None:
        """Keep an even sample of the rows, and those with the extremes."""
        count = len(arrays[0])
        sample = range(0, count, count // _REMEMBERED_ROWS + 1)
        extremes = [int(end(values)) for values in arrays for end in (np.argmin, np.argmax)]
        rows = np.array(sorted({*sample, *extremes}))
        self._earlier = [values[rows] for values in arrays]


def spelled(code: float) -> str:
    """A code as `ReadOptions.missing` takes it."""
    return repr(code).removesuffix(".0")


def _judge_end(values: Array, partner: Array, sign: int, role: str) -> dict[float, _Verdict]:
    """The suspect values at the lower (-1) or upper (1) end of a column. `partner` is the other axis."""
    if not len(values) or not _may_end_in_code(values, sign):
        return {}
    levels, counts = (part[::-sign] for part in np.unique(values, return_counts=True))
    # Codes such as -999 and -888 lie close to each other, so the largest group is tried first.
    for size in range(min(_MOST_CODES, int(np.sum(sign * levels > 0))), 0, -1):
        rest = levels[size:]
        if not len(rest) and size > 1:
            continue
        verdicts = {}
        for value, count in zip(levels[:size].tolist(), counts[:size].tolist(), strict=True):
            verdicts[value] = _Suspect(value, count > 1, rest, role).verdict(values, partner)
            if verdicts[value] is _Verdict.REAL:
                break
        else:
            return verdicts
    return {}


def _may_end_in_code(values: Array, sign: int) -> bool:
    """A quick test that spares most columns from being sorted."""
    end = float(values.max() if sign > 0 else values.min())
    if sign * end <= 0:
        return False
    sample = values[:: len(values) // _REMEMBERED_ROWS + 1]
    crowded = len(set(sample[sign * sample > _FAR * abs(end)].tolist())) > _MOST_CODES
    if abs(end) >= _OVERLOAD or (is_customary(end) and not crowded):
        return True
    possible = not crowded or (is_customary(end) and abs(end) >= _LARGE_CODE)
    return possible and int(np.count_nonzero(values == end)) > 1


def is_customary(value: float) -> bool:
    """Whether its digits are those of a usual code: 999.9, -99, -888, 6999, 9998, 32767."""
    size = abs(value)
    mantissa, _, _ = f"{size:.14e}".partition("e")
    digits = mantissa.replace(".", "").rstrip("0")
    if size in _INTEGER_LIMITS or value == -99 or (size > _SMALLEST_CODE and re.fullmatch("9{3,}(25)?", digits)):
        return True
    return size >= 777 and re.fullmatch("7{3,}|8{3,}|[67]9{3,}|9{2,}[78]", digits) is not None


def _isolation(value: float, rest: Array) -> float:
    """The gap from `value` to `rest`, whose nearest comes first, in units of the widest gap among those."""
    near = [level for level in rest[:_NEIGHBOURS].tolist() if not (abs(level) >= _OVERLOAD or is_customary(level))]
    gaps = [abs(first - second) for first, second in pairwise(near)]
    unit = max(gaps, default=abs(float(rest[0])))
    return abs(value - float(rest[0])) / unit if unit else np.inf


class _Suspect(NamedTuple):
    """A value at one end of a column."""

    value: float
    repeated: bool
    rest: Array
    """The column's other values, each once, from the nearest to the farthest."""
    role: str

    def verdict(self, values: Array, partner: Array) -> _Verdict:
        value = self.value
        nearest = float(self.rest[0]) if len(self.rest) else 0.0
        if abs(value) >= _OVERLOAD and abs(nearest) < _OVERLOAD / _OVERLOAD_RATIO:
            return _Verdict.CODE
        far = nearest / value < _FAR
        if far and value < -99 and is_customary(value):
            return _Verdict.CODE
        if not len(self.rest) or self._continues_series():
            return _Verdict.REAL
        isolation = _isolation(value, self.rest)
        verdict = self._by_looks(far, isolation)
        if verdict is not _Verdict.REAL and self._is_borne_out(values, partner, isolation):
            return _Verdict.REAL
        return verdict

    def _by_looks(self, far: bool, isolation: float) -> _Verdict:
        value = self.value
        clear = isolation > _CLEAR_ISOLATION
        varied = len(self.rest) >= _FEWEST_LEVELS
        round_negative = value < 0 and (value % 100 == 0 or value in (-9, -9.9))
        looks_like_code = is_customary(value) or (self.repeated and varied and (round_negative or value == 99))
        if far and looks_like_code:
            alone_below_zero = self.repeated and self.role == "y" and value < 0 <= self.rest[0]
            if clear or (alone_below_zero and isolation > _DOUBTFUL_ISOLATION):
                return _Verdict.CODE
            doubtful = isolation > (1 if alone_below_zero else _DOUBTFUL_ISOLATION)
        elif not (self.repeated and varied):
            doubtful = False
        elif is_customary(value):
            doubtful = clear and abs(value) >= _LARGE_CODE
        elif self.role != "y":  # a design may well replicate a far level of x
            doubtful = False
        elif value == -1:
            doubtful = self.rest[0] >= 0 and isolation > _DOUBTFUL_ISOLATION
        else:
            beyond_range = _isolation(value, self.rest[[0, -1]]) > _DOUBTFUL_ISOLATION
            doubtful = far and clear and beyond_range and abs(value) >= _SMALLEST_CODE
        return _Verdict.DOUBTFUL if doubtful else _Verdict.REAL

    def _continues_series(self) -> bool:
        """Whether it is the next step of a geometric series, as in 100, 300, 999."""
        shares = [level / self.value for level in self.rest[:3].tolist()]
        if len(shares) < 2 or min(shares) <= 0:
            return False
        return all((after / before) ** 2 <= shares[0] for before, after in pairwise(shares))

    def _is_borne_out(self, values: Array, partner: Array, isolation: float) -> bool:
        """Whether its rows lie far out on the other axis too, as real extremes do."""
        own = partner[values == self.value]
        others = np.unique(partner[np.isin(values, self.rest)])
        if own.min() > others[-1]:
            beside = float(own.min())
            others = others[::-1]
        elif own.max() < others[0]:
            beside = float(own.max())
        else:
            return False
        is_code = beside == self.value or abs(beside) >= _OVERLOAD or is_customary(beside)
        return not is_code and _isolation(beside, others) >= isolation**0.5
