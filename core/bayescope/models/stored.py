"""The saved form of a belief."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bayescope.formats.codec import decode
from bayescope.formats.document import read_document, write_document
from bayescope.inference.engine import Engine, Statistics
from bayescope.models.kinds import engine_of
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


def dump(engine: Engine, statistics: Statistics, score: float, record: Record) -> bytes:
    """A belief's parts as JSON. Refuses what would not open again, as a basis of the user's own may not."""
    batches = tuple(
        replace(batch, statistics=batch.statistics and batch.statistics.beside(statistics)) for batch in record.batches
    )
    record = replace(record, batches=batches)
    try:
        text = write_document("belief", {"engine": engine, "statistics": statistics, "score": score, "record": record})
        if len(text) <= MAX_BYTES:
            parse(text)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"this belief cannot be saved, since it would not open again ({error}). "
            "A basis of your own must be a dataclass of numbers, text and tuples of those"
        ) from error
    if len(text) > MAX_BYTES:
        raise ValueError(
            f"this belief keeps its points, and they are too many to save: the limit is {MAX_BYTES >> 20} MB"
        )
    return text


def _shape_of(engine: Engine) -> object:
    return engine.basis.names, engine.family.name, engine.family.extra, engine.family.size_name


def parse(text: bytes) -> tuple[Engine, Statistics, float, Record]:
    """The inverse of `dump`. Raises ValueError, with the cause, for anything else."""
    if len(text) > MAX_BYTES:
        raise ValueError("this is too large to be a Bayescope belief")
    with read_document("belief", lambda: text) as content:
        engine: Engine = decode(Engine, content["engine"])
        record: Record = decode(Record, content["record"])
        statistics: Statistics = decode(Statistics, content["statistics"])
        engine.check(statistics)
        batches = tuple(
            replace(batch, statistics=batch.statistics and batch.statistics.restored(statistics))
            for batch in record.batches
        )
        record = replace(record, batches=batches)
        for batch in batches:
            if batch.statistics:
                engine.check(batch.statistics)
        placed = record.model and record.scales and engine_of(record.model, record.scales, record.columns)
        if placed and _shape_of(placed) != _shape_of(engine):
            raise ValueError("its model does not match its basis")
        if not engine.keeps_points:
            engine.posterior(statistics)
        return engine, statistics, decode(float, content["score"]), record
