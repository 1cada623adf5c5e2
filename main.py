"""Start Bayescope from a checkout: `uv run main.py`."""

from bayescope_cli.entry import run

if __name__ == "__main__":
    run()
