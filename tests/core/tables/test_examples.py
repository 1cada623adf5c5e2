"""Small made-up files, each with one trait of real ones, through the command line."""

import json
from pathlib import Path

import pytest

from bayescope_cli.main import main

FOLDER = Path(__file__).with_name("examples")
INDEX = json.loads((FOLDER / "index.json").read_text(encoding="utf-8"))
NEEDS = {"cp1251.csv": ["--encoding", "cp1251"]}


def fit(entry, *more):
    places = [word for at in entry.get("at", ()) for word in ("--at", at)]
    return main(["fit", str(FOLDER / entry["file"]), *entry["arguments"], *places, "--json", *more])


@pytest.mark.parametrize("entry", [entry for entry in INDEX if "rows" in entry], ids=lambda entry: entry["file"])
def test_an_example_gives_its_rows_and_line(entry, capsys):
    assert fit(entry, *NEEDS.get(entry["file"], ())) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["n"] == entry["rows"]
    for prediction, expected in zip(result["predictions"], entry["line"], strict=True):
        assert prediction["mean"] == pytest.approx(expected, abs=0.1 * prediction["function_sd"])


@pytest.mark.parametrize("name", ["cp1251.csv", "formulas.xlsx"])
def test_an_example_that_cannot_be_read_as_asked_names_the_cause(name, capsys):
    entry = next(entry for entry in INDEX if entry["file"] == name)
    assert fit(entry) == 2
    assert entry["refusal_names"] in capsys.readouterr().err
