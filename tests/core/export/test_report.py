"""The report: one page that holds a whole fit."""

import base64
from html.parser import HTMLParser

import numpy as np
import pytest

from bayescope import __version__
from bayescope.models.model import Model
from bayescope.study import edits
from bayescope.study.checks import checks_of
from bayescope.study.equations import model_lines
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_names
from bayescope.study.sources import from_belief
from bayescope_cli.main import main
from tests.core.export.studies import AWKWARD, continued, lesson, named, table


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.rows, self.addresses = set(), [], [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        self.texts.append(data)
        if self.lasttag in ("th", "td") and data.strip():
            self.rows[-1].append(data)

    def row(self, name):
        return next(cells for first, *cells in self.rows if first == name)


@pytest.fixture
def report(write):
    return lambda study, options="": Page(write(study, "a.html", f"--report {options}")[0])


def test_it_holds_the_estimates_the_model_the_version_and_figures_that_need_no_network(report):
    study = table()
    page = report(study)
    assert float(page.row("slope")[0]) == pytest.approx(Fit(study).belief().mean[1], rel=1e-5)
    assert {*model_lines(study), f"Made by Bayescope {__version__}."} < set(page.texts)
    assert not page.tags & {"script", "link", "iframe"}
    pictures = [base64.b64decode(address.removeprefix("data:image/svg+xml;base64,")) for address in page.addresses]
    assert [b"<svg" in picture for picture in pictures] == [True] * 3


def test_its_legends_name_only_what_is_drawn(report):
    prediction, *_ = report(table()).addresses
    svg = base64.b64decode(prediction.removeprefix("data:image/svg+xml;base64,")).decode()
    assert {label for label in ("mean", "points", "before", "newest") if f">{label}<" in svg} == {"mean", "points"}


def test_it_counts_the_rows_that_were_used_and_those_that_were_not(tmp_path):
    (tmp_path / "log.csv").write_text("load,stretch\n1,2.1\n2,\n3,6.2\n4,7.9\n5,n/a\n6,12.3\n")
    assert main(["export", str(tmp_path / "log.csv"), "--report", "-o", str(tmp_path / "a.html")]) == 0
    assert Page(tmp_path / "a.html").row("log.csv") == ["4", "2", "0", "0", "0"]


def test_it_counts_the_points_that_were_changed_by_hand(report):
    study = edits.move_point(edits.add_point(edits.remove_points(table(), [3]), 4.0, 4.0), 0, 1.0, 2.0)
    assert report(study).row("data") == ["30", "0", "1", "1", "1"]


def test_it_says_what_it_goes_on_from(report):
    assert "The fit goes on from a saved belief that holds 30 points, from data." in report(continued()).texts


def test_it_claims_no_check_and_no_count_that_was_not_made(report):
    assert not any("No check has failed" in text for text in report(from_belief(Fit(table()).belief(), "a")).texts)
    assert report(lesson("nile")).rows[-1][1:3] == ["100", "–"]


@pytest.mark.parametrize("words", [*AWKWARD[:2], "<script>alert(1)</script>"])
def test_the_users_words_stay_words(report, words):
    page = report(named(words))
    assert not page.tags & {"script", "b"}
    assert words in page.texts


def test_the_same_study_gives_the_same_bytes(write):
    assert len({write(lesson("coin"), name, "--report")[0].read_bytes() for name in ("a.html", "b.html")}) == 1


def test_another_ending_is_refused(write):
    with pytest.raises(ValueError, match=r"must end in \.html"):
        write(table(), "a.pdf", "--report")


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("line", ["y = w₀ + w₁ · x + ε", "ε ~ Normal(0, σ²)", "σ = 0.2", f"w₁ ~ Normal(0, {np.sqrt(0.5):.4f}²)"]),
        ("coin", ["toss ~ Bernoulli(θ)", "θ ~ Beta(1, 1)"]),
        ("mean", ["θ ~ Normal(500, 10²)", "σ = 8"]),
        ("counts", ["faults ~ Poisson(λ)", "ln λ = w₀ + w₁ · (age in years)"]),
        ("outliers", ["ε / σ ~ Student-t(4)"]),
    ],
)
def test_the_equations_state_the_lessons_model(name, lines):
    assert set(lines) <= set(model_lines(lesson(name)))


def test_every_lesson_has_a_likelihood_and_a_prior():
    for name in lesson_names():
        assert sum("~" in line for line in model_lines(lesson(name, 0))) >= 2, name


def test_a_flat_prior_is_called_flat():
    assert model_lines(table(model=Model(prior_precision=0.0)))[-2:] == ["w₀ ~ flat", "w₁ ~ flat"]


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.tex"])
def test_a_failed_check_goes_wherever_the_numbers_go(write, name):
    spiked = edits.set_point(table(), 10, 3.0, 99.0)
    (check,) = checks_of(Fit(spiked))
    start = check.worded("window")[:12]
    assert start in write(spiked, name)[0].read_text("utf-8")
    assert start not in write(table(), name)[0].read_text("utf-8")
