"""Frozen dataclasses to and from JSON's types. Decoding checks every field against its annotation, and runs no code."""

import json
import math
import types
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from bayescope.arrays import finite
from bayescope.formats.tags import class_of, tag_of
from bayescope.words import valid_text

KIND = "kind"
"""The key of an object's tag."""


def encode(value: Any) -> Any:
    """`value` as JSON's types. A dataclass becomes an object of its fields, after its tag if it needs one."""
    if is_dataclass(value):
        content = {field.name: encode(getattr(value, field.name)) for field in fields(value)}
        tag = tag_of(value)
        return {KIND: tag} | content if tag else content
    if isinstance(value, Mapping):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if isinstance(value, str):
        return valid_text(value)
    return value


def decode(kind: Any, value: Any) -> Any:
    """The inverse of `encode`, for a value annotated as `kind`. Fields left out take their defaults."""
    origin = get_origin(kind)
    if origin in (types.UnionType, Union):
        return _first_fitting(get_args(kind), value)
    if isinstance(value, list):
        if origin in (tuple, Sequence):
            return _items(kind, value)
        if np.ndarray in (kind, origin) or getattr(origin, "__name__", "") == "NDArray":
            return finite(value, "an array")
    elif isinstance(value, dict):
        if KIND in value and isinstance(kind, type):
            kind = class_of(decode(str, value[KIND]), kind)
        if isinstance(kind, type) and is_dataclass(kind):
            return kind(**decode_fields(kind, {key: item for key, item in value.items() if key != KIND}))
    elif kind in (float, Any):
        if type(value) in (int, float) and math.isfinite(value):
            return value if kind is Any else float(value)
    elif type(value) is kind:
        return valid_text(value) if kind is str else value
    elif kind is bool and value in (0, 1):
        return bool(value)
    raise TypeError(f"expected {getattr(kind, '__name__', kind)}, found {json.dumps(value)[:40]}")


def decode_fields(kind: type, value: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments that make a dataclass from its object."""
    annotations = _annotations(kind)
    return {key: decode(annotations[key], item) for key, item in dict(value).items()}


@cache
def _annotations(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _first_fitting(options: Sequence[Any], value: Any) -> Any:
    problems = []
    for option in options:
        try:
            return decode(option, value)
        except (TypeError, ValueError, KeyError) as error:
            problems.append(error)
    # A ValueError comes from an option of the right type, and so says more.
    raise next((error for error in problems if isinstance(error, ValueError)), problems[0])


def _items(kind: Any, values: list[Any]) -> tuple[Any, ...]:
    kinds = get_args(kind)
    if get_origin(kind) is Sequence or kinds[-1] is ...:
        kinds = kinds[:1] * len(values)
    return tuple(decode(item_kind, item) for item_kind, item in zip(kinds, values, strict=True))
