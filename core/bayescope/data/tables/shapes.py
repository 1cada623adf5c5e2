"""Cells that differ only in their digits have the same shape.

A shape is understood once, and tells where the digits of all its cells belong, so a million cells cost a
handful of pattern matches.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from bayescope.arrays import Array

CELL_BYTES = 64
CELL = f"S{CELL_BYTES}"
"""The array type of cells. One that fills it may have been cut short."""

_SHAPE = bytes.maketrans(b"023456789", b"111111111")


def as_cells(texts: Sequence[str]) -> Array:
    """An array of type CELL, in UTF-8."""
    return np.array([text.encode(errors="replace") for text in texts], dtype=CELL)


def shape_of(cell: str) -> bytes:
    """A cell in UTF-8, with 1 for each of its digits."""
    return cell.encode(errors="replace").translate(_SHAPE)


def by_shape(cells: Array) -> Iterator[tuple[bytes, Array | slice, Array]]:
    """Each shape, where its cells are, and their bytes as a matrix with a row for each."""
    if not len(cells):
        return
    cells = cells.astype(f"S{max(int(np.strings.str_len(cells).max()), 1)}")
    codes = cells.view(np.uint8).reshape(len(cells), -1)
    joined = cells.tobytes().translate(_SHAPE)
    shapes = np.frombuffer(joined, cells.dtype)
    if joined == joined[: cells.itemsize] * len(cells):
        yield bytes(shapes[0]), slice(None), codes
        return
    ranked = np.argsort(shapes, kind="stable")
    shapes = shapes[ranked]
    starts = [0, *(np.flatnonzero(shapes[1:] != shapes[:-1]) + 1).tolist()]
    for start, rows in zip(starts, np.split(ranked, starts[1:]), strict=True):
        yield bytes(shapes[start]), rows, codes[rows]
