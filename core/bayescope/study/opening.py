"""Reading a table as the batch that follows earlier data."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from bayescope.data import tables
from bayescope.data.tables import Reading, ReadOptions
from bayescope.data.tables.options import family_of, size_option
from bayescope.models.columns import Columns
from bayescope.progress import Progress
from bayescope.study.outcome_batches import check_same_family, check_same_kind
from bayescope.study.rows import Rows, check_same_inputs, columns_of


def _names(earlier: Columns) -> dict[str, str]:
    """The names of the earlier columns but the other inputs, by the field of `ReadOptions` that chooses each."""
    known = earlier.outcomes or earlier.counts
    if known is None:
        return {"x": earlier.x, "y": earlier.y}
    names = {"y": earlier.y, size_option(known.quantity): known.size_name, "by" if earlier.outcomes else "x": earlier.x}
    return {role: name for role, name in names.items() if name}


def for_same_y(options: ReadOptions, earlier: Columns) -> ReadOptions:
    """`options`, with the earlier data's quantity or family and its words, unless they state others."""
    known = earlier.outcomes or earlier.counts
    if earlier.outcomes:
        options = replace(options, quantity=options.quantity or earlier.outcomes.quantity)
    elif not options.quantity and (known or not options.counted):
        options = replace(options, family=options.family or family_of(known.quantity if known else None))
    if known is None or known.size_name or not options.takes_words:
        return options
    return replace(options, success=options.success or known.success, failure=known.failure)


def matching_options(source: Path | bytes, options: ReadOptions, earlier: Columns) -> ReadOptions:
    """`options`, with what the earlier data's y is, and with its columns chosen by name wherever they stand."""
    options = for_same_y(options, earlier)
    unset: dict[str, Any] = {role: name for role, name in _names(earlier).items() if getattr(options, role) is None}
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
    if not (options.others or options.quantity):
        # An input that the table lacks stays in the list, so that reading it fails with that name.
        chosen["others"] = tuple(found.get(other.name.casefold(), other.name) for other in earlier.others)
    return _with_same_groups(replace(options, **chosen), earlier, found.get(earlier.x.casefold()))


def _with_same_groups(options: ReadOptions, earlier: Columns, x: str | None) -> ReadOptions:
    """With the inputs read as groups that were so before. `x` is the earlier first input, which stays the first."""
    given = [options.x or "", *options.others]
    if x and earlier.grouped and x.casefold() in (folded := [text.casefold() for text in given])[1:]:
        del given[folded.index(x.casefold())]
        options = replace(options, x=x, others=tuple(filter(None, given)))
    pairs = zip(options.others, earlier.others, strict=False)
    return replace(options, grouped=tuple(text for text, other in pairs if other.groups))


def read_batch(
    source: Path | bytes, name: str, options: ReadOptions, earlier: Columns, progress: Progress
) -> tuple[Rows, Reading]:
    """Columns with other names than before are taken only if they were asked for, and stand in for missing ones."""
    if options.quantity:
        check_same_kind(earlier, name, options.quantity)
    elif not earlier.outcomes:
        check_same_family(earlier, name, for_same_y(options, earlier).counted)
        if options.others:
            check_same_inputs(earlier, name, 1 + len(options.others))
    matched = matching_options(source, options, earlier)
    names = _names(earlier)
    for role in names.keys() - {"x", "y"}:
        if getattr(matched, role) is None:
            raise _lacking(names[role], role, name)
    reading = tables.read_table(source, matched, progress)
    rows = Rows.of(name, reading, earlier)
    own = columns_of(reading)
    pairs = [(role, names.get(role, role), now) for role, now in _names(own).items()]
    pairs += [("x", was.name, now.name) for was, now in zip(earlier.others, own.others, strict=True)]
    for role, was, now in pairs:
        if was.casefold() == now.casefold() or not reading.options.header_row or was == role:
            continue
        if was.startswith("column "):
            continue
        if _has_column(source, reading.options, was):
            raise ValueError(f"the earlier data has “{was}” as {role}, and so has {name}, but “{now}” was chosen")
        if getattr(options, role) is None:
            raise _lacking(was, role, name)
    return rows, reading


def _has_column(source: Path | bytes, options: ReadOptions, name: str) -> bool:
    """Whether the table has a column of this name, or all those that are joined in it."""
    found = {column.name.casefold() for column in tables.preview_table(source, options).columns}
    return name.casefold() in found or set(name.casefold().split(tables.JOIN)) <= found


def _lacking(was: str, role: str, name: str) -> ValueError:
    what = "groups" if role == "by" else role
    return ValueError(f"the earlier data has “{was}” as {what}, which {name} lacks: name its stand-in with --{role}")
