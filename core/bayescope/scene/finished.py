"""A picture of a finished fit, in which the last step does not stand out."""

from dataclasses import replace

from bayescope.scene.marks import Dots, Mark, Panel, Role


def without_step(panel: Panel) -> Panel:
    """Without the belief before the step, and with the newest points like the others."""
    sizes = [mark.size for mark in panel.marks if mark.role is Role.DATA and isinstance(mark, Dots) and mark.label]
    marks: list[Mark] = []
    for mark in panel.marks:
        if mark.role is Role.NEWEST and panel.x.link == "x":
            size = min(mark.size, sizes[0]) if sizes else mark.size / 2
            marks.append(replace(mark, role=Role.DATA, label="", size=size if isinstance(mark, Dots) else mark.size))
        elif not (mark.role is Role.BEFORE and mark.label.startswith("before")):
            marks.append(mark)
    return replace(panel, marks=tuple(marks))
