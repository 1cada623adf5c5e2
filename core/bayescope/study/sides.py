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
YES_NO = Sides("yes", "no", "yeses")


def sides_of(study: Study) -> Sides:
    """The data's own words. Without any, single trials are yes or no along x, and else a coin's unless from a file."""
    outcomes = study.columns.outcomes or study.columns.counts
    if outcomes and (outcomes.success or outcomes.failure):
        success = outcomes.success or f"not {outcomes.failure}"
        return Sides(success, outcomes.failure or f"not {success}", f"“{success}”")
    if study.columns.counts and not study.columns.size_name:
        return YES_NO
    if study.source == "file" or (outcomes and outcomes.size_name):
        return PLAIN
    return COIN
