"""Reading a table as the batch that follows earlier data."""

from dataclasses import replace
from pathlib import Path

from bayescope.data import tables
from bayescope.data.tables import Reading, ReadOptions
from bayescope.models.columns import Columns
from bayescope.progress import Progress
from bayescope.study.rows import Rows


def matching_options(source: Path | bytes, options: ReadOptions, earlier: Columns) -> ReadOptions:
    """`options`, with the earlier data's columns chosen by name wherever they stand in this table."""
    preview = tables.preview_table(source, options)
    found = {column.name.casefold(): column.option for column in preview.columns}
    parts = earlier.x.casefold().split(tables.JOIN)
    if all(part in found for part in parts):
        found.setdefault(earlier.x.casefold(), tables.JOIN.join(found[part] for part in parts))
    for axis, name in (("x", earlier.x), ("y", earlier.y)):
        if getattr(options, axis) is None and name.casefold() in found:
            options = replace(options, **{axis: found[name.casefold()]})  # type: ignore[arg-type]
    return options


def read_batch(
    source: Path | bytes, name: str, options: ReadOptions, earlier: Columns, progress: Progress
) -> tuple[Rows, Reading]:
    """Columns with other names than before are taken only if they were asked for, and stand in for missing ones."""
    reading = tables.read_table(source, matching_options(source, options, earlier), progress)
    for axis, was, now in (("x", earlier.x, reading.x_name), ("y", earlier.y, reading.y_name)):
        if (
            was.casefold() == now.casefold()
            or not reading.options.header_row
            or was == axis
            or was.startswith("column ")
        ):
            continue
        if getattr(matching_options(source, replace(options, x=None, y=None), earlier), axis):
            raise ValueError(f"the earlier data has “{was}” as {axis}, and so has {name}, but “{now}” was chosen")
        if getattr(options, axis) is None:
            raise ValueError(
                f"the earlier data has “{was}” as {axis}, which {name} lacks: name its stand-in with --{axis}"
            )
    return Rows.of(name, reading, earlier), reading
