"""The words for outcomes and the names of groups: when two are the same, and which word usually counts."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

_PAIRS = (
    "1/0 yes/no y/n true/false t/f pass/fail passed/failed heads/tails head/tail h/t success/failure success/fail "
    "successful/unsuccessful succeeded/failed positive/negative pos/neg +/- win/loss win/lose won/lost hit/miss "
    "correct/incorrect correct/wrong right/wrong present/absent on/off some/none ja/nein ja/nee oui/non si/no sí/no "
    "sì/no sim/não wahr/falsch vrai/faux verdadero/falso vero/falso waar/onwaar kopf/zahl"
)
USUAL_PAIRS = frozenset(tuple(pair.split("/")) for pair in _PAIRS.split())
"""The word for 1 and that for 0. T is in two pairs: true beside F, and tails beside H."""
SUCCESSES = frozenset(success for success, _ in USUAL_PAIRS) - {"t"}
FAILURES = frozenset(failure for _, failure in USUAL_PAIRS) - {"t"}
USUAL_WORDS = SUCCESSES | FAILURES | {"t"}


@lru_cache(maxsize=4096)
def key_of(label: str) -> str:
    """A word or a group's name as it is compared: in any letter case or Unicode form, and with 1.0 the same as 1."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    key = re.sub(r"(?<=[^\W\d]{2})\.$", "", key)  # a full stop after a word
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", key)


def usual_success(keys: Collection[str], failure: str = "") -> str | None:
    """Of one or two keys, that of the success. It is "" if there is only a failure, and None if they do not tell.

    `failure` is the key of the failure, if that is known.
    """
    open_keys = [key for key in keys if key != failure]
    paired = [key for key in open_keys if any((key, other) in USUAL_PAIRS for other in keys)]
    successes = paired or [key for key in open_keys if key in SUCCESSES]
    if len(successes) == 1:
        return successes[0]
    return "" if len(keys) == 1 and (failure or set(keys) <= FAILURES) else None
