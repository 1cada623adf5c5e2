"""Outcomes that are written as two words, and which of them counts."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, replace

from bayescope.data.tables.errors import AmbiguityError, TableError, quoted
from bayescope.data.tables.header import folded
from bayescope.data.tables.numbers import is_missing

_PAIRS = (
    "1/0 yes/no y/n true/false t/f pass/fail passed/failed heads/tails head/tail h/t success/failure success/fail "
    "successful/unsuccessful succeeded/failed positive/negative pos/neg +/- win/loss win/lose won/lost hit/miss "
    "correct/incorrect correct/wrong right/wrong present/absent on/off some/none ja/nein ja/nee oui/non si/no sí/no "
    "sì/no sim/não wahr/falsch vrai/faux verdadero/falso vero/falso waar/onwaar kopf/zahl"
)
_USUAL_PAIRS = frozenset(tuple(pair.split("/")) for pair in _PAIRS.split())
"""The word for 1 and that for 0. T is in two pairs: true beside F, and tails beside H."""
_SUCCESSES = frozenset(success for success, _ in _USUAL_PAIRS) - {"t"}
_FAILURES = frozenset(failure for _, failure in _USUAL_PAIRS) - {"t"}
USUAL_WORDS = _SUCCESSES | _FAILURES | {"t"}


def key_of(label: str) -> str:
    """A word or a group's name as it is compared: in any letter case or Unicode form, and with 1.0 the same as 1."""
    key = folded(unicodedata.normalize("NFKC", label))
    key = re.sub(r"(?<=[^\W\d]{2})\.$", "", key)  # a full stop after a word
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", key)


def are_pair(first: str, second: str) -> bool:
    """Whether two keys are a usual pair of outcomes, in either order."""
    return (first, second) in _USUAL_PAIRS or (second, first) in _USUAL_PAIRS


def is_no_word(key: str, others: Collection[str]) -> bool:
    """Whether a cell is empty or marks a missing value, as a dash does unless a plus is among the `others`."""
    return not key or (is_missing(key) and not any((other, key) in _USUAL_PAIRS for other in others))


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
        means_success = key != success and {key, success} <= _SUCCESSES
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
        open_keys = [key for key in words if key != key_of(self.failure or "")]
        paired = [key for key in open_keys if any((key, other) in _USUAL_PAIRS for other in words)]
        successes = paired or [key for key in open_keys if key in _SUCCESSES]
        if len(successes) == 1:
            return successes[0]
        if len(words) == 1 and (self.failure or set(words) <= _FAILURES):
            return ""
        names = " and ".join(map(quoted, words.values()))
        question = f"{quoted(self.column)} holds {names}, and either could count as the success."
        if len(words) == 1:
            question = f"{quoted(self.column)} holds only {names}. If that is the failure, name the success instead."
        raise AmbiguityError(question, "success", [words[key] for key in open_keys])
