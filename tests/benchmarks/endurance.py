"""A long play: frame time and memory at its start and its end. BAYESCOPE_STEPS sets its length."""

import os
import sys
import time

import numpy as np

from tests.benchmarks.stage import paint, stage
from tests.benchmarks.timing import as_long


def peak_megabytes():
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def run():
    times = np.empty(int(os.environ.get("BAYESCOPE_STEPS", "10000")))
    with stage() as user:
        for step in range(len(times)):
            start = time.perf_counter()
            user.window.commands["next"].trigger()
            paint(user)
            times[step] = time.perf_counter() - start
            if step == 3000:
                early = peak_megabytes()
        work = f"last 1,000 of {len(times):,} steps (peak memory +{peak_megabytes() - early:.1f} MB since step 3,000)"
        yield as_long(work, np.median(times[-1000:]), np.median(times[2000:3000]), "steps 2,000 to 3,000")
