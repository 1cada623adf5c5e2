"""Print every benchmark, or those named: `uv run --group peers python -m tests.benchmarks [PART ...]`."""

import importlib
import os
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

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for part in sys.argv[1:] or PARTS:
    print(f"\n| {part.capitalize()} | Bayescope | Against | Result |\n| --- | --- | --- | --- |")
    for row in importlib.import_module(f"tests.benchmarks.{part}").run():
        print("|", " | ".join(row), "|", flush=True)
