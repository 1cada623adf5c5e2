"""Undo, by swapping one frozen study for another."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtGui import QUndoCommand

from bayescope.study.stepping import go_to
from bayescope.study.study import Study

_NEVER_MERGES = -1
_MAY_MERGE = 1


class Version(NamedTuple):
    """A study, and the token of the document that it belongs to."""

    study: Study
    document: object


class Swap(QUndoCommand):
    """One entry in the history: two studies, which share all the points that the edit left alone.

    Parameters
    ----------
    swap
        Is called with the version to leave and the version to show.
    gesture
        Edits that follow one another with the same gesture merge into one entry. None never merges.
    began_ready
        Whether the study before the edit was already fitted.
    """

    def __init__(
        self,
        label: str,
        before: Version,
        after: Version,
        swap: Callable[[Version, Version], None],
        gesture: Hashable | None,
        began_ready: bool,
    ) -> None:
        super().__init__(label)
        self.before = before
        self.after = after
        self.gesture = gesture
        self.began_ready = began_ready
        self._swap = swap

    def id(self) -> int:
        return _NEVER_MERGES if self.gesture is None else _MAY_MERGE

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Swap) or other.gesture != self.gesture:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self._swap(self.before, self.after)

    def undo(self) -> None:
        self._swap(self.after, self.before)


def carry_over(old: Study, new: Study, now: Study) -> Study:
    """`new`, with the steps and view options that led from `old` to `now`, which are no part of any edit."""
    if now is old:
        return new
    edited = {name: value for name, value in vars(new.view).items() if value != getattr(old.view, name)}
    view = replace(now.view, **edited)
    steps_since = now.step - old.step
    moved = go_to(new, new.step + steps_since, view.beat)
    return replace(moved, view=replace(view, beat=moved.view.beat))
