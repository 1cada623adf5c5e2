"""Reading the rows of a table of outcomes, all at once or as they arrive."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bayescope.caching import cached_property
from bayescope.data.tables.blocks import Block
from bayescope.data.tables.columns import Column
from bayescope.data.tables.errors import quoted
from bayescope.data.tables.options import ReadOptions
from bayescope.data.tables.outcomes.columns import choose_outcome_columns
from bayescope.data.tables.outcomes.order import is_newest_first
from bayescope.data.tables.outcomes.sieve import OutcomeSieve
from bayescope.data.tables.result import Reading
from bayescope.data.tables.scan import Scan
from bayescope.models.columns import Outcomes
from bayescope.progress import Progress


class OutcomeScan(Scan):
    """A `Scan` whose columns are y, perhaps the trials or the exposure, and perhaps the groups."""

    def _choose(self, options: ReadOptions) -> list[Column]:
        return choose_outcome_columns(self.layout, options)

    def _sieve(self, options: ReadOptions) -> OutcomeSieve:
        return OutcomeSieve(self.layout, self.columns, options)

    def choice_notes(self, reading: Reading) -> Iterator[str]:
        """Which column was taken and which word counts, if the user did not say."""
        if self._options.y is None and (self.layout.header or self.layout.grid.width > 1):
            yield f"Took {quoted(reading.y_name)} as y."
        yield from self._response.notes(reading.y)

    def read(self, blocks: Sequence[Block], progress: Progress) -> Reading:
        """The usable rows of these blocks, which follow those of the last call."""
        rows, arrays = self._usable_rows(blocks, progress)
        last = len(self.columns) - 1
        has_groups = last in self._groups
        outcomes = self._response.outcomes or Outcomes("mean")
        return Reading(
            x=arrays[last] if has_groups else np.zeros(len(arrays[0])),
            y=arrays[0],
            sd=arrays[1] if outcomes.size_name else None,
            x_name=self.columns[last].name if has_groups else "",
            y_name=self.columns[0].name,
            x_is_date=False,
            skipped=self.sieve.skips.count,
            notes=tuple(self._notes(rows)),
            options=self.options,
            outcomes=replace(outcomes, groups=self._groups.get(last, ())),
            newest_first=self._newest_first,
        )

    @cached_property
    def _newest_first(self) -> bool:
        return is_newest_first(self.layout, [column.index for column in self.columns], self._options.date_order)
