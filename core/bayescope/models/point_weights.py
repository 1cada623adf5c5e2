"""How much a point counts, from the weight, the sd, the trials or the exposure that a caller gives."""

import numpy as np
from numpy.typing import ArrayLike

from bayescope.inference.families.family import Family
from bayescope.inference.families.noise import checked_sd
from bayescope.inference.prediction import NEEDS_SD
from bayescope.models.columns import Outcomes
from bayescope.models.count_arrays import checked_sizes, stated_size


def stated_weight(family: Family, weight: ArrayLike | None, sd: ArrayLike | None) -> ArrayLike | None:
    """The weight of points that are given by their weight, by their sd, or by neither."""
    if sd is None:
        if weight is None and family.needs_sd:
            raise ValueError(NEEDS_SD)
        if weight is not None and family.whole:
            raise ValueError("counts cannot have weights: give their trials= or their exposure=")
        return weight
    if weight is not None:
        raise ValueError("give sd or weight, not both")
    return family.weight_of_sd(checked_sd(sd))


def new_weight(
    family: Family, counts: Outcomes | None, sd: ArrayLike | None, trials: ArrayLike | None, exposure: ArrayLike | None
) -> ArrayLike:
    """That of new observations, which is 1 unless it is given."""
    size = stated_size(counts, trials, exposure)
    if sd is not None:
        return family.weight_of_sd(checked_sd(sd))
    return checked_sizes(counts, np.ravel(size), np.size(size)) if counts and size is not None else 1.0
