"""The panel that writes out an update as formulas."""

from collections.abc import Iterable

from bayescope.scene.marks import Axis, Mark, Panel, Role, Text


def formula(x: float, y: float, text: str, role: Role = Role.DATA, size: float = 1.0) -> Text:
    """A formula at a place on the sheet, whose sides run from 0 to 1."""
    return Text(x, y, text, formula=True, role=role, size=size)


def formula_panel(name: str, title: str, marks: Iterable[Mark]) -> Panel:
    """A wide sheet without axes."""
    x_axis, y_axis = (Axis(f"equations {side}", "", (0.0, 1.0)) for side in "xy")
    return Panel(name, title, x_axis, y_axis, tuple(marks), bare=True, width=2)
