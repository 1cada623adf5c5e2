"""Saved studies and beliefs. The files in saved/ were written by the release of their format, and never change."""

import json
import os
import subprocess
import sys
import time
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import bayescope as bs
from bayescope.scene.views import scene
from bayescope.study import sources, truth
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_names, load_lesson
from bayescope.study.report import report
from bayescope.study.stepping import go_to
from bayescope.study.storage import load_study, save_study
from tests.core import direct

SAVED = Path(__file__).parent / "saved"


def test_a_belief_of_format_1_opens_whole():
    belief = bs.Belief.load(SAVED / "belief-1.json")
    assert (belief.count, belief.noise_precision, belief.record.batches[0].name) == (100, bs.Gamma(1, 5e-5), "batch 1")
    assert_allclose(belief.mean, [5.395015, 3.998646], atol=1e-6)
    rows = load_lesson("batches").points.table(0, 100)
    assert belief.record.batches[0].fingerprint.digest == sources.fingerprint_of(rows).digest


def test_a_study_of_format_1_opens_whole():
    study = load_study(SAVED / "study-1.bayescope")
    assert (study.step, study.start.count, study.view.at, study.captions[0].text) == (20, 100, (50.5,), "$5 <b> & 温度")
    assert Fit(study).belief().predict(50.5).function_sd == pytest.approx(0.2424052, abs=1e-6)


@given(direct.bases, st.one_of(direct.noises, st.just(bs.Tabulated([0, 2, 5], [0, 1, -3]))), st.sampled_from([1, 0.9]))
def test_any_belief_comes_back_exactly(basis, noise, forgetting):
    belief = bs.Belief(basis, 2, 0.3, noise_precision=noise, forgetting=forgetting).update(*direct.points(0, 9))
    loaded = bs.Belief.from_json(belief.to_json())
    assert (loaded.basis, loaded.noise_precision) == (basis, noise)
    first, second = (one.update([0.1], [0.2]) for one in (belief, loaded))
    assert_array_equal(first.covariance, second.covariance)
    assert first.log_evidence == second.log_evidence


@pytest.mark.parametrize("name", lesson_names())
def test_any_study_comes_back_exactly(name, tmp_path):
    study = load_lesson(name).showing(at=(0.5,), scaled_basis=True, weights=(), target_width=0.3)
    study = truth.draw_truth(study, study.generator) if study.endless else study
    save_study(study, tmp_path / "a.bayescope")
    loaded = load_study(tmp_path / "a.bayescope")
    assert replace(loaded, points=study.points) == study
    assert_array_equal(loaded.points.table(), study.points.table())


def test_a_newer_format_is_refused_by_name():
    with pytest.raises(ValueError, match="newer version"):
        bs.Belief.from_json((SAVED / "belief-1.json").read_bytes().replace(b'"version": 1', b'"version": 3'))


def rewritten(folder, member, change):
    with zipfile.ZipFile(SAVED / "study-1.bayescope") as old, zipfile.ZipFile(folder / "changed.bayescope", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == member else old.read(name))
    return folder / "changed.bayescope"


def damaged(text, seed):
    """The document, with one of its values replaced or removed."""
    rng, content = np.random.default_rng(seed), json.loads(text)
    places, queue = [], [content]
    for holder in queue:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            queue += [holder[key]] if isinstance(holder[key], dict | list) else []
    holder, key = places[rng.integers(len(places))]
    values = [None, -1, 0, 3, 10**30, 1e308, -1e-320, float("nan"), "", "\ud800", True, [], [[]], {}, {"kind": "Sum"}]
    holder[key] = values[rng.integers(len(values))]
    if rng.random() < 0.1:
        del holder[key]
    return json.dumps(content).encode()


@settings(max_examples=400)
@given(direct.seeds, st.sampled_from(["study.json", "start.json"]))
def test_a_damaged_value_gives_a_working_study_or_a_clear_error(tmp_path_factory, seed, member):
    path = rewritten(tmp_path_factory.getbasetemp(), member, lambda text: damaged(text, seed))
    try:
        study = load_study(path)
    except ValueError as error:
        assert "changed.bayescope: this " in str(error)
    else:
        assert scene(Fit(study))
        assert report(Fit(study).belief()).count >= study.step


@settings(max_examples=200)
@given(direct.seeds, st.booleans())
def test_damaged_bytes_never_give_another_study(tmp_path_factory, seed, cut):
    content, path = (
        bytearray((SAVED / "study-1.bayescope").read_bytes()),
        tmp_path_factory.getbasetemp() / "bytes.bayescope",
    )
    place = len(content) - 1 - seed % (len(content) if seed % 2 else 250)
    content[place] ^= 1 << seed % 7
    path.write_bytes(content[:place] if cut else content)
    try:
        study = load_study(path)
    except ValueError as error:
        assert "bytes.bayescope: this " in str(error)
    else:
        assert Fit(study).belief().predict(50.5).function_sd == pytest.approx(0.2424052, abs=1e-6)


def test_killing_a_process_that_saves_leaves_a_whole_file(tmp_path):
    script = (
        "import sys; from bayescope.study import stepping, storage; from bayescope.study.lessons import load_lesson\n"
        "study = stepping.go_to(load_lesson('line'), 200_000)\n"
        "while True: storage.save_study(study, sys.argv[1]); print(flush=True)"
    )
    for delay in (0.001, 0.005, 0.02):
        with subprocess.Popen(
            [sys.executable, "-c", script, tmp_path / "a.bayescope"], stdout=subprocess.PIPE
        ) as process:
            process.stdout.readline()
            time.sleep(delay)
            process.kill()
        assert load_study(tmp_path / "a.bayescope").points.count == 200_000


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_saving_never_replaces_a_pipe_or_a_device(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not a plain file"):
        bs.fit([1, 2], [1, 2]).save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


def own_gaussian():
    @dataclass(frozen=True)
    class Gaussian(bs.Basis):
        """Like the built-in basis in its name and its fields, but a tent in shape."""

        centres: tuple[float, ...]
        width: float
        intercept: bool = False

        def labels(self, variable):
            return tuple(f"tent at {centre}" for centre in self.centres)

        def features(self, x):
            return np.maximum(1 - np.abs(x[:, None] - self.centres) / self.width, 0)

    return Gaussian((-0.5, 0.5), 1.0)


def test_a_basis_of_the_users_own_comes_back_as_itself_whatever_its_name():
    basis = own_gaussian()
    belief = bs.Belief(basis + bs.Gaussian([0], 1), 1, noise_precision=4).update(*direct.points(0, 9))
    loaded = bs.Belief.from_json(belief.to_json())
    assert loaded.basis.parts == (basis, bs.Gaussian([0], 1))
    assert loaded.predict(0.3).mean == belief.predict(0.3).mean


def test_a_basis_of_the_users_own_must_be_defined_before_it_is_loaded():
    text = bs.Belief(own_gaussian(), 1, noise_precision=4).to_json().replace(b".Gaussian", b".Tent")
    with pytest.raises(ValueError, match="class of your own, Tent: load it in Python"):
        bs.Belief.from_json(text)


def test_a_basis_of_the_users_own_opens_from_format_1():
    @dataclass(frozen=True)
    class Line(bs.Basis):
        intercept: bool = True

        def labels(self, variable):
            return "1", variable

        def features(self, x):
            return np.column_stack([np.ones_like(x), (x - 50.5) / 49.5])

    content = json.loads((SAVED / "belief-1.json").read_bytes())
    content["assumptions"]["basis"] = {"kind": "Line", "intercept": True}
    assert bs.Belief.from_json(json.dumps(content).encode()).basis == Line()


def test_a_belief_that_would_not_open_again_is_not_saved(tmp_path):
    class Wave(bs.Basis):
        intercept = False

        def labels(self, variable):
            return ("wave",)

        def features(self, x):
            return np.sin(x)[:, None]

    (tmp_path / "b.json").write_text("the one before")
    with pytest.raises(ValueError, match="would not open again"):
        bs.Belief(Wave(), 1, noise_precision=1).save(tmp_path / "b.json")
    assert (tmp_path / "b.json").read_text() == "the one before"


@pytest.mark.parametrize(
    "basis",
    [
        bs.Polynomial(2, 0),
        bs.Polynomial(np.int64(2), np.True_, np.array([0, 1])),
        bs.Polynomial(True, 1.0),
        bs.Gaussian(range(3), np.array([2]), 0),
        bs.Sigmoid(np.float32([0, 1]), np.float32(0.1), 1),
        bs.Fourier(np.uint8(2), 7, 0),
        bs.Spline(np.int32(5), [0, 1], np.int8(2), 0),
        bs.Linear(np.int64(1), 0),
    ],
)
def test_a_basis_opens_again_however_its_numbers_were_written(basis):
    belief = bs.Belief(basis, 1, noise_precision=np.float32(2), forgetting=np.int64(1))
    assert bs.Belief.from_json(belief.to_json()).basis == basis


def test_format_1_wrote_a_switch_as_it_was_given():
    text = (SAVED / "belief-1.json").read_bytes()
    assert b'"intercept": true' in text
    assert bs.Belief.from_json(text.replace(b'"intercept": true', b'"intercept": 1')).basis.intercept is True


def test_a_generator_far_along_its_series_is_saved_and_remade_in_little_memory(tmp_path):
    study = go_to(replace(load_lesson("line"), generated=10**14), 25)
    save_study(study, tmp_path / "far.bayescope")
    loaded = load_study(tmp_path / "far.bayescope")
    remade = truth.set_generator(loaded, replace(loaded.generator, noise_sd=0.0))
    x, y = remade.points.table(20)[:2]
    assert_array_equal(x, study.points.table(20)[0])
    assert_allclose(y, -0.3 + 0.5 * x)


@pytest.mark.parametrize("place", [-1, 10**30])
def test_a_generator_at_a_place_that_does_not_exist_is_refused(tmp_path, place):
    path = rewritten(tmp_path, "study.json", lambda text: text.replace(b'"generated": 0', b'"generated": %d' % place))
    with pytest.raises(ValueError, match=r"damaged.*no such place"):
        load_study(path)
