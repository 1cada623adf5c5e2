"""The marks of the views of one quantity, against textbook answers and in extreme cases."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from bayescope.export.job import export
from bayescope.export.request import Request
from bayescope.progress import unwatched
from bayescope.scene.context import ViewState
from bayescope.scene.marks import Band, Curve, Dots, Gesture, Role, Text
from bayescope.scene.narration import caption
from bayescope.scene.quantity.prior import stacked_steps
from bayescope.scene.views import VIEWS, page_of, pages_for, scene
from bayescope.study import edits
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.stepping import go_to
from bayescope.study.view import QUANTITY_LINK, Threshold
from tests.core.quantity_studies import CASES, TOSSES, generated, study_of


def panel_of(study, view, view_state=None):
    (panel,) = scene(Fit(study), [view], view_state)
    return panel


def labelled(panel, start):
    (mark,) = [mark for mark in panel.legend if mark.label.startswith(start)]
    return mark


def marks_of(panel, kind, role=None):
    return [mark for mark in panel.marks if isinstance(mark, kind) and role in (None, mark.role)]


def words_of(panel):
    return [text.text for text in marks_of(panel, Text)]


def heights_of(bars):
    return (bars.high - bars.low)[1::4]


def test_the_main_view_shows_before_likelihood_and_after():
    panel = panel_of(CASES["coin"](), "belief")
    before = labelled(panel, "before")
    after = labelled(panel, "after")
    likelihood = labelled(panel, "likelihood of Heads (scaled)")
    assert_allclose(before.y, stats.beta(6, 4).pdf(before.x))
    assert_allclose(after.y, stats.beta(7, 4).pdf(after.x))
    assert_allclose(likelihood.y / likelihood.y.max(), likelihood.x)
    assert panel.x.link == QUANTITY_LINK


@pytest.mark.parametrize("level", [0.5, 0.89])
def test_intervals_are_at_the_views_level_and_say_so(level):
    fit = Fit(CASES["coin"]())
    scene(fit)
    fit = fit.follow(fit.study.showing(level=level))
    belief, interval = scene(fit, ["belief", "interval"])
    ends = stats.beta(7, 4).interval(level)
    assert_allclose(labelled(belief, f"{level:.0%} sure: ").x[[0, -1]], ends)
    band = labelled(interval, f"{level:.0%}")
    assert_allclose([band.low[-1], band.high[-1]], ends)


def test_the_history_of_a_regression_follows_the_level_too():
    fit = Fit(go_to(load_lesson("line"), 5))
    wide = labelled(scene(fit, ["weights"])[0], "95%")
    narrow = labelled(scene(fit.follow(fit.study.showing(level=0.5)), ["weights"])[0], "50%")
    ratio = stats.norm.ppf(0.75) / stats.norm.ppf(0.975)
    assert_allclose(narrow.high - narrow.low, ratio * (wide.high - wide.low), rtol=0.03)


@pytest.mark.parametrize("quantity", ["proportion", "rate", "mean"])
def test_the_axis_holds_still_over_the_first_steps(quantity):
    study = generated(quantity, 0)
    assert len({panel_of(go_to(study, step), "belief").x.span for step in range(6)}) == 1


def test_the_axis_closes_in_seldom_and_always_holds_the_posterior():
    study = CASES["many"]()
    spans = []
    for step in np.geomspace(1, study.step, 120).astype(int).tolist():
        successes = study.points.table(0, step)[1].sum()
        lower, upper = stats.beta(1 + successes, 1 + step - successes).interval(0.99)
        low, high = panel_of(go_to(study, step), "belief").x.span
        assert low < lower < upper < high
        spans.append((low, high))
    assert len(set(spans)) <= 5


@pytest.mark.parametrize(
    "case", ["jeffreys", "rare", "ten million", "no success", "many", "against the edge", "weak rate", "weak mean"]
)
def test_an_extreme_posterior_is_wide_and_tall_enough_to_read(case):
    panel = panel_of(CASES[case](), "belief")
    after = labelled(panel, "after")
    assert np.ptp(labelled(panel, "95%").x) > 0.05 * np.ptp(panel.x.span)
    assert 0.2 < after.y.max() / panel.y.span[1] < 1
    assert np.trapezoid(after.y, after.x) == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("case", CASES)
def test_every_view_can_be_drawn_at_every_stage(case):
    study = CASES[case]().showing(thresholds=(Threshold(QUANTITY_LINK, 0.4),))
    for step in {0, min(1, study.step), study.step}:
        for panel in scene(Fit(go_to(study, step)), list(VIEWS)):
            assert all(-np.inf < axis.span[0] < axis.span[1] < np.inf for axis in (panel.x, panel.y))
            assert all(np.isfinite([band.x, band.low, band.high]).all() for band in marks_of(panel, Band))
            assert not any(np.isinf(curve.y).any() for curve in marks_of(panel, Curve))
            words = " ".join([panel.title, *words_of(panel), *(mark.label for mark in panel.legend)])
            assert not {"nan", "nan%", "inf", "−inf", "weight", "squares"} & set(words.split())


def test_the_picture_shows_why_a_prior_of_zero_stays_zero():
    panel = panel_of(CASES["zero"](), "belief")
    shade = labelled(panel, "prior is 0")
    after = labelled(panel, "after")
    assert_allclose(shade.x[::2], [0, 0.1, 0.5, 1])
    assert not after.y[after.x > 0.5].any()
    assert labelled(panel, "likelihood").y[-1] > 0
    assert words_of(panel) == ["The data points to 0.67, but 0 × any likelihood is 0"]


def test_a_step_that_the_prior_rules_out_says_so_and_has_no_posterior():
    study = CASES["ruled out"]()
    panel = panel_of(study, "belief")
    assert "rules these outcomes out" in words_of(panel)[-1]
    assert not marks_of(panel, Band, Role.AFTER)
    assert words_of(panel_of(study, "priors")) == ["Ruled out by these outcomes: 2 hypotheses"]


def test_hypotheses_are_bars_and_a_table():
    study = go_to(CASES["diagnosis"](), 1)
    ill = 0.001 * 0.95 / (0.001 * 0.95 + 0.999 * 0.05)
    panel = panel_of(study, "belief")
    assert_allclose(heights_of(labelled(panel, "before")), [0.999, 0.001])
    assert_allclose(heights_of(labelled(panel, "after")), [1 - ill, ill])
    assert words_of(panel) == ["98.1%", "1.9%", "99.9%", "0.1%"]
    assert words_of(panel_of(study, "arithmetic"))[10:15] == ["0.95", "0.001", "0.95", "0.00095", "0.0187"]
    assert labelled(panel_of(study, "interval"), "θ = 0.95").y[1] == pytest.approx(ill)


@pytest.mark.parametrize(
    ("study", "sums"),
    [
        (study_of("proportion", "beta:2,3", [1, 4], [1, 10]), ["3 4 7", "3 6 9"]),
        (study_of("rate", "gamma:2,1", [3], [0.5]), ["2 3 5", "1 0.5 1.5"]),
        (study_of("mean", "normal:0,1", [3], noise=4.0), ["1 4 5", "0 2.4 2.4"]),
    ],
)
def test_the_conjugate_sums_have_this_steps_numbers(study, sums):
    text = " ".join(words_of(panel_of(study, "arithmetic")))
    assert all(f" {numbers} + =" in text for numbers in sums)


def test_any_other_prior_says_how_it_is_updated():
    assert "multiplied" in " ".join(words_of(panel_of(CASES["zero"](), "arithmetic")))


def test_the_strip_has_the_tally_and_shows_waiting_outcomes_faintly():
    panel = panel_of(go_to(CASES["coin"](), 6), "outcomes")
    dots = marks_of(panel, Dots, Role.DATA)
    assert panel.title == "Heads: 4 of 6"
    assert [x for mark in dots if mark.shape == "disc" and mark.opacity == 1 for x in mark.x] == [1, 3, 4, 5]
    assert sorted(x for mark in dots if mark.opacity < 1 for x in mark.x) == [7, 8, 9]


def test_a_long_series_shows_only_its_latest_outcomes():
    panel = panel_of(CASES["many"](), "outcomes")
    assert sum(len(mark.x) for mark in marks_of(panel, Dots, Role.DATA)) == 50
    assert panel.y.ticks[0][1] == "99,991"


def test_the_prediction_is_the_beta_binomial():
    (bars,) = marks_of(panel_of(CASES["coin"](), "outlook"), Band)
    assert_allclose(heights_of(bars), stats.betabinom(10, 7, 4).pmf(np.arange(11)), atol=1e-4)


@pytest.mark.parametrize("count", [5, 30])
def test_the_next_measurement_under_a_learned_noise_has_students_interval(count):
    y = np.random.default_rng(2).normal(50, 10, count)
    (curve,) = panel_of(study_of("mean", None, y), "outlook").legend
    expected = stats.t(count - 1, y.mean(), y.std(ddof=1) * (1 + 1 / count) ** 0.5).interval(0.95)
    ends = [float(end.replace("−", "-")) for end in curve.label.removeprefix("95% sure: ").split(" to ")]
    assert_allclose(ends, expected, atol=0.02 * np.ptp(expected))


@pytest.mark.parametrize(
    ("step", "steps"), [(0, []), (3, [1, 2, 3]), (12, [1, 2, 5, 10, 12]), (10**6, [100, 1000, 10**4, 10**5, 10**6])]
)
def test_the_stack_ends_at_the_present_step(step, steps):
    assert stacked_steps(step) == steps


def test_the_bayes_factor_of_a_fair_coin_against_any_bias():
    study = CASES["coin"]()
    successes = np.cumsum([0, *TOSSES])
    counts = np.arange(len(successes))
    factors = 0.5**counts / special.beta(1 + successes, 1 + counts - successes)
    assert_allclose(10 ** labelled(panel_of(study, "factors"), "exactly 0.5: 1.6 to 1").y, factors)
    panel = panel_of(study, "priors")
    curve = labelled(panel, "Beta(20, 20)")
    assert_allclose(curve.y, stats.beta(26, 23).pdf(curve.x))
    assert labelled(panel, "exactly 0.5").x.mean() == pytest.approx(0.5)


def test_groups_show_which_is_highest_and_their_difference():
    study = study_of("mean", "normal:0,1", [0.0, 2.0], groups=("A", "B"), x=[0, 1], noise=1.0)
    gap = stats.norm(1, 1)
    heights = [heights_of(bar)[0] for bar in marks_of(panel_of(study, "highest"), Band)]
    assert_allclose(heights, [gap.cdf(0), gap.sf(0)], atol=1e-3)
    side = labelled(panel_of(study, "difference"), "B higher")
    assert_allclose(side.high, gap.pdf(side.x), atol=2e-3)
    assert np.trapezoid(side.high, side.x) == pytest.approx(gap.sf(0), abs=0.01)


def test_with_more_groups_single_views_follow_the_chosen_one():
    study = study_of("mean", "normal:0,1", [0, 4, 2], groups=("A", "B", "C"), x=[0, 1, 2], noise=1.0).showing(group=2)
    assert panel_of(study, "difference").title == "The difference, C − B"
    after = labelled(panel_of(study, "belief"), "after")
    assert_allclose(after.y, stats.norm(1, 0.5**0.5).pdf(after.x))


def test_only_pages_with_something_to_show_are_listed_and_others_give_the_overview():
    study = CASES["coin"]()
    assert list(pages_for(study)) == ["overview", "update", "history", "compare"]
    assert page_of(study.showing(page="residuals")) == page_of(study)
    assert "residuals" in pages_for(load_lesson("line"))


def test_a_saved_belief_cannot_be_reshaped():
    study = CASES["coin"]()
    started = replace(study_of("proportion", "beta:1,1"), start=Fit(study).belief())
    assert panel_of(study, "earlier").gesture is Gesture.SHAPE_PRIOR
    assert Gesture.SHAPE_PRIOR not in {panel.gesture for panel in scene(Fit(started))}
    assert "Drag" not in caption(started)


def test_hints_at_the_mouse_are_only_for_the_window():
    def hints(view_state):
        panels = scene(Fit(CASES["coin"]()), None, view_state)
        words = [word for panel in panels for word in (panel.x.label, *words_of(panel))]
        words += [mark.label for panel in panels for mark in panel.legend]
        return [word for word in words if "drag" in word or "click" in word]

    assert (len(hints(ViewState(live=True))), hints(ViewState())) == (3, [])


@pytest.mark.parametrize("case", ["coin", "empty", "two groups", "diagnosis", "ruled out", "one value"])
def test_every_view_exports(tmp_path, case):
    study = CASES[case]()
    (path,) = export(
        Fit(study), ViewState(), Request("svg", (study.step,), tuple(VIEWS)), tmp_path / "all.svg", unwatched
    )
    assert "from prior to posterior" in path.read_text(encoding="utf-8").lower()


@pytest.mark.parametrize("sizes", [None, 1])
def test_outcomes_that_are_not_as_their_file_gave_them_are_marked(sizes):
    study = replace(study_of("proportion", "beta:1,1", TOSSES, sizes), source="file")
    study = edits.remove_points(edits.add_point(edits.set_point(study, 3, 0, 0), 0, 1), [0])
    panel = panel_of(study, "outcomes")
    moved, added, excluded = (labelled(panel, f"1 {word}") for word in ("moved", "added", "excluded"))
    numbers = [mark.x if sizes is None else mark.y for mark in (moved, added)]
    assert [number.tolist() for number in numbers] == [[3], [9]]
    assert not excluded.x.size
