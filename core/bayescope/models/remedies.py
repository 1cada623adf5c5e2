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
    give : tuple of (str, str or bool or None)
        Keywords of `fit`, or options of the command line, with their values. None stands for one of the user's own.
    omit : tuple of str
        Those that may have stated what is to go.
    """

    advice: str
    button: str | None = None
    give: tuple[tuple[str, str | bool | None], ...] = ()
    omit: tuple[str, ...] = ()

    def worded(self, interface: Interface) -> str:
        """The advice, with the options or the keywords that follow it."""
        if interface == "window" or not (self.give or self.omit):
            return self.advice
        spell = _option if interface == "command" else _keyword
        if self.omit:
            *others, last = (spell(name, None) for name in self.omit)
            named = f"any {', '.join(others)} or {last}" if others else last
            return f"{self.advice} (leave out {named})"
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
OWN_SDS = Remedy("transform y, or give each point its own sd", give=(("sd", None),))
LOG_Y = Remedy("fit its logarithm", "Use log y", (("log_y", True),))
LOG_LOG = Remedy("fit on log–log axes", "Use log–log", (("x_as", "log(x)"), ("log_y", True)))
AUTOMATIC_PRIOR = Remedy(
    "check its units, or use the automatic prior",
    "Use the automatic prior",
    omit=("prior_mean", "prior_sd", "prior_precision"),
)


def learned_noise(*stated_by: str) -> Remedy:
    """In place of the noise that one of these keywords states."""
    return Remedy("let the noise be learned", "Learn the noise", omit=stated_by)


def other_basis(advice: str, button: str, spec: str | None) -> Remedy:
    """The basis `spec`. It is None if the present one was not written as text, and cannot be added to."""
    return Remedy(advice, button, (("basis", spec),)) if spec else Remedy(advice)
