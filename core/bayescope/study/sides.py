"""What the two outcomes of a trial are called."""

from typing import NamedTuple

from bayescope.study.study import Study


class Sides(NamedTuple):
    """The words for the two outcomes of a trial, and for several successes."""

    success: str
    failure: str
    successes: str


COIN = Sides("Heads", "Tails", "heads")
PLAIN = Sides("Success", "Failure", "successes")


def sides_of(study: Study) -> Sides:
    """The data's own words. Without any, single trials that come from no file are tosses of a coin."""
    outcomes = study.columns.outcomes
    if outcomes and (outcomes.success or outcomes.failure):
        success = outcomes.success or f"not {outcomes.failure}"
        return Sides(success, outcomes.failure or f"not {success}", f"“{success}”")
    if study.source == "file" or (outcomes and outcomes.size_name):
        return PLAIN
    return COIN
