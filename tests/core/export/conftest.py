from argparse import ArgumentParser

import pytest

from bayescope.progress import unwatched
from bayescope_cli.export import add_export_options, run_export


@pytest.fixture
def write(tmp_path):
    """Export a study to a name in `tmp_path`, with options as on the command line. Gives the files."""

    def write(study, name, options="", progress=unwatched, source=None):
        parser = ArgumentParser()
        add_export_options(parser)
        parser.set_defaults(source=source)
        return run_export(study, parser.parse_args(["-o", str(tmp_path / name), *options.split()]), progress)

    return write
