"""The colours of an export: the screen's, or greys that keep the roles apart."""

from dataclasses import replace

from bayescope.export.style import FigureStyle
from bayescope.scene.marks import Curve, Intervals, Mark, Role
from bayescope.scene.theme import DASHES, THEMES, Theme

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
_DOTTED = (1.0, 1.4)
_PATTERNS = ((), (7.0, 1.5), _DOTTED, (5.0, 1.5, 1.0, 1.5), (2.5, 1.2), (5.0, 1.2, 1.0, 1.2, 1.0, 1.2))


def theme_of(style: FigureStyle) -> Theme:
    theme = THEMES["dark" if style.dark else "light"]
    if not style.greyscale:
        return theme

    def grey(darkness: float) -> str:
        return "#" + f"{round(26 + 229 * darkness if style.dark else 255 * (1 - darkness)):02x}" * 3

    return replace(
        theme,
        paper=grey(0),
        ink=grey(0.9),
        faint_ink=grey(0.66),
        grid=grey(0.08),
        roles={role: grey(darkness) for role, darkness in _DARKNESS.items()},
        series=tuple(map(grey, _SERIES_DARKNESS)),
    )


def dashes_of(mark: Mark, greyscale: bool) -> tuple[float, ...]:
    """Dashes and gaps in line widths; none for a solid line. Without hue, patterns tell lines apart."""
    if isinstance(mark, Curve | Intervals) and mark.dashed:
        return _DOTTED if greyscale and mark.role in (Role.LIKELIHOOD, Role.GUIDE) else DASHES
    if greyscale and mark.role is Role.SERIES and isinstance(mark, Curve) and mark.y.ndim == 1:
        return _PATTERNS[mark.series % len(_PATTERNS)]
    return ()
