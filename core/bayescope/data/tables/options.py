"""What a caller can tell the reader about a table."""

import math
from dataclasses import dataclass

from bayescope.data.tables.errors import TableError
from bayescope.models.columns import MAX_INPUTS, QUANTITIES

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|"}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
CLOCKS = {"hh:mm": "hours and minutes", "mm:ss": "minutes and seconds"}
COLUMN_OPTIONS = ("x", "y", "sd", "trials", "exposure", "by")
"""The fields of `ReadOptions` that choose a column."""
FAMILIES = {"gaussian": None, "binomial": "proportion", "poisson": "rate"}
"""The ways to read y against x, each with the quantity that such a y tells about."""
_FAMILY_OF = {quantity: family for family, quantity in FAMILIES.items()}
_GOES_WITH = {"trials": "proportion", "success": "proportion", "failure": "proportion", "exposure": "rate"}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for the reader. Whatever is None is worked out from the source.

    Attributes
    ----------
    x, y, sd : str, optional
        A header in any letter case, or a column number from 1.
    sheet : str, optional
        A workbook's sheet, by name or by number from 1.
    header_row : int, optional
        The line that names the columns, from 1, or 0 if none does.
    separator : str, optional
        One character. A space stands for any run of spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark.
    date_order : {"dmy", "mdy", "ymd"}, optional
        The order of day, month and year in dates like 03/04/21.
    encoding : str, optional
        Of a text file, by any name that Python knows.
    missing : str, optional
        The codes for missing values, joined by commas, or "none". They replace those that would be found.
    clock : {"hh:mm", "mm:ss"}, optional
        What a time with one colon is.
    quantity : {"proportion", "rate", "mean"}, optional
        The one unknown that y tells about. There is then no x and no sd.
    trials, exposure : str, optional
        The column of the trials in which y counts successes, or of the exposure in which it counts events.
    success : str, optional
        The one of y's two words that counts as 1, in any letter case.
    failure : str, optional
        The other word, if earlier data has shown it.
    by : str, optional
        The column that sorts the rows into groups.
    family : {"gaussian", "binomial", "poisson"}, optional
        What y is against x: plain numbers; yes/no, or successes in `trials`; or counts, perhaps in an `exposure`.
        By default it is plain numbers, unless eight rows or more hold just two words, or just 0 and 1.
    others : tuple of str
        The columns of the inputs after x. One that holds text is read as groups.
    grouped : tuple of str
        Those of `others` that are groups even if their names are numbers, as earlier data has shown.
    x_as : str, optional
        A formula in x to fit on.
    log_y : bool
        Whether to fit ln y. The reader only passes these two on.

    Raises
    ------
    TableError
        If a value is none of these, or options do not go together.
    """

    x: str | None = None
    y: str | None = None
    sd: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    missing: str | None = None
    clock: str | None = None
    quantity: str | None = None
    trials: str | None = None
    exposure: str | None = None
    success: str | None = None
    failure: str | None = None
    by: str | None = None
    family: str | None = None
    others: tuple[str, ...] = ()
    grouped: tuple[str, ...] = ()
    x_as: str | None = None
    log_y: bool = False

    def __post_init__(self) -> None:
        if not all(isinstance(getattr(self, name), str | None) for name in (*COLUMN_OPTIONS, "sheet")):
            raise TableError("Columns and sheets are given as text.")
        if not (isinstance(self.others, tuple) and all(isinstance(name, str) for name in self.others)):
            raise TableError("The other inputs are given as a tuple of texts.")
        if len(self.others) >= MAX_INPUTS:
            raise TableError(f"There are {1 + len(self.others):,} inputs, and the limit is {MAX_INPUTS}.")
        if self.family not in (None, *FAMILIES):
            raise TableError(f"The family must be gaussian, binomial or poisson, not {self.family!r}.")
        self._check_quantity()
        row = self.header_row
        if row is not None and not (isinstance(row, int) and row >= 0):
            raise TableError(f"The header row is a line number from 1, or 0 for none, not {row!r}.")
        mark = self.separator
        if mark is not None and not (isinstance(mark, str) and _can_separate(mark)):
            raise TableError(f"The separator must be a tab, a space or one punctuation mark, not {mark!r}.")
        if self.decimal not in (None, ".", ","):
            raise TableError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.date_order not in (None, *DATE_ORDERS):
            raise TableError(f"The date order must be dmy, mdy or ymd, not {self.date_order!r}.")
        if self.clock not in (None, *CLOCKS):
            raise TableError(f"The clock must be hh:mm or mm:ss, not {self.clock!r}.")
        if self.encoding is not None:
            _check_encoding(self.encoding)
        if self.missing is not None:
            missing_codes(self.missing)

    def _check_quantity(self) -> None:
        if self.quantity not in (None, *QUANTITIES):
            raise TableError(f"The quantity must be proportion, rate or mean, not {self.quantity!r}.")
        if not all(word is None or (isinstance(word, str) and word.strip()) for word in (self.success, self.failure)):
            raise TableError("--success takes one of the column's two words.")
        if self.trials is not None and self.success is not None:
            raise TableError("--success does not go with --trials: y then counts the successes, and has no words.")
        # Without a quantity, these options may yet be meant for a batch that follows earlier outcomes.
        if self.quantity is not None:
            self.check_together()

    def check_together(self) -> None:
        """Raise `TableError` if an option does not go with the quantity or the family, or needs one."""
        for name, quantity in _GOES_WITH.items():
            if getattr(self, name) is not None and self.counted != quantity:
                needed = f"--quantity {quantity}, or against an x with --family {_FAMILY_OF[quantity]}"
                raise TableError(f"--{name} goes only with {needed}.")
        if self.quantity is None:
            if self.by is not None:
                raise TableError("--by goes only with --quantity.")
            if self.counted and self.sd is not None:
                raise TableError(f"--sd does not go with the {_FAMILY_OF[self.counted]} family, which has no noise.")
        elif self.x is not None or self.others:
            raise TableError(f"--x does not go with a {self.quantity}, which has no input. For groups, use --by.")
        elif self.sd is not None:
            raise TableError(f"--sd does not go with a {self.quantity}. It is for y against x.")
        elif self.family not in (None, "gaussian"):
            raise TableError(f"--family does not go with a {self.quantity}. It is for y against x.")

    @property
    def counted(self) -> str | None:
        """What y is said to count for, "proportion" or "rate": by the quantity, the family, or what implies one."""
        if self.quantity:
            return None if self.quantity == "mean" else self.quantity
        if self.family:
            return FAMILIES[self.family]
        if self.success or self.failure or (self.trials is not None and self.x is not None):
            return "proportion"
        return "rate" if self.exposure is not None and self.x is not None else None

    @property
    def takes_words(self) -> bool:
        """Whether each row is said to be one trial, whose outcome may be a word."""
        return self.counted == "proportion" and self.trials is None

    @property
    def detects_yes_no(self) -> bool:
        """Whether it is left to the cells of y to show if they are yes/no."""
        return not (self.quantity or self.family or self.counted) and self.sd is None

    @property
    def size_option(self) -> str:
        """The field that names the column of each row's size: "exposure" for a rate, and else "trials"."""
        return size_option(self.counted)


def family_of(quantity: str | None) -> str:
    """The value of `ReadOptions.family` for a y that counts for this quantity against x, or for none."""
    return _FAMILY_OF[quantity]


def size_option(quantity: str | None) -> str:
    """The field of `ReadOptions` that names the column of each row's size, for this quantity."""
    return "exposure" if quantity == "rate" else "trials"


def _check_encoding(name: str) -> None:
    try:
        "0".encode(name)
    except (LookupError, TypeError, ValueError) as error:
        raise TableError(f"There is no encoding {name!r}. Examples are utf-8, cp1251 and shift-jis.") from error


def missing_codes(text: str) -> list[float]:
    """The numbers in a value of `ReadOptions.missing`. Words need no mention, since they are never read."""
    try:
        codes = [float(code.replace("−", "-")) for code in text.split(",") if any(map(str.isdigit, code))]
    except (ValueError, AttributeError) as error:
        raise TableError(f"Give codes for missing values like '-999,-99.9', or 'none', not {text!r}.") from error
    return list(dict.fromkeys(filter(math.isfinite, codes)))


def _can_separate(mark: str) -> bool:
    return len(mark) == 1 and mark.isascii() and not mark.isalnum() and mark not in '"\r\n\0.+-'
