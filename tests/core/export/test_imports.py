"""What an export loads, each time in a new process, since this one has loaded everything."""

import subprocess
import sys

from bayescope.export.request import FORMATS

WINDOW = {"bayescope_gui", "PySide6", "shiboken6", "pyqtgraph"}
FILES = {f"a.{form}" for form in FORMATS}


def modules_after(code, folder):
    """Every module that is loaded once the code has run in this folder."""
    listing = "import sys; print(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", f"{code}\n{listing}"], cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return set(result.stderr.splitlines()[-1].split())


def command(names):
    return f"""
from bayescope_cli.main import main
for name in {sorted(names)}:
    assert main(["export", "--lesson", "line", "--step", "1", "--dpi", "30", "-o", name]) == 0
"""


def test_the_command_writes_every_format_without_the_window_or_pyplot(tmp_path):
    modules = modules_after(command(FILES), tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == FILES
    assert "matplotlib" in modules
    assert not modules & {*WINDOW, "matplotlib.pyplot"}


def test_the_command_loads_matplotlib_only_to_draw(tmp_path):
    assert "matplotlib" not in modules_after(command(["a.csv", "a.md", "a.tex", "a.py"]), tmp_path)


def test_the_library_exports_every_format_without_the_window_or_the_command_line(tmp_path):
    code = """
from pathlib import Path
from bayescope.export.content import content_of
from bayescope.export.job import export
from bayescope.export.preview import preview_of
from bayescope.export.request import FORMATS, Request
from bayescope.export.style import FigureStyle
from bayescope.progress import unwatched
from bayescope.scene.context import ViewState
from bayescope.study.fit import Fit
from bayescope.study.lessons import load_lesson

fit = Fit(load_lesson("line"))
for form in FORMATS:
    request = Request(form, (1,), ("posterior",), style=FigureStyle(dpi=30))
    path = Path(f"a.{form}")
    assert export(fit, ViewState(), request, path)
    assert content_of(fit, ViewState(), request)
    assert preview_of(fit, ViewState(), request, path, (200, 200), unwatched).content
"""
    modules = modules_after(code, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == FILES
    assert "matplotlib" in modules
    assert not modules & {*WINDOW, "bayescope_cli", "matplotlib.pyplot"}
