"""What reading a table gives."""

from dataclasses import dataclass

from bayescope.arrays import Array
from bayescope.data.tables.options import ReadOptions
from bayescope.models.columns import Input, Outcomes


@dataclass(frozen=True, eq=False)
class Reading:
    """The usable rows of a table, in file order.

    Attributes
    ----------
    x, y : ndarray of shape (N,)
        x is in seconds since 1970-01-01 UTC if `x_is_date`.
    sd : ndarray of shape (N,) or None
        None unless a column was chosen for it. With `outcomes` or `counts`, it holds the trials or the exposure.
    x_name, y_name, sd_name : str
        The names of the columns.
    x_is_date : bool
        Whether x was written as dates.
    skipped : int
        How many data rows were left out. Title, header, unit, comment, blank and footer lines do not count.
    notes : tuple of str
        What was left out or assumed, as sentences for the user.
    options : ReadOptions
        The options as resolved: reading with them gives the same rows.
    utc_offsets : ndarray of shape (N,) or None
        For each row, the seconds that its stamp is ahead of UTC. None if no stamp in x names a zone.
        A stamp without a zone, among others that have one, is in the zone of the row before it.
    outcomes : Outcomes or None
        Set if a quantity was asked for. x is then the number of the row's group, and `x_name` is empty without groups.
    newest_first : bool
        For outcomes, whether another column shows that the rows run backwards in time.
    counts : Outcomes or None
        Set if y, against x, is 1 and 0 for yes and no, or counts successes or events.
    others : ndarray of shape (N, k) or None
        The inputs after x.
    other_inputs : tuple of Input
        Their names, and the groups of those that hold text. `others` has the number of a row's group.
    clock_period : int or None
        If x holds times alone, the seconds after which their clock starts again.
    """

    x: Array
    y: Array
    sd: Array | None
    x_name: str
    y_name: str
    x_is_date: bool
    skipped: int
    notes: tuple[str, ...]
    options: ReadOptions
    sd_name: str | None = None
    utc_offsets: Array | None = None
    outcomes: Outcomes | None = None
    newest_first: bool = False
    counts: Outcomes | None = None
    others: Array | None = None
    other_inputs: tuple[Input, ...] = ()
    clock_period: int | None = None
