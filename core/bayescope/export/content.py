"""An export in memory, for a clipboard or a notebook."""

from pathlib import Path

from bayescope.export.delimited import delimited
from bayescope.export.job import style_of, targets, text_of
from bayescope.export.request import Request
from bayescope.export.sheets import sheets_of
from bayescope.export.tables import table_of
from bayescope.progress import Progress, unwatched
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit

_MOST_CELLS = 3_000_000


def content_of(fit: Fit, view_state: ViewState, request: Request, progress: Progress = unwatched) -> bytes | str:
    """A figure as a PNG, or else text. Tables are separated by tabs, which spreadsheets paste as cells."""
    if request.form == "csv":
        table = table_of(fit, view_state, request, progress)
        if len(table.columns) * len(table.columns[0]) > _MOST_CELLS:
            raise ValueError("this table is too large for the clipboard: export it to a file")
        return "".join(delimited(table, "\t", progress))
    if request.form in ("md", "tex", "py"):
        path = Path(f"copied.{request.form}")
        if targets(fit.study, request, path) != [path]:
            raise ValueError("this script needs files of data beside it: export it to a file")
        return text_of(fit, view_state, request, path, progress)
    from bayescope.export.drawing import Drawing
    from bayescope.export.turns import matplotlib_turn

    sheets = sheets_of(fit, view_state, request, progress)
    with matplotlib_turn():
        return Drawing(sheets, style_of(request)).png(sheets[-1])
