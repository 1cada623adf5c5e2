"""The seeded walk on a user's own tables, where transforms, steps, inputs, questions and checks meet."""

import os
import random

import numpy as np
import pandas as pd
import pytest

from bayescope.export.report import report_html
from bayescope.progress import unwatched
from bayescope.scene.context import ViewState
from bayescope.study.storage import load_study, save_study
from tests.gui.test_random_walk import Walk, check_against_a_fresh_fit

COLUMNS = [["load"], ["when"], ["load", "heat", "line"], ["when", "line"]]
TYPED = {
    "x as": ["x^2", "1/x", "log10(x)", "-x", "sin(x)", "log(x-5)", "("],
    "Step at": ["5", "2026-02-10", "", "1e9", "2, 7"],
    "Half-life": ["3", "20d", "0.001", "1s", "0"],
    "Held heat, typed": ["300", "-1e6", "warm"],
    "Held load, typed": ["2", "0", "1e4"],
}
CHOICES = ["Axes", "Axes", "Fading", "Plot along", "Held line"]
REMEDIES = ["Use Student-t", "Add the step", "Use log y", "Use log–log", "Learn the noise", "Hide"]
LEVELS = ["8", "25", "0.5", "0", "-3", "1e6", ""]


def frame(seed, count):
    rng = np.random.default_rng(seed)
    load = np.sort(rng.uniform(1, 10, count))
    heat = rng.normal(400, 50, count)
    line = rng.choice(["a", "b", "c"], count)
    wear = (load**1.3 + heat / 200 + (line == "b")) * rng.lognormal(0, 0.1, count) + 30 * (rng.random(count) < 0.05)
    when = (pd.Timestamp("2026-01-01") + pd.to_timedelta(load * 9, "D")).floor("min")
    return pd.DataFrame({"load": load, "when": when, "heat": heat, "line": line, "wear": wear})


class TableWalk(Walk):
    def type(self):
        if self.rng.random() < 0.5 and (name := self.visible(TYPED)):
            self.user.type(name, self.rng.choice(TYPED[name]))
        else:
            super().type()

    def choose(self):
        if self.rng.random() < 0.6 and (name := self.visible(CHOICES)):
            box = self.user.control(name)
            self.user.choose(name, box.itemData(self.rng.randrange(box.count())))
        else:
            super().choose()

    def push(self):
        if name := self.visible(REMEDIES):
            self.user.push(name)
        else:
            super().push()

    def hover(self):
        self.user.press("Esc", self.rng.choice("YL"))
        if name := self.visible(["Reading", "Limit"]):
            self.user.type(name, self.rng.choice(LEVELS))

    def point_table(self):
        own = self.user.study.columns.y == "wear" and not self.user.study.columns.counts
        return frame(self.rng.randrange(99), 8).to_csv(index=False) if own else super().point_table()


@pytest.mark.parametrize("inputs", COLUMNS, ids="-".join)
def test_a_walk_raises_nothing_and_ends_in_a_study_that_is_saved_and_reported(start, home, inputs):
    rng = random.Random(f"{os.environ.get('BAYESCOPE_WALK_SEED', '0')}{inputs}")
    frame(0, 60).to_csv(home / "wear.csv", index=False)
    user = start(home / "wear.csv", "--y", "wear", *(f"--x={name}" for name in inputs))
    walk = TableWalk(user, rng)
    for _ in range(int(os.environ.get("BAYESCOPE_WALK", "300")) // 150):
        for _ in range(50):
            walk.step()
            check_against_a_fresh_fit(user)
        save_study(user.study, home / "walk.bayescope")
        loaded = load_study(home / "walk.bayescope")
        assert (loaded.model, loaded.columns, loaded.view) == (user.study.model, user.study.columns, user.study.view)
        assert "Model and prior" in report_html(user.session.fit, ViewState(), unwatched)
