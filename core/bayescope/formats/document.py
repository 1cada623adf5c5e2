"""The envelope of a saved document: its kind and version, and one clear error for whatever is wrong inside."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from bayescope.formats.codec import encode
from bayescope.formats.migrations import Content, current_version, migrate
from bayescope.formats.tags import UnknownClass


def write_document(form: str, content: Mapping[str, Any]) -> bytes:
    """UTF-8 JSON in the current format, for a `form` of "belief" or "study"."""
    body = {"format": f"bayescope {form}", "version": current_version(form)} | encode(content)
    return json.dumps(body, ensure_ascii=False, allow_nan=False).encode() + b"\n"


@contextmanager
def read_document(form: str, read: Callable[[], bytes]) -> Iterator[Content]:
    """A document's content in the current format. Whatever goes wrong in making values from it is a ValueError."""
    try:
        content = json.loads(read())
    except (ValueError, KeyError, RecursionError) as error:
        raise ValueError(f"this is not a Bayescope {form}, or it is cut off") from error
    if not isinstance(content, dict) or content.get("format") != f"bayescope {form}":
        raise ValueError(f"this is not a Bayescope {form}")
    version = content.get("version")
    if not isinstance(version, int) or version < 1:
        raise ValueError(f"this {form} is damaged: it has no valid version")
    if version > current_version(form):
        raise ValueError(
            f"this {form} was saved by a newer version of Bayescope (format {version}): upgrade to open it"
        )
    try:
        yield migrate(form, content, version)
    except UnknownClass as error:
        raise ValueError(f"this {form} cannot be opened here: {error}") from error
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"the field {error} is missing or unknown" if isinstance(error, KeyError) else error
        raise ValueError(f"this {form} is damaged: {cause}") from error
