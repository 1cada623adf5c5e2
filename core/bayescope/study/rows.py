"""A batch of rows as it arrives: in the units and the zone of the data before it, and oldest first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from bayescope.arrays import Array
from bayescope.caching import cached_property
from bayescope.data.dates import transform_of
from bayescope.data.tables.direction import names_time, runs_backwards
from bayescope.inference.families.gaussian import PerPointNoise
from bayescope.inference.observations import Observations
from bayescope.models.clock import time_unit_for
from bayescope.models.columns import Columns, Input
from bayescope.models.fingerprint import Fingerprint, one_input
from bayescope.models.kinds import AnyModel
from bayescope.models.scales import Scales
from bayescope.models.warp import Warp
from bayescope.models.zone import Zone
from bayescope.study import overlap
from bayescope.study.outcome_batches import check_same_family, check_same_kind, joined_columns, joined_outcomes
from bayescope.words import counted, valid_text

if TYPE_CHECKING:
    from bayescope.data.tables import Reading


@dataclass(frozen=True, eq=False)
class Rows:
    """A named batch, with x in the unit of its columns. `notes` say what was done to the table to get it.

    Where the columns hold outcomes, x is the number of the row's group, and `sd` is its trials or its exposure.
    Where they hold counts in trials or in an exposure, `sd` is that size, and y is the count over it.
    `others` has the shape (N, k), for the k inputs after x.
    """

    name: str
    columns: Columns
    x: Array
    y: Array
    sd: Array | None = None
    notes: tuple[str, ...] = ()
    others: Array | None = None
    skipped: int = 0
    reading_notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, reading: "Reading", earlier: Columns | None = None) -> "Rows":
        """The rows of a table, oldest first. With `earlier`, they must be able to follow data in those columns."""
        rows = cls.in_file_order(name, reading, earlier)
        if not runs_newest_first(reading):
            return rows
        upwards = rows[::-1]
        note = f"{rows.name} runs newest first, so its rows are taken oldest first."
        if not reading.outcomes:
            upwards = upwards[np.argsort(reading.x[::-1], kind="stable")]
        return replace(upwards, notes=(*rows.notes, note))

    @classmethod
    def in_file_order(cls, name: str, reading: "Reading", earlier: Columns | None = None) -> "Rows":
        """As `of`, but in the order of the table whatever its times."""
        rows = cls._as_written(valid_text(name), reading, earlier)
        rows = replace(rows, skipped=reading.skipped, reading_notes=reading.notes)
        options = reading.options
        if earlier is None:
            return rows.on_axes(Warp.over(options.x_as, rows.x) if options.x_as else None, options.log_y)
        other_formula = options.x_as and (not earlier.x_as or Warp(options.x_as).formula != earlier.x_as.formula)
        if other_formula or (options.log_y and not earlier.log_y):
            raise ValueError(f"the earlier data is {earlier.subject}, so {name} cannot be transformed otherwise")
        return rows.on_axes(earlier.x_as, earlier.log_y)

    def on_axes(self, x_as: Warp | None, log_y: bool) -> "Rows":
        """Rows in their own units, as a model with this formula for x, and perhaps of ln y, sees them."""
        if not (x_as or log_y):
            return self
        columns = replace(self.columns, x_as=x_as, log_y=log_y)
        y = columns.model_y(self.y)
        sd = self.sd / self.y if log_y and self.sd is not None else self.sd
        return replace(self, columns=columns, x=columns.model_x(self.x), y=y, sd=sd)

    @classmethod
    def _as_written(cls, name: str, reading: "Reading", earlier: Columns | None) -> "Rows":
        if earlier:
            check_same_kind(earlier, name, reading.options.quantity)
        if reading.outcomes:
            columns, groups = joined_columns(name, reading, reading.outcomes, earlier)
            return cls(name, columns, groups, reading.y, reading.sd)
        columns = _like(earlier, name, reading) if earlier else columns_of(reading)
        y = reading.y / reading.sd if reading.counts and reading.sd is not None else reading.y
        rows = cls(name, columns, reading.x, y, reading.sd, others=_renumbered(reading, columns))
        if not reading.x_is_date:
            return rows
        seconds, zone, notes = _in_zone(name, reading, earlier)
        duration = float(np.ptp(seconds)) if len(seconds) else 0.0
        unit = earlier.time_unit if earlier else time_unit_for(duration)
        columns = replace(columns, time_unit=unit, zone=zone)
        return replace(rows, columns=columns, x=transform_of(columns).forward(seconds), notes=notes)

    def __getitem__(self, index: slice | Array) -> "Rows":
        sd, others = (None if values is None else values[index] for values in (self.sd, self.others))
        return replace(self, x=self.x[index], y=self.y[index], sd=sd, others=others)

    @cached_property
    def inputs(self) -> Array:
        """x, or with k other inputs an (N, 1 + k) array."""
        return self.x if self.others is None else np.column_stack([self.x, self.others])

    @property
    def observations(self) -> Observations:
        """The rows as an engine takes them."""
        if self.sd is None or self.columns.outcomes or self.columns.counts:
            return Observations(self.inputs, self.y, self.sd)
        return Observations(self.inputs, self.y, PerPointNoise().weight_of(self.sd))

    @cached_property
    def fingerprint(self) -> Fingerprint:
        """That of the rows in this order."""
        return Fingerprint.of(self.inputs, self.y)

    def scales(self, model: AnyModel) -> Scales:
        """The scales that a model takes from these rows."""
        return model.scales_of(self.observations)

    def unseen(self, batches: "Sequence[overlap.Seen]") -> "Rows":
        """Without the rows that are among `batches`, and with a note if there were any, or may be.

        See `unseen_rows` and `unseen_outcomes`.
        """
        if not (self.columns.outcomes or self.columns.counts):
            return self.only(
                overlap.unseen_rows(batches, one_input(self.inputs), self.y, dated=bool(self.columns.time_unit))
            )
        from bayescope.study.outcome_overlap import unseen_outcomes

        new, warning = unseen_outcomes(batches, self.name, self.observations, self.columns)
        return replace(self, notes=(*self.notes, warning)) if warning else self.only(new)

    def only(self, new: slice) -> "Rows":
        """These of the rows, with a note that any others are already absorbed."""
        rest = self[new]
        seen = len(self.y) - len(rest.y)
        if not seen:
            return self
        note = f"{self.name} has {counted(seen, 'row')} already absorbed, and adds {len(rest.y):,} more."
        return replace(rest, notes=(*self.notes, note))


def runs_newest_first(reading: "Reading") -> bool:
    """Whether x is a time that runs backwards or, for outcomes, another column is."""
    if reading.outcomes:
        return reading.newest_first
    return (reading.x_is_date or names_time(reading.x_name)) and runs_backwards(reading.x)


def columns_of(reading: "Reading") -> Columns:
    """Those of a reading by itself, without the unit and the zone of any dates."""
    return Columns(
        reading.x_name,
        reading.y_name,
        known_sd=reading.sd is not None and not (reading.outcomes or reading.counts),
        sd_name=reading.sd_name,
        outcomes=reading.outcomes,
        counts=reading.counts,
        others=reading.other_inputs,
    )


def _like(earlier: Columns, name: str, reading: "Reading") -> Columns:
    """The columns of a reading of y against x. Raises `ValueError` if they cannot follow the earlier ones."""
    own = columns_of(reading)
    check_same_family(earlier, name, own.counts.quantity if own.counts else None)
    check_same_inputs(earlier, name, len(own.inputs))
    if bool(earlier.time_unit) != reading.x_is_date:
        now, before = ("dates", "numbers") if reading.x_is_date else ("numbers", "dates")
        raise ValueError(f"x holds {now} in {name}, but {before} in the earlier data")
    if earlier.known_sd and not own.known_sd:
        raise ValueError(f"the earlier points had their own sd, so {name} needs an sd column: name it with --sd")
    if not earlier.known_sd and own.known_sd:
        raise ValueError(f"the earlier points did not have their own sd, so {name} cannot have an sd column")
    own = replace(own, others=tuple(_joined(name, *pair) for pair in zip(earlier.others, own.others, strict=True)))
    if own.counts and earlier.counts:
        return replace(own, counts=joined_outcomes(name, own.counts, earlier.counts))
    return own


def _joined(name: str, earlier: Input, own: Input) -> Input:
    """The earlier groups keep their numbers, and new ones follow."""
    if own.groups and not earlier.groups:
        raise ValueError(f"“{own.name}” holds text in {name}, but numbers in the earlier data")
    return Input(own.name, earlier.including(own.groups).groups)


def _renumbered(reading: "Reading", columns: Columns) -> Array | None:
    """The further inputs, with each group as its number in these columns."""
    if reading.others is None or reading.other_inputs == columns.others or not len(reading.others):
        return reading.others
    others = reading.others.copy()
    for values, own, joined in zip(others.T, reading.other_inputs, columns.others, strict=True):
        if own.groups:
            values[:] = np.take([joined.number_of(group) for group in own.groups], values.astype(np.intp))
        elif joined.groups:
            raise ValueError(f"“{own.name}” now holds numbers, but groups in the earlier data")
    return others


def check_same_inputs(earlier: Columns, name: str, count: int) -> None:
    """Raise `ValueError` unless the earlier data has so many inputs."""
    if count != len(earlier.inputs):
        names = ", ".join(f"“{each}”" for each in earlier.inputs)
        had = counted(len(earlier.inputs), "input")
        raise ValueError(f"the earlier data has {had}, {names}, so {name} cannot have {count}")


def _in_zone(name: str, reading: "Reading", earlier: Columns | None) -> tuple[Array, Zone | None, tuple[str, ...]]:
    """The times in UTC, the zone of this and the earlier data together, and a note if only one of them names any."""
    known = earlier.zone if earlier else None
    if not len(reading.x):
        return reading.x, known, ()
    if reading.utc_offsets is None:
        if known is None:
            return reading.x, None, ()
        note = f"{name} names no time zone, so it is read in that of the earlier data."
        return known.to_utc(reading.x), known, (note,)
    zone = Zone.of(reading.x, reading.utc_offsets)
    if known:
        return reading.x, known + zone, ()
    unlike = earlier is not None and any(zone.offsets)
    return reading.x, zone, ("The earlier data records no time zone, so its times count as UTC.",) if unlike else ()
