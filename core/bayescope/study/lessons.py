"""The lessons that come with the app: one file each, named NUMBER-NAME.json."""

import json
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from itertools import pairwise
from typing import NamedTuple

from bayescope.study.captions import reached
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


class LessonCard(NamedTuple):
    """What the gallery shows of a lesson. Its thumbnail is of a `view` at a `step`."""

    title: str
    blurb: str
    view: str
    step: int


@cache
def lesson_card(name: str) -> LessonCard:
    """A lesson's card, without loading its study."""
    content = json.loads(_files()[name].read_bytes())
    cover = content.get("cover", {})
    return LessonCard(content["study"]["title"], content.get("blurb", ""), cover.get("view", ""), cover.get("step", 0))


@cache
def _titles() -> frozenset[str]:
    return frozenset(lesson_card(name).title for name in _files())


def lesson_after(study: Study) -> str | None:
    """The name of the lesson that follows this one in the course, if it is of the course and not its last."""
    return next((after for name, after in pairwise(_files()) if lesson_card(name).title == study.title), None)


def is_over(study: Study) -> bool:
    """Whether a lesson of the course has come to its last caption."""
    at_the_end = reached(study) == len(study.captions) - 1
    return at_the_end and study.title in _titles()


def load_lesson(name: str) -> Study:
    """A lesson as a study. Raises ValueError, with the choices, for an unknown name."""
    if name not in _files():
        raise ValueError(f"there is no lesson “{name}”: choose from {', '.join(_files())}")
    return parse_lesson(_files()[name].read_bytes())
