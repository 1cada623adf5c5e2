"""Values, statements and comments as lines of Python source."""

import re
import textwrap
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

import numpy as np

import bayescope
from bayescope.inference.bases.basis import Sum

_WIDTH = 100
_UNBREAKABLE = "\0"
_KEPT_WHOLE = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|(?<!,) """)
"""A text in either kind of quotes, or a space that follows no comma."""


def source_of(value: Any) -> str:
    """Return source for a number, a text, a tuple or a dataclass, without the fields that are at their defaults."""
    if isinstance(value, Sum):
        return " + ".join(map(source_of, value.parts))
    if is_dataclass(value):
        return _call(value)
    if isinstance(value, tuple):
        items = ", ".join(map(source_of, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def _call(instance: Any) -> str:
    name = type(instance).__name__
    if name in bayescope.__all__:
        name = f"bs.{name}"
    arguments = []
    for field in fields(instance):
        value = getattr(instance, field.name)
        if field.compare and (field.default is MISSING or value != field.default):
            arguments.append(f"{field.name}={_centres(value) if field.name == 'centres' else source_of(value)}")
    return f"{name}({', '.join(arguments)})"


def _centres(value: Any) -> str:
    if isinstance(value, tuple) and np.array_equal(value, np.linspace(value[0], value[-1], len(value))):
        return f"np.linspace({source_of(value[0])}, {source_of(value[-1])}, {len(value)})"
    return source_of(value)


def folded(statement: str) -> list[str]:
    """Break a statement into lines after commas, which must lie within brackets, and never within a text."""
    joined = _KEPT_WHOLE.sub(lambda match: match[0].replace(" ", _UNBREAKABLE), statement)
    lines = textwrap.wrap(joined, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
    return [line.replace(_UNBREAKABLE, " ") for line in lines]


def comment(text: str) -> list[str]:
    """Return any text as lines of a comment, from which nothing in it can break out."""
    plain = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.wrap(plain, _WIDTH, initial_indent="# ", subsequent_indent="# ")


def font_lines(words: str) -> list[str]:
    """Return the line that gives matplotlib fonts for these words, if its own lacks some of their letters."""
    if words.isascii():
        return []
    from bayescope.export.fonts import fallbacks
    from bayescope.export.matplotlib_lock import matplotlib_lock

    with matplotlib_lock():
        families = fallbacks(words)
    return [f"plt.rcParams['font.family'] = {['sans-serif', *families]!r}"] if families else []
