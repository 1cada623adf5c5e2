"""The saved form of a belief."""

import numpy as np

from bayescope.inference.assumptions import Assumptions
from bayescope.inference.model import assumptions_of
from bayescope.inference.noise import checked_noise
from bayescope.inference.record import Record
from bayescope.inference.summary import Summary, check_magnitude
from bayescope.records import document, reading, restore

VERSION = 1
MAX_BYTES = 2**28


def dump(assumptions: Assumptions, summary: Summary, score: float, record: Record) -> bytes:
    return document("belief", VERSION, {"assumptions": assumptions, "data": summary, "score": score, "record": record})


def parse(text: bytes) -> tuple[Assumptions, Summary, float, Record]:
    if len(text) > MAX_BYTES:
        raise ValueError("this is too large to be a Bayescope belief")
    with reading("belief", VERSION, lambda: text) as content:
        assumptions, record = restore(Assumptions, content["assumptions"]), restore(Record, content["record"])
        summary, size, prior = restore(Summary, content["data"]), assumptions.basis.size, assumptions.prior
        checked_noise(assumptions.noise)
        check_magnitude(prior.rows)
        if prior.rows.shape != (size, size + 1) or prior.flat != (~prior.rows[:, :-1].any(axis=1)).sum():
            raise ValueError("its prior does not match its basis")
        for part in (summary, *(batch.summary for batch in record.batches if batch.summary)):
            check_magnitude(part.triangle)
            counted = isinstance(part.count, int) and 0 <= part.mass <= part.count * (1 + 1e-9) < 2**62
            if part.triangle.shape != (size + 1, size + 1) or np.tril(part.triangle, -1).any() or not counted:
                raise ValueError("its data does not match its basis")
        placed = record.model and record.scales and assumptions_of(record.model, record.scales, record.columns)
        if placed and placed.basis.size != size:
            raise ValueError("its model does not match its basis")
        assumptions.posterior(summary)
        return assumptions, summary, restore(float, content["score"]), record
