"""`bayescope.plot`. Every program imports this, so it imports the scene and matplotlib only when it is called."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from bayescope.models.belief import Belief

_PANEL_INCHES = (4.2, 3.2)


def plot(
    belief: Belief,
    x: Any = None,
    y: Any = None,
    *,
    view: str = "prediction",
    ax: Any = None,
    along: str | None = None,
    held: Mapping[str, object] | None = None,
    sd: ArrayLike | None = None,
    trials: ArrayLike | None = None,
    exposure: ArrayLike | None = None,
) -> Any:
    """Draw one of the window's views of a belief on matplotlib axes, in the data's own units.

    Parameters
    ----------
    belief : Belief
        It is drawn as it is, whatever points are given.
    x, y : (N,) array_like, optional
        Points to show with it. If they are all those that it has absorbed, its history can be drawn too.
    view : str
        Such as "prediction", "residuals", "samples", "posterior" or "marginals". A wrong name lists them.
        For one quantity, which has no prediction along x, the default shows its belief.
    ax : Axes or sequence of Axes, optional
        One for each of the view's panels. By default they are in a new figure.
    along : str, optional
        Of several inputs, the one on the x axis. Default: the first.
    held : mapping, optional
        Values for the others, by name. By default each is near its middle, or at its first group.
    sd, trials, exposure : array_like, optional
        Those of the points, as for `Belief.update`.

    Returns
    -------
    Axes or array of Axes
        An array, if the view has several panels.
    """
    import numpy as np

    from bayescope.export.axes import draw_panel
    from bayescope.export.belief_scene import panels_of
    from bayescope.models.questions.held import held_by_name
    from bayescope.scene.marks import arrange

    if not isinstance(belief, Belief):
        raise ValueError(f"plot takes a belief first, as fit gives it, and not a {type(belief).__name__}")
    if ax is not None and not all(hasattr(axes, "plot") for axes in np.ravel(ax)):
        raise ValueError("ax must be matplotlib's axes, such as figure.gca(), or a sequence of them")
    if (x is None) != (y is None):
        raise ValueError("give both x and y, or neither")
    points = None
    if x is not None:
        belief, points = belief.read(x, y, sd=sd, trials=trials, exposure=exposure)
    study, panels = panels_of(belief, points, view, None if along is None else str(along), held_by_name(held))
    if ax is None:
        import matplotlib.pyplot as plt

        if len(panels) == 1:
            ax = plt.figure(layout="constrained").gca()
        else:
            rows, columns, _ = arrange(panels)
            width, height = _PANEL_INCHES
            figure = plt.figure(figsize=(width * columns, height * rows), layout="constrained")
            ax = [figure.add_subplot(rows, columns, number + 1) for number in range(len(panels))]
    every = np.ravel(ax)
    if len(every) < len(panels):
        raise ValueError(f"the view “{view}” has {len(panels)} panels, so ax must hold as many axes")
    for panel, axes in zip(panels, every, strict=False):
        draw_panel(panel, study, axes)
    return every[0] if len(panels) == 1 else every[: len(panels)]
