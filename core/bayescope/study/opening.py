"""Reading a table as the batch that follows earlier data."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from bayescope.data import tables
from bayescope.data.tables import Reading, ReadOptions
from bayescope.data.tables.options import family_of, size_option
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.progress import Progress
from bayescope.study.outcome_batches import check_same_family, check_same_kind
from bayescope.study.rows import Rows, check_same_inputs, columns_of

_NO_TABLE = ("data", "points", "batch 1")
"""What a first batch is called if it came from Python, or from the window's hand or generator."""


class StandIn(NamedTuple):
    """A column of a batch that is read in place of an earlier one with another name."""

    role: str
    was: str
    now: str


def _names(earlier: Columns) -> dict[str, str]:
    """The names of the earlier columns but the other inputs, by the field of `ReadOptions` that chooses each."""
    known = earlier.outcomes or earlier.counts
    names = {"by" if earlier.outcomes else "x": earlier.x, "y": earlier.y}
    third = {size_option(known.quantity): known.size_name} if known else {"sd": earlier.sd_name}
    return {role: name for role, name in (names | third).items() if name}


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


def named_by_table(belief: Belief) -> bool:
    """Whether all of a belief's data came from tables, so that even "x" and "y" are the names of columns."""
    record = belief.record
    if not (record.model and record.batches) or record.batches[0].name in _NO_TABLE:
        return False
    if record.columns.outcomes and not record.columns.x:
        return False  # it may have begun as an empty `Proportion()`, which leaves no other trace
    return belief.count <= record.edits.added + sum(batch.fingerprint.rows for batch in record.batches)


def stand_ins(earlier: Columns, reading: Reading, named: bool = False) -> list[StandIn]:
    """The columns whose names differ from the earlier ones, where both have any. For `named`, see `read_batch`."""
    if not reading.options.header_row:
        return []
    names = _names(earlier)
    own = columns_of(reading)
    pairs = [StandIn(role, names[role], now) for role, now in _names(own).items() if role in names]
    pairs += [StandIn("x", was.name, now.name) for was, now in zip(earlier.others, own.others, strict=True)]
    renamed = (pair for pair in pairs if pair.was.casefold() != pair.now.casefold())
    return [pair for pair in renamed if (named or pair.was != pair.role) and not pair.was.startswith("column ")]


def read_batch(
    source: Path | bytes, name: str, options: ReadOptions, earlier: Columns, progress: Progress, named: bool = False
) -> tuple[Rows, Reading]:
    """Columns with other names than before are taken only if they were asked for, and stand in for missing ones.

    Unless the earlier columns were `named` by a table, "x" and "y" are mere defaults, and any column may follow them.
    """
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
    for role, was, now in stand_ins(earlier, reading, named):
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
