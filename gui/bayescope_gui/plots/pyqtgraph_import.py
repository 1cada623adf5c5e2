"""Importing pyqtgraph without building all of Qt, which would take a tenth of the start-up.

PySide builds a class when it is first named. pyqtgraph 0.14 names them all, as it copies what `dir` lists into modules
of its own, `pyqtgraph.Qt.QtCore` and so on. Here those modules fetch each name when it is used.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import ModuleType

from PySide6 import QtCore, QtGui, QtWidgets


@contextmanager
def _mirrored(module: ModuleType) -> Iterator[None]:
    mirror = ModuleType(module.__name__.replace("PySide6", "pyqtgraph.Qt"))
    vars(mirror)["__getattr__"] = partial(getattr, module)
    sys.modules.setdefault(mirror.__name__, mirror)
    names = vars(module)
    own_listing = names.get("__dir__")
    names["__dir__"] = list  # nothing to copy
    try:
        yield
    finally:
        del names["__dir__"]
        if own_listing:
            names["__dir__"] = own_listing


@contextmanager
def qt_on_demand() -> Iterator[None]:
    """If pyqtgraph is first imported in this context, it builds only the classes of Qt that it uses."""
    with _mirrored(QtCore), _mirrored(QtGui), _mirrored(QtWidgets):
        yield
