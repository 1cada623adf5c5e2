"""Names that tell models apart in a legend."""

from bayescope.inference.families.noise import NoisePrior
from bayescope.models.model import Model
from bayescope.words import short

_MOST_NUMBERS = 3


def _numbers(values: tuple[float, ...]) -> str:
    text = ", ".join(map(short, values[:_MOST_NUMBERS]))
    return f"{text}…" if len(values) > _MOST_NUMBERS else text


def _noise(model: Model) -> str:
    if model.noise is None:
        return "noise learned"
    if isinstance(model.noise, NoisePrior):
        return type(model.noise).__name__
    return f"β {short(model.noise)}"


def _traits(model: Model) -> list[str]:
    precision = f"α {_numbers(model.prior_precision)}"
    if model.scaled:
        precision += " scaled"
    return [precision, f"mean {_numbers(model.prior_mean)}", _noise(model), f"λ {model.forgetting:g}"]


def model_names(models: list[Model]) -> list[str]:
    """A name for each model: its basis, and whatever else tells it from the others."""
    names = [model.basis for model in models]
    for traits in zip(*map(_traits, models), strict=True):
        if len(set(traits)) > 1:
            names = [f"{name}, {trait}" for name, trait in zip(names, traits, strict=True)]
    return names
