"""What a function plot says of the inputs that it holds. It goes in the title and the legend, and covers no point."""

from dataclasses import replace

from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Mark
from bayescope.study.adjusted import adjusts
from bayescope.study.holding import held_texts

_MOST_LETTERS = 50
"""Of the held inputs in a title. With more, their names are left out, and then their values."""


def held_title(context: SceneContext, title: str) -> str:
    """With where any other inputs are held."""
    held = held_texts(context.study)
    if not held:
        return title
    wordings = (
        f"at {', '.join(f'{name} = {value}' for name, value in held.items())}",
        f"others at {', '.join(held.values())}",
    )
    return f"{title}, {next((text for text in wordings if len(text) <= _MOST_LETTERS), 'other inputs held')}"


def saying_how_placed(context: SceneContext, marks: list[Mark]) -> list[Mark]:
    """Marks of points, whose entry in the legend says whether they are moved to the held values."""
    if not context.study.columns.others:
        return marks
    how = "moved there along the fit" if adjusts(context.fit, context.step) else "as observed, at any inputs"
    return [replace(mark, label=f"{mark.label}, {how}") if "points" in mark.label else mark for mark in marks]
