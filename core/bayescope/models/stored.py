"""The saved form of a belief."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from bayescope.formats.codec import decode
from bayescope.formats.document import read_document, write_document
from bayescope.inference.families.noise import checked_noise
from bayescope.inference.gaussian.engine import GaussianEngine
from bayescope.inference.gaussian.statistics import GaussianStatistics, check_magnitude
from bayescope.models.model import engine_of
from bayescope.models.record import Record

MAX_BYTES = 2**28
_BEGINNING = re.compile(rb'\W*"format"\s*:\s*"bayescope belief"')


def holds_belief(path: Path) -> bool:
    """Whether a file begins as a saved belief does, whatever its name. One that cannot be read does not."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return _BEGINNING.match(stream.read(200)) is not None
    return False


def dump(engine: GaussianEngine, statistics: GaussianStatistics, score: float, record: Record) -> bytes:
    """Refuses what would not open again, as a basis of the user's own may not."""
    try:
        text = write_document("belief", {"engine": engine, "statistics": statistics, "score": score, "record": record})
        parse(text)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"this belief cannot be saved, since it would not open again ({error}). "
            "A basis of your own must be a dataclass of numbers, text and tuples of those"
        ) from error
    return text


def parse(text: bytes) -> tuple[GaussianEngine, GaussianStatistics, float, Record]:
    if len(text) > MAX_BYTES:
        raise ValueError("this is too large to be a Bayescope belief")
    with read_document("belief", lambda: text) as content:
        engine, record = decode(GaussianEngine, content["engine"]), decode(Record, content["record"])
        statistics, size, prior = decode(GaussianStatistics, content["statistics"]), engine.basis.size, engine.prior
        checked_noise(engine.noise)
        check_magnitude(prior.rows)
        if prior.rows.shape != (size, size + 1) or prior.flat != (~prior.rows[:, :-1].any(axis=1)).sum():
            raise ValueError("its prior does not match its basis")
        for part in (statistics, *(batch.statistics for batch in record.batches if batch.statistics)):
            check_magnitude(part.triangle)
            counted = isinstance(part.count, int) and 0 <= part.mass <= part.count * (1 + 1e-9) < 2**62
            if part.triangle.shape != (size + 1, size + 1) or np.tril(part.triangle, -1).any() or not counted:
                raise ValueError("its data does not match its basis")
        placed = record.model and record.scales and engine_of(record.model, record.scales, record.columns)
        if placed and placed.basis.size != size:
            raise ValueError("its model does not match its basis")
        engine.posterior(statistics)
        return engine, statistics, decode(float, content["score"]), record
