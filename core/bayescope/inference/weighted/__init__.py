"""The engine for families without sufficient statistics: the peaks of the posterior, then weighted nodes about them.

`peaks` climbs through the points of a `design`. About each peak, a `frame` makes the posterior nearly standard normal,
and a `target` evaluates it there. `importance` weighs a fixed `lattice` of nodes, and `chains` take over where too few
of those count. `solution` puts these steps together, and `posterior` answers from the `nodes`.
"""

from bayescope.late import late_modules

late_modules(__name__, "engine")
