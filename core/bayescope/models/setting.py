"""The kinds of setting. The window makes a control of each, and the command line an option."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from bayescope.models.columns import Columns
from bayescope.models.kinds import AnyModel
from bayescope.models.scales import Scales
from bayescope.words import parse_number, short

Kind = TypeVar("Kind", bound=AnyModel)


@dataclass(frozen=True)
class Setup(Generic[Kind]):
    """What settings read and write: a model, and what it is placed on.

    Attributes
    ----------
    noise_sd : float
        How large the noise now seems. A new way of treating the noise starts from it.
    own_data : bool
        Whether there are points, and no generator made them.
    """

    model: Kind
    scales: Scales = field(default_factory=Scales)
    columns: Columns = field(default_factory=Columns)
    noise_sd: float = 1.0
    own_data: bool = False

    def having(self, **fields: Any) -> "Setup[Kind]":
        """With these fields of the model changed."""
        model: Any = self.model
        return replace(self, model=replace(model, **fields))


Write = Callable[[Setup[Any], str], Setup[Any]]
"""Applies text that the user gave. Raises ValueError, with the cause, if it is not valid."""


@dataclass(frozen=True)
class Option:
    """A setting on the command line, and a keyword of `fit`. Options with the same `group` exclude each other."""

    flag: str
    metavar: str
    help: str
    write: Write | None = None
    """In place of the setting's own."""
    group: str = ""

    @property
    def keyword(self) -> str:
        """Its name in Python."""
        return self.flag.removeprefix("--").replace("-", "_")


@dataclass(kw_only=True, eq=False, repr=False)
class Setting:
    """A value that is typed.

    Attributes
    ----------
    field : str
        The field of the model that it sets, and so the key under which it is saved.
    name : str
        What it is called in the history, if that is not its field.
    title : str
        The name of its control, and its label unless `labelled` is False.
    read : callable
        Gives the present value as text that `write` takes back.
    label : callable, optional
        Gives a label that depends on the setup, in place of the title.
    beside : bool
        Whether it shares a row with the setting before it.
    wide : bool
        Whether its row has no label, and takes that room too.
    """

    field: str
    name: str = ""
    title: str
    tip: str
    read: Callable[[Setup[Any]], str]
    write: Write
    shown: Callable[[Setup[Any]], bool] = lambda _: True
    option: Option | None = None
    labelled: bool = True
    label: Callable[[Setup[Any]], str] | None = None
    beside: bool = False
    wide: bool = False

    def __post_init__(self) -> None:
        self.name = self.name or self.field


@dataclass(kw_only=True, eq=False, repr=False)
class ChoiceSetting(Setting):
    """One of `choices`, by key. A key in `typed_in` changes nothing, and opens the setting of that title instead.

    `offered` says whether a key is listed for a setup.
    """

    choices: Mapping[str, str]
    typed_in: Mapping[str, str] = field(default_factory=dict)
    offered: Callable[[Setup[Any], str], bool] = lambda _, __: True

    def choices_for(self, setup: Setup[Any]) -> dict[str, str]:
        """The `choices` that are offered."""
        return {key: text for key, text in self.choices.items() if self.offered(setup, key)}


@dataclass(kw_only=True, eq=False, repr=False)
class CountSetting(Setting):
    """A whole number from 0 to `most`."""

    most: int


@dataclass(kw_only=True, eq=False, repr=False)
class SliderSetting(Setting):
    """Numbers that can be typed, or scaled together by a logarithmic slider that is centred on a `natural` value.

    The slider reaches so many `decades` to each side, and has a `remark` beside it.
    """

    values: Callable[[Setup[Any]], tuple[float, ...]]
    natural: Callable[[Setup[Any]], float]
    slide: Callable[[Setup[Any], float], Setup[Any]]
    remark: Callable[[Setup[Any]], str]
    decades: int = 4


def sd_remark(precisions: tuple[float, ...]) -> str:
    """The standard deviation, or the least of several."""
    largest = max(precisions)
    if not largest:
        return "flat"
    text = f"sd {short(largest**-0.5, 2)}"
    return f"least {text}" if len(set(precisions)) > 1 else text


class WeightRow(NamedTuple):
    """One weight's prior, as text."""

    title: str
    mean: str
    sd: str


WriteRow = Callable[[Setup[Any], int | None, str], Setup[Any]]
"""Applies text to the weight with an index, or with None to all the weights."""


@dataclass(kw_only=True, eq=False, repr=False)
class WeightsSetting(Setting):
    """A mean and an sd for each weight, in named rows."""

    rows: Callable[[Setup[Any]], list[WeightRow]]
    write_mean: WriteRow
    write_sd: WriteRow


FADING = "fading"
"""The group of the options that make points fade."""
FORGETTING = Setting(
    field="forgetting",
    title="Forgetting",
    tip="For things that drift: a point k before the newest counts this to the power k. 1 forgets nothing",
    read=lambda setup: f"{setup.model.forgetting:g}",
    write=lambda setup, text: setup.having(forgetting=parse_number(text)),
    option=Option("--forgetting", "L", "a point k before the newest counts L^k times (default: 1)", group=FADING),
)
"""A setting of every model."""
