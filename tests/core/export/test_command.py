import errno
from pathlib import Path

import pytest

from bayescope.export.drawing import Drawing
from bayescope.export.steps import parse_steps
from bayescope.progress import Cancelled
from tests.core.export.studies import lesson, table

SMALL = "--views posterior --size 8 --dpi 40"


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_numbered_files_are_named_by_step_and_sort_in_order(write, tmp_path):
    paths = write(lesson("line"), "steps.PNG", f"{SMALL} --step 20,0,2")
    assert [path.name for path in paths] == ["steps-00.PNG", "steps-02.PNG", "steps-20.PNG"]
    assert sorted(tmp_path.iterdir()) == paths


@pytest.mark.parametrize(
    ("study", "options", "count"),
    [(lesson("line", 3), "", 3), (lesson("line", 0), "", 20), (lesson("line"), "--step 50", 50)],
)
def test_the_step_is_the_studys_or_its_last_and_a_generator_goes_on(write, study, options, count):
    assert f"after {count} points" in write(study, "a.md", options)[0].read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "steps"), [("ALL", (0, 100, 120)), ("2, 0,2", (0, 2)), ("3-5,9", (3, 4, 5, 9)), ("0-100:50", (0, 50, 100))]
)
def test_steps_are_all_or_lists_of_numbers_and_ranges(text, steps):
    assert parse_steps(text, lesson("batches")) == steps


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.jpg", "", "must end in one of .png"),
        ("a.png", "--step 3001", "no step 3,001: the steps run from 0 to 3,000"),
        ("a.png", "--step=-1", "“-1” is not a step"),
        ("a.png", "--step 5-2", "“5-2” is not a step"),
        ("a.pdf", "--step all", "3,001 steps are too many"),
        ("a.gif", "", "3,001 steps are too many"),
        ("a.pdf", "--storyboard --step 0-12", "too many for a storyboard"),
        ("a.gif", "--storyboard", "a storyboard is one of"),
        ("a.py", "--step 1,2", "is of one step"),
        ("a.csv", "--step 1,2 --table points", "is of one step"),
        ("a.md", "--table points", "only as .csv"),
        ("a.csv", "--table samples --draws 0", "must be from 1"),
        ("a.png", "--views nope", "no view “nope”: choose from samples"),
        ("a.png", "--page nope", "no page “nope”"),
        ("a.png", "--size big", "“big” is not a size"),
        ("a.png", "--size 0x5", "must be above 0"),
        ("a.png", "--size 1x1", "too small for 4 plots"),
        ("a.png", "--size 100x100in --dpi 600", "60,000 × 60,000 pixels"),
        ("a.png", "--dpi nan", "resolution must be"),
        ("a.png", "--columns 0", "1 or more"),
        ("a.gif", "--step 1 --seconds 0", "must last from"),
        ("numpy.py", "", "would hide the module numpy"),
    ],
)
def test_what_cannot_be_made_is_refused_with_its_cause(write, tmp_path, name, options, cause):
    with pytest.raises(ValueError, match=cause):
        write(table(3000), name, options)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(("source", "name"), [("data.csv", "data.csv"), ("data-points.csv", "data.py")])
def test_the_input_file_is_never_replaced(write, tmp_path, source, name):
    (tmp_path / source).write_bytes(b"data")
    with pytest.raises(ValueError, match="is an input file"):
        write(table(300), name, source=str(tmp_path / source))
    assert contents(tmp_path) == {source: b"data"}


@pytest.mark.parametrize("options", ["--step 1", "--step 1,2"])
def test_a_missing_folder_is_reported_under_the_users_name(write, options):
    with pytest.raises(FileNotFoundError) as failure:
        write(lesson("line"), "missing/a.svg", f"{SMALL} {options}")
    assert Path(failure.value.filename).name in ("a.svg", "a-1.svg")


@pytest.mark.parametrize("share", [0.5, 1.0])
@pytest.mark.parametrize("name", ["a.png", "a.pdf", "a.gif", "a.csv", "a.py"])
def test_a_cancelled_export_leaves_everything_as_it_was(write, tmp_path, name, share):
    for old in (name, "a-0.png", "a-points.csv"):
        (tmp_path / old).write_bytes(b"old")
    before = contents(tmp_path)

    def cancel(fraction):
        if fraction >= share:
            raise Cancelled

    options = SMALL if name == "a.py" else f"{SMALL} --step 0-2"
    with pytest.raises(Cancelled):
        write(table(300), name, options, cancel)
    assert contents(tmp_path) == before


def test_progress_rises_to_one(write):
    fractions = []
    write(lesson("line"), "a.svg", f"{SMALL} --step 0-3", fractions.append)
    assert fractions == sorted(fractions)
    assert len(set(fractions)) > 4
    assert fractions[-1] == 1.0


def fail_at_call(monkeypatch, owner, name, failing):
    original = getattr(owner, name)
    calls = []

    def flaky(*arguments):
        calls.append(arguments)
        if len(calls) == failing:
            raise OSError(errno.ENOSPC, "No space left on device")
        return original(*arguments)

    monkeypatch.setattr(owner, name, flaky)


@pytest.mark.parametrize(("owner", "name", "call"), [(Drawing, "save", 3), *((Path, "replace", n) for n in (4, 7, 8))])
def test_a_failure_among_numbered_files_replaces_none_of_them(write, tmp_path, monkeypatch, owner, name, call):
    for old in ("a-0.svg", "a-2.svg"):
        (tmp_path / old).write_bytes(b"old")
    fail_at_call(monkeypatch, owner, name, call)
    with pytest.raises(OSError, match="No space"):
        write(lesson("line"), "a.svg", f"{SMALL} --step 0-2")
    assert contents(tmp_path) == {"a-0.svg": b"old", "a-2.svg": b"old"}


def test_a_folder_in_the_way_of_one_file_stops_them_all(write, tmp_path):
    (tmp_path / "a-1.svg").mkdir()
    with pytest.raises(IsADirectoryError):
        write(lesson("line"), "a.svg", f"{SMALL} --step 0-2")
    assert contents(tmp_path) == {"a-1.svg": False}
