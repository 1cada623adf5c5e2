"""Observations, and where they come from: generators and tables."""

from bayescope.late import late_modules

late_modules(__name__, "generator")
