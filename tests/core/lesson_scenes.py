"""The scenes of a lesson, as a student meets them."""

from functools import cache

from bayescope.study.captions import own
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import tour


@cache
def scenes_of(name):
    """The words and the staged study at each stop that has a caption of its own."""
    return [(caption.text, study) for study in tour(load_lesson(name)) if (caption := own(study))]
