"""Reading a table as the batch that follows earlier data."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from bayescope.data import tables
from bayescope.data.tables import Reading, ReadOptions
from bayescope.models.columns import Columns
from bayescope.progress import Progress
from bayescope.study.outcome_batches import check_same_kind
from bayescope.study.rows import Rows


def _names(earlier: Columns) -> dict[str, str]:
    """The earlier columns' names, by the field of `ReadOptions` that chooses each."""
    if earlier.outcomes is None:
        return {"x": earlier.x, "y": earlier.y}
    size = ReadOptions(quantity=earlier.outcomes.quantity).size_option
    names = {"y": earlier.y, size: earlier.outcomes.size_name, "by": earlier.x}
    return {role: name for role, name in names.items() if name}


def _for_same_quantity(options: ReadOptions, earlier: Columns) -> ReadOptions:
    known = earlier.outcomes
    if known is None or options.quantity not in (None, known.quantity):
        return options
    options = replace(options, quantity=known.quantity)
    if options.trials is not None or known.size_name:
        return options
    return replace(options, success=options.success or known.success, failure=known.failure)


def matching_options(source: Path | bytes, options: ReadOptions, earlier: Columns) -> ReadOptions:
    """`options`, with the earlier data's quantity and words, and its columns chosen by name wherever they stand."""
    options = _for_same_quantity(options, earlier)
    names = _names(earlier)
    unset: dict[str, Any] = {role: name for role, name in names.items() if getattr(options, role) is None}
    preview = tables.preview_table(source, options)
    if earlier.outcomes and options.quantity == earlier.outcomes.quantity:
        # The names may be what tells the header from a first row of words.
        by_name = tables.preview_table(source, replace(options, **unset))
        if by_name.options.header_row or not preview.columns:
            preview = by_name
    found = {column.name.casefold(): column.option for column in preview.columns}
    parts = earlier.x.casefold().split(tables.JOIN)
    if all(part in found for part in parts):
        found.setdefault(earlier.x.casefold(), tables.JOIN.join(found[part] for part in parts))
    chosen: dict[str, Any] = {role: found[name.casefold()] for role, name in unset.items() if name.casefold() in found}
    return replace(options, **chosen)


def read_batch(
    source: Path | bytes, name: str, options: ReadOptions, earlier: Columns, progress: Progress
) -> tuple[Rows, Reading]:
    """Columns with other names than before are taken only if they were asked for, and stand in for missing ones."""
    if options.quantity:
        check_same_kind(earlier, name, options.quantity)
    matched = matching_options(source, options, earlier)
    names = _names(earlier)
    for role in names.keys() - {"x", "y"}:
        if getattr(matched, role) is None:
            raise _lacking(names[role], role, name)
    reading = tables.read_table(source, matched, progress)
    rows = Rows.of(name, reading, earlier)
    for role, now in _names(Columns(reading.x_name, reading.y_name, outcomes=reading.outcomes)).items():
        was = names.get(role, role)
        if was.casefold() == now.casefold() or not reading.options.header_row or was == role:
            continue
        if was.startswith("column "):
            continue
        unchosen: dict[str, Any] = dict.fromkeys(names)
        if getattr(matching_options(source, replace(options, **unchosen), earlier), role):
            raise ValueError(f"the earlier data has “{was}” as {role}, and so has {name}, but “{now}” was chosen")
        if getattr(options, role) is None:
            raise _lacking(was, role, name)
    return rows, reading


def _lacking(was: str, role: str, name: str) -> ValueError:
    what = "groups" if role == "by" else role
    return ValueError(f"the earlier data has “{was}” as {what}, which {name} lacks: name its stand-in with --{role}")
