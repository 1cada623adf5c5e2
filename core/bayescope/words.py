"""Numbers as users type them, and counts as they read them."""

import math

_PLAIN = "0123456789+-()x"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣ"
_RAISED = str.maketrans(_PLAIN, SUPERSCRIPTS)
_LOWERED = str.maketrans(SUPERSCRIPTS, _PLAIN)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def parse_number(text: str) -> float:
    """A finite number as a user types it, or a ValueError that says why not."""
    try:
        value = float(text.replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        hint = ": write it with a decimal point and no commas" if "," in text else ""
        raise ValueError(f"“{text.strip()}” is not a finite number{hint}")
    return value


def parse_numbers(text: str) -> tuple[float, ...]:
    """Numbers separated by commas."""
    return tuple(parse_number(part) for part in text.split(","))


def numbers_text(values: tuple[float, ...]) -> str:
    """The inverse of `parse_numbers`, to six digits, or three beside an exponent."""
    return ", ".join(f"{value:.3g}" if "e" in f"{value:.6g}" else f"{value:.6g}" for value in values)


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as “1 point” or “1,200 points”."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def valid_text(text: str) -> str:
    """Text that UTF-8 can hold. A file name in another encoding reaches Python with lone surrogates in it."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def to_digits(value: float, digits: int) -> float:
    """A number rounded to so many significant digits."""
    return float(f"{value:.{digits}g}")


def short(value: float, digits: int = 3) -> str:
    """A number for a label, with a true minus sign."""
    text = f"{to_digits(value, digits) + 0.0:.{max(digits, 6)}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def superscript(text: str) -> str:
    """With digits and signs raised."""
    return text.translate(_RAISED)


def from_superscript(text: str) -> str:
    """The inverse of `superscript`."""
    return text.translate(_LOWERED)


def subscript(text: str) -> str:
    """With digits lowered."""
    return text.translate(_SUBSCRIPTS)
