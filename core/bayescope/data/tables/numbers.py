"""Numbers as people spell them, brought to the one spelling that a parser takes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bayescope.arrays import Array
from bayescope.data.tables.blocks import positions
from bayescope.data.tables.shapes import by_shape

_SIGNS = str.maketrans(
    {chr(0xFF01 + offset): chr(0x21 + offset) for offset in range(94)}  # full-width forms
    | dict.fromkeys("−–‐‑‒", "-")
    | dict.fromkeys("\xa0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u200b\u200e\u200f")
    | {"’": "'"}
)
_SWAP_MARKS = str.maketrans(".,", ",.")
_UNGROUP = str.maketrans("", "", ",' ")
_PLAIN = {mark: re.compile(rf"[-+]?(?:\d++[{mark}]?\d*|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII) for mark in ".,"}
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽]|EUR|USD|GBP|CHF)"
_DRESSED = rf"""(?ax)
    '?(?P<before>{_CURRENCY})?\ *+(?P<open>\()?(?P<sign>[-+])?
    \ *+(?P<currency>{_CURRENCY})?\ *+(?P<late>-)?
    (?P<digits>[.,]?\d(?:[\d.,'\ ]*\d)?[.,]?)(?:[eE](?P<power>[-+]?\d+)|[dD](?P<fortran>[-+]\d+))?
    \ *+(?P<unit>{_CURRENCY}|[%‰]|°[CF]?)?(?P<trailing>-)?(?P<close>\))?\ *+
    (?P<flag>[*#†‡]+|(?<=\ )[bepr]{{1,2}})?"""
"""A number with anything around it: a currency, a unit, brackets for a minus, or a footnote's flag."""
_LONGEST_DRESSED = 100
_WITH_POINT = re.compile(
    r"\.\d+|(?:\d+|[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?", re.ASCII
)
_MISSING = re.compile(
    r"[-–—_.*?:/…#]+|n[./]?[adv]\.?|nan|nat|null|none|nil|missing|[-+]?inf(?:inity)?|<na>|\\n|#[a-zü/0]+[!?]?",
    re.IGNORECASE,
)


class Number(NamedTuple):
    """A number in the spelling that `float` takes."""

    plain: str
    remark: str = ""
    """What was made of anything besides the digits, for the user."""


class NumberColumn(NamedTuple):
    """The numbers in a column of cells."""

    values: Array
    """NaN where a cell holds none."""
    remarks: set[str]
    rejected: list[str]
    """The shapes of the cells that hold none."""


def is_missing(cell: str) -> bool:
    """Whether a cell is a mark for a missing value, such as NA, a dash or #DIV/0!."""
    return _MISSING.fullmatch(cell) is not None


def respell(cell: str, decimal: str) -> Number | None:
    """The number in `cell` under this decimal mark, or None if it holds none."""
    if _PLAIN[decimal].fullmatch(cell):
        return Number(cell.replace(",", "."))
    match = re.fullmatch(_DRESSED, cell.translate(_SIGNS).strip()) if len(cell) < _LONGEST_DRESSED else None
    if match is None or bool(match["open"]) != bool(match["close"]):
        return None
    digits = match["digits"] if decimal == "." else match["digits"].translate(_SWAP_MARKS)
    signs = [sign for sign in match.group("open", "sign", "late", "trailing") if sign]
    if len(signs) > 1 or not _WITH_POINT.fullmatch(digits):
        return None
    remark = ""
    if match["open"]:
        remark = "numbers in brackets are read as negative"
    elif match["flag"]:
        remark = f"numbers flagged with {match['flag'][0]} are used"
    elif unit := match["unit"] or match["currency"] or match["before"]:
        remark = f"the {unit} beside numbers is ignored"
    sign = "-" if signs and signs != ["+"] else ""
    exponent = match["power"] or match["fortran"] or 0
    return Number(f"{sign}{digits.translate(_UNGROUP)}e{exponent}", remark)


def read_numbers(cells: Array, marks: str) -> NumberColumn:
    """Read an array of cells as numbers, each under the first of the decimal `marks` that fits it."""
    values = np.full(len(cells), np.nan)
    remarks = set()
    rejected = []
    for shape, rows, codes in by_shape(cells):
        text = shape.decode(errors="replace")
        mark = next((mark for mark in marks if respell(text, mark)), marks[0])
        number = respell(text, mark)
        if number is None:
            rejected.append(text)
            continue
        remarks.add(number.remark)
        if any(char.isdigit() and not char.isascii() for char in text):
            found = (respell(cell.decode(), mark) for cell in cells[rows].tolist())
            values[rows] = [float(one.plain) if one else np.nan for one in found]
            continue
        # The digits of a cell take the places of the ones in its shape's plain spelling.
        digits = codes[:, positions(shape, b"1")]
        plain = np.tile(np.frombuffer(number.plain.encode(), np.uint8), (len(codes), 1))
        plain[:, positions(number.plain.encode(), b"1")] = digits
        with np.errstate(over="ignore"):
            parsed = plain.view(f"S{plain.shape[1]}").ravel().astype(np.float64)
        if respell(text.replace("1", "0", 1), mark) is None:  # 0,123 groups no thousands
            parsed[digits[:, 0] == ord("0")] = np.nan
        values[rows] = parsed
    return NumberColumn(values, remarks - {""}, rejected)


class MarkEvidence:
    """What cells say about their decimal mark."""

    def __init__(self, stored_numbers: bool) -> None:
        self._stored_numbers = stored_numbers
        self.votes = {".": 0, ",": 0}
        self.doubtful: dict[str, tuple[int, str]] = {}
        """By mark, the line and text of the first cell in which it could be decimal or group thousands."""
        self.whole_numbers = False

    def add(self, cells: Iterable[tuple[int, str]]) -> None:
        """Count the evidence in these cells, each of which follows the number of its line."""
        for line, cell in cells:
            if "." not in cell and "," not in cell:
                self.whole_numbers |= cell.lstrip("-").isdigit()
                continue
            point = respell(cell, ".")
            comma = respell(cell, ",")
            if point and comma:
                self.doubtful.setdefault("." if "." in cell else ",", (line, cell))
            elif comma:
                self.votes[","] += 1
            # A workbook's stored numbers say nothing about those typed into it as text.
            elif point and not (self._stored_numbers and "," not in cell):
                self.votes["."] += 1

    @property
    def mark(self) -> str | None:
        """The mark with the most votes, or None if no cell has told."""
        return max(self.votes, key=self.votes.__getitem__) if any(self.votes.values()) else None
