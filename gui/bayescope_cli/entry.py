"""Where the process begins: settings that must precede the imports."""

import gc
import os
import sys


def _supply_missing_streams() -> None:
    """Under pythonw, or from some launchers, there are no standard streams. The null device stands in."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115


def _prepare() -> None:
    _supply_missing_streams()
    # Figures need no backend, and matplotlib cannot be imported while this names one that it lacks.
    os.environ.pop("MPLBACKEND", None)
    # The matrices here are small: BLAS threads would only spin, and take a core from reading and painting.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage. Collecting among them costs a tenth of the start-up.
    gc.set_threshold(200_000)


def _exit(status: int) -> None:
    gc.freeze()
    sys.exit(status)


def run() -> None:
    """Run the command line, and exit with its status."""
    _prepare()
    from bayescope_cli.main import main

    _exit(main())


def run_windowed() -> None:
    """The same for a launcher that has no console, where errors and help go in a message box."""
    _prepare()
    from bayescope_cli.windowed import main_without_console

    _exit(main_without_console())
