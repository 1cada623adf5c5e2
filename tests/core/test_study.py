import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import bayescope as bs
from bayescope.models.bases import parse_basis
from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.progress import unwatched
from bayescope.study import active_learning, edits, sources, tuning
from bayescope.study.batches import use_as_prior
from bayescope.study.fit import Fit
from bayescope.study.handover import handed_over
from bayescope.study.history import history
from bayescope.study.lessons import load_lesson
from bayescope.study.overlap import seen_by
from bayescope.study.rows import Rows
from bayescope.study.stepping import go_to, held_steps, next_step, previous_step
from tests.core import direct


def study_of(count, **model):
    return sources.from_rows(Rows("data", Columns(), *direct.points(0, count)), Model(**model))


def test_the_lessons_match_the_course_book_at_every_step(known_answers):
    answers = json.loads((known_answers / "lessons.json").read_text())
    for row in answers["rbf"]["predictive"]:
        belief = Fit(go_to(load_lesson("rbf"), row["n"])).belief()
        prediction = belief.predict(answers["rbf"]["at"])
        assert_allclose(
            [*prediction.mean, *prediction.sd, belief.log_evidence],
            [*row["mean"], *row["sd"], row["log_evidence"]],
            atol=1e-5,
            rtol=0,
        )
    for row in answers["one-weight"]["posterior"]:
        belief = Fit(go_to(load_lesson("one-weight"), row["n"])).belief()
        assert_allclose([belief.mean[0], belief.covariance[0, 0] ** 0.5], [row["mean"], row["sd"]], atol=1e-5, rtol=0)


@pytest.mark.parametrize("name", ["line", "rbf", "one-weight"])
def test_the_first_lessons_have_a_caption_for_every_step_and_never_run_out(name):
    lesson = load_lesson(name)
    assert sorted({caption.step for caption in lesson.captions}) == held_steps(lesson)
    assert go_to(lesson, 5000).step == 5000


def test_handing_on_only_means_and_sds_makes_the_line_less_certain():
    fit, row = (Fit(go_to(load_lesson("batches"), 120)), load_lesson("batches").engine.basis.features(np.array([50.5])))
    sds = [posterior.function(row).sd[0] for posterior in (fit.posterior(100), fit.posterior(120), handed_over(fit))]
    assert_allclose(sds, [0.271, 0.242, 0.456], atol=1e-3)


def test_a_posterior_too_extreme_to_state_as_a_prior_is_not_handed_over():
    lesson = go_to(load_lesson("batches"), 120)
    model = replace(lesson.model, prior_precision=(1.0,), prior_mean=(1e101,))
    assert handed_over(Fit(replace(lesson, model=model))) is None


@given(st.integers(0, 4000), st.sampled_from([1.0, 0.999]), st.sampled_from(["poly:2", "rbf:50"]))
def test_the_fit_after_edits_equals_a_fresh_one(step, forgetting, basis):
    study = study_of(4000, basis=basis, forgetting=forgetting, noise=4.0)
    fit = Fit(study)
    fit.prepare(unwatched)
    study = edits.remove_points(
        edits.move_point(edits.add_point(go_to(study, step), 0.1, 0.2), 77, 0.3, 0.4), [5, 3000]
    )
    fresh = study.engine.extend(fit.statistics(0), study.observations(study.points.table(0, study.step)))
    assert_allclose(
        fit.follow(study).posterior(study.step).central_weights,
        study.engine.posterior(fresh).central_weights,
        atol=1e-7,
    )


@given(st.integers(1, 30), st.integers(1, 12))
def test_back_retraces_the_steps_of_next(count, chunk):
    study = go_to(study_of(count).showing(chunk=chunk), 0)
    path = [0]
    while next_step(study) > study.step:
        study = go_to(study, next_step(study))
        assert previous_step(study) == path[-1]
        path.append(study.step)
    assert path == held_steps(study)


def test_shuffling_changes_the_path_but_not_the_end_and_can_be_reverted():
    study = study_of(50)
    shuffled = edits.reorder(study, "shuffled", 1)
    assert_allclose(Fit(shuffled).belief().covariance, Fit(study).belief().covariance)
    assert not np.allclose(Fit(go_to(shuffled, 5)).belief().mean, Fit(go_to(study, 5)).belief().mean)
    assert np.diff(edits.reorder(shuffled, "x").points.table()[0]).min() > 0
    assert_array_equal(edits.reorder(shuffled, "given").points.table(), study.points.table())


def test_scales_hold_under_a_drag_and_grow_with_new_data():
    study = study_of(30, basis="rbf:8")
    assert edits.move_point(study, 3, 1.02, 40.0).engine is study.engine
    x = np.linspace(1, 3, 30)
    grown = go_to(sources.add_batch(study, Rows("more", Columns(), x, np.sin(2 * x))), 60)
    assert_allclose(Fit(grown).belief().mean, bs.fit(*grown.points.table()[:2], "rbf:8").mean)
    with pytest.raises(ValueError, match="does not reach"):
        sources.add_batch(use_as_prior(Fit(study)), Rows("more", Columns(), x, x))


def test_data_behind_a_start_goes_on_fading_and_keeps_its_evidence():
    study = study_of(60, forgetting=0.9)
    whole, resumed = (Fit(study).belief(), Fit(go_to(use_as_prior(Fit(go_to(study, 25))), 35)).belief())
    assert_allclose(resumed.covariance, whole.covariance)
    assert (resumed.count, resumed.log_evidence) == (60, pytest.approx(whole.log_evidence))


@pytest.mark.parametrize(("count", "forgetting"), [(40, 1.0), (40, 0.9), (3000, 1.0), (3000, 0.99)])
def test_history_agrees_with_the_belief_at_each_step(count, forgetting):
    study = study_of(count, forgetting=forgetting)
    past = history(Fit(study), study.engine.conversion, unwatched)
    for row in (6, len(past.steps) - 1):
        step = int(past.steps[row])
        belief, (x, y) = Fit(go_to(study, step)).belief(), study.points.table(0, step)[:2]
        assert_allclose(
            [*past.mean[row], *past.sd[row] ** 2, past.log_evidence[row]],
            [*belief.mean, *belief.covariance.diagonal(), belief.log_evidence],
            rtol=1e-6,
        )
        assert_allclose(past.least_squares[row], np.polyfit(x, y, 1, w=forgetting ** (np.arange(step)[::-1] / 2))[::-1])
        assert past.surprise[row] == pytest.approx(
            -Fit(go_to(study, step - 1)).belief().predict(x[-1]).log_density(y[-1]), abs=0.02
        )


def test_tuning_with_forgetting_beats_its_neighbours():
    tuned = tuning.tune(Fit(study_of(60, forgetting=0.9, noise=1.0)))
    best, model = Fit(tuned).belief().log_evidence, tuned.model
    for alpha, beta in ((1.2, 1), (0.8, 1), (1, 1.1), (1, 0.9)):
        other = replace(model, prior_precision=(model.prior_precision[0] * alpha,), noise=model.noise * beta)
        assert Fit(replace(tuned, model=other)).belief().log_evidence < best


@pytest.mark.parametrize("noise", [None, bs.Gamma(2, 0.5)])
@pytest.mark.parametrize("forgetting", [1.0, 0.9])
@pytest.mark.parametrize("precision", [0.01, 1e-20, 1e12])
def test_tuning_leaves_learned_noise_learned_and_finds_the_best_prior_for_it(noise, forgetting, precision):
    study = study_of(40, basis="rbf:5", noise=noise, forgetting=forgetting, prior_precision=(precision,))
    tuned = tuning.tune(Fit(study))
    assert tuned.model.noise == noise
    best = Fit(tuned).belief().log_evidence
    for factor in (1e-4, 0.95, 1.05, 1e4):
        other = replace(tuned.model, prior_precision=(tuned.model.prior_precision[0] * factor,))
        assert Fit(replace(tuned, model=other)).belief().log_evidence < best


def test_asking_a_file_takes_its_most_telling_unused_row():
    study = go_to(study_of(30, noise=9.0), 3)
    asked = active_learning.ask(Fit(study))
    assert asked.points[3][0] == Fit(study).belief().suggest(study.points.table(3)[0])
    assert (asked.step, sorted(asked.points.table()[0])) == (4, sorted(study.points.table()[0]))


def test_the_nile_lesson_is_better_explained_with_forgetting():
    lesson = go_to(load_lesson("nile"), 100)
    lasting = replace(lesson, model=replace(lesson.model, forgetting=1.0))
    assert Fit(lesson).belief().log_evidence > Fit(lasting).belief().log_evidence + 5


@pytest.mark.parametrize(
    "spec",
    [
        "",
        "poly",
        "poly:-1",
        "poly:1.5",
        "rbf:0",
        "rbf:999999999999",
        "slope:2",
        "fourier:2",
        "fourier:2,0",
        "cubic",
        "poly:1+",
        "spline:0",
    ],
)
def test_a_bad_basis_is_refused(spec):
    with pytest.raises(ValueError, match=r"basis|written|must"):
        parse_basis(spec, study_of(5).scales, Columns())


def test_a_period_of_dates_needs_its_unit():
    scales, columns = study_of(5).scales, Columns(time_unit="day")
    assert parse_basis("fourier:1,12h", scales, columns).period == 0.5
    with pytest.raises(ValueError, match="needs a unit"):
        parse_basis("fourier:1,12", scales, columns)


def test_a_study_begun_on_one_row_takes_its_scales_and_axes_from_the_rows_that_follow():
    x, y = 20_000 + np.arange(30) / 1440, np.arange(30) / 10 + np.sin(np.arange(30))
    first, rest = Rows("log", Columns(), x[:1], y[:1]), Rows("log", Columns(), x[1:], y[1:])
    grown, whole = sources.add_batch(sources.from_rows(first), rest), sources.from_rows(Rows("log", Columns(), x, y))
    assert (grown.scales, grown.frame) == (whole.scales, whole.frame)
    resumed = sources.add_batch(use_as_prior(Fit(sources.from_rows(first))), rest)
    assert_allclose(Fit(go_to(resumed, 29)).belief().predict(x).mean, Fit(whole).belief().predict(x).mean, atol=3e-3)


def test_part_of_a_file_handed_on_is_left_out_if_in_order_and_refused_if_shuffled():
    study, rows = study_of(40), Rows("data", Columns(), *direct.points(0, 40))
    assert len(rows.unseen(seen_by(Fit(go_to(study, 15)).belief())).y) == 25
    for changed in (edits.reorder(study, "shuffled", 1), edits.remove_points(study, [2])):
        with pytest.raises(ValueError, match="count twice"):
            rows.unseen(sources.held_batches(use_as_prior(Fit(go_to(changed, 15)))))


def test_tuning_a_prior_that_is_centred_on_the_answer_has_no_optimum():
    lesson = go_to(load_lesson("nile"), 100)
    with pytest.raises(ValueError, match="prior narrows"):
        tuning.tune(Fit(replace(lesson, model=replace(lesson.model, forgetting=1.0))))
