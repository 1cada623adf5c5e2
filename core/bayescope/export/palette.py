"""The colours of an export: the screen's, or greys that keep the roles apart."""

from dataclasses import replace

from bayescope.export.style import FigureStyle
from bayescope.scene.marks import Curve, Dots, Intervals, Mark, Role
from bayescope.scene.theme import DASHES, THEMES, Theme

# Shares of the way from the paper to the strongest ink.
_DARKNESS = {
    Role.BEFORE: 0.42,
    Role.LIKELIHOOD: 0.66,
    Role.AFTER: 0.88,
    Role.TRUTH: 1.0,
    Role.DATA: 0.64,
    Role.NEWEST: 1.0,
    Role.POINTER: 0.78,
    Role.GUIDE: 0.55,
}
_SERIES_DARKNESS = (0.8, 0.5, 0.65, 0.4, 0.72)
_INK_DARKNESS = 0.9
_FAINT_INK_DARKNESS = 0.66
_GRID_DARKNESS = 0.08
_DARK_PAPER = 26
"""The grey level, of 255, that stands for the dark theme's paper."""

# Dashes and gaps, in line widths.
_DOTTED = (1.0, 1.4)
_PATTERNS = ((), (7.0, 1.5), _DOTTED, (5.0, 1.5, 1.0, 1.5), (2.5, 1.2), (5.0, 1.2, 1.0, 1.2, 1.0, 1.2))


def theme_of(style: FigureStyle) -> Theme:
    """Return the colours of a figure in this style."""
    theme = THEMES["dark" if style.dark else "light"]
    if not style.greyscale:
        return theme

    def grey(darkness: float) -> str:
        level = round(_DARK_PAPER + (255 - _DARK_PAPER) * darkness if style.dark else 255 * (1 - darkness))
        return f"#{level:02x}{level:02x}{level:02x}"

    return replace(
        theme,
        paper=grey(0),
        ink=grey(_INK_DARKNESS),
        faint_ink=grey(_FAINT_INK_DARKNESS),
        grid=grey(_GRID_DARKNESS),
        roles={role: grey(darkness) for role, darkness in _DARKNESS.items()},
        series=tuple(map(grey, _SERIES_DARKNESS)),
    )


def dashes_of(mark: Mark, greyscale: bool) -> tuple[float, ...]:
    """Return a line's dashes and gaps in line widths, or none if it is solid. In greys, patterns tell lines apart."""
    if isinstance(mark, Curve | Intervals) and mark.dashed:
        return _DOTTED if greyscale and mark.role in (Role.LIKELIHOOD, Role.GUIDE) else DASHES
    if greyscale and mark.role is Role.SERIES and isinstance(mark, Curve) and mark.y.ndim == 1:
        return _PATTERNS[mark.series % len(_PATTERNS)]
    return ()


def is_diamond(mark: Dots, greyscale: bool) -> bool:
    """Return whether discs are drawn as diamonds. In greys, only its shape tells the newest point from the others."""
    return greyscale and mark.role is Role.NEWEST and mark.shape == "disc"
