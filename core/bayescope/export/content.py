"""An export in memory, for a clipboard or a notebook."""

from pathlib import Path

from bayescope.export.delimited import delimited
from bayescope.export.job import targets, text_of
from bayescope.export.request import TEXTS, Request
from bayescope.export.sheets import sheets_of
from bayescope.export.tables import table_of
from bayescope.progress import Progress, unwatched
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit

_MOST_CELLS = 3_000_000


def content_of(fit: Fit, view_state: ViewState, request: Request, progress: Progress = unwatched) -> bytes | str:
    """Return what an export would write, without a file.

    Parameters
    ----------
    fit, view_state, request, progress
        As for `job.export`.

    Returns
    -------
    bytes or str
        The last figure as a PNG, or else text. Tables are separated by tabs, which spreadsheets paste as cells.

    Raises
    ------
    ValueError
        If the study cannot give what is asked for, or only files can hold it.
    """
    if request.form == "csv":
        table = table_of(fit, view_state, request, progress)
        if len(table.columns) * table.row_count > _MOST_CELLS:
            raise ValueError("this table is too large for the clipboard: export it to a file")
        return "".join(delimited(table, "\t", progress))
    if request.form in TEXTS:
        path = Path(f"copied.{request.form}")
        if targets(fit.study, request, path) != [path]:
            raise ValueError("this script needs files of data beside it: export it to a file")
        return text_of(fit, view_state, request, path, progress)
    from bayescope.export.drawing import Drawing
    from bayescope.export.matplotlib_lock import matplotlib_lock

    sheets = sheets_of(fit, view_state, request, progress)
    with matplotlib_lock():
        return Drawing(sheets, request.drawn_style).png(sheets[-1])
