"""Tests of whether a regression fits its points. `examination` runs them in order. None of them needs SciPy."""
