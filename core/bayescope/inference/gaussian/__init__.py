"""The engine for Gaussian noise, which is exact from sufficient statistics."""

from bayescope.late import late_modules

late_modules(__name__, "faded_scores", "replay", "tuning")
