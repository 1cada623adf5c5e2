"""What a function plot says of the inputs that it holds."""

from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Mark, Role, Text
from bayescope.study.adjusted import adjusts
from bayescope.study.holding import held_texts

_PLACE = (0.015, 0.015)
_LOWER_LEFT = (0.0, 0.0)
_SIZE = 0.85
_MOST_LETTERS = 60
"""Of the held inputs. With more, their names are left out, and then their values."""


def held_marks(context: SceneContext) -> list[Mark]:
    """A line on where the other inputs are held, and on how the points are moved for that."""
    held = held_texts(context.study)
    if not held:
        return []
    wordings = (
        f"At {', '.join(f'{name} = {value}' for name, value in held.items())}.",
        f"Others at {', '.join(held.values())}.",
    )
    text = next((text for text in wordings if len(text) <= _MOST_LETTERS), "The others are held.")
    if context.study.points.count:
        moved = adjusts(context.fit, context.step)
        text += " Points are moved there along the fit." if moved else " Points are as observed, at any values."
    return [Text(*_PLACE, text, _LOWER_LEFT, role=Role.DATA, size=_SIZE)]
