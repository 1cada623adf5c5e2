"""About which x the command line draws and tabulates a table's weights."""

import pytest

from bayescope_cli.main import main


@pytest.mark.parametrize(
    ("output", "options", "words"),
    [
        ("figure.svg", "", "level at 1920"),
        ("figure.svg", "--origin 1900", "level at 1900"),
        ("figure.svg", "--prior-sd 1000,1", "intercept"),
        ("summary.md", "", "intercept"),
    ],
)
def test_only_a_figure_under_the_automatic_prior_is_about_a_central_x(output, options, words, tmp_path):
    table = tmp_path / "flow.csv"
    table.write_text("year,volume\n" + "".join(f"{year},{year % 7}\n" for year in range(1871, 1971)))
    assert main(["export", str(table), "-o", str(tmp_path / output), *options.split()]) == 0
    assert words in (tmp_path / output).read_text(encoding="utf-8")
