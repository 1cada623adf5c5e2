"""Every public name explains itself to `help()`."""

import importlib
import inspect
import pkgutil

import pytest


def modules_of(package):
    paths = importlib.import_module(package).__path__
    names = [found.name for found in pkgutil.walk_packages(paths, f"{package}.")]
    return [importlib.import_module(name) for name in names if not name.endswith("__main__")]


def undocumented_members(kind):
    for name, member in vars(kind).items():
        function = getattr(member, "fget", None) or getattr(member, "func", None) or getattr(member, "__func__", member)
        overrides = any(hasattr(base, name) for base in kind.__mro__[1:])
        defined_here = inspect.isfunction(function) and function.__name__ == name
        if defined_here and not (name.startswith("_") or overrides or function.__doc__):
            yield f"{kind.__name__}.{name}"


def undocumented(module):
    if not module.__doc__:
        yield "the module"
    for name, value in vars(module).items():
        if name.startswith("_") or not callable(value) or getattr(value, "__module__", None) != module.__name__:
            continue
        # A dataclass or a named tuple without a docstring is given its signature as one.
        if not value.__doc__ or value.__doc__.startswith(f"{name}("):
            yield name
        if inspect.isclass(value):
            yield from undocumented_members(value)


@pytest.mark.parametrize("package", ["bayescope", "bayescope_cli", "bayescope_gui"])
def test_public_names_have_docstrings(package):
    assert [f"{module.__name__}: {name}" for module in modules_of(package) for name in undocumented(module)] == []
