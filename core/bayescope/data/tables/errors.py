"""How reading a table fails, and how a user's text is quoted in messages."""

from collections.abc import Iterable

NO_ROWS = "The table has no data rows."
MOST_CHOICES = 6
"""A question about a column offers no more."""


class TableError(ValueError):
    """The source holds no table that can be read as asked."""


class AmbiguityError(TableError):
    """The source can be read in several ways, and an option must settle which.

    Attributes
    ----------
    question : str
        What is in doubt, without the advice that the full message adds for the command line.
    option : str
        The field of `ReadOptions` that settles it.
    choices : tuple of str
        The values of that field to choose from.
    """

    def __init__(self, question: str, option: str, choices: Iterable[str]) -> None:
        self.question = question
        self.option = option
        self.choices = tuple(choices)
        flag = "--" + option.replace("_", "-")
        arguments = (choice if choice.isalnum() else f"'{choice}'" for choice in self.choices)
        alternatives = " or ".join(f"{flag} {argument}" for argument in arguments)
        super().__init__(f"{question} Choose with {alternatives}.")


class FileChanged(TableError):
    """A followed file was truncated, replaced or removed."""


def quoted(text: str, limit: int = 40) -> str:
    """A user's text in quotes, made printable and cut to `limit` characters."""
    text = "".join(char if char.isprintable() else " " for char in text.strip()[: limit + 1])
    return f"'{text}'" if len(text) <= limit else f"'{text[:limit]}…'"


def listed(names: Iterable[str], limit: int = 12) -> str:
    """The first `limit` names, quoted and joined by commas, and a count of the rest."""
    every = [quoted(name) for name in names]
    text = ", ".join(every[:limit])
    if len(every) > limit:
        text += f" and {len(every) - limit} more"
    return text
