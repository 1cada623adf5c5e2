"""Where the process begins: settings that must precede the imports."""

import atexit
import gc
import os
import sys
from contextlib import suppress

_STATUS: list[int] = []
"""Holds the exit status once the command has returned one."""


def _supply_missing_streams() -> None:
    """Under pythonw, or from some launchers, there are no standard streams. The null device stands in."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115


def _prepare() -> None:
    atexit.register(_skip_teardown)  # first, so that it runs last
    _supply_missing_streams()
    # Figures need no backend, and matplotlib cannot be imported while this names one that it lacks.
    os.environ.pop("MPLBACKEND", None)
    # The matrices here are small: BLAS threads would only spin, and take a core from reading and painting.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage. Collecting among them costs a tenth of the start-up.
    gc.set_threshold(200_000)


def _skip_teardown() -> None:
    """The last exit handler. Python would next free every module and object, for some 13 ms."""
    if _STATUS:
        with suppress(OSError, ValueError):  # Python then meets the same trouble, and reports it
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(_STATUS[0])


def _exit(status: int) -> None:
    gc.freeze()
    _STATUS.append(status)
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
