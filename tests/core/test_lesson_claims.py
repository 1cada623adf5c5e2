"""The numbers and the claims in the lessons' captions, each against the scene that it is said of."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from bayescope.data.points import NO_POINTS
from bayescope.scene.marks import Text
from bayescope.scene.views import scene
from bayescope.study.active_learning import ask, best_next, has_better_than_next, target_reached
from bayescope.study.fit import Fit
from bayescope.study.handover import handed_over
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to
from bayescope.study.study import Batch
from tests.core.lesson_scenes import scenes_of


def saying(name, words):
    """The one scene of a lesson whose caption has these words."""
    (study,) = (study for text, study in scenes_of(name) if words in text)
    return study


def belief(study, model=None, step=None):
    """That of the scene, or of another model or step on its points."""
    plain = replace(study, captions=(), model=model or study.model)
    return Fit(go_to(plain, study.step if step is None else step)).belief()


def words_on(study):
    """The titles, the legends and the notes of the scene."""
    panels = scene(Fit(study))
    marks = [mark for panel in panels for mark in panel.marks]
    texts = [mark.text if isinstance(mark, Text) else mark.label for mark in marks]
    return " | ".join([*(panel.title for panel in panels), *texts])


def width(distribution):
    return np.ptp(distribution.interval())


def newest(study):
    return tuple(study.points[study.step - 1][:2])


@pytest.mark.parametrize(
    ("name", "said", "shown"),
    [
        ("coin", "Six heads in nine", "6 of 9"),
        ("coin", "a probability of 83%", "P(θ > 0.5) = 83%"),
        ("coin", "0.48 to 0.85", "0.48 to 0.85"),
        ("coin", "the Beta's first number", "Beta(a, b)"),
        ("diagnosis", "only 1.8%", "1.8%"),
        ("diagnosis", "makes it 67%", "67%"),
        ("diagnosis", "gives 24%", "24%"),
        ("diagnosis", "at 85%", "85%"),
        ("diagnosis", "back to 38%", "38%"),
        ("diagnosis", "positive: 92%", "ill: 91.7%"),
        ("diagnosis", "make it 99.5%", "ill: 99.5%"),
        ("rate", "3 deaths in 14 corps", "3 events, exposure 14"),
        ("rate", "Gamma's shape", "Gamma(shape, rate)"),
        ("rate", "0.70, give or take 0.1", "0.61 to 0.8"),
        ("mean", "484 g", "484.2"),
        ("mean", "falls to 75%", "P(θ < 500) = 75%"),
        ("mean", "almost surely underweight", "P(θ < 500) = 99.6"),
        ("a-b", "A sold 7 and B sold 3", "A: 7 of 50;  B: 3 of 50"),
        ("a-b", "nearly caught up", "A: 13 of 100;  B: 12 of 100"),
        ("a-b", "probably better: 88%", "88%"),
        ("a-b", "almost surely better", "99.5"),
        ("active", "equally wide nearly everywhere", "No clear peak"),
        ("occam", "The line leads", "Line: 55%"),
        ("occam", "ahead, at 80%", "Line: 80%"),
        ("occam", "parabola catches up", "Parabola: 43%"),
        ("occam", "has taken over", "Parabola: 95%"),
        ("occam", "ends at 97%", "Parabola: 97%"),
        ("nile", "evidence: −650", "log evidence: −649."),
        ("nile", "lower: −665", "log evidence: −664.5"),
        ("co2", "359 ppm, give or take 11", "2000-01-15: 358.9 ± 11"),
        ("co2", "376, give or take 2", "2000-01-15: 375.54 ± 1.93"),
        ("logistic", "about 99% likely", "At 31: 98.8%"),
        ("outliers", "firmly on its side", "Student-t noise: 97%"),
    ],
)
def test_a_number_in_a_caption_is_the_one_on_its_plots(name, said, shown):
    assert shown in words_on(saying(name, said))


def test_three_priors():
    def means(study):
        return [belief(study, model).marginal(0).mean for model in (study.model, *study.rivals)]

    assert means(saying("three-priors", "expects 20% and the believer 90%")) == approx([0.5, 0.2, 0.9])
    assert means(saying("three-priors", "a third of the way"))[1:] == approx([0.2 + 0.4 / 3, 0.9 - 0.3 / 3])
    study = saying("three-priors", "the agnostic did best")
    assert all(belief(study).log_evidence > belief(study, model).log_evidence for model in study.rivals)
    *others, dogmatist = means(saying("three-priors", "piles up at the edge"))
    assert others == approx([0.6] * 3, abs=0.03)
    assert 0.39 < dogmatist < 0.4


def test_the_horse_kicks_of_1880_were_far_more_than_predicted():
    study = saying("rate", "1880 brings 18 deaths")
    assert (1874 + study.step, newest(study)[1]) == (1880, 18)
    assert 14 * belief(study, step=5).marginal(0).quantile(0.999) < 18


def test_a_and_b_are_a_toss_up_at_250_visits():
    sales = saying("a-b", "250 visits each").points.table(0, 10)[1]
    assert abs(sales[::2].sum() - sales[1::2].sum()) <= 1


def test_line():
    study = saying("line", "mostly tells about the intercept")
    shrinking = np.sqrt(np.diag(belief(study).covariance) / np.diag(belief(study, step=2).covariance))
    assert shrinking[0] < 0.85 < 0.95 < shrinking[1]
    study = saying("line", "almost stopped shrinking")
    assert belief(study).predict([0.0]).sd == approx(0.2, rel=0.04)
    assert belief(saying("line", "closed in around")).mean == approx([-0.3, 0.5], abs=0.02)


def test_one_weight():
    assert belief(saying("one-weight", "hardly moves")).mean[0] < 0.05
    assert belief(saying("one-weight", "slope at 0.95")).mean[0] == approx(0.95, abs=0.005)


def test_rbf():
    study = saying("rbf", "at x = 2.4 and 3.1")
    x = np.linspace(0, 6, 601)
    assert x[study.engine.basis.design(x)[:, study.view.weights].argmax(axis=0)] == approx([2.4, 3.1], abs=0.05)
    assert 2.4 < newest(saying("rbf", "between bumps 4 and 5"))[0] < 3.1
    study = saying("rbf", "hardly changes")
    assert belief(study).mean[4:6] == approx(belief(study, step=1).mean[4:6], abs=0.04)


def test_wrong_prior():
    def way(words, step=None):
        prior = np.array([0.4, -0.5])
        return (belief(saying("wrong-prior", words), step=step).mean - prior) / ([-0.3, 0.5] - prior)

    study = saying("wrong-prior", "worth 40 points")
    assert study.model.prior_precision[0] / study.model.noise == 40
    assert way("moves only a little").max() < 0.2
    assert way("intercept is now about half way") == approx([0.5, 0.25], abs=0.05)
    assert way("slope is half way only now")[1] == approx(0.5, abs=0.02)
    assert way("still falls short").max() < 0.85
    assert way("within ten points", step=10) == approx([1, 1], abs=0.05)


def test_active_holds_the_points_that_asking_gives():
    lesson = replace(load_lesson("active"), captions=())
    empty = replace(lesson, points=NO_POINTS, batches=(Batch("points", 0),))
    assert best_next(Fit(empty)).x == approx(np.pi)
    for step in range(11):
        fit = Fit(go_to(lesson, step))
        assert not has_better_than_next(fit)
        assert not target_reached(fit)
    assert ask(Fit(empty)).points[0][:2] == approx(lesson.points[0][:2], abs=1e-6)
    assert target_reached(Fit(saying("active", "Eleven chosen points reach the target")))
    assert saying("active", "need 34").step == 11
    assert [bool(target_reached(Fit(go_to(empty, step)))) for step in (33, 34)] == [False, True]


def test_batches():
    study = saying("batches", "all lie in the outer band")
    x, y = study.points.table(100, 120)[:2]
    low, high = belief(study).predict(x).interval()
    assert ((low < y) & (y < high)).all()
    assert belief(study).covariance[0, 1] < 0
    fit = Fit(saying("batches", "almost twice as wide"))
    middle = fit.engine.basis.features(np.array([50.5]))
    assert 1.8 < handed_over(fit).function(middle).sd[0] / fit.posterior(120).function(middle).sd[0] < 2


def test_nile():
    study = saying("nile", "is nearly full")
    held = np.cumsum(study.model.forgetting ** np.arange(1000))
    assert 0.95 * held[-1] < held[study.step - 1] < held[-1] < 7
    study = saying("nile", "not below about 800")
    (low,), _ = belief(study).predict([1899.0]).interval()
    assert (newest(study)[0], low) == approx((1898, 800), abs=5)
    assert newest(saying("nile", "1899 brings 774")) == (1899, 774)
    step = saying("nile", "only 14% of the weight").step
    assert 1 - held[step - 29] / held[step - 1] == approx(0.14, abs=0.005)
    study = saying("nile", "ends at 839, close to the average of 850")
    assert (belief(study).mean[0], study.points.table(28, 100)[1].mean()) == approx((839, 850), abs=0.5)
    assert belief(saying("nile", "sticks at 919")).mean[0] == approx(919, abs=0.5)


def test_co2():
    study = saying("co2", "give or take 11")
    assert width(belief(study).predict(["2000-01-15"])) / 2 == approx(11, abs=0.5)
    study = saying("co2", "give or take 2. The real value will be 369")
    assert width(belief(study).predict(["2000-01-15"])) / 2 == approx(2, abs=0.5)
    x, y = study.points.table()[:2]
    assert y[x == study.view.at[0]] == approx([369], abs=0.5)


def test_logistic():
    def slope(words):
        return belief(saying("logistic", words)).marginal(1)

    assert newest(saying("logistic", "Damage at 75")) == (75, 1)
    assert 0.8 < slope("Most curves now fall").cdf(0) < 0.9
    assert slope("no sign of a trend").cdf(0) == approx(0.5, abs=0.15)
    assert slope("almost surely below 0").cdf(0) > 0.99
    low, middle, high = slope("towards steep slopes").quantile([0.025, 0.5, 0.975])
    assert middle - low > 1.3 * (high - middle)


def test_counts():
    slope = belief(saying("counts", "by about 1.3")).mean[1]
    assert (slope, np.exp(slope)) == approx((0.3, 1.3), abs=0.05)


def test_outliers():
    def slopes(words):
        study = saying("outliers", words)
        return [belief(study, model).mean[1] for model in (study.model, *study.rivals)]

    student, gaussian = slopes("nearly the same line")
    assert student == approx(gaussian, abs=0.02)
    assert slopes("swings towards it") == approx([student, student / 3], abs=0.08)
    assert slopes("stays put")[0] == approx(student, abs=0.08)


def test_the_evidence_of_the_process_favours_its_length():
    right, short, long = (belief(saying("gp", words)) for words in ("has gathered", "too short", "too long"))
    assert right.log_evidence > max(short.log_evidence, long.log_evidence) + 3


def test_calibration():
    study = saying("calibration", "narrowed only a little")
    six, twelve = (width(belief(study, step=step).invert(0.55)) for step in (6, 12))
    assert 0.75 * six < twelve < six
    replicates = saying("calibration", "more than the last six standards").view.questions.replicates
    assert twelve - width(belief(study).invert(0.55, replicates)) > six - twelve
