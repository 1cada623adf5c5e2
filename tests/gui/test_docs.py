"""The examples and links of the README and the manual."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bayescope.scene.context import SceneContext, ViewState
from bayescope.study.fit import Fit
from bayescope.study.lessons import lesson_names, load_lesson
from bayescope_cli.main import main
from bayescope_gui.app.launch import QT_LIBRARIES

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[name].read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["export", "--lesson", "nile", "--table", "points", "-o", "flow.csv"])  # as the README says
    flow = pd.read_csv("flow.csv")
    flow[:60].to_csv("monday.csv", index=False)
    flow[60:].to_csv("tuesday.csv", index=False)
    noise = np.random.default_rng(0).normal(size=(3, 40))
    standards = np.resize([0, 2, 5, 10, 20], 40)
    for name, errors in zip(("week1", "week2"), noise, strict=False):
        pd.DataFrame({"known": standards, "read": 0.04 * standards + 0.005 * errors}).to_csv(f"{name}.csv", index=False)
    weeks = pd.date_range("2026-01-05", periods=40, freq="7D")
    pd.DataFrame({"time": weeks, "offset": 0.02 * (np.arange(40) + noise[2])}).to_csv("drift.csv", index=False)
    Path("pages.csv").write_text("page,visits,sales\nA,520,21\nB,498,30\n")


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "sh")])
def test_commands_succeed(name):
    for line in "".join(blocks(name, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert (program, main(arguments)) == ("bayescope", 0), line


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "python")])
def test_python_examples_run(name):
    names = {"__name__": __name__}
    exec("\n".join(blocks(name, "python")), names)
    if name == "architecture.md":
        assert names["sd_panel"](SceneContext(Fit(load_lesson("line")), ViewState())).marks
    elif name == "tables.md":
        assert len(names["reading"].x) == 100
    else:
        assert np.isfinite(names["belief"].mean).all()


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", PAGES[name].read_text(encoding="utf-8"))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []


def test_the_docs_name_every_lesson_and_the_libraries_that_the_app_asks_for():
    assert all(f"`{name}`" in PAGES["teaching.md"].read_text(encoding="utf-8") for name in lesson_names())
    assert QT_LIBRARIES in PAGES["README.md"].read_text(encoding="utf-8")


@pytest.mark.parametrize("command", [[], ["fit"]])
def test_the_examples_in_the_help_name_the_columns_of_the_readme_s_table(command, capsys):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    (example,) = re.findall(r"flow\.csv --x .*", capsys.readouterr().out)
    assert main(["fit", *example.split()]) == 0
