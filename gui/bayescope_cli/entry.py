"""Where the process begins: settings that must precede the imports."""

import gc
import os
import sys


def _supply_missing_streams() -> None:
    """Under pythonw, or from some launchers, there are no standard streams. The null device stands in."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115


def run() -> None:
    """Run the command line, and exit with its status."""
    _supply_missing_streams()
    # Figures need no backend, and matplotlib cannot be imported while this names one that it lacks.
    os.environ.pop("MPLBACKEND", None)
    # The matrices here are small: BLAS threads would only spin, and take a core from reading and painting.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage. Collecting among them costs a tenth of the start-up.
    gc.set_threshold(200_000)
    from bayescope_cli.main import main

    status = main()
    gc.freeze()
    sys.exit(status)
