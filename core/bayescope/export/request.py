"""What to export, and the files that it makes. Every command imports this, so it imports next to nothing."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from bayescope.export.style import FigureStyle

FIGURES = ("png", "svg", "pdf")
PICTURES = (*FIGURES, "gif")
TEXTS = ("md", "tex", "py", "html")
FORMATS = (*PICTURES, "csv", *TEXTS)
TABLES = {
    "summary": "Summary table",
    "points": "Points",
    "prediction": "Prediction with its bands",
    "covariance": "Covariance",
    "samples": "Posterior samples",
    "history": "History by step",
}
"""The title of each table that can be written as CSV."""
MOST_HISTORY = 20_000
MOST_DRAWS = 1_000_000
_MOST_PAGES = 1000
_MOST_SLIDES = 200
_MOST_STORYBOARD_ROWS = 12
_SHORTEST_STEP = 0.02
"""In seconds. Browsers show a shorter frame of a GIF for longer."""
_LONGEST_STEP = 60


@dataclass(frozen=True)
class Request:
    """The choices of one export.

    Attributes
    ----------
    form
        The format, one of FORMATS.
    steps
        The steps to show, in rising order. Only pictures, slides and the history table take several.
    views
        The names of the views to draw. By default, those of the study's page, or a storyboard's usual three.
    columns
        The most plots side by side.
    storyboard
        Whether to make one figure with a row for each step.
    slides
        Whether an HTML file steps through the plots, and is not the report.
    captions, titles, legends
        Whether to write each step's caption, and each plot's title and legend.
    style
        The size and colours of a picture.
    seconds
        How long an animation stays on each step. By default, long series go faster.
    table
        What a CSV file holds, one of TABLES.
    draws
        The number of rows in a table of samples.

    Raises
    ------
    ValueError
        If a choice is out of range, or does not go with the format.
    """

    form: str
    steps: tuple[int, ...]
    views: tuple[str, ...] = ()
    columns: int | None = None
    storyboard: bool = False
    slides: bool = False
    captions: bool = False
    titles: bool = True
    legends: bool = True
    style: FigureStyle = field(default_factory=FigureStyle)
    seconds: float | None = None
    table: str = "summary"
    draws: int = 1000

    def __post_init__(self) -> None:
        if self.form not in FORMATS:
            raise ValueError(f"the file's name must end in one of .{', .'.join(FORMATS)}")
        if self.storyboard and self.form not in FIGURES:
            raise ValueError(f"a storyboard is one of .{', .'.join(FIGURES)}")
        if self.slides and self.form != "html":
            raise ValueError("slides are a page: the name must end in .html")
        if self.table not in TABLES:
            raise ValueError(f"there is no table “{self.table}”: choose from {', '.join(TABLES)}")
        if self.table != "summary" and self.form != "csv":
            raise ValueError(f"the table “{self.table}” is written only as .csv")
        if self.columns is not None and self.columns < 1:
            raise ValueError("the number of columns must be 1 or more")
        if self.seconds is not None and not _SHORTEST_STEP <= self.seconds <= _LONGEST_STEP:
            raise ValueError(f"a step of an animation must last from {_SHORTEST_STEP} to {_LONGEST_STEP} seconds")
        if not 1 <= self.draws <= MOST_DRAWS:
            raise ValueError(f"the number of posterior samples must be from 1 to {MOST_DRAWS:,}")
        self._check_step_count()

    def _check_step_count(self) -> None:
        count = len(self.steps)
        if self.storyboard:
            check_count(count, _MOST_STORYBOARD_ROWS, "a storyboard")
        elif self.slides:
            check_count(count, _MOST_SLIDES, "a page to step through")
        elif self.form == "html":
            check_count(count, 1, "a report")
        elif self.form == "csv":
            check_count(count, MOST_HISTORY if self.table == "history" else 1, f"the table “{self.table}”")
        else:
            check_count(count, _MOST_PAGES if self.form in PICTURES else 1, f"a .{self.form} export")

    @property
    def plays(self) -> bool:
        """Whether one file shows the steps in turn, so that a step with several captions can come several times."""
        return self.slides or self.form == "gif" or (self.form == "pdf" and not self.storyboard and len(self.steps) > 1)

    @property
    def drawn_style(self) -> FigureStyle:
        """The style as the format can show it. A GIF lacks the partial transparency that bands and letters need."""
        if self.form == "gif":
            return replace(self.style, theme="dark" if self.style.dark else "light")
        return self.style

    def pages(self, path: Path) -> list[Path]:
        """Return `path`, or where the format holds only one page, a file for each step with the step in its name."""
        if self.form not in ("png", "svg") or self.storyboard or len(self.steps) == 1:
            return [path]
        digits = len(str(max(self.steps)))
        return [path.with_stem(f"{path.stem}-{step:0{digits}}") for step in self.steps]


def check_count(count: int, most: int, what: str) -> None:
    """Raise ValueError unless there are from 1 to `most` steps. `what` names the export in the message."""
    if most == 1 and count != 1:
        raise ValueError(f"{what} is of one step, not of {count:,}")
    if not 1 <= count <= most:
        raise ValueError(
            f"{count:,} steps are too many for {what}, which takes up to {most:,}: "
            "choose some, such as 0,1,2,20, or every tenth up to 100 as 0-100:10"
        )
