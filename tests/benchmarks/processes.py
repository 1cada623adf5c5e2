"""Whole processes: starting the window, and `bayescope fit`."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.timing import as_long, faster, side_by_side

# Both quit once the window has been painted. Ours loads Qt where the command does, since the order of imports matters.
OUR_WINDOW = """
import os
from bayescope_cli.entry import run
from bayescope_gui.app import launch
def create_application(create=launch.create_application):
    app = create()
    from PySide6.QtCore import QStandardPaths
    QStandardPaths.setTestModeEnabled(True)
    app.exec = lambda: (app.processEvents(), app.processEvents(), os._exit(0))
    return app
launch.create_application = create_application
run()
"""
THEIR_WINDOW = """
import os
import numpy as np
from PySide6 import QtWidgets
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
app = QtWidgets.QApplication([])
canvas = FigureCanvasQTAgg(Figure((14, 9), 100))
axes, x = canvas.figure.subplots(2, 2).ravel(), np.linspace(-1, 1, 60)
axes[0].plot(x, np.outer(x, np.arange(6)))
axes[1].fill_between(x, x - 1, x + 1)
for one in axes[2:]:
    one.imshow(np.exp(-x**2 - x[:, None] ** 2))
canvas.show(), app.processEvents(), app.processEvents(), os._exit(0)
"""
THEIR_FIT = """
import sys
import pandas as pd
from sklearn.linear_model import BayesianRidge
table = pd.read_csv(sys.argv[1])
print(BayesianRidge().fit(table[["x"]], table["y"]).coef_)
"""
THEIR_GROUPS = """
import sys
import pandas as pd
from scipy import stats
counts = pd.read_csv(sys.argv[1]).groupby("page")["sale"].agg(["sum", "count"])
print(stats.beta(1 + counts["sum"], 1 + counts["count"] - counts["sum"]).interval(0.95))
"""


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def fit(path, *options):
    return partial(python, "-m", "bayescope_cli", "fit", path, *options)


def proportions(folder, rng):
    for count in (100, 1_000_000):
        path = Path(folder, "pages.csv")
        table = pd.DataFrame({"page": rng.choice(["old", "new"], count), "sale": rng.binomial(1, 0.1, count)})
        table.to_csv(path, index=False)
        ours = fit(path, "--quantity", "proportion", "--y", "sale", "--by", "page")
        times = side_by_side(ours, partial(python, "-c", THEIR_GROUPS, path))
        yield faster(f"fit of two proportions, {count:,} rows", *times, "pandas and scipy.stats")


def forgetting(path):
    for basis in ("poly:1", "rbf:9"):
        shares = ("0.5", "0.99999")
        jobs = (fit(path, "--basis", basis, "--forgetting", share) for share in ("1", *shares))
        lasting, *faded = side_by_side(*jobs, rounds=1)
        for share, seconds in zip(shares, faded, strict=True):
            yield as_long(f"fit of {basis}, 1,000,000 rows, forgetting {share}", seconds, lasting, "without")


def peak_gigabytes(path):
    """A small go-between starts the fit, since a child's peak counts what its parent held."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True)\n"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = subprocess.check_output([sys.executable, "-c", script, sys.executable, "-m", "bayescope_cli", "fit", path])
    return int(peak) / (1e9 if sys.platform == "darwin" else 1e6)


def run():
    yield faster(
        "start to the first painted window",
        *side_by_side(partial(python, "-c", OUR_WINDOW), partial(python, "-c", THEIR_WINDOW), rounds=7),
        "bare matplotlib",
    )
    rng = np.random.default_rng()
    x = rng.uniform(0, 1000, 1_000_000)
    text = pd.DataFrame({"x": x, "y": 3 * x + rng.normal(0, 50, len(x))}).to_csv(index=False, float_format="%.6f")
    texts = {
        "clean": text,
        "a title line": "Measurements of May\n" + text,
        "decimal commas": text.replace(",", ";").replace(".", ","),
        "ten": text + text.partition("\n")[2] * 9,
        "small": "\n".join(text.split("\n", 101)[:101]),
    }
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.csv") for name in texts}
        for name, path in paths.items():
            path.write_text(texts[name])
        peers = (partial(python, "-c", THEIR_FIT, paths[name]) for name in ("clean", "small"))
        clean, titled, commas, ten, small, theirs, theirs_small = side_by_side(*map(fit, paths.values()), *peers)
        yield faster("fit, 100 rows", small, theirs_small, "pandas and BayesianRidge")
        yield faster("fit, 1,000,000 rows", clean, theirs, "pandas and BayesianRidge")
        yield as_long("the same with a title line", titled, clean, "clean")
        yield as_long("the same with decimal commas", commas, clean, "clean")
        memory = f" ({peak_gigabytes(paths['ten']):.2f} GB)" if os.name == "posix" else ""
        yield as_long(f"fit, 10,000,000 rows{memory}", ten, clean, "1,000,000 rows")
        yield from forgetting(paths["clean"])
        yield from proportions(folder, rng)
