"""Colours and sizes, shared by the screen and by files. The hues follow Okabe and Ito's colour-blind-safe set."""

from collections.abc import Mapping
from dataclasses import dataclass

from bayescope.scene.marks import Mark, Role

LINE_WIDTH = 2.0
"""Of a line of size 1, in pixels at normal scale."""
DOT_DIAMETER = 7.5
"""Of a dot of size 1, in pixels at normal scale."""
FONT_SIZE = 12.0
"""Of an axis label, in pixels at normal scale."""
DASHES = (4.0, 2.5)
"""The length of a dash and of a gap, in line widths."""


@dataclass(frozen=True)
class Theme:
    """A set of colours, each as "#rrggbb".

    Attributes
    ----------
    paper, grid : str
        The background of a plot, and the lines across it.
    ink, faint_ink : str
        Words, and words that matter less.
    roles : mapping
        The colour of each role but `Role.SERIES`.
    series : tuple of str
        The colours that `Role.SERIES` goes through.
    """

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


THEMES = {
    "light": Theme(
        paper="#ffffff",
        ink="#1d2530",
        faint_ink="#5b6675",
        grid="#e9ecf0",
        roles={
            Role.BEFORE: "#7f8896",
            Role.LIKELIHOOD: "#d98a00",
            Role.AFTER: "#0072b2",
            Role.TRUTH: "#00875f",
            Role.DATA: "#1d2530",
            Role.NEWEST: "#d55e00",
            Role.POINTER: "#b5508c",
            Role.GUIDE: "#6f7987",
        },
        series=(
            "#2f8fd0",
            "#e69f00",
            "#cc79a7",
            "#44aa99",
            "#6a55b8",
            "#b5a521",
            "#aa4466",
            "#6fbfe8",
            "#8c6d46",
            "#5f7f95",
        ),
    ),
    "dark": Theme(
        paper="#171b21",
        ink="#e6eaf0",
        faint_ink="#a0aab8",
        grid="#272d36",
        roles={
            Role.BEFORE: "#929caa",
            Role.LIKELIHOOD: "#f0b030",
            Role.AFTER: "#56b4e9",
            Role.TRUTH: "#2fd0a0",
            Role.DATA: "#e6eaf0",
            Role.NEWEST: "#ff8040",
            Role.POINTER: "#ee94c6",
            Role.GUIDE: "#97a1af",
        },
        series=(
            "#4da3e0",
            "#e6b040",
            "#dd8fbb",
            "#5cc4b2",
            "#9d8ce8",
            "#d8cc55",
            "#e0708f",
            "#9bd5f3",
            "#c09c6c",
            "#8faabd",
        ),
    ),
}
