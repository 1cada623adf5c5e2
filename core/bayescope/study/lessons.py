"""The lessons that come with the app: one file each, named NUMBER-NAME.json."""

import json
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from bayescope.study.storage import parse_lesson
from bayescope.study.study import Study

FIRST = "line"


@cache
def _files() -> dict[str, Traversable]:
    found = sorted(files("bayescope_assets").joinpath("lessons").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".json").partition("-")[2]: file for file in found if file.name.endswith(".json")}


def lesson_names() -> list[str]:
    """The names that `load_lesson` takes, in course order."""
    return list(_files())


def lesson_title(name: str) -> str:
    """A lesson's title, without loading its study."""
    return str(json.loads(_files()[name].read_bytes())["study"]["title"])


def load_lesson(name: str) -> Study:
    """A lesson as a study. Raises ValueError, with the choices, for an unknown name."""
    if name not in _files():
        raise ValueError(f"there is no lesson “{name}”: choose from {', '.join(_files())}")
    return parse_lesson(_files()[name].read_bytes())
