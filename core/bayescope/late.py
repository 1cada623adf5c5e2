"""Imports that wait for their first use, so that a program starts without the parts that it may never need."""

import sys
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any


@cache
def imported(path: str) -> Any:
    """What a full name such as "bayescope.models.belief.Belief" stands for."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


def late(path: str) -> Callable[..., Any]:
    """For a row of a table: the function or class of this full name, which is imported when it is called."""
    return lambda *arguments, **options: imported(path)(*arguments, **options)


def late_names(package: str, module_of: Mapping[str, str]) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a package that takes each of these names from its module on first use."""
    names = vars(sys.modules[package])

    def get(name: str) -> Any:
        if name not in module_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}", name=name, obj=sys.modules[package])
        names[name] = imported(f"{package}.{module_of[name]}.{name}")
        return names[name]

    return get, lambda: sorted({*names, *module_of})


class _LateModule:
    """Stands for a module. Unlike `importlib.util.LazyLoader` before Python 3.12, it is safe among threads."""

    def __init__(self, path: str) -> None:
        vars(self)["_path"] = path

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._path), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(import_module(self._path), name, value)


def late_modules(package: str, *names: str) -> None:
    """Make `from package import name` wait, for each of these modules, until something in it is used."""
    for name in names:
        setattr(sys.modules[package], name, _LateModule(f"{package}.{name}"))
