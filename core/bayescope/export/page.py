"""The parts of an HTML page that needs no network. All text is escaped here, so that the user's words stay words."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from html import escape

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 52em; margin: 2em auto;
  padding: 0 1em; overflow-wrap: break-word; }
h1 { font-size: 1.6em; margin-bottom: 0.2em; }
h2 { font-size: 1.15em; margin: 1.6em 0 0.5em; border-bottom: 1px solid #d5dae0; break-after: avoid; }
p, ul { margin: 0.5em 0; }
.table { overflow-x: auto; }
table { border-collapse: collapse; margin: 0.6em 0; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2em 0.7em; text-align: right; }
th:first-child { text-align: left; padding-left: 0; }
tbody th { font-weight: normal; }
thead th { border-bottom: 1px solid #1c2430; }
tr, img, .equations { break-inside: avoid; }
img { display: block; max-width: 100%; margin: 0.8em 0; }
.equations { font-family: "STIX Two Text", Cambria, Georgia, serif; font-size: 1.08em; list-style: none;
  padding-left: 1.5em; }
.warnings { border-left: 4px solid #d55e00; padding: 0.2em 0 0.2em 1.8em; }
.quiet { color: #5b6573; font-size: 0.9em; }
@page { margin: 18mm; }
@media print { body { font-size: 10pt; max-width: none; margin: 0; padding: 0; } .table { overflow: visible; }
  table { font-size: 8.5pt; } }
"""


def element(tag: str, text: str, kind: str = "") -> str:
    """A heading, a paragraph or the like, perhaps of a `kind` that the style knows."""
    return f"<{tag}{_class(kind)}>{escape(text)}</{tag}>"


def _class(kind: str) -> str:
    return f' class="{kind}"' if kind else ""


def listing(lines: Iterable[str], kind: str = "") -> str:
    """A list, or nothing without any lines."""
    items = "".join(element("li", line) for line in lines)
    return items and f"<ul{_class(kind)}>{items}</ul>"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table whose first column names the rows."""
    head = "".join(element("th", heading) for heading in headings)
    body = "\n".join(
        f"<tr>{element('th', name)}{''.join(element('td', cell) for cell in cells)}</tr>" for name, *cells in rows
    )
    return f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>'


def picture(svg: bytes, description: str) -> str:
    """A drawing that is held in the page itself."""
    return f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">'


def page(title: str, parts: Iterable[str], style: str = _STYLE, script: str = "") -> str:
    """The whole file. Its policy forbids every request, and every script but the one given."""
    policy = _POLICY
    if script:
        policy += f"; script-src 'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        element("title", title),
        f"<style>{style}</style>\n</head>\n<body>",
    ]
    body = filter(None, [*parts, script and f"<script>{script}</script>"])
    return "\n".join([*head, *body, "</body>\n</html>\n"])
