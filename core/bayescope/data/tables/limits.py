"""The largest sources that are read."""

from bayescope.data.tables.errors import TableError

MAX_ROWS = 10_000_000
MAX_BYTES = 1_000_000_000


def check_size(size: int, what: str) -> None:
    """Raise `TableError` if `size` bytes are too many. `what` starts the message, as in "The file"."""
    if size > MAX_BYTES:
        raise TableError(f"{what} is larger than the limit of 1 GB.")


def check_rows(count: int) -> None:
    """Raise `TableError` if `count` rows are too many."""
    if count > MAX_ROWS:
        raise TableError(f"The table has {count:,} rows, more than the limit of {MAX_ROWS:,}.")
