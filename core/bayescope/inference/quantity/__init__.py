"""The engine for one unknown, or for one in each of some groups: in closed form, or on a grid."""

from bayescope.late import late_modules

late_modules(__name__, "engine")
