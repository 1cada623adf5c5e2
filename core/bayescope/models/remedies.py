"""What to do about a failed check, in the words of each interface."""

from dataclasses import dataclass
from typing import Literal

Interface = Literal["python", "command", "window"]


@dataclass(frozen=True)
class Remedy:
    """A change to the model.

    Attributes
    ----------
    advice : str
        It ends the check's sentence.
    button : str or None
        Its name in the window, if one click can make it.
    give : tuple of (str, str or bool)
        Keywords of `fit` with their values. The command line has options of the same names.
    omit : tuple of str
        Those to leave out.
    """

    advice: str
    button: str | None = None
    give: tuple[tuple[str, str | bool], ...] = ()
    omit: tuple[str, ...] = ()

    def worded(self, interface: Interface) -> str:
        """The advice, with the options or the keywords that follow it."""
        if interface == "window" or not (self.give or self.omit):
            return self.advice
        spell = _option if interface == "command" else _keyword
        if self.omit:
            return f"{self.advice} (leave out {' and '.join(spell(name, None) for name in self.omit)})"
        between = " " if interface == "command" else ", "
        return f"{self.advice} ({between.join(spell(name, value) for name, value in self.give)})"


def _option(name: str, value: str | bool | None) -> str:
    flag = f"--{name.replace('_', '-')}"
    if not isinstance(value, str):
        return flag
    return f'{flag} "{value}"' if "(" in value else f"{flag} {value}"


def _keyword(name: str, value: str | bool | None) -> str:
    return f'{name}="{value}"' if isinstance(value, str) else f"{name}={value or ''}"


STUDENT = Remedy("use Student-t noise", "Use Student-t", (("family", "student"),))
YES_NO = Remedy("fit it as yes/no", "Fit as yes/no", (("family", "binomial"),))
COUNTS = Remedy("fit it as counts", "Fit as counts", (("family", "poisson"),))
MEASUREMENTS = Remedy("fit them as measurements, with a learned noise", "Use Gaussian noise", (("family", "gaussian"),))
LOG_Y = Remedy("fit its logarithm", "Use log y", (("log_y", True),))
LOG_LOG = Remedy("fit on log–log axes", "Use log–log", (("x_as", "log(x)"), ("log_y", True)))
AUTOMATIC_PRIOR = Remedy(
    "check its units, or use the automatic prior", "Use the automatic prior", omit=("prior_mean", "prior_sd")
)


def learned_noise(stated_by: str) -> Remedy:
    """In place of the noise that this keyword states."""
    return Remedy("let the noise be learned", "Learn the noise", omit=(stated_by,))


def other_basis(advice: str, button: str, spec: str | None) -> Remedy:
    """The basis `spec`. It is None if the present one was not written as text, and cannot be added to."""
    return Remedy(advice, button, (("basis", spec),)) if spec else Remedy(advice)
