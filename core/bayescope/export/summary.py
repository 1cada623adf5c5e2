"""The summary table as Markdown, LaTeX or tab-separated text, with the user's words kept as words."""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby
from typing import Literal

from bayescope.export.delimited import text_cell
from bayescope.inference.estimates import STATISTICS
from bayescope.study.report import FORECAST_HEADINGS, Report, cells, figures, forecast_cells

Form = Literal["markdown", "latex", "text"]
Table = list[list[str]]
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)(?:e\+?(-?)0*(\d+))?")
_SHIFTED = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
"""By the tag of a character's Unicode decomposition."""
_COMPATIBLE = ("<compat>", "<noBreak>", "<wide>", "<square>", "<font>")
"""The tags of characters that are only another form of plainer ones, such as ℃."""
_MATHS = re.findall(
    r"(\S)(\w+)",
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho ςvarsigma "
    "σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi "
    "ΩOmega ≤leq ≥geq ≈approx ≠neq ∞infty √surd ∆Delta ∂partial ⋅cdot ′prime ∑Sigma",
)
"""Signs that LaTeX has only in mathematics, each with its command."""
_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {sign: "{" + sign + "}" for sign in "[]*-"}  # after \\ these are options, and in pairs ligatures
    | {
        sign: f"\\text{name}{{}}"
        for sign, name in {
            "\\": "backslash",
            "^": "asciicircum",
            "~": "asciitilde",
            "<": "less",
            ">": "greater",
            "|": "bar",
            '"': "quotedbl",
            "'": "quotesingle",
            "`": "asciigrave",
        }.items()
    }
    | {sign: f"\\ensuremath{{\\{name}}}" for sign, name in _MATHS}
    | {"–": "--", "−": "$-$"}
)


def _tables(report: Report) -> list[Table]:
    """The first row of each holds the headings, and the first column the names."""
    tables = [[["weight", *STATISTICS.values()], *map(cells, report.estimates)]]
    if report.forecasts:
        rows = [forecast_cells(forecast, report.columns) for forecast in report.forecasts]
        tables.append([[report.columns.x, *FORECAST_HEADINGS], *rows])
    return tables


def _remarks(report: Report) -> list[str]:
    count, columns = report.count, report.columns
    evidence = "" if report.log_evidence is None else f" Log evidence: {figures(report.log_evidence)}."
    about = f"Posterior for {columns.y} against {columns.x}, after {count:,} point{'s' * (count != 1)}."
    return [about + evidence, *report.notes]


def _markdown_words(text: str) -> str:
    return "<br>".join(re.sub(r"[\\`*_\[\]<>|&$~^#@]", r"\\\g<0>", text).splitlines())


def _markdown_table(table: Table) -> str:
    rows = [[_markdown_words(cell) for cell in row] for row in table]
    rows.insert(1, [":--", *["--:"] * (len(rows[0]) - 1)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _latex_words(text: str) -> str:
    """In commands that plain pdfLaTeX knows, as far as there are any."""
    escaped = unicodedata.normalize("NFC", " ".join(text.splitlines())).translate(_LATEX)
    parts = []
    for shift, signs in groupby(escaped, lambda sign: unicodedata.decomposition(sign).partition(" ")[0]):
        run = "".join(signs)
        if shift in _SHIFTED:
            parts.append(f"\\{_SHIFTED[shift]}{{{_latex_words(unicodedata.normalize('NFKC', run))}}}")
        elif shift in _COMPATIBLE and (plain := unicodedata.normalize("NFKC", run)) != run:
            parts.append(_latex_words(plain))
        else:
            parts.append(run)
    return "".join(parts)


def _latex_number(text: str) -> str:
    if not (match := _NUMBER.fullmatch(text)):
        return _latex_words(text)
    return f"${match[1]} \\times 10^{{{match[2]}{match[3]}}}$" if match[3] else f"${text}$"


def _latex_table(table: Table) -> str:
    headings, *rows = table
    head, *body = (
        " & ".join(row) + r" \\" for row in [map(_latex_words, headings), *(map(_latex_number, row) for row in rows)]
    )
    begin = r"\begin{tabular}{l" + "r" * (len(headings) - 1) + "}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _text_words(text: str) -> str:
    """On one line and in one cell, since a spreadsheet would take what follows a break as a new cell."""
    return " ".join(text.replace("\t", " ").splitlines())


def _text_table(table: Table) -> str:
    headings, *rows = table
    return "\n".join("\t".join(row) for row in [[text_cell(heading, "\t") for heading in headings], *rows])


_FORMS: dict[str, tuple[Callable[[str], str], Callable[[Table], str]]] = {
    "markdown": (_markdown_words, _markdown_table),
    "latex": (_latex_words, _latex_table),
    "text": (_text_words, _text_table),
}


def summary_text(report: Report, form: Form) -> str:
    words, table = _FORMS[form]
    return "\n\n".join([*map(table, _tables(report)), *map(words, _remarks(report))]) + "\n"
