"""The settings that make a regression's points fade. Forgetting and the half-life share one row of the form."""

from dataclasses import replace

from bayescope.models.lengths import round_length_text
from bayescope.models.model import Model
from bayescope.models.setting import FADING, FORGETTING, ChoiceSetting, Option, Setting, Setup
from bayescope.words import parse_number

_HALF_LIVES_IN_RANGE = 4
"""That of a half-life which is chosen and not yet typed."""


def _set_forgetting(setup: Setup[Model], text: str) -> Setup[Model]:
    return setup.having(forgetting=parse_number(text), half_life=None)


def _set_half_life(setup: Setup[Model], text: str) -> Setup[Model]:
    """An option comes before the table is read, and so before it is known whether x holds dates."""
    return setup.having(forgetting=1.0, half_life=text)


def _type_half_life(setup: Setup[Model], text: str) -> Setup[Model]:
    """No text gives no half-life."""
    changed = _set_half_life(setup, text) if text.strip() else setup.having(half_life=None)
    changed.model.fading_on(setup.columns)
    return changed


def _kind(setup: Setup[Model]) -> str:
    return "forgetting" if setup.model.half_life is None else "half-life"


def _choose(setup: Setup[Model], key: str) -> Setup[Model]:
    if key == _kind(setup):
        return setup
    if key == "forgetting":
        return setup.having(half_life=None)
    usual = (setup.scales.x_high - setup.scales.x_low) / _HALF_LIVES_IN_RANGE
    return _set_half_life(setup, round_length_text(usual, setup.columns))


FADING_SETTINGS: tuple[Setting, ...] = (
    ChoiceSetting(
        field="half_life",
        name="fading",
        title="Fading",
        tip="For things that drift. Forgetting fades a point with each later one, a half-life with distance along x",
        choices={"forgetting": "Forgetting", "half-life": "Half-life"},
        read=_kind,
        write=_choose,
        wide=True,
    ),
    replace(FORGETTING, write=_set_forgetting, shown=lambda setup: setup.model.half_life is None, beside=True),
    Setting(
        field="half_life",
        name="half-life",
        title="Half-life",
        tip="A point this far below the largest x counts half. For dates it has a unit, as in 30d, 12h or 2y",
        read=lambda setup: setup.model.half_life or "",
        write=_type_half_life,
        shown=lambda setup: setup.model.half_life is not None,
        beside=True,
        option=Option(
            "--half-life",
            "H",
            "a point H below the largest x counts half, in any order of rows; for dates with a unit, as 30d",
            _set_half_life,
            FADING,
        ),
    ),
)
