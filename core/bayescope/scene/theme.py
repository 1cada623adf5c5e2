"""Colours and sizes, shared by the screen and by files. The hues follow Okabe and Ito's colour-blind-safe set."""

from collections.abc import Mapping
from dataclasses import dataclass

from bayescope.scene.marks import Mark, Role

LINE_WIDTH, DOT_DIAMETER, FONT_SIZE = 2.0, 7.5, 12.0
"""Of a mark of size 1 and of an axis label, in pixels at normal scale."""
DASHES = (4.0, 2.5)
"""The length of a dash and of a gap, in line widths."""


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    faint_ink: str
    grid: str
    roles: Mapping[Role, str]
    series: tuple[str, ...]

    def colour(self, mark: Mark, number: int = 0) -> str:
        """The colour of a mark's `number`-th curve or dot."""
        if mark.role is Role.SERIES:
            return self.series[(mark.series + number) % len(self.series)]
        return self.roles[mark.role]


def _theme(paper: str, ink: str, faint_ink: str, grid: str, roles: str, series: str) -> Theme:
    order = (Role.BEFORE, Role.LIKELIHOOD, Role.AFTER, Role.TRUTH, Role.DATA, Role.NEWEST, Role.POINTER, Role.GUIDE)
    return Theme(paper, ink, faint_ink, grid, dict(zip(order, roles.split(), strict=True)), tuple(series.split()))


THEMES = {
    "light": _theme(
        "#ffffff",
        "#1d2530",
        "#5b6675",
        "#e9ecf0",
        "#7f8896 #d98a00 #0072b2 #00875f #1d2530 #d55e00 #b5508c #6f7987",
        "#2f8fd0 #e69f00 #cc79a7 #44aa99 #6a55b8 #b5a521 #aa4466 #6fbfe8 #8c6d46 #5f7f95",
    ),
    "dark": _theme(
        "#171b21",
        "#e6eaf0",
        "#a0aab8",
        "#272d36",
        "#929caa #f0b030 #56b4e9 #2fd0a0 #e6eaf0 #ff8040 #ee94c6 #97a1af",
        "#4da3e0 #e6b040 #dd8fbb #5cc4b2 #9d8ce8 #d8cc55 #e0708f #9bd5f3 #c09c6c #8faabd",
    ),
}
