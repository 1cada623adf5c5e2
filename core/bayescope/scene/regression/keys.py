"""The legend's entries that panels over x share. Bands are named by where they lie, which holds in any theme."""

from dataclasses import replace

from bayescope.inference.families.family import Family
from bayescope.scene.context import SceneContext
from bayescope.scene.marks import Mark, Panel, Role
from bayescope.scene.style import level_label
from bayescope.study.evaluation import centre_name

POINT_KEYS = (Mark(role=Role.DATA, label="points"), Mark(role=Role.NEWEST, label="newest"))
"""These come with the first steps."""
BEFORE_KEY = Mark(role=Role.BEFORE, label="before")
_FUNCTION_NAMES = {None: "function", "log odds": "probability", "log rate": "rate"}


def band_keys(family: Family) -> list[Mark]:
    """The entry for the band of the function, and that for the band of a new observation if there is one."""
    function = _FUNCTION_NAMES[family.link]
    if not family.shows_scatter:
        return [Mark(role=Role.AFTER, label=f"band: {function}")]
    names = {"inner": function, "outer": "new count" if family.whole else "new point"}
    return [
        Mark(role=Role.AFTER, label=f"{side} band: {name}", brief=f"{side}: {name}") for side, name in names.items()
    ]


def with_bands(context: SceneContext, panel: Panel, *others: Mark) -> Panel:
    """A panel that draws bands, with their level in its title, and places in its legend for them and any `others`."""
    family = context.engine.family
    keys = band_keys(family)
    title = f"{panel.title}, with {level_label(context.view.level)} {'bands' if len(keys) > 1 else 'band'}"
    centre = Mark(role=Role.AFTER, label=centre_name(family))
    return replace(panel, title=title, later=(*keys, centre, *others, *POINT_KEYS))
