"""Numbers as users type them, and counts as they read them."""

import math


def parse_number(text: str) -> float:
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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def valid_text(text: str) -> str:
    """Text that UTF-8 can hold. A file name in another encoding reaches Python with lone surrogates in it."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
