"""One table of everything the user can ask for. It feeds the menus, the buttons, the keys and the help page."""

from functools import partial

from PySide6.QtGui import QKeySequence

from bayescope.inference.engine import Capability
from bayescope.scene.views import PAGES
from bayescope.study.lessons import lesson_names
from bayescope.study.stepping import retreat
from bayescope.study.verdict import reveal
from bayescope_gui.app import commands
from bayescope_gui.app.action import (
    Action,
    dock_action,
    lesson_action,
    needs,
    page_action,
    preference_action,
    summary_action,
    toss_action,
)
from bayescope_gui.dialogs.help import show_about, show_keys
from bayescope_gui.dialogs.point import ask_for_point
from bayescope_gui.panels.model import TUNE_TIP
from bayescope_gui.state.operations import back_to_lesson, next_group, reorder, tune, turn_caption, use_as_prior

_Key = QKeySequence.StandardKey
_ZOOM = 1.25
"""The factor by which one key press widens or narrows an axis."""
_PAN = 0.1
"""The share of an axis by which one key press moves it."""


def menus() -> dict[str, list[Action]]:
    """The actions, by the title of their menu. "a/b" is a submenu of a."""
    return {
        "&File": [
            Action("new", "&New…", "Begin an empty study, for data of your own", commands.new, (_Key.New,)),
            Action("open", "&Open…", "Open a table, a study or a belief", lambda w: w.importer.choose(), (_Key.Open,)),
            Action(
                "batch",
                "Add &batch…",
                "Add another file as the next batch",
                lambda w: w.importer.choose(as_batch=True),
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
                "Save the posterior, to go on from it later",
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
            Action("quit", "&Quit", "Close Bayescope", lambda w: w.window.close(), ("Ctrl+Q",), apart=True),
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
            Action(
                "add",
                "&Add point…",
                "Type a new point",
                lambda w: ask_for_point(w.session, w.window),
                ("A",),
                apart=True,
            ),
            toss_action("success", "H"),
            toss_action("failure", "T"),
            Action(
                "shuffle", "&Shuffle", "Put the points in a new order", lambda w: reorder(w.session, "shuffled"), ("S",)
            ),
            Action(
                "tune", "&Tune", TUNE_TIP, lambda w: tune(w.session), uses_study=True, applies=needs(Capability.TUNING)
            ),
            Action(
                "prior",
                "Use as pr&ior",
                "Make the present posterior the start",
                lambda w: use_as_prior(w.session),
                uses_study=True,
            ),
            Action("caption", "Captio&n…", "Write the caption of this step", commands.edit_caption, ("C",)),
            Action(
                "another caption",
                "An&other caption…",
                "Write one more caption, at this step",
                partial(commands.edit_caption, another=True),
                ("Shift+C",),
            ),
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
                lambda w: w.importer.paste(as_batch=True),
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
            summary_action("text", "As &text", "For a spreadsheet"),
            summary_action("markdown", "As &Markdown", "The summary table"),
            summary_action("latex", "As &LaTeX", "The summary table"),
        ],
        "&Step": [
            Action(
                "next", "&Next point", "Absorb the next point", lambda w: w.player.step(), ("Space", "Right", "PgDown")
            ),
            Action("back", "&Back", "Go back one step", lambda w: w.session.move(retreat), ("Left", "PgUp")),
            Action("first", "&First", "Go to the prior", lambda w: w.session.go_to(0), ("Home",)),
            Action(
                "last",
                "&Last",
                "Absorb all the data",
                lambda w: w.session.go_to(w.session.study.points.count),
                ("End",),
            ),
            Action("play", "&Play", "Play up to the next caption, or pause", lambda w: w.player.toggle(), ("P",)),
            Action(
                "next caption",
                "Next &caption",
                "Go to the next caption",
                lambda w: turn_caption(w.session, 1),
                ("Ctrl+Right",),
            ),
            Action(
                "previous caption",
                "Pre&vious caption",
                "Go to the caption before",
                lambda w: turn_caption(w.session, -1),
                ("Ctrl+Left",),
            ),
            Action(
                "ask",
                "&Ask here",
                "Take the next point where it would teach most",
                commands.ask_here,
                ("N",),
                applies=needs(Capability.FUNCTION),
                apart=True,
            ),
            Action(
                "quiz",
                "&Hide a new truth",
                "Find a hidden function by choosing where to ask",
                commands.hide_truth,
                applies=needs(Capability.FUNCTION),
            ),
            Action(
                "reveal",
                "&Reveal",
                "Show the hidden truth, and how near your guess was",
                lambda w: w.session.show(reveal(w.session.study)),
                applies=needs(Capability.FUNCTION),
            ),
        ],
        "&View": [
            *(page_action(number, name) for number, name in enumerate(PAGES, 1)),
            Action(
                "enlarge",
                "&Enlarge plot",
                "Fill the page with the plot under the pointer, or show them all again",
                lambda w: w.board.toggle_enlarged(),
                ("E",),
            ),
            dock_action("summary", "Summary", "&Summary", "Show or hide the table of estimates", "Ctrl+I", apart=True),
            dock_action("points", "Points", "&Table of points", "Show or hide the points as numbers", "Ctrl+T"),
            dock_action("captions", "Captions", "C&aptions", "Show or hide the list of captions", "Ctrl+K"),
            Action(
                "dark",
                "&Dark theme",
                "Switch between the light and the dark theme",
                lambda w: w.appearance.toggle_theme(),
                ("Ctrl+D",),
                lambda w: w.appearance.theme == "dark",
            ),
            Action(
                "present",
                "&Presenter mode",
                "Full screen, with large type and no panels",
                lambda w: w.appearance.present(not w.appearance.presenting),
                ("F5",),
                lambda w: w.appearance.presenting,
            ),
            Action(
                "threshold",
                "Thres&hold…",
                "Type a threshold, to read the probability on each side of it",
                commands.type_threshold,
                ("Q",),
                apart=True,
            ),
            Action(
                "reading",
                "&X from a reading…",
                "Type a y, to see which x gave it",
                commands.type_reading,
                ("Y",),
                applies=needs(Capability.FUNCTION),
            ),
            Action(
                "limit",
                "&When is a limit reached…",
                "Type a limit, to see the x or the date at which the curve reaches it",
                commands.type_limit,
                ("L",),
                applies=needs(Capability.FUNCTION),
            ),
            Action(
                "group",
                "Next &group",
                "Choose the next group",
                lambda w: next_group(w.session),
                ("G",),
                applies=needs(Capability.GROUPS),
            ),
            Action(
                "redraw",
                "&Redraw samples",
                "Draw other functions from the same posterior",
                lambda w: w.session.view(seed=w.session.study.view.seed + 1),
                ("R",),
                applies=needs(Capability.FUNCTION),
            ),
            Action(
                "truth",
                "Tr&uth",
                "Show or hide the truth",
                lambda w: w.session.view(truth=not w.session.study.view.truth),
                ("T", "Shift+T"),
                lambda w: w.session.study.view.truth,
            ),
            preference_action("preview", "Preview of a &click", "Show a ghost of what a click would do"),
            preference_action("motion", "&Motion", "Ease from one step to the next"),
        ],
        "&View/&Zoom": [
            Action(
                "zoom in", "Zoom &in", "Zoom in", lambda w: w.board.nudge(factor=1 / _ZOOM), (_Key.ZoomIn, "Ctrl+=")
            ),
            Action("zoom out", "Zoom &out", "Zoom out", lambda w: w.board.nudge(factor=_ZOOM), (_Key.ZoomOut,)),
            Action("left", "Pan &left", "Pan left", lambda w: w.board.nudge(across=-_PAN), ("Shift+Left",)),
            Action("right", "Pan &right", "Pan right", lambda w: w.board.nudge(across=_PAN), ("Shift+Right",)),
            Action("up", "Pan &up", "Pan up", lambda w: w.board.nudge(up=_PAN), ("Shift+Up",)),
            Action("down", "Pan &down", "Pan down", lambda w: w.board.nudge(up=-_PAN), ("Shift+Down",)),
            Action("reset", "R&eset zoom", "Return to the automatic axes", commands.reset_zoom, ("Ctrl+0",)),
        ],
        "&Lessons": [
            Action("gallery", "&All lessons…", "Choose a lesson from the gallery", commands.gallery, ("Ctrl+L",)),
            Action(
                "next lesson", "&Next lesson", "Open the lesson after this one", commands.next_lesson, ("Ctrl+Shift+L",)
            ),
            Action(
                "restore",
                "&Back to the lesson",
                "Undo the edits that have made captions false",
                lambda w: back_to_lesson(w.session),
                ("B",),
            ),
        ],
        "&Lessons/&Open": [lesson_action(name) for name in lesson_names()],
        "&Help": [
            Action(
                "keys",
                "&Keys and mouse",
                "List the keys and gestures",
                lambda w: show_keys(w.window, w.window.actions(), w.session.study.engine.capabilities),
                ("F1",),
            ),
            Action(
                "about",
                "&About Bayescope",
                "The version, and credit for this lesson",
                lambda w: show_about(w.window, w.session.study.credit),
            ),
        ],
    }
