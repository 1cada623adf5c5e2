"""A cached property that no thread waits for.

In Python 3.11 all instances of a class share one lock for a `functools.cached_property`. A slow posterior in the
background would then hold up the window as soon as that asked for any other.
"""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """As in Python 3.12: a thread that loses a race only computes the value again."""

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = vars(instance)[self.attrname] = self.func(instance)
            return value
