"""Frozen dataclasses to and from JSON. Reading checks every field against its annotation, and runs no code."""

import json
import math
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from bayescope.arrays import finite


def plain(value: Any) -> Any:
    """`value` as JSON's types. A dataclass becomes an object whose "kind" is the name of its class."""
    if is_dataclass(value):
        return {"kind": type(value).__name__} | {
            field.name: plain(getattr(value, field.name)) for field in fields(value)
        }
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [plain(item) for item in value] if isinstance(value, tuple | list) else value


@cache
def _annotations(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _descendants(kind: Any) -> list[type]:
    return [kind, *(descendant for child in kind.__subclasses__() for descendant in _descendants(child))]


def restore(kind: Any, value: Any) -> Any:
    """The inverse of `plain`, for a value annotated as `kind`. Fields left out take their defaults."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (types.UnionType, Union):
        problems = []
        for option in arguments:
            try:
                return restore(option, value)
            except (TypeError, ValueError) as error:
                problems.append(error)
        raise next((error for error in problems if isinstance(error, ValueError)), problems[0])
    if origin in (tuple, Sequence) and isinstance(value, list):
        kinds = arguments if origin is tuple and arguments[-1] is not ... else arguments[:1] * len(value)
        return tuple(restore(item_kind, item) for item_kind, item in zip(kinds, value, strict=True))
    if isinstance(value, list) and (origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray"):
        return finite(value, "an array")
    if isinstance(value, dict) and isinstance(kind, type):
        name = value.get("kind", kind.__name__)
        for option in _descendants(kind):
            if option.__name__ == name and is_dataclass(option):
                return option(**restore_fields(option, value))
    if kind in (float, Any) and type(value) in (int, float) and math.isfinite(value):
        return value if kind is Any else float(value)
    if type(value) is kind and kind is not float:
        return value.encode().decode() if kind is str else value  # JSON admits lone surrogates; text does not
    raise TypeError(f"expected {getattr(kind, '__name__', kind)}, found {json.dumps(value)[:40]}")


def restore_fields(kind: type, value: dict[str, Any]) -> dict[str, Any]:
    hints = _annotations(kind)
    return {key: restore(hints[key], item) for key, item in dict(value).items() if key != "kind"}


def document(form: str, version: int, content: Mapping[str, Any]) -> bytes:
    body = {"format": f"bayescope {form}", "version": version} | plain(content)
    return json.dumps(body, ensure_ascii=False, allow_nan=False).encode() + b"\n"


@contextmanager
def reading(form: str, version: int, read: Callable[[], bytes]) -> Iterator[dict[str, Any]]:
    """A document's content. Whatever goes wrong in making values from it becomes one clear ValueError."""
    try:
        content = json.loads(read())
    except (ValueError, KeyError, RecursionError) as error:
        raise ValueError(f"this is not a Bayescope {form}, or it is cut off") from error
    if not isinstance(content, dict) or content.get("format") != f"bayescope {form}":
        raise ValueError(f"this is not a Bayescope {form}")
    found = content.get("version")
    if isinstance(found, int) and found > version:
        raise ValueError(f"this {form} was saved by a newer version of Bayescope (format {found}): upgrade to open it")
    try:
        if found != version:
            raise ValueError("it has no valid version")
        yield content
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        cause = f"the field {error} is missing or unknown" if isinstance(error, KeyError) else error
        raise ValueError(f"this {form} is damaged: {cause}") from error
