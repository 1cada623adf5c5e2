"""The settings of a regression's family."""

from dataclasses import replace

from bayescope.models.families import FAMILIES, FAMILY_FORMS, columns_for, parse_family
from bayescope.models.model import Model
from bayescope.models.noise_settings import with_noise
from bayescope.models.process_settings import with_sd_open
from bayescope.models.setting import ChoiceSetting, Option, Setting, Setup
from bayescope.models.weight_priors import AUTOMATIC, set_form


def _state_family(setup: Setup[Model], spec: str) -> Setup[Model]:
    """A noise that the new family cannot have is kept for later."""
    family = parse_family(spec)
    if family.kind.quantity:
        setup = with_noise(setup, None)
    return replace(setup.having(family=family.spec), columns=columns_for(spec, setup.columns))


def _set_family(setup: Setup[Model], name: str) -> Setup[Model]:
    """A prior that was stated for y means nothing for its log odds, so it is kept for later too."""
    kind = parse_family(name).kind
    if kind is setup.model.kind:
        return setup
    if kind.quantity != setup.model.kind.quantity:
        setup = with_sd_open(set_form(setup, AUTOMATIC))
    return _state_family(setup, name)


FAMILY_SETTINGS: tuple[Setting, ...] = (
    ChoiceSetting(
        field="family",
        title="Family",
        tip="How y scatters about the function. Under Student-t noise, a wild point counts for little",
        choices={name: kind.title for name, kind in FAMILIES.items()},
        read=lambda setup: setup.model.kind.name,
        write=_set_family,
        option=Option(
            "--family",
            "NAME",
            f"{FAMILY_FORMS}: noise, noise with outliers (NU is 4 unless given), yes/no or successes, and counts "
            "(default: binomial for eight or more rows of two words, or of 0 and 1; otherwise gaussian)",
            _state_family,
        ),
    ),
    Setting(
        field="family",
        title="Tails ν",
        tip="The degrees of freedom, from 1. The fewer, the less a wild point counts. 30 is nearly Gaussian",
        read=lambda setup: f"{parse_family(setup.model.family).degrees:g}",
        write=lambda setup, text: _state_family(setup, f"{setup.model.kind.name}:{text}"),
        shown=lambda setup: setup.model.kind.has_degrees,
    ),
)
