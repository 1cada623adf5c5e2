"""Messages on plots, of which a page shows each only once."""

from dataclasses import replace

from bayescope.scene.marks import Panel, Role, Text


def _gist(note: Text) -> str:
    """A reason is the same with or without what leads up to it."""
    return note.text.rpartition(": ")[2].lower()


def said_once(panels: list[Panel]) -> list[Panel]:
    """The panels without any `note` that an earlier one already has."""
    said: set[str] = set()
    shown = []
    for panel in panels:
        notes = [mark for mark in panel.marks if isinstance(mark, Text) and mark.role is Role.DATA]
        repeated = [mark for mark in notes if _gist(mark) in said and not (mark.formula or panel.bare)]
        said.update(map(_gist, notes))
        marks = (mark for mark in panel.marks if mark not in repeated)
        shown.append(replace(panel, marks=tuple(marks)) if repeated else panel)
    return shown
