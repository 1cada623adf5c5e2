"""`python -m bayescope_cli`."""

from bayescope_cli.entry import run

run()
