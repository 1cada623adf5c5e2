"""Print every benchmark, or those named: `uv run --group peers python -m tests.benchmarks [PART ...]`."""

import importlib
import os
import subprocess
import sys

PARTS = (
    "streaming",
    "library",
    "features",
    "families",
    "process",
    "window",
    "pauses",
    "quantity",
    "inputs",
    "feature_frames",
    "endurance",
    "processes",
    "export",
)
IN_WINDOW = {"window", "pauses", "quantity", "inputs", "feature_frames", "endurance"}


def print_part(part):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    if part in IN_WINDOW:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the application does, before NumPy is loaded
    print(f"\n| {part.capitalize()} | Bayescope | Against | Result |\n| --- | --- | --- | --- |")
    for row in importlib.import_module(f"tests.benchmarks.{part}").run():
        print("|", " | ".join(row), "|", flush=True)


if len(sys.argv) == 2:
    print_part(sys.argv[1])
else:
    for part in sys.argv[1:] or PARTS:
        subprocess.run([sys.executable, "-m", "tests.benchmarks", part], check=True)
