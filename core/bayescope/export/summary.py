"""The summary table as Markdown, LaTeX or tab-separated text, with the user's words kept as words."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from bayescope.export.delimited import text_cell
from bayescope.export.latex import latex_cell, latex_words
from bayescope.inference.estimates import headings
from bayescope.study.report import Report, cells
from bayescope.words import counted

Form = Literal["markdown", "latex", "text"]


class _TextTable(NamedTuple):
    """The first cell of a row names it, in words or by an x, and the others are numbers."""

    headings: list[str]
    rows: list[list[str]]
    named_in_words: bool


class _Markup(NamedTuple):
    table: Callable[[_TextTable], str]
    words: Callable[[str], str]


def summary_text(report: Report, form: Form) -> str:
    """Return a report as a table of its estimates, one of any forecasts, and paragraphs of remarks."""
    markup = _MARKUPS[form]
    paragraphs = [*map(markup.table, _tables(report)), *map(markup.words, _remarks(report))]
    return "\n\n".join(paragraphs) + "\n"


def _tables(report: Report) -> list[_TextTable]:
    rows = [cells(estimate) for estimate in report.estimates]
    tables = [_TextTable(["weight", *headings(report.level)], rows, named_in_words=True)]
    if report.forecasts:
        head, *rows = report.forecast_table
        tables.append(_TextTable(head, rows, named_in_words=False))
    return tables


def _remarks(report: Report) -> list[str]:
    about = f"Posterior for {report.columns.subject}, after {counted(report.count, 'point')}."
    failed = [f"Check failed. {check.worded('window')}" for check in report.checks]
    return [" ".join([about, *report.remarks]), *failed, *report.statements, *report.answers, *report.notes]


def _markdown_words(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|&$~^#@]", r"\\\g<0>", text)
    return "<br>".join(escaped.splitlines())


def _markdown_table(table: _TextTable) -> str:
    def line(row: Iterable[str]) -> str:
        return f"| {' | '.join(row)} |"

    alignments = [":--"] + ["--:"] * len(table.headings[1:])
    head = line(map(_markdown_words, table.headings))
    body = [line(map(_markdown_words, row)) for row in table.rows]
    return "\n".join([head, line(alignments), *body])


def _latex_table(table: _TextTable) -> str:
    def line(row: Iterable[str]) -> str:
        return " & ".join(row) + r" \\"

    alignments = "l" + "r" * len(table.headings[1:])
    head = line(map(latex_words, table.headings))
    body = [line(map(latex_cell, row)) for row in table.rows]
    begin = r"\begin{tabular}{" + alignments + "}"
    return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])


def _plain_words(text: str) -> str:
    """On one line and in one cell, since a spreadsheet would take what follows a break as a new cell."""
    return " ".join(text.replace("\t", " ").splitlines())


def _plain_table(table: _TextTable) -> str:
    headings = [text_cell(heading, "\t") for heading in table.headings]
    rows = [[text_cell(name, "\t") if table.named_in_words else name, *numbers] for name, *numbers in table.rows]
    return "\n".join("\t".join(row) for row in [headings, *rows])


_MARKUPS: dict[Form, _Markup] = {
    "markdown": _Markup(_markdown_table, _markdown_words),
    "latex": _Markup(_latex_table, latex_words),
    "text": _Markup(_plain_table, _plain_words),
}
