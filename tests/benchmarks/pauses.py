"""The longest pause of the event loop on a million points: in single deeds, and on random walks.

BAYESCOPE_WALK is the number of actions under each kind of model, and BAYESCOPE_WALK_SEED chooses other walks.
"""

import os
import random
import tempfile
import time
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from bayescope.data.tables import ReadOptions
from bayescope.progress import unwatched
from bayescope.scene.views import pages_for
from bayescope.study import truth
from bayescope.study.verdict import reveal
from bayescope_gui.app.launch import import_ahead
from bayescope_gui.documents.documents import prepared
from tests.benchmarks.heartbeat import Heartbeat
from tests.benchmarks.large_studies import KINDS, MILLION, curve, generated
from tests.benchmarks.stage import stage
from tests.benchmarks.timing import duration
from tests.gui.user import LEFT, wait_until
from tests.gui.walker import HastyUser, Walker

ACTIONS = int(os.environ.get("BAYESCOPE_WALK", "10"))
SEED = os.environ.get("BAYESCOPE_WALK_SEED", "0")
PATIENCE = 1.0
"""Seconds for which a fit is waited for. The next deed then meets it running."""


def idle(seconds, until=lambda: False):
    deadline = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > deadline or until())


class ImpatientUser(HastyUser):
    def settle(self):
        idle(PATIENCE, self._is_shown)
        self.take_keys()


@cache
def kind(name):
    return KINDS[name]()


@cache
def table_text():
    x, y = curve().points.table()[:2].round(5).tolist()
    return "x,y\n" + "".join(map("{},{}\n".format, x, y))


def on(name, **view):
    return lambda: kind(name).showing(**view)


def keys(*names):
    return lambda user: user.press(*names)


def menus(*names):
    return lambda user: [user.menu(name) for name in names]


def choice(name, key):
    return lambda user: user.choose(name, key)


def in_table(*names, push=()):
    def deed(user):
        user.menu("points")
        user.window.points.table.selectRow(5)
        user.press(*names)
        for button in push:
            user.push(button)
            wait_until(lambda: not user.session.editor.busy)

    return deed


def click_header(user):
    user.menu("points")
    QTest.mouseClick(user.window.points.table.horizontalHeader().viewport(), LEFT, pos=QPoint(20, 8))


def dialog(name, seconds=0.0):
    def deed(user):
        user.menu(name)
        idle(seconds)
        user.dialog().reject()

    return deed


def copy_figure(user):
    user.window.commands["copy"].trigger()
    idle(2, lambda: user.message)


def ask_during_refit(user):
    user.session.edit("Basis", lambda study: replace(study, model=replace(study.model, basis="rbf:60")))
    user.press("N")


def click_beyond(user):
    user.click("prediction", 10.3, 8.5)
    user.press("Ctrl+Z", "Ctrl+Y")


def type_in_cell(user):
    user.menu("points")
    model = user.window.points.model
    model.setData(model.index(MILLION // 2, 1), "40")


def step_on_every_page(user):
    for page in pages_for(user.study):
        user.session.view(page=page)
        user.settle()
        user.press("Left")
        wait_until(lambda: user.session.fit.ready)
        user.settle()


def save(user):
    with tempfile.TemporaryDirectory() as folder:
        user.window.documents._save_to(Path(folder) / "large.bayescope", lambda: None)
        wait_until(lambda: not user.window.documents.saver.worker.busy)


def open_table(user, as_batch=False):
    user.window.importer.paste(as_batch, table_text())
    idle(0.5)
    user.accept_preview()
    wait_until(lambda: not user.window.documents.loader.busy)


def follow_file(user):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.csv"
        path.write_text(table_text())
        importer = user.window.importer
        importer.load(path, path.name, ReadOptions())
        wait_until(lambda: importer.can_follow)
        importer.follow(True)
        wait_until(importer.following._timer.isActive)
        importer.follow(False)


def judged():
    return reveal(replace(kind("generator"), generator=truth.quiz(kind("generator"), 1).generator).showing(quiz=True))


DEEDS = {
    "Ctrl+A in the table": (on("line"), in_table("Ctrl+A", "Ctrl+C")),
    "Click on the table's header": (on("line"), click_header),
    "Select to the end, Remove, Restore": (on("line"), in_table("Ctrl+Shift+End", push=["Remove", "Restore"])),
    "Select to the end, As batch": (on("line"), in_table("Ctrl+Shift+End", push=["As batch"])),
    "Type in a cell": (on("line"), type_in_cell),
    "Copy figure on History with forgetting": (on("forgetting", page="history"), copy_figure),
    "Close Export during its preview": (on("forgetting", page="history"), dialog("export", 1.0)),
    "Open Export, 500 captions": (on("500 captions"), dialog("export")),
    "Close the gallery at once": (on("line"), dialog("gallery", 0.05)),
    "Ask here during a refit": (on("line"), ask_during_refit),
    "Means and sds only, 2,000 batches": (on("2,000 batches", handover=True, by_batch=True), keys("Left", "Left")),
    "Click beyond the data, undo, redo": (on("line"), click_beyond),
    "Click beyond the data, 6 inputs": (on("6 inputs"), click_beyond),
    "Change the family": (on("counts"), choice("Family", "gaussian")),
    "Change the axes": (on("line"), choice("Axes", "log-log")),
    "Shuffle, Tune, Use as prior": (on("line"), menus("shuffle", "tune", "prior")),
    "Summary, and copying it": (on("forgetting"), menus("summary", "text")),
    "Open a table": (partial(curve, 5), open_table),
    "Add it as a batch": (on("line"), partial(open_table, as_batch=True)),
    "Follow it as a file": (partial(curve, 5), follow_file),
    "Change the generator": (on("generator"), lambda user: user.type("Seed", "5")),
    "Save": (on("line"), save),
    "Jump to a million generated counts": (partial(generated, "counts", 5), lambda user: user.session.go_to(MILLION)),
    "Hide a truth, yes or no": (on("yes or no"), menus("quiz")),
    "The game's verdict": (judged, keys("R", "R")),
    "List of 500 captions": (on("500 captions"), keys("Ctrl+K", "Left", "Ctrl+Left")),
    "Step back, 200 weights": (on("200 weights"), keys("Left", "Left")),
    **{
        f"A step on every page, {family}, {count:,} points, {basis}": (
            partial(curve, count, basis=basis, family=family),
            step_on_every_page,
        )
        for family in ("gaussian", "binomial", "poisson", "student:4")
        for count, basis in ((MILLION, "poly:1"), (1000, "rbf:199"))
    },
}
"""Each with what gives its study."""


def begin(user, study):
    """On a calm window without docks, and with the study fitted."""
    window = user.window
    window.appearance.present(False)
    user.session.close()
    window.checking.close()
    for title in ("Points", "Captions"):
        window.docks[title].hide()
    window.documents.begin(prepared(study, unwatched))
    user.board.setFocus()
    user.settle()


def row(work, pause, remark=""):
    return work, duration(pause.wall), "at most 100 ms", f"{duration(pause.cpu)} of it at work{remark}"


def measure(user, heartbeat, name):
    make, deed = DEEDS[name]
    table_text()
    begin(user, make())
    return heartbeat.longest_during(lambda: (deed(user), user.settle(), idle(0.3)))


def walk(user, heartbeat, name):
    """The pause of each deed, with its description."""
    begin(user, KINDS[name]())
    walker = Walker(user, random.Random(f"{SEED} {name}"))
    pauses = []
    for _ in range(ACTIONS):
        pauses.append((heartbeat.longest_during(walker.step), walker.deeds[-1]))
    return pauses


def run():
    with stage(ImpatientUser) as user:
        heartbeat = Heartbeat()
        yield row("Importing SciPy", heartbeat.longest_during(lambda: (import_ahead(), idle(2))))
        for name in DEEDS:
            yield row(name, measure(user, heartbeat, name))
        kind.cache_clear()
        for name in KINDS:
            pause, deed = max(walk(user, heartbeat, name))
            yield row(f"{ACTIONS} random deeds: {name}", pause, f"; {deed}")
