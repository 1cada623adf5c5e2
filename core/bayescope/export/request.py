"""What to export, and the files that it makes. Every command imports this, so it imports next to nothing."""

from dataclasses import dataclass, field
from pathlib import Path

from bayescope.export.style import FigureStyle

FIGURES = ("png", "svg", "pdf")
FORMATS = (*FIGURES, "gif", "csv", "md", "tex", "py")
TABLES = {
    "summary": "Summary table",
    "points": "Points",
    "prediction": "Prediction with its bands",
    "covariance": "Covariance",
    "samples": "Posterior samples",
    "history": "History by step",
}
MOST_PAGES, MOST_ROWS, MOST_HISTORY, MOST_DRAWS = 1000, 12, 20_000, 1_000_000


@dataclass(frozen=True)
class Request:
    """`form` is one of FORMATS. Without `views`, the study's page is drawn, or a storyboard's usual three."""

    form: str
    steps: tuple[int, ...]
    views: tuple[str, ...] = ()
    columns: int | None = None
    storyboard: bool = False
    captions: bool = False
    style: FigureStyle = field(default_factory=FigureStyle)
    seconds: float | None = None
    """How long an animation stays on each step. By default, long series go faster."""
    table: str = "summary"
    draws: int = 1000

    def __post_init__(self) -> None:
        if self.form not in FORMATS:
            raise ValueError(f"the file's name must end in one of .{', .'.join(FORMATS)}")
        if self.storyboard and self.form not in FIGURES:
            raise ValueError(f"a storyboard is one of .{', .'.join(FIGURES)}")
        if self.table not in TABLES:
            raise ValueError(f"there is no table “{self.table}”: choose from {', '.join(TABLES)}")
        if self.table != "summary" and self.form != "csv":
            raise ValueError(f"the table “{self.table}” is written only as .csv")
        if self.columns is not None and self.columns < 1:
            raise ValueError("the number of columns must be 1 or more")
        if self.seconds is not None and not 0.02 <= self.seconds <= 60:
            raise ValueError("a step of an animation must last from 0.02 to 60 seconds")
        if not 1 <= self.draws <= MOST_DRAWS:
            raise ValueError(f"the number of posterior samples must be from 1 to {MOST_DRAWS:,}")
        self._check_length()

    def _check_length(self) -> None:
        if self.storyboard:
            most, what = MOST_ROWS, "a storyboard"
        elif self.form == "csv":
            most, what = MOST_HISTORY if self.table == "history" else 1, f"the table “{self.table}”"
        else:
            most, what = MOST_PAGES if self.form in (*FIGURES, "gif") else 1, f"a .{self.form} export"
        check_count(len(self.steps), most, what)

    def pages(self, path: Path) -> list[Path]:
        """`path`, or where the format holds only one page, a file for each step with the step in its name."""
        if self.form not in ("png", "svg") or self.storyboard or len(self.steps) == 1:
            return [path]
        digits = len(str(max(self.steps)))
        return [path.with_stem(f"{path.stem}-{step:0{digits}}") for step in self.steps]


def check_count(count: int, most: int, what: str) -> None:
    if most == 1 and count != 1:
        raise ValueError(f"{what} is of one step, not of {count:,}")
    if not 1 <= count <= most:
        raise ValueError(
            f"{count:,} steps are too many for {what}, which takes up to {most:,}: "
            "choose some, such as 0,1,2,20, or every tenth up to 100 as 0-100:10"
        )
