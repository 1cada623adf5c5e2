"""The lines of an exported script that deal with several inputs."""

import numpy as np

from bayescope.models.slices import by_name
from bayescope.study.study import Study


def variable_of(study: Study, number: int) -> str:
    """Return the name of the variable that holds an input's numbers. That of the plot's input is x."""
    return "x" if number == study.slice.along else f"x{number + 1}"


def input_lines(study: Study) -> list[str]:
    """Return the lines that define `inputs`, by name, and the function `along`, which holds all of them but x."""
    columns = study.columns
    if not columns.others:
        return []
    lines = ["inputs = {"]
    groups_by_input = [(), *(other.groups for other in columns.others)]
    for number, (name, groups) in enumerate(zip(columns.inputs, groups_by_input, strict=True)):
        values = variable_of(study, number)
        if groups:
            values = f"np.array({list(groups)!r})[{values}.astype(int)]"
        lines.append(f"    {name!r}: {values},")
    held = {name: values.tolist()[0] for name, values in by_name(columns, np.array([study.slice.values])).items()}
    del held[study.x_name]
    return [*lines, "}", f"held = {held!r}", "", "", "def along(x):", f"    return held | {{{study.x_name!r}: x}}", ""]


def at_held(study: Study, x: str) -> str:
    """Return source for the inputs at the values of this variable."""
    return f"along({x})" if study.columns.others else x


def adjusting_line(study: Study) -> str:
    """Return the line that moves the points to the held values, along the fit."""
    if study.columns.log_y:
        return "moved_y = y * belief.predict(along(x)).median / belief.predict(inputs).median"
    return "moved_y = y + belief.predict(along(x)).mean - belief.predict(inputs).mean"
