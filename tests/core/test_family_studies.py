"""Generating points of each family, and changing a study from one family to another."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import expit

from bayescope.data.generator import TRUTHS, Generator, truths_for
from bayescope.data.points import EXTRA, X, Y
from bayescope.inference.families.counts import Binomial, Poisson
from bayescope.inference.families.gaussian import KnownNoise
from bayescope.inference.families.student import Student
from bayescope.models.columns import Columns, Outcomes
from bayescope.scene.views import scene
from bayescope.study import edits, fresh, truth
from bayescope.study.active_learning import ask
from bayescope.study.batches import use_as_prior
from bayescope.study.family_change import set_family
from bayescope.study.fit import Fit
from bayescope.study.rows import Rows
from bayescope.study.sources import from_belief, from_rows
from bayescope.study.stepping import go_to
from bayescope.study.storage import load_study, save_study
from bayescope.study.study import Study

FAMILIES = ["binomial", "poisson", "student:4"]


def under(study, family):
    return set_family(study, replace(study.model, family=family))


def generated(family, **settings):
    study = under(go_to(fresh.generating(Study()), 20), family)
    return truth.set_generator(study, replace(study.generator, **settings))


@pytest.mark.parametrize(
    ("family", "size", "expected"),
    [
        (Binomial(), 1, stats.binom(1, expit(0.7))),
        (Binomial(), 30, stats.binom(30, expit(0.7))),
        (Poisson(), 2.5, stats.poisson(2.5 * np.exp(0.7))),
        (Student(KnownNoise(1.0), 2.0), 1, stats.t(2, 0.7, 0.2)),
    ],
)
def test_generated_points_have_the_distribution_of_their_family(family, size, expected):
    y = Generator("0.7", family=family, size=size).points(0, 20_000)[Y] * size
    places = expected.ppf([0.02, 0.2, 0.5, 0.8, 0.98])
    assert_allclose((y[:, None] <= places + 1e-9).mean(axis=0), expected.cdf(places), atol=0.01)


@pytest.mark.parametrize("family", FAMILIES)
def test_another_family_remakes_a_generators_points_and_going_back_restores_them(family):
    first = go_to(truth.set_generator(fresh.generating(Study()), Generator(TRUTHS["Sine"], seed=3)), 20)
    changed = under(first, family)
    assert changed.generator.truth == truths_for(changed.engine.family.link)["Sine"]
    assert np.array_equal(changed.points.table()[X], first.points.table()[X])
    assert not np.array_equal(changed.points.table()[Y], first.points.table()[Y])
    back = under(changed, "gaussian")
    assert np.array_equal(back.points.table()[:EXTRA], first.points.table()[:EXTRA])
    assert (back.frame, back.scales, back.columns) == (first.frame, first.scales, first.columns)


@pytest.mark.parametrize(("family", "size"), [("binomial", 1), ("binomial", 12), ("poisson", 0.5), ("student:4", 1)])
def test_the_posterior_finds_the_typed_truth(family, size):
    belief = Fit(go_to(generated(family, truth="0.4 - 1.5*x", size=size), 3000)).belief()
    sd = np.sqrt(belief.covariance.diagonal())
    assert (np.abs(belief.mean - [0.4, -1.5]) < 3.5 * sd).all()
    assert sd.max() < 0.1


def test_a_truth_that_would_overflow_as_a_log_rate_gives_way():
    study = truth.set_generator(generated("gaussian"), Generator("5 + 4*x", 0, 100))
    assert under(study, "poisson").points.table()[Y].max() < 100


def test_points_that_a_family_cannot_have_are_refused_by_value():
    with pytest.raises(ValueError, match=r"placed by hand cannot be read as “Counts”.*not 0\.37"):
        under(edits.add_point(generated("gaussian"), 0.0, 0.37), "poisson")


def test_trials_and_words_come_back_with_their_family():
    columns = Columns(counts=Outcomes("proportion", "tested", "cracked", "sound"))
    first = from_rows(Rows("data", columns, np.arange(3.0), np.array([0.2, 0.5, 1.0]), np.array([5.0, 8, 3])))
    as_numbers = under(under(first, "poisson"), "gaussian")
    assert as_numbers.points.table()[Y].tolist() == [1, 4, 3]
    for back in (under(as_numbers, "binomial"), under(under(first, "gaussian"), "binomial")):
        assert np.array_equal(back.points.table(), first.points.table())
        assert (back.columns.size_name, back.frame, back.scales) == ("tested", first.frame, first.scales)
    assert under(under(first, "gaussian"), "binomial").columns == columns


@pytest.mark.parametrize(("family", "size"), [("binomial", 1), ("binomial", 7), ("poisson", 3), ("student:4", 1)])
def test_a_study_reopens_as_it_was_and_so_does_one_from_its_belief(family, size, tmp_path):
    study = generated(family, size=size)
    continued = go_to(use_as_prior(Fit(go_to(study, 12))), 8)
    opened = edits.add_point(from_belief(Fit(study).belief(), "belief"), 0.5, 1.0)
    assert_allclose(Fit(continued).belief().mean, Fit(study).belief().mean)
    for one in (study, continued, opened):
        save_study(one, tmp_path / "study.bayescope")
        loaded = load_study(tmp_path / "study.bayescope")
        assert (loaded.generator, loaded.columns, loaded.frame) == (one.generator, one.columns, one.frame)
        assert_allclose(Fit(loaded).belief().mean, Fit(one).belief().mean)
        assert scene(Fit(loaded))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_quiz_keeps_the_family_and_answers_in_it(family):
    study = ask(Fit(truth.quiz(generated(family), seed=5)))
    assert study.model.family == family
    assert study.generator.family.name == study.engine.family.name
    assert study.step == 1
