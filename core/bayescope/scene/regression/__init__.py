"""The parts of a scene that need a function along x: its grid, the points, the bands, and the views of them."""

from bayescope.late import late_modules

late_modules(__name__, "answers", "landscape")
