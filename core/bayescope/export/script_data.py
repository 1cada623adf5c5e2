"""How an exported script gets its data: written out in it, or in files beside it."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from bayescope.arrays import Array
from bayescope.data.points import EXTRA, X, Y, row_of
from bayescope.export.delimited import Table, write_csv
from bayescope.export.files import Writer
from bayescope.export.script_inputs import input_lines, variable_of
from bayescope.export.script_source import folded
from bayescope.progress import Progress, unwatched
from bayescope.study.axes import in_own_units
from bayescope.study.provenance import ADDED_WORD, MOVED_WORD, edited_points, hand_edits
from bayescope.study.study import Study

_MOST_INLINE = 200


def side_files(study: Study, path: Path, progress: Progress = unwatched) -> dict[Path, Writer]:
    """Return writers for what is too long for the script at `path`: many points, and a belief to start from."""

    def write_points(stream: BinaryIO) -> None:
        variables = _variables(study)
        write_csv(stream, Table(list(variables), list(variables.values())), progress)

    writers: dict[Path, Writer] = {}
    if study.step > _MOST_INLINE:
        writers[_points_file(path)] = write_points
    if start := study.start:
        writers[_start_file(path)] = lambda stream: stream.write(start.to_json())
    return writers


def start_line(path: Path) -> str:
    """Return the line with which the script at `path` loads its start belief as `prior`."""
    return f"prior = bs.Belief.load(Path(__file__).with_name({_start_file(path).name!r}))"


def _start_file(path: Path) -> Path:
    return path.with_name(f"{path.stem}-start.json")


def _points_file(path: Path) -> Path:
    return path.with_name(f"{path.stem}-points.csv")


def edited_indices(study: Study) -> dict[str, Array]:
    """Return the indices of the points that are not as their file gave them, by the name of their variable."""
    edited = edited_points(study)
    kinds = {ADDED_WORD: edited.added, MOVED_WORD: edited.moved}
    return {name: indices for name, indices in kinds.items() if indices.size}


def point_lines(study: Study, path: Path) -> list[str]:
    """Return the lines of the script at `path` that define `x`, `y` and any other values of the absorbed points."""
    columns = study.columns
    lines = []
    if columns.time_unit:
        epoch = "1970-01-01 UTC" if columns.zone else "1970-01-01"
        lines.append(f"# {variable_of(study, 0)} counts {columns.time_unit}s from {epoch}.")
    if columns.outcomes and columns.outcomes.groups:
        lines.append(f"groups = {list(columns.outcomes.groups)!r}")
    if edits := hand_edits(study):
        lines.append(f"# {edits}")
    for name, indices in edited_indices(study).items():
        lines += folded(f"{name} = {indices.tolist()}")
    if study.step > _MOST_INLINE:
        lines.append(f"points = Path(__file__).with_name({_points_file(path).name!r})")
        lines.append(f"{', '.join(_rows(study))} = np.loadtxt(points, delimiter=',', skiprows=1, unpack=True)")
    else:
        for name, values in _variables(study).items():
            lines += folded(f"{name} = np.array({values.tolist()})")
    return lines + input_lines(study)


def _rows(study: Study) -> dict[str, int]:
    """The row of the table of points that each variable holds."""
    family = study.engine.family
    outcomes = study.columns.outcomes
    if outcomes:
        rows = {"group": X, "y": Y} if outcomes.groups else {"y": Y}
        return rows if family.weight_of(np.ones(1)) is None else rows | {family.size_name: EXTRA}
    rows = {variable_of(study, number): row_of(number) for number in range(len(study.columns.inputs))} | {"y": Y}
    return rows | {family.extra: EXTRA} if family.extra else rows


def _variables(study: Study) -> dict[str, Array]:
    table = in_own_units(study, study.points.table(0, study.step))
    table[Y] = study.engine.family.counted(table[Y], table[EXTRA])
    return {name: table[row] if table.size else np.empty(0) for name, row in _rows(study).items()}
