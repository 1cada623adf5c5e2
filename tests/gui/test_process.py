"""A Gaussian process in the window."""

import numpy as np
import pandas as pd
import pytest

import bayescope as bs
from bayescope.scene.marks import Curve, Dots, Field, Role
from bayescope.scene.views import pages_for
from bayescope.study.process import is_settled
from bayescope.study.storage import load_study, save_study
from bayescope_cli.main import main
from bayescope_gui.state.operations import keep_model
from tests.gui.user import RIGHT

RNG = np.random.default_rng(2)
X = RNG.uniform(0, 10, 40)
Y = np.sin(1.2 * X) + RNG.normal(0, 0.2, 40)


@pytest.fixture
def table(tmp_path):
    def table(y=Y):
        pd.DataFrame({"x": X, "y": y}).to_csv(tmp_path / "wave.csv", index=False)
        return str(tmp_path / "wave.csv")

    return table


@pytest.fixture
def lesson(start):
    user = start("--lesson", "gp")
    user.press("End")
    return user


def process(user):
    return user.study.engine.basis.process


def samples(user):
    return user.marks("samples", Role.SERIES, Curve)[0]


def test_choosing_a_process_finds_what_fit_finds_in_one_edit(start, table):
    user = start(table(), "--x", "x", "--y", "y")
    user.choose("Basis", "gp")
    assert process(user) == bs.fit(X, Y, "gp").basis
    user.press("Ctrl+1")
    assert {"landscape", "kernel"} < set(user.board.plots)
    user.choose("Kernel", "matern52")
    assert process(user) == bs.fit(X, Y, "gp:matern52").basis
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.study.model.basis == "poly:1"
    assert "landscape" not in user.board.plots
    assert not user.control("Length")


def test_what_was_found_holds_through_steps_and_drags_and_follows_a_removal(start, table):
    user = start(table(), "--x", "x", "--y", "y", "--basis", "gp")
    found = process(user)
    user.press("Left")
    user.drag("prediction", (X[0], Y[0]), (X[0], Y[0] + 0.5))
    assert user.study.points[0][1] > Y[0] + 0.4
    assert process(user) == found
    user.press("End")
    user.click("prediction", *user.study.points[0][:2], button=RIGHT)
    assert process(user) == bs.fit(X[1:], Y[1:], "gp").basis != found


def test_a_point_dragged_beyond_the_data_still_pulls_the_curve(lesson):
    lesson.drag("prediction", (7.0, -0.05), (10.5, 2.0))
    assert lesson.fresh_fit().predict(10.5).mean == pytest.approx(2.0, abs=0.15)


def test_samples_glide_as_the_length_slider_moves(lesson):
    slider = lesson.window.model.sliders["length"]
    sizes = set()
    for length in np.geomspace(1.19, 0.8, 36):
        before = samples(lesson)
        slider.slid.emit(length, "drag")
        lesson.settle()
        after = samples(lesson)
        sizes.add(process(lesson).size)
        moved = [np.interp(before.x, after.x, new) - old for old, new in zip(before.y, after.y, strict=True)]
        assert 0 < np.sqrt(np.mean(np.square(moved))) < 0.12  # the curve's sd is 1
    assert len(sizes) > 3


def test_a_slider_states_both_numbers_and_an_empty_box_opens_one_again(start, table):
    user = start(table(), "--x", "x", "--y", "y", "--basis", "gp")
    found = process(user)
    sliders = user.window.model.sliders
    sliders["sd"].slider.setValue(sliders["sd"].slider.value() + 20)
    user.settle()
    assert (process(user).length, process(user).sd) == pytest.approx((found.length, found.sd * 10**0.5), rel=0.04)
    user.type(sliders["sd"].box, "")
    assert process(user).sd == pytest.approx(found.sd, rel=0.03)
    user.type(sliders["length"].box, "0.001")
    assert "199 weights" in user.window.model.notice.text()


def test_a_drag_on_the_evidence_sets_length_and_noise_in_one_edit(lesson):
    before = lesson.study.model
    lesson.drag("landscape", (0, -1), (0.5, -0.3))
    assert np.log10([process(lesson).length, lesson.study.model.noise_sd]) == pytest.approx([0.5, -0.3], abs=0.02)
    assert process(lesson).sd == 1
    lesson.press("Ctrl+Z")
    assert lesson.study.model == before


def test_the_cross_on_the_evidence_is_nearly_as_good_as_tuning(lesson):
    (cross,) = lesson.marks("landscape", Role.DATA, Dots)
    lesson.click("landscape", cross.x[0], cross.y[0])
    at_cross = lesson.fresh_fit().log_evidence
    lesson.click("landscape", -0.5, -0.2)
    assert lesson.fresh_fit().log_evidence < at_cross - 2
    lesson.push("Tune")
    assert at_cross - 0.01 < lesson.fresh_fit().log_evidence < at_cross + 0.5


def test_tune_says_so_when_the_points_show_no_curve(start, table):
    user = start(table(3 * X + np.sin(999 * X) / 1e3), "--x", "x", "--y", "y", "--basis", "gp")
    user.push("Tune")
    assert "no maximum" in user.message


def test_without_a_noise_a_click_on_the_evidence_sets_the_sd(start, table):
    counts = np.random.default_rng(0).poisson(np.exp(1 + np.sin(X)))
    user = start(table(counts), "--x", "x", "--y", "y", "--basis", "gp", "--family", "poisson")
    user.press("Ctrl+1")
    assert user.marks("landscape", kind=Field)
    user.click("landscape", 0.3, -0.2)
    assert np.log10([process(user).length, process(user).sd]) == pytest.approx([0.3, -0.2], abs=0.02)


def test_an_sd_that_was_stated_for_y_is_not_taken_for_the_log_rate(start, table):
    counts = np.random.default_rng(0).poisson(np.exp(4 + np.sin(X)))
    user = start(table(counts), "--x", "x", "--y", "y", "--basis", "gp:se,2,50")
    user.choose("Family", "poisson")
    assert process(user).length == 2
    assert 0.5 < process(user).sd < 3


def test_every_page_draws_a_sum_with_a_process_at_its_first_and_last_step(start, table):
    user = start(table(), "--x", "x", "--y", "y", "--basis", "poly:2+gp")
    for page in pages_for(user.study):
        for step in (0, 40):
            user.session.view(page=page)
            user.session.go_to(step)
            user.settle()
            assert user.board.plots
            assert not user.message


def test_a_study_is_exported_with_the_length_and_sd_that_were_found(table, tmp_path):
    assert main(["export", table(), "--basis", "gp", "--view", "all", "-o", str(tmp_path / "all.svg")]) == 0
    assert main(["export", table(), "--basis", "gp", "--table", "prediction", "-o", str(tmp_path / "p.csv")]) == 0
    written = pd.read_csv(tmp_path / "p.csv")
    expected = bs.fit(X, Y, "gp").predict(written.iloc[:, 0].to_numpy()).mean
    assert written.iloc[:, 1].to_numpy() == pytest.approx(expected, abs=1e-6)


def test_points_by_hand_a_kept_rival_and_a_reopened_study_all_have_what_their_points_give(start, tmp_path):
    user = start()
    user.push("By hand")
    user.choose("Basis", "gp")
    keep_model(user.session, "Keep")
    user.choose("Kernel", "matern52")
    for x in (-0.9, 0.8, -0.6, -0.3, 0.0, 0.2, 0.5):
        user.click("prediction", x, 0.6 * np.sin(4 * x))
    x, y = user.study.points.table()[:2]
    (rival,) = user.study.rivals
    assert process(user) == bs.fit(x, y, "gp:matern52").basis
    assert user.session.fit.of_model(rival).engine.basis == bs.fit(x, y, "gp").basis
    save_study(user.study, tmp_path / "a.bayescope")
    reopened = load_study(tmp_path / "a.bayescope")
    assert is_settled(reopened)
    assert reopened.engine.basis == process(user)
