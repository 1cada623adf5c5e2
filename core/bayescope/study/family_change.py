"""Changing a study's model to one that reads y in another way: as numbers, as yes/no, or as counts."""

from dataclasses import replace

from bayescope.data.points import EXTRA, Points, Y
from bayescope.models.families import columns_for
from bayescope.models.model import Model
from bayescope.study.extent import check_points, follow_points
from bayescope.study.study import Study


def set_family(study: Study, model: Model) -> Study:
    """The study under this model. Raises ValueError, with the cause, if its family cannot give the points."""
    if model.suits(study.columns):
        return replace(study, model=model)
    columns = columns_for(model.family, study.columns)
    changed = replace(study, model=model, columns=columns, rivals=())
    if study.columns.size_name and not columns.size_name:

        def counted(points: Points) -> Points:
            table = points.table()
            table[Y] = study.engine.family.counted(table[Y], table[EXTRA])
            return Points.of(table)

        changed = replace(changed, points=counted(study.points), excluded=counted(study.excluded))
    check_points(changed, changed.points.table())
    return follow_points(changed, study)
