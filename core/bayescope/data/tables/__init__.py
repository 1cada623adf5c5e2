"""Tables as people have them: text, pastes and workbooks, read into x, y and sd.

A source becomes `blocks` of UTF-8 lines (`text`, `workbook`). A `search` of its first lines gives the `layout`,
and the `options` or the `defaults` make a `choice` of `columns`. A `scan` then settles their `conventions`, makes each
block `square` for the `parser`, and passes the rows through the `sieve`, which takes out `totals` and `codes`.
The `response` says what y is. Yes/no, counts, and tables without an x take the same way with the parts in `outcomes`.

Patterns that only some tables need are kept as text, since compiling them all would slow the import.
"""

from typing import TYPE_CHECKING

from bayescope.data.tables.errors import AmbiguityError, FileChanged, TableError
from bayescope.data.tables.limits import MAX_BYTES, MAX_ROWS
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.result import Reading
from bayescope.late import late_names

if TYPE_CHECKING:
    from bayescope.data.tables.columns import JOIN
    from bayescope.data.tables.dates import Stamp, parse_stamp
    from bayescope.data.tables.follow import Follower
    from bayescope.data.tables.preview import Preview, preview_table
    from bayescope.data.tables.reader import read_table

_MODULE_OF = {
    "JOIN": "columns",
    "Stamp": "dates",
    "parse_stamp": "dates",
    "Follower": "follow",
    "Preview": "preview",
    "preview_table": "preview",
    "read_table": "reader",
}
"""The names whose modules are imported on first use, so that a window on a lesson starts without the reader."""

__all__ = [
    "JOIN",
    "MAX_BYTES",
    "MAX_ROWS",
    "AmbiguityError",
    "FileChanged",
    "Follower",
    "Preview",
    "ReadOptions",
    "Reading",
    "Stamp",
    "TableError",
    "parse_stamp",
    "preview_table",
    "read_table",
]

if not TYPE_CHECKING:
    __getattr__, __dir__ = late_names(__name__, _MODULE_OF)
