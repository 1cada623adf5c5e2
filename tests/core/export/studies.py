"""Studies of every kind, and awkward words to put in them."""

from dataclasses import replace

import numpy as np

from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.study.captions import retaken
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.rows import Rows
from bayescope.study.sources import add_batch, from_belief, from_rows
from bayescope.study.stepping import go_to
from bayescope.study.study import Caption
from bayescope.study.view import View, Zoom

AWKWARD = ["$5 <b> & 50%_x", "=SUM(A1)", "温度", 'it\'s "$a^2$" \\$', "two\nlines"]


def lesson(name, step=None):
    """A lesson at a step, by default its last."""
    study = load_lesson(name)
    return go_to(study, study.points.count if step is None else step)


def rows(count=30, columns=None, shift=0.0, name="data"):
    """Noisy points along a line, with x from `shift` to `shift` + 10."""
    columns = columns or Columns()
    rng = np.random.default_rng([count, int(shift)])
    x = np.sort(rng.uniform(0, 10, count))
    y = 2 + 0.5 * x + rng.normal(0, 0.3, count)
    return Rows(name, columns, x + shift, y, rng.uniform(0.2, 0.4, count) if columns.known_sd else None)


def table(count=30, model=None, shift=0.0, **columns):
    """A study of `rows`, as if from a file."""
    return from_rows(rows(count, Columns(**columns), shift), model)


def named(words):
    """The words as both column names, the title, the credit, the caption and the name of a batch."""
    study = table(x=words, y=words)
    study = go_to(add_batch(study, rows(5, study.columns, name=words)), 35)
    return replace(study, title=words, credit=words, captions=(retaken(study, Caption(35, words)),)).showing(at=(5.0,))


def told():
    """Six points, with captions at steps 0, 2, 2 and 5. They turn the page, then zoom, and at last change the prior."""
    plain = replace(go_to(table(6, Model(prior_precision=(0.5,), noise=10.0, scaled=False)), 0), view=View())
    firm = replace(plain, model=replace(plain.model, prior_precision=(400.0,)))
    scenes = [
        (0, "At first.", plain),
        (2, "Two points.", plain.showing(zoom=(Zoom("x", (2.0, 3.0)),))),
        (2, "The same, as equations.", plain.showing(page="update")),
        (5, "A firm prior.", firm),
    ]
    captions = tuple(retaken(scene, Caption(step, text)) for step, text, scene in scenes)
    return replace(plain, title="A story", credit="By the author", captions=captions)


def continued(count=10):
    """A study that starts from a saved belief, and absorbs `count` more points."""
    return go_to(add_batch(from_belief(Fit(table()).belief(), "saved"), rows(count)), count)
