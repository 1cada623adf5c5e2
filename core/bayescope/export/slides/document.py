"""The whole file of slides. Without its script, and on paper, it shows them one below the other."""

from collections.abc import Sequence
from importlib.resources import files

from bayescope import __version__
from bayescope.export.page import element, page
from bayescope.export.palette import theme_of
from bayescope.export.sheets import FigureSheet, by_grid
from bayescope.export.slides.marks import SHAPES
from bayescope.export.slides.panels import panels_html, rooms_of
from bayescope.export.style import FigureStyle
from bayescope.progress import Progress
from bayescope.scene.marks import Role
from bayescope.study.study import Study

_CONTROLS = """<nav aria-label="Steps">
<span id="more" aria-hidden="true">More below ↓</span>
<button id="back" title="Left arrow or Page Up">Back</button>
<button id="next" title="Right arrow, Page Down or Space">Next</button>
<button id="play" title="Go on to the next caption (P)">Play</button>
<div class="track"><div id="marks"></div><input id="slider" type="range" aria-label="Step" autocomplete="off"></div>
<span id="place"></span>
</nav>"""


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _colours(style: FigureStyle) -> str:
    theme = theme_of(style)
    colours = {
        "paper": theme.paper,
        "ink": theme.ink,
        "faint": theme.faint_ink,
        "grid": theme.grid,
        "accent": theme.roles[Role.AFTER],
    }
    variables = "".join(f"--{name}: {colour}; " for name, colour in colours.items())
    return f":root {{ {variables}color-scheme: {'dark' if style.dark else 'light'}; }}\n"


def slides_html(study: Study, sheets: Sequence[FigureSheet], style: FigureStyle, progress: Progress) -> str:
    """Return a page with a slide for each sheet, under the study's title and above its credit.

    Of the style only the colours count, since the reader's screen gives the size.
    """
    rooms = {grid: rooms_of(alike) for grid, alike in by_grid(sheets).items()}
    slides = []
    for number, sheet in enumerate(sheets):
        progress(number / len(sheets))
        caption = element("p", sheet.caption, "caption own" if sheet.own_caption else "caption")
        panels = panels_html(sheet, rooms[sheet.grid], style)
        slides.append(f'<section data-step="{sheet.step:,}">{caption}{panels}</section>')
    credit = " · ".join(filter(None, [study.credit, f"Made by Bayescope {__version__}"]))
    parts = [
        SHAPES,
        f'<header>{element("h1", study.title)}<div id="captions"><p aria-live="polite"></p></div></header>',
        "<main>",
        *slides,
        "</main>",
        _CONTROLS,
        element("footer", credit),
    ]
    return page(study.title, parts, _colours(style) + _source("slides.css"), _source("slides.js"))
