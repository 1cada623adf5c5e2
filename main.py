"""Start Bayescope from a checkout: `uv run main.py`."""

from bayescope_gui.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
