"""The record of one action, and the kinds of action that come several at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QKeySequence

from bayescope.inference.engine import Capability
from bayescope.scene.views import PAGES, pages_for
from bayescope.study.lessons import lesson_card
from bayescope.study.sides import sides_of
from bayescope.study.study import Study
from bayescope_gui.app import commands
from bayescope_gui.app.workspace import Workspace
from bayescope_gui.documents.typed import after_typing
from bayescope_gui.state.operations import toss, turn_to
from bayescope_gui.state.point_fields import trial_sides

_NUMBER_KEYS = 9


@dataclass(frozen=True)
class Action:
    """One thing that the user can ask for.

    Attributes
    ----------
    name
        Its key in `Window.commands`.
    text
        What its menu shows, with & before the letter that chooses it.
    tip
        What it does, for its button and for the help page.
    checked
        For a switch, tells whether it is on.
    apart
        Whether its menu has a line above it.
    uses_study
        Whether it uses the study as it stands, and so must first take in any value that is still being typed.
    applies
        Tells whether it is on offer for a study. This may depend on the kind of model and on the columns only.
        A key that two actions share belongs to the first that applies.
    text_for
        Gives what its menu shows for a study, in place of `text`.
    """

    name: str
    text: str
    tip: str
    run: Callable[[Workspace], object]
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    checked: Callable[[Workspace], bool] | None = None
    apart: bool = False
    uses_study: bool = False
    applies: Callable[[Study], object] = lambda _: True
    text_for: Callable[[Study], str] | None = None

    def trigger(self, workspace: Workspace) -> None:
        """Run the action, as its menu item or its key does."""
        if self.uses_study:
            after_typing(workspace.window, workspace.session, lambda: self.run(workspace))
        else:
            self.run(workspace)


def needs(capability: Capability) -> Callable[[Study], bool]:
    """The `Action.applies` of an action for models with this capability."""
    return lambda study: capability in study.engine.capabilities


def toss_action(side: str, key: str) -> Action:
    """Adds one trial whose `side` is "success" or "failure". Its menu item has the data's own word."""
    return Action(
        side,
        f"Add a {side}",
        f"Add one trial that is a {side}",
        lambda w: toss(w.session, success=side == "success"),
        (key,),
        applies=trial_sides,
        text_for=lambda study: f"Add “{getattr(sides_of(study), side).replace('&', '&&')}”",
    )


def page_action(number: int, name: str) -> Action:
    """Shows a page. Its key is by its `number` among all pages, and so is the same for every model."""
    title = PAGES[name].title
    keys = (f"Ctrl+{number}",) if number <= _NUMBER_KEYS else ()
    return Action(
        f"page {name}",
        title,
        f"Show “{title}”",
        lambda w: turn_to(w.session, name),
        keys,
        applies=lambda study: name in pages_for(study),
    )


def dock_action(name: str, title: str, text: str, tip: str, key: str, apart: bool = False) -> Action:
    """Shows or hides the dock with a `title`."""
    return Action(name, text, tip, lambda w: w.docks.toggle(title), (key,), lambda w: w.docks[title].isVisible(), apart)


def lesson_action(name: str) -> Action:
    """Opens a built-in lesson."""
    return Action(
        f"lesson {name}", lesson_card(name).title, "Open this lesson", lambda w: w.documents.open_lesson(name)
    )


def preference_action(name: str, text: str, tip: str) -> Action:
    """Switches a preference that is kept between runs."""
    return Action(
        name, text, tip, lambda w: w.appearance.toggle_preference(name), checked=lambda w: w.appearance.prefers(name)
    )


def summary_action(form: commands.SummaryForm, text: str, tip: str) -> Action:
    """Copies the summary in one form."""
    return Action(form, text, tip, partial(commands.copy_summary, form=form), uses_study=True)
