"""Tables as people have them: text, pastes and workbooks, read into x, y and sd.

A source becomes `blocks` of UTF-8 lines (`text`, `workbook`). A `search` of its first lines gives the `layout`,
and the `options` or the `defaults` pick `columns` from that. A `scan` then settles their `conventions`, makes each
block `square` for the `parser`, and passes the rows through the `sieve`, which takes out `totals` and `codes`.

Patterns that only some tables need are kept as text, since compiling them all would slow the import.
"""

from bayescope.data.tables.columns import JOIN
from bayescope.data.tables.dates import Stamp, parse_stamp
from bayescope.data.tables.errors import AmbiguityError, FileChanged, TableError
from bayescope.data.tables.follow import Follower
from bayescope.data.tables.limits import MAX_BYTES, MAX_ROWS
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.preview import Preview, preview_table
from bayescope.data.tables.reader import read_table
from bayescope.data.tables.result import Reading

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
