"""What follows for the other options when one is chosen in the import dialog."""

from dataclasses import replace
from typing import Any

from bayescope.data.tables import Preview, ReadOptions
from bayescope.data.tables.options import COLUMN_OPTIONS, FAMILIES

_DECIDE_THE_COLUMNS = ("sheet", "header_row", "separator", "encoding")
_WORDS = ("success", "failure")
_OTHER_AXIS = {"x": "y", "y": "x"}


def with_choice(options: ReadOptions, option: str, value: Any, preview: Preview | None) -> ReadOptions:
    """The options with one changed, and with what follows from that for the others."""
    shown = preview.options if preview else options
    if option == "quantity":
        return _holding(options, value, shown)
    if option == "others":
        return _toggling(options, value, shown) if value else options
    if option in _DECIDE_THE_COLUMNS:
        options = _having_others(options, ())
    elif option in COLUMN_OPTIONS and value in shown.others:
        # A further input that is made x changes places with it.
        stand_in = shown.x if option == "x" else None
        others = (stand_in if other == value else other for other in shown.others)
        options = _having_others(replace(options, x=shown.x), tuple(filter(None, others)))
    changes: dict[str, Any] = {option: value}
    if option == "sheet":
        changes["header_row"] = None
    if option in _DECIDE_THE_COLUMNS:
        changes = dict.fromkeys([*COLUMN_OPTIONS, *_WORDS]) | changes
    elif option in _WORDS:
        changes = dict.fromkeys(_WORDS) | changes
    elif option in COLUMN_OPTIONS and (options.quantity or shown.counted):
        # A column that is taken for one purpose is freed from any other.
        freed = [other for other in COLUMN_OPTIONS if value is not None and getattr(options, other) == value]
        if option in ("y", "trials") or shown.y == value:
            freed += _WORDS
        changes = dict.fromkeys(freed) | changes
    if option in _OTHER_AXIS and preview and not options.quantity:
        # The other column stays as shown, unless it was just taken; then the two change places.
        other = _OTHER_AXIS[option]
        changes[other] = getattr(shown, option if getattr(shown, other) == value else other)
    if option in ("trials", "exposure"):
        changes["family"] = shown.family  # which may only have been detected
    return replace(options, **changes)


def _having_others(options: ReadOptions, others: tuple[str, ...]) -> ReadOptions:
    return replace(options, others=others, grouped=tuple(column for column in options.grouped if column in others))


def _toggling(options: ReadOptions, column: str, shown: ReadOptions) -> ReadOptions:
    """With a column added to the further inputs, or taken from them."""
    kept = tuple(other for other in shown.others if other != column)
    return _having_others(replace(options, x=shown.x, y=shown.y), kept if column in shown.others else (*kept, column))


def _holding(options: ReadOptions, holds: str | None, shown: ReadOptions) -> ReadOptions:
    """For a quantity, a family that counts, or plain numbers. From one y against x to another, x and y stay."""
    changes: dict[str, Any] = dict.fromkeys([*COLUMN_OPTIONS, *_WORDS, "quantity", "family"])
    if holds not in (None, *FAMILIES):
        changes |= {"quantity": holds, "others": (), "grouped": ()}
    elif options.quantity:
        changes["family"] = holds
    else:
        changes |= {"family": holds or ("gaussian" if shown.family else None), "x": options.x, "y": options.y}
    return replace(options, **changes)
