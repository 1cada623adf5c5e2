"""A prior is stated in the data's own units, about an origin, and the same weights are shown everywhere."""

import inspect
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import bayescope as bs
from bayescope.models.columns import Columns
from bayescope.models.model import Model
from bayescope.models.options import OPTIONS
from bayescope.models.weight_titles import unit_of, weight_titles
from bayescope.models.zone import Zone
from bayescope.scene.weight_space import shown_weights
from bayescope.study import sources
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson
from bayescope.study.report import report
from bayescope.study.rows import Rows
from bayescope.study.settings import apply_setup, set_basis, settings_of, setup_of
from bayescope.study.stepping import go_to
from bayescope.study.storage import load_study, save_study

RNG = np.random.default_rng(3)
MASS = np.linspace(31, 62, 12)
HEIGHT = 154 + 0.9 * (MASS - 45) + RNG.normal(0, 5, 12)
DATES = np.datetime64("2024-03-01") + np.arange(12) * 3
DAYS = DATES.astype(float)


def heights():
    return sources.from_rows(Rows("heights", Columns("weight (kg)", "height (cm)"), MASS, HEIGHT))


def dated(zone=None):
    return sources.from_rows(Rows("log", Columns("date", "height (cm)", "day", zone=zone), DAYS, HEIGHT))


def setting(study, title):
    (found,) = (each for each in settings_of(study) if each.title == title and each.shown(setup_of(study)))
    return found


def typed(study, title, text):
    return apply_setup(study, setting(study, title).write(setup_of(study), text))


def stated(study, *rows):
    study = typed(study, "Prior", "weights")
    editor = setting(study, "Prior of each weight")
    for index, (mean, sd) in enumerate(rows):
        setup = editor.write_mean(setup_of(study), index, str(mean))
        study = apply_setup(study, editor.write_sd(setup, index, str(sd)))
    return study


def rows_of(study):
    return setting(study, "Prior of each weight").rows(setup_of(study))


def tabulated(study):
    return [[estimate.mean, estimate.sd] for estimate in report(Fit(study).belief()).weights]


def plotted(study):
    marginals = Fit(study).posterior(study.step).marginals(shown_weights(study).rows)
    return np.column_stack([marginals.mean, marginals.sd])


def closed_form(x, rows, noise_sd):
    mean, sd = np.array(rows, float).T
    design = np.vander(x, len(rows), increasing=True)
    covariance = np.linalg.inv(np.diag(sd**-2) + design.T @ design / noise_sd**2)
    centre = covariance @ (mean / sd**2 + design.T @ HEIGHT / noise_sd**2)
    return np.column_stack([centre, np.sqrt(covariance.diagonal())])


@pytest.mark.parametrize(
    ("study", "x", "rows"),
    [
        pytest.param(heights, MASS - 45, [(0, 0.5), (2, 0.1)], id="not taken as scaled"),
        pytest.param(heights, MASS - 45, [(178, 20), (0.5, 1)], id="about the origin in sight"),
        pytest.param(dated, DAYS - DAYS[0], [(178, 20), (0.5, 1)], id="about the earliest date"),
    ],
)
def test_what_is_typed_is_what_is_plotted_and_tabulated(study, x, rows):
    study = typed(typed(stated(study(), *rows), "Noise", "known"), "Noise sd", "5")
    for shown in (plotted, tabulated):
        assert_allclose(shown(go_to(study, 0)), rows, atol=1e-9)
        assert_allclose(shown(study), closed_form(x, rows, 5), rtol=1e-8)
    titles = [row.title for row in rows_of(study)]
    assert titles == [estimate.name for estimate in report(Fit(study).belief()).estimates[:2]]
    assert shown_weights(study).labels == (f"w₀, {titles[0]}", f"w₁, {titles[1]}")


def test_one_alpha_is_in_the_datas_units_too_and_nothing_can_be_typed_on_scaled_weights():
    study = heights()
    shown = {each.title for each in settings_of(study) if each.shown(setup_of(study))}
    assert not shown & {"Prior mean", "Prior precision α"}
    study = typed(typed(typed(study, "Prior", "shared"), "Prior mean", "0, 2"), "Prior precision α", "4, 100")
    assert_allclose(tabulated(go_to(study, 0)), [(0, 0.5), (2, 0.1)], atol=1e-12)


def test_changing_between_forms_erases_nothing_even_across_saving(tmp_path):
    own = stated(heights(), (178, 20), (0.5, 1))
    shared = typed(typed(own, "Prior", "shared"), "Prior precision α", "3")
    automatic = typed(typed(shared, "Prior", "automatic"), "Origin", "50")
    assert automatic.model.weak
    save_study(automatic, tmp_path / "a.bayescope")
    again = typed(load_study(tmp_path / "a.bayescope"), "Prior", "weights")
    assert again.model == own.model
    assert typed(again, "Prior", "shared").model == shared.model


@pytest.mark.parametrize("begin", [heights, lambda: load_lesson("mean")], ids=["regression", "mean"])
def test_changing_between_kinds_of_noise_erases_nothing(begin, tmp_path):
    study = typed(typed(begin(), "Noise", "known"), "Noise sd", "5")
    study = typed(typed(study, "Noise sd", "about 3"), "Noise sd", "4")
    for kind, text in (("known", "5"), ("about", "about 4")):
        save_study(typed(study, "Noise", "learned"), tmp_path / "a.bayescope")
        study = typed(load_study(tmp_path / "a.bayescope"), "Noise", kind)
        assert setting(study, "Noise sd").read(setup_of(study)) == text


def test_a_guess_at_the_noise_has_the_range_that_the_guide_gives():
    prior = bs.fit(MASS, HEIGHT, noise_sd="about 0.3").noise_precision
    sds = stats.gamma(prior.shape, scale=1 / prior.rate).ppf([0.975, 0.025]) ** -0.5
    assert_allclose(sds / 0.3, [0.6, 2.9], atol=0.03)


def test_rows_stay_with_their_weights_under_another_basis():
    line = stated(heights(), (178, 20), (0.5, 1))
    curved = set_basis(line, "poly:2")
    assert [row[1:] for row in rows_of(curved)[:2]] == [("178", "20"), ("0.5", "1")]
    assert float(rows_of(curved)[2].sd) > 20 * tabulated(curved)[2][1]
    assert [row[1:] for row in rows_of(set_basis(line, "slope"))] == [("0.5", "1")]
    returned = typed(set_basis(typed(line, "Prior", "automatic"), "poly:2"), "Prior", "weights")
    assert returned.model == curved.model


def test_first_rows_are_as_weak_as_the_automatic_prior():
    assert_allclose(tabulated(stated(heights())), tabulated(heights()), rtol=1e-3)


def test_another_unit_of_time_converts_the_rows_and_changes_no_prediction():
    daily = stated(dated(), (178, 20), (0.48, 2.4))
    hourly = typed(daily, "Slope per", "hour")
    assert rows_of(hourly)[1] == ("slope, cm per hour", "0.02", "0.1")
    assert_allclose(*(Fit(study).belief().predict(DAYS).sd for study in (daily, hourly)))


def test_a_stated_prior_and_a_belief_keep_their_origin_when_earlier_points_come():
    study = stated(dated(), (178, 20), (0.5, 1))
    grown = sources.add_batch(study, Rows("older", study.columns, DAYS - 400, HEIGHT))
    assert rows_of(grown)[0] == ("level at 2024-03-01", "178", "20")
    belief = bs.fit(DATES[:1], HEIGHT[:1]).update(DATES - 400, HEIGHT * 1000)
    assert report(bs.Belief.from_json(belief.to_json())).origin == "2024-03-01"


def test_a_typed_date_is_in_the_datas_zone():
    study = typed(dated(Zone((0.0,), (7200.0,))), "Origin", "2024-03-10 02:00")
    assert study.engine.basis.anchor.origin == DAYS[3]


@pytest.mark.parametrize(("study", "text", "cause"), [(heights, "2024-03-01", "number"), (dated, "2024", "dates")])
def test_an_origin_of_the_wrong_kind_is_refused(study, text, cause):
    with pytest.raises(ValueError, match=cause):
        typed(study(), "Origin", text)


@pytest.mark.parametrize(
    ("x", "y", "model", "titles"),
    [
        ("x", "y", Model(origin=0.0), ("intercept", "slope")),
        ("weight (kg)", "height [cm]", Model(), ("level at 45 kg", "slope, cm per kg")),
        ("mass_kg", "price", Model(origin=-2.5), ("level at −2.5 kg", "slope per kg")),
        ("year", "flow", Model("slope"), ("slope per year",)),
        (
            "v (m/s)",
            "d (m)",
            Model("poly:2"),
            ("level at 45 m/s", "slope at 45 m/s, m per m/s", "quadratic term, m per (m/s)²"),
        ),
        ("x", "y", Model("rbf:1"), ("constant", "bump 1")),
        ("x", "y", Model("slope+rbf:1"), ("slope", "level at 45", "bump 1")),
    ],
)
def test_weights_are_named_in_words(x, y, model, titles):
    columns = Columns(x, y)
    assert weight_titles(model.basis_on(heights().scales, columns), columns) == titles


@pytest.mark.parametrize("name", ["sales (2020)", "(kg)", "run_s", "time in days of rain"])
def test_other_words_are_not_taken_for_units(name):
    assert not unit_of(name)


def test_fit_has_a_keyword_for_every_model_option():
    assert {option.keyword for option in OPTIONS.values()} <= set(inspect.signature(bs.fit).parameters)


def test_fit_states_a_prior_about_an_origin():
    rows = [(178, 20), (1 / 3, 1), (0, 0.01)]
    mean, sd = np.array(rows).T
    prior = bs.Belief(bs.Polynomial(2, origin=45), sd**-2, mean, noise_precision=1 / 25)
    for belief in (
        bs.fit(MASS, HEIGHT, "poly:2", origin=45, prior_mean=mean, prior_sd=sd, noise_sd=5),
        prior.update(MASS, HEIGHT),
    ):
        assert_allclose(belief.summary()[["mean", "sd"]], closed_form(MASS - 45, rows, 5), rtol=1e-9)
    assert_allclose(bs.fit(MASS, HEIGHT, prior_sd=np.inf).mean, np.polyfit(MASS, HEIGHT, 1)[::-1])


def test_fit_takes_dates():
    belief = bs.fit(pd.Series(DATES), HEIGHT, per="year", prior_sd="flat")
    assert belief.names == ("1", "per year")
    assert_allclose(belief.mean, np.polyfit((DAYS - DAYS[0]) / 365.2425, HEIGHT, 1)[::-1])
    later = bs.fit(DATES, HEIGHT, origin=DATES[5], prior_sd="flat")
    for day in (DATES[5], DATES[5].item(), pd.Timestamp("2024-03-16 01:00+01:00")):
        assert belief.predict(day).mean == pytest.approx(later.mean[0])


def test_fit_takes_a_quantity():
    coins = bs.fit([3, 9, 4], quantity="proportion", prior=bs.Beta(2, 2), trials=10, by=["a", "b", "a"])
    assert coins.summary()["mean"].to_dict() == pytest.approx({"a": 9 / 24, "b": 11 / 14})
    assert bs.fit(y=[3, 0], quantity="rate", prior=bs.Gamma(2, 1), exposure=[2, 1]).mean == pytest.approx([5 / 4])
    assert bs.fit([1.0], quantity="mean", prior="normal:0,2", noise_sd=2).mean == pytest.approx([0.5])


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"prior_mean": 1}, "^prior_mean needs prior_precision or prior_sd"),
        ({"prior_sd": 1, "prior_precision": 1}, "not both"),
        ({"prior_sd": 0}, "above 0"),
        ({"prior_sd": [1, 2, 3]}, "one per weight"),
        ({"prior_precision": np.eye(2)}, "use Belief"),
        ({"noise_sd": 1, "sd": 1}, "noise_sd does not apply"),
        ({"per": "year"}, "not dates"),
        ({"prior": "beta:1,1"}, "goes with quantity"),
        ({"by": "a"}, "goes with quantity"),
        ({"trials": 3, "family": "gaussian"}, "trials goes with family"),
        ({"quantity": "mean"}, "no x"),
    ],
)
def test_fit_names_what_does_not_go_together(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        bs.fit(MASS, HEIGHT, **keywords)


def test_the_origin_changes_no_prediction_under_the_automatic_prior():
    study = heights()
    moved = replace(study, model=replace(study.model, origin=0.0))
    assert_allclose(*(Fit(each).belief().predict(MASS).sd for each in (study, moved)))
