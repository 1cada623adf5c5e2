"""Where the process begins: settings that must precede the imports."""

import gc
import os
import sys


def run() -> None:
    # The matrices here are small: BLAS threads would only spin, and take a core from reading and painting.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage. Collecting among them costs a tenth of the start-up.
    gc.set_threshold(200_000)
    from bayescope_gui.cli.main import main

    status = main()
    gc.freeze()
    sys.exit(status)
