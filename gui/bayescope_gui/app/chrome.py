"""The colours of all that surrounds the plots, in each of their themes."""

from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QPalette

from bayescope.scene.theme import THEMES

_Role = QPalette.ColorRole


@dataclass(frozen=True)
class Chrome:
    """Colours as "#rrggbb".

    Attributes
    ----------
    paper, ink, faint_ink
        Those of the plots.
    panel, control, tint
        The backgrounds of bars, of buttons and boxes, and of what is pointed at or chosen.
    edge, rule
        The lines around controls, and between panels.
    accent, bright_accent
        For what the user should press next. White words are legible on both.
    """

    paper: str
    ink: str
    faint_ink: str
    disabled_ink: str
    panel: str
    control: str
    tint: str
    edge: str
    rule: str
    accent: str
    bright_accent: str

    def palette(self) -> QPalette:
        """For all that the style sheet leaves to Qt."""
        palette = QPalette(QColor(self.control), QColor(self.panel))
        inks = (_Role.WindowText, _Role.Text, _Role.ButtonText)
        colours = dict.fromkeys(inks, self.ink) | {
            _Role.Base: self.paper,
            _Role.AlternateBase: self.panel,
            _Role.PlaceholderText: self.faint_ink,
            _Role.Highlight: self.accent,
            _Role.Accent: self.accent,
            _Role.HighlightedText: "#ffffff",
            _Role.Mid: self.edge,
        }
        for role, colour in colours.items():
            palette.setColor(role, QColor(colour))
        for role in inks:
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(self.disabled_ink))
        return palette

    def style_sheet(self) -> str:
        """`window.qss`, in these colours."""
        assets = Path(str(files("bayescope_assets")))
        sheet = Template((assets / "window.qss").read_text(encoding="utf-8"))
        return sheet.substitute(asdict(self), assets=assets.as_posix())


def _around(theme: str, **colours: str) -> Chrome:
    plots = THEMES[theme]
    return Chrome(paper=plots.paper, ink=plots.ink, faint_ink=plots.faint_ink, **colours)


CHROMES = {
    "light": _around(
        "light",
        disabled_ink="#7f8896",
        panel="#f4f6f9",
        control="#ffffff",
        tint="#e2eef7",
        edge="#ccd3dc",
        rule="#e0e4ea",
        accent="#0072b2",
        bright_accent="#0b7dc0",
    ),
    "dark": _around(
        "dark",
        disabled_ink="#8590a0",
        panel="#1f242c",
        control="#2a313b",
        tint="#27415a",
        edge="#46505e",
        rule="#303743",
        accent="#1a7ab8",
        bright_accent="#2485c4",
    ),
}
