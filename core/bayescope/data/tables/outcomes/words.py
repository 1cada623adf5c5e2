"""Outcomes that are written as two words, and which of them counts."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bayescope.data.tables.errors import AmbiguityError, TableError, quoted
from bayescope.data.tables.numbers import is_missing
from bayescope.models.labels import SUCCESSES, USUAL_PAIRS, key_of, usual_success


def are_pair(first: str, second: str) -> bool:
    """Whether two keys are a usual pair of outcomes, in either order."""
    return (first, second) in USUAL_PAIRS or (second, first) in USUAL_PAIRS


def is_no_word(key: str, others: Collection[str]) -> bool:
    """Whether a cell is empty or marks a missing value, as a dash does unless a plus is among the `others`."""
    return not key or (is_missing(key) and not any((other, key) in USUAL_PAIRS for other in others))


@dataclass(frozen=True)
class Words:
    """The words of one column so far.

    Attributes
    ----------
    column : str
        Its name.
    success, failure : str or None
        As far as they are given or settled.
    seen : tuple of str
        The words of the rows, as first written.
    """

    column: str
    success: str | None
    failure: str | None
    seen: tuple[str, ...] = ()

    @property
    def keys(self) -> set[str]:
        """Those of every word that is given or seen."""
        return {key_of(word) for word in (self.success, self.failure, *self.seen) if word}

    def including(self, word: str, line: int) -> "Words":
        """With the word of a row. Raises `TableError` if it is a third one."""
        key = key_of(word)
        if key in map(key_of, self.seen):
            return self
        grown = replace(self, seen=(*self.seen, word))
        start = f"Line {line}: {quoted(word)} in {quoted(self.column)}"
        if len(grown.keys) > 2:
            if len(self.seen) == 1 and self.success and not self.failure:
                first = quoted(self.seen[0])
                raise TableError(f"{start} and {first} above it both differ from the success, {quoted(self.success)}.")
            first, second = self.seen if len(self.seen) == 2 else (self.success or self.seen[0], self._other())
            raise TableError(
                f"{start} is a third word, after {quoted(first)} and {quoted(second)}. A proportion has two outcomes."
            )
        success = key_of(self.success or "")
        means_success = key != success and {key, success} <= SUCCESSES
        if means_success and not self.failure and success not in map(key_of, self.seen):
            raise TableError(f"{start} would count as a failure, since the success is {quoted(self.success or '')}.")
        return grown

    def _other(self) -> str:
        return self.failure or self.seen[0]

    def settled(self) -> "Words":
        """With each word that was seen as the success or the failure.

        Raises
        ------
        AmbiguityError
            If the words do not show which counts.
        """
        if not self.seen:
            return self
        words = {key_of(word): word for word in (self.success, self.failure, *self.seen) if word}
        success = key_of(self.success) if self.success else self._usual_success(words)
        failure = next((word for key, word in words.items() if key != success), None)
        return replace(self, success=words.get(success), failure=failure)

    def _usual_success(self, words: dict[str, str]) -> str:
        """The key of the success, or "" if there is only a failure so far."""
        failure = key_of(self.failure or "")
        if (success := usual_success(words, failure)) is not None:
            return success
        names = " and ".join(map(quoted, words.values()))
        question = f"{quoted(self.column)} holds {names}, and either could count as the success."
        if len(words) == 1:
            question = f"{quoted(self.column)} holds only {names}. If that is the failure, name the success instead."
        raise AmbiguityError(question, "success", [word for key, word in words.items() if key != failure])
