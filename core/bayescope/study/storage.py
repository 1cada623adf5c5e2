"""The study file: a zip archive of study.json, the points as raw floats and, if there is one, the start belief."""

import os
import zipfile
import zlib
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from bayescope.arrays import Array
from bayescope.atomic import replacing
from bayescope.data.points import (
    ASKED,
    EXTRA,
    MAX_NUMBERS,
    MAX_PLACE,
    MAX_POINTS,
    NO_POINTS,
    ORIGIN,
    OTHERS,
    Points,
    Y,
    inputs_of,
    table_of,
)
from bayescope.formats.codec import decode, decode_fields
from bayescope.formats.document import read_document, write_document
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.models.stored import MAX_BYTES
from bayescope.progress import Progress, portion, unwatched
from bayescope.study import sources
from bayescope.study.captions import digest_of, reached
from bayescope.study.stepping import go_to_caption, restore_models
from bayescope.study.study import Study

_APART = ("points", "excluded", "start")
_LIMITS = {"study.json": 2**24, "points.f64": 8 * MAX_NUMBERS, "excluded.f64": 8 * MAX_NUMBERS, "start.json": MAX_BYTES}


def save_study(study: Study, path: str | os.PathLike[str], progress: Progress = unwatched) -> None:
    """Write atomically. The same study always gives the same bytes."""
    settings = {field.name: getattr(study, field.name) for field in fields(study) if field.name not in _APART}
    document = write_document("study", {"study": settings, "has_start": bool(study.start)})
    if len(document) > _LIMITS["study.json"]:
        raise ValueError("this study's captions and batches are too many to save: remove some")
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo("study.json"), document)
        if study.start:
            archive.writestr(zipfile.ZipInfo("start.json"), study.start.to_json())
        _write_points(archive, "points.f64", study.points, portion(progress, 0.0, 0.9))
        if study.excluded.count:
            _write_points(archive, "excluded.f64", study.excluded, portion(progress, 0.9, 1.0))


def _write_points(archive: zipfile.ZipFile, name: str, points: Points, progress: Progress) -> None:
    with archive.open(zipfile.ZipInfo(name), "w") as member:
        blocks = points.blocks()
        for number, block in enumerate(blocks):
            member.write(block.T.astype("<f8").tobytes())
            progress(number / len(blocks))


def _read_points(content: bytes, columns: Columns) -> Points:
    raw = np.frombuffer(content, "<f8").reshape(-1, OTHERS + len(columns.others)).T
    table = table_of(inputs_of(raw), raw[Y], raw[EXTRA], raw[ORIGIN])
    if not np.abs(table[ORIGIN]).max(initial=0) < MAX_PLACE:
        raise ValueError("its points are not valid")
    return Points.of(table)


def _study(content: dict[str, Any], points: Points, excluded: Points = NO_POINTS, start: Belief | None = None) -> Study:
    """A caption that does not say which points it is about, as in a lesson's text or format 1, is about the study's."""
    study = Study(**decode_fields(Study, content["study"]), points=points, excluded=excluded, start=start)
    captions = (
        caption if "points" in written else replace(caption, points=digest_of(study, caption.step))
        for caption, written in zip(study.captions, content["study"].get("captions", []), strict=True)
    )
    return replace(study, captions=tuple(captions))


def _with_probes(study: Study) -> Study:
    """Format 1 kept no probes in a batch's fingerprint. Where its points are unedited, they give them."""
    batches = []
    for batch, end in zip(study.batches, study.ends, strict=True):
        if batch.fingerprint and not batch.fingerprint.probes:
            fresh = sources.fingerprint_of(study.points.table(end - batch.count, end))
            batch = replace(batch, fingerprint=fresh) if fresh.digest == batch.fingerprint.digest else batch
        batches.append(batch)
    return replace(study, batches=tuple(batches))


def load_study(path: str | os.PathLike[str]) -> Study:
    """Only numbers and text are read, so opening a study runs no code."""
    try:
        with Path(path).open("rb") as stream:
            try:
                with zipfile.ZipFile(stream) as archive:
                    members = {info.filename: info for info in archive.infolist() if info.filename in _LIMITS}
                    if any(info.file_size > _LIMITS[name] for name, info in members.items()):
                        raise ValueError(f"this study is larger than the limit of {MAX_POINTS:,} points allows")
                    parts = {name: archive.read(info) for name, info in members.items()}
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, UnicodeError) as error:
                raise ValueError("this is not a Bayescope study, or it is cut off or damaged") from error
        with read_document("study", lambda: parts["study.json"]) as content:
            start = Belief.from_json(parts["start.json"]) if content["has_start"] else None
            columns = decode(Columns, content["study"].get("columns", {}))
            excluded = _read_points(parts["excluded.f64"], columns) if "excluded.f64" in parts else NO_POINTS
            return _with_probes(_study(content, _read_points(parts["points.f64"], columns), excluded, start))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _in_full(caption: dict[str, Any], study: dict[str, Any]) -> dict[str, Any]:
    """A lesson's caption gives only those fields of its view and its model that differ from the study's."""
    inherited = {name: study[name] for name in ("rivals", "columns") if name in study}
    overlaid = {name: study.get(name, {}) | caption.get(name, {}) for name in ("view", "model")}
    return inherited | caption | overlaid


def parse_lesson(text: bytes) -> Study:
    """A study as plain JSON, so that it can be read and edited as text. It opens in the scene of its step.

    Its points are in the lists "x" and "y" and, if they have a third number, "extra".
    With "asked", they are the generator's answers at chosen x.
    """
    with read_document("study", lambda: text) as content:
        x, y = (decode(Array, content[name]) for name in "xy")
        extra = decode(Array, content["extra"]) if "extra" in content else None
        own = content["study"]
        own["captions"] = [_in_full(caption, own) for caption in own.get("captions", [])]
        study = _study(content, Points.of(table_of(x, y, extra, ASKED if content.get("asked") else None)))
        number = reached(study)
        return study if number is None else restore_models(go_to_caption(study, number))
