"""One table of everything the user can ask for. It feeds the menus, the buttons, the keys and the help page."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from bayescope.scene.views import PAGES
from bayescope.study.lessons import lesson_names, lesson_title
from bayescope.study.stepping import previous_step
from bayescope_gui.app import commands
from bayescope_gui.dialogs.help import show_about, show_keys
from bayescope_gui.dialogs.point import ask_for_point
from bayescope_gui.documents.typed import after_typing
from bayescope_gui.panels.model import TUNE_TIP, tune
from bayescope_gui.panels.source import reorder

if TYPE_CHECKING:
    from bayescope_gui.app.window import Window

_Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    """An action with `checked` is a switch. `apart` puts a line above it in its menu.

    One that `uses_study` as it stands first takes in any value that is still being typed.
    """

    name: str
    text: str
    tip: str
    run: Callable[["Window"], object]
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    checked: Callable[["Window"], bool] | None = None
    apart: bool = False
    uses_study: bool = False

    def trigger(self, window: "Window") -> None:
        if self.uses_study:
            after_typing(window, window.session, lambda: self.run(window))
        else:
            self.run(window)


def _open_page(name: str, window: "Window") -> None:
    window.session.view(page=name)


def _open_lesson(name: str, window: "Window") -> None:
    window.documents.open_lesson(name)


def _switch(name: str, text: str, tip: str) -> Action:
    return Action(name, text, tip, lambda w: w.prefer(name, not w.prefers(name)), checked=lambda w: w.prefers(name))


def _copy_summary(form: Literal["markdown", "latex", "text"], text: str, tip: str) -> Action:
    return Action(form, text, tip, partial(commands.copy_summary, form=form), uses_study=True)


def menus() -> dict[str, list[Action]]:
    """By menu; "a/b" is a submenu of a."""
    return {
        "&File": [
            Action("new", "&New…", "Name the axes of an empty plot, for points of your own", commands.new, (_Key.New,)),
            Action("open", "&Open…", "Open a table, a study or a belief", lambda w: w.importer.choose(), (_Key.Open,)),
            Action(
                "batch",
                "Add &batch…",
                "Add another file as the next batch",
                lambda w: w.importer.choose(True),
                ("Ctrl+B",),
            ),
            Action(
                "save",
                "&Save",
                "Save the study, with its data",
                lambda w: w.documents.save(),
                (_Key.Save,),
                apart=True,
                uses_study=True,
            ),
            Action(
                "save as",
                "Save &as…",
                "Save the study under another name",
                lambda w: w.documents.save_as(),
                ("Ctrl+Shift+S",),
                uses_study=True,
            ),
            Action(
                "save belief",
                "Save be&lief…",
                "Save the posterior without its points, to go on from it later",
                lambda w: w.documents.save_belief(),
                uses_study=True,
            ),
            Action(
                "export",
                "&Export…",
                "Figures, animations, numbers or a script",
                commands.export,
                ("Ctrl+E",),
                uses_study=True,
                apart=True,
            ),
            Action("quit", "&Quit", "Close Bayescope", lambda w: w.close(), ("Ctrl+Q",), apart=True),
        ],
        "&Edit": [
            Action("undo", "&Undo", "Take back the last edit", lambda w: w.session.history.undo(), (_Key.Undo,)),
            Action(
                "redo",
                "&Redo",
                "Make the edit again",
                lambda w: w.session.history.redo(),
                (_Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
            ),
            Action("add", "&Add point…", "Type a new point", lambda w: ask_for_point(w.session, w), ("A",), apart=True),
            Action(
                "shuffle", "&Shuffle", "Put the points in a new order", lambda w: reorder(w.session, "shuffled"), ("S",)
            ),
            Action("tune", "&Tune", TUNE_TIP, lambda w: tune(w.session), uses_study=True),
            Action(
                "prior", "Use as pr&ior", "Make the present posterior the start", commands.use_as_prior, uses_study=True
            ),
            Action("caption", "Captio&n…", "Write the caption of this step", commands.edit_caption, ("C",)),
            Action(
                "paste",
                "&Paste table",
                "Open cells copied from a spreadsheet",
                lambda w: w.importer.paste(),
                (_Key.Paste,),
                apart=True,
            ),
            Action(
                "paste batch",
                "Paste as &batch",
                "Add copied cells as the next batch",
                lambda w: w.importer.paste(True),
                ("Ctrl+Shift+V",),
            ),
            Action(
                "copy",
                "&Copy figure",
                "Put the plots on the clipboard",
                commands.copy_figure,
                ("Ctrl+Shift+C",),
                uses_study=True,
            ),
        ],
        "&Edit/Copy su&mmary": [
            _copy_summary("text", "As &text", "For a spreadsheet"),
            _copy_summary("markdown", "As &Markdown", "The summary table"),
            _copy_summary("latex", "As &LaTeX", "The summary table"),
        ],
        "&Step": [
            Action(
                "next", "&Next point", "Absorb the next point", lambda w: w.player.step(), ("Space", "Right", "PgDown")
            ),
            Action(
                "back",
                "&Back",
                "Go back one step",
                lambda w: w.session.go_to(previous_step(w.session.study)),
                ("Left", "PgUp"),
            ),
            Action("first", "&First", "Go to the prior", lambda w: w.session.go_to(0), ("Home",)),
            Action(
                "last",
                "&Last",
                "Absorb all the data",
                lambda w: w.session.go_to(w.session.study.points.count),
                ("End",),
            ),
            Action("play", "&Play", "Play or pause", lambda w: w.player.toggle(), ("P",)),
            Action(
                "ask",
                "&Ask here",
                "Take the next point where it would teach most",
                commands.ask_here,
                ("N",),
                apart=True,
            ),
            Action("quiz", "&Hide a new truth", "Find a hidden function by choosing where to ask", commands.hide_truth),
            Action("reveal", "&Reveal", "Show the hidden truth", lambda w: w.session.view(quiz=False, truth=True)),
        ],
        "&View": [
            *(
                Action(
                    f"page {name}",
                    page.title,
                    f"Show “{page.title}”",
                    partial(_open_page, name),
                    (f"Ctrl+{number}",) * (number < 10),
                )
                for number, (name, page) in enumerate(PAGES.items(), 1)
            ),
            Action(
                "summary",
                "&Summary",
                "Show or hide the table of estimates and predictions",
                lambda w: w.toggle_dock("Summary"),
                ("Ctrl+I",),
                lambda w: w.docks["Summary"].isVisible(),
                apart=True,
            ),
            Action(
                "points",
                "&Table of points",
                "Show or hide the points as numbers",
                lambda w: w.toggle_dock("Points"),
                ("Ctrl+T",),
                lambda w: w.docks["Points"].isVisible(),
            ),
            Action(
                "present",
                "&Presenter mode",
                "Full screen, with large type and no panels",
                lambda w: w.present(not w.presenting),
                ("F5",),
                lambda w: w.presenting,
            ),
            Action(
                "redraw",
                "&Redraw samples",
                "Draw other functions from the same posterior",
                lambda w: w.session.view(seed=w.session.study.view.seed + 1),
                ("R",),
                apart=True,
            ),
            Action(
                "truth",
                "Tr&uth",
                "Show or hide the truth",
                lambda w: w.session.view(truth=not w.session.study.view.truth),
                ("T",),
                lambda w: w.session.study.view.truth,
            ),
            _switch("preview", "Preview of a &click", "Show a ghost of what a click would do"),
            _switch("motion", "&Motion", "Ease from one step to the next"),
        ],
        "&View/&Zoom": [
            Action("zoom in", "Zoom &in", "Zoom in", lambda w: w.board.nudge(factor=0.8), (_Key.ZoomIn, "Ctrl+=")),
            Action("zoom out", "Zoom &out", "Zoom out", lambda w: w.board.nudge(factor=1.25), (_Key.ZoomOut,)),
            Action("left", "Pan &left", "Pan left", lambda w: w.board.nudge(across=-0.1), ("Shift+Left",)),
            Action("right", "Pan &right", "Pan right", lambda w: w.board.nudge(across=0.1), ("Shift+Right",)),
            Action("up", "Pan &up", "Pan up", lambda w: w.board.nudge(up=0.1), ("Shift+Up",)),
            Action("down", "Pan &down", "Pan down", lambda w: w.board.nudge(up=-0.1), ("Shift+Down",)),
            Action(
                "reset", "R&eset zoom", "Return to the automatic axes", lambda w: w.board.viewport.reset(), ("Ctrl+0",)
            ),
        ],
        "&Lessons": [
            Action(f"lesson {name}", lesson_title(name), "Open this lesson", partial(_open_lesson, name))
            for name in lesson_names()
        ],
        "&Help": [
            Action("keys", "&Keys and mouse", "List the keys and gestures", show_keys, ("F1",)),
            Action("about", "&About Bayescope", "The version, and credit for this lesson", show_about),
        ],
    }


def install(window: "Window") -> tuple[dict[str, QAction], dict[str, QMenu]]:
    """Fill the menu bar. The actions belong to the window too, so that their keys work while the bar is hidden."""
    actions: dict[str, QAction] = {}
    made: dict[str, QMenu] = {}
    for path, entries in menus().items():
        parent, _, title = path.rpartition("/")
        menu = made[path] = (made[parent] if parent else window.menuBar()).addMenu(title)
        for entry in entries:
            action = actions[entry.name] = QAction(
                entry.text, window, statusTip=entry.tip, checkable=bool(entry.checked)
            )
            keys = [
                QKeySequence.keyBindings(key)[:1] if isinstance(key, _Key) else [QKeySequence(key)]
                for key in entry.keys
            ]
            action.setShortcuts(list({key.toString(): key for group in keys for key in group}.values()))
            action.triggered.connect(lambda *_, entry=entry: entry.trigger(window))
            if entry.checked:
                menu.aboutToShow.connect(
                    lambda action=action, checked=entry.checked: action.setChecked(checked(window))
                )
            if entry.apart:
                menu.addSeparator()
            menu.addAction(action)
            window.addAction(action)
    return actions, made
