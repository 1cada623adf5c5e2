import csv
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bayescope.data.tables import ReadOptions, read_table
from bayescope.export.summary import summary_text
from bayescope.models.columns import SECONDS
from bayescope.models.model import Model
from bayescope.study import edits
from bayescope.study.fit import Fit
from bayescope.study.report import report
from bayescope.study.stepping import go_to
from tests.core.export.studies import AWKWARD, continued, lesson, named, table


def parsed(column):
    """By Python's own `float`, since pandas' parser may lose the last digit."""
    return column if column.name == "weight" else column.map(float)


@pytest.fixture
def numbers(write):
    def numbers(study, options):
        return pd.read_csv(write(study, "a.csv", options)[0], dtype=object).apply(parsed)

    return numbers


def test_points_keep_every_digit_and_stop_at_the_step(numbers):
    study = table(60_000, known_sd=True)
    found = numbers(study, "--table points --step 59999")
    assert list(found) == ["x", "y", "sd"]
    assert np.array_equal(found.to_numpy().T, study.points.table(0, 59_999)[:3])


def test_dates_are_written_as_dates_that_the_reader_takes_back(write):
    study = lesson("co2")
    reading = read_table(write(study, "a.csv", "--table points")[0], ReadOptions())
    assert (reading.x_is_date, reading.y_name) == (True, study.columns.y)
    assert reading.x == pytest.approx(study.points.table()[0] * SECONDS[study.columns.time_unit], abs=1e-3)


def test_the_summary_and_the_covariance_are_the_beliefs(numbers):
    study = lesson("batches")
    belief = Fit(study).belief()
    summary = numbers(study, "")
    assert list(summary["weight"]) == ["intercept", "slope", "noise sd"]
    assert list(summary["mean"][:2]) == pytest.approx(belief.mean, rel=1e-12)
    assert np.array_equal(numbers(study, "--table covariance")[["intercept", "slope"]], belief.covariance)


def test_numbers_that_do_not_exist_are_empty_cells_or_a_refusal(write):
    assert write(lesson("batches"), "a.csv", "--step 0")[0].read_text().splitlines()[1] == "intercept,,,,,,"
    with pytest.raises(ValueError, match="a flat prior needs 1 more point"):
        write(lesson("batches"), "a.csv", "--step 0 --table samples")


def test_the_prediction_holds_both_bands_and_the_x_asked_for(numbers):
    study = table().showing(at=(12.345,))
    found = numbers(study, "--table prediction")
    prediction = Fit(study).belief().predict(found["x"])
    expected = [prediction.mean, *prediction.function_interval(), *prediction.interval()]
    assert np.allclose(found[["mean", "function 2.5%", "function 97.5%", "2.5%", "97.5%"]].T, expected)
    assert 12.345 in set(found["x"])


def test_with_known_sds_the_prediction_has_only_the_functions_band(numbers):
    assert list(numbers(table(known_sd=True), "--table prediction"))[-1] == "function 97.5%"


def test_samples_follow_the_posterior(numbers):
    belief = Fit(table()).belief()
    found = numbers(table(), "--table samples --draws 20000")
    assert (list(found), len(found)) == (["intercept", "slope", "noise sd"], 20_000)
    assert list(found.mean()[:2]) == pytest.approx(belief.mean, abs=0.005)
    assert np.allclose(found[["intercept", "slope"]].cov(), belief.covariance, rtol=0.05)


@pytest.mark.parametrize(
    ("study", "options", "steps"),
    [
        (lesson("line"), "--step all", range(21)),
        (lesson("line"), "--step 3,30", [3, 30]),
        (lesson("line"), "--table history --step 250", range(251)),
        (lesson("nile"), "--table history", range(101)),
        (continued(), "--table history", range(11)),
    ],
)
def test_the_history_agrees_with_the_belief_at_each_step(numbers, study, options, steps):
    found = numbers(study, options).set_index("step")
    assert list(found.index) == list(steps)
    for step in (3, steps[-1]):
        belief = Fit(go_to(study, step)).belief()
        assert found.loc[step].iloc[0] == pytest.approx(belief.mean[0])
        assert found["log evidence"][step] == pytest.approx(belief.log_evidence)


def test_the_history_of_a_long_series_is_at_some_steps_up_to_the_last(numbers):
    steps = list(numbers(table(5000), "--table history")["step"])
    assert (steps[0], steps[-1]) == (0, 5000)
    assert len(steps) <= 201


@pytest.mark.parametrize("words", [*AWKWARD, "+1", "-2+3", "@A1", " =A1", "a,=A1", "a;=A1"])
def test_the_users_words_are_one_cell_and_never_a_formula(write, words):
    with write(named(words), "a.csv", "--table points")[0].open(encoding="utf-8-sig", newline="") as stream:
        lines = list(csv.reader(stream))
    expected = f"'{words}" if words.strip()[0] in "=+-@" else words
    assert (lines[0], lines[-1][2]) == ([expected, expected, "batch"], expected)


def test_only_a_table_beyond_ascii_starts_with_a_byte_order_mark(write):
    starts = [write(table(x=name), "a.csv", "--table points")[0].read_bytes()[:3] for name in ("abc", "温度")]
    assert starts == [b"abc", b"\xef\xbb\xbf"]


def summary(words, form):
    study = named(words)
    return summary_text(report(Fit(study).belief(), study.view.at), form)


@pytest.mark.parametrize("words", [*AWKWARD, "a|b *c* [d](e) `f`"])
def test_markdown_escapes_all_that_could_be_markup(words):
    heading = summary(words, "markdown").split("\n\n")[1].splitlines()[0]
    cell = re.split(r"(?<!\\)\|", heading)[1].strip().replace("<br>", "\n")
    assert re.sub(r"\\(.)", r"\1", cell) == words
    assert not set(re.sub(r"\\.", "", cell)) & set("$<>&_*[]`^")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("$5 <b> & 50%_x", r"\$5 \textless{}b\textgreater{} \& 50\%\_x"),
        ("\\input{a}\n~^", r"\textbackslash{}input\{a\} \textasciitilde{}\textasciicircum{}"),
        ("[m²] 温度--", r"{[}m\textsuperscript{2}{]} 温度{-}{-}"),
    ],
)
def test_latex_escapes_all_that_could_be_a_command(words, expected):
    assert f"\n{expected} & mean & " in summary(words, "latex")


def test_latex_sets_numbers_as_maths(write):
    text = write(replace(table(shift=1e9), model=Model(origin=0.0)), "a.tex")[0].read_text("utf-8")
    assert re.search(r"intercept & \$-\d\.\d+ \\times 10\^\{8\}\$ & ", text)


def test_plain_text_pastes_as_cells_without_a_formula():
    lines = summary("=A1\t=B1", "text").splitlines()
    cells = [cell for row in csv.reader(lines, delimiter="\t") for cell in row]
    assert lines[0].split("\t") == ["weight", "mean", "sd", "2.5%", "50%", "97.5%", "mode"]
    assert "'=A1\t=B1" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_the_co2_lessons_points_are_whole_days(write):
    lines = write(lesson("co2"), "a.csv", "--table points")[0].read_text(encoding="utf-8").splitlines()
    assert all(re.match(r"\d{4}-\d\d-\d\d,", line) for line in lines[1:])


@pytest.mark.parametrize(
    ("words", "latex"),
    [
        ("CO₂ in m⁻³", r"CO\textsubscript{2} in m\textsuperscript{$-$3}"),
        ("Δσ ≤ 5 µm", r"\ensuremath{\Delta}\ensuremath{\sigma} \ensuremath{\leq} 5 \ensuremath{\mu}m"),
        ("5\u202fk\u2126 at 20 ℃", r"5 k\ensuremath{\Omega} at 20 °C"),
    ],
)
def test_the_signs_of_science_are_written_in_commands_that_plain_latex_knows(write, words, latex):
    assert f"Posterior for {latex} against" in write(named(words), "a.tex")[0].read_text(encoding="utf-8")


def test_points_edited_by_hand_are_not_credited_to_their_file(write):
    study = edits.split_off_batch(edits.add_point(table(), 1.0, 2.0), [0])
    study = go_to(edits.remove_points(edits.move_point(study, 1, 3.0, 4.0), [5]), 99)
    found = pd.read_csv(write(study, "a.csv", "--table points")[0]).dropna()
    assert found.to_numpy().tolist() == [[3, 4, study.batches[0].name, "moved"], [1, 2, "by hand", "added"]]
    for name in ("a.md", "a.tex", "a.py"):
        assert "1 point added, 1 point moved, 1 point excluded" in write(study, name)[0].read_text(encoding="utf-8")
    assert all(f">1 {word}<" in write(study, "a.svg")[0].read_text("utf-8") for word in ("added", "moved", "excluded"))
