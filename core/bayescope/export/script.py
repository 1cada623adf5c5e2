"""A Python script that rebuilds a study's result with the library, and plots it with matplotlib."""

import re
import sys
from dataclasses import replace
from pathlib import Path

from bayescope.data.points import Y
from bayescope.export.script_data import edited_indices, point_lines, side_files, start_line
from bayescope.export.script_inputs import adjusting_line, at_held
from bayescope.export.script_quantity import quantity_paragraphs
from bayescope.export.script_source import comment, folded, font_lines, source_of
from bayescope.inference.engine import Engine
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.count_arrays import is_yes_no
from bayescope.models.fitting import prior_belief
from bayescope.models.model import Model
from bayescope.models.origin import origin_of
from bayescope.models.step_spec import with_offsets
from bayescope.models.warp import tidied
from bayescope.models.weight_titles import weight_titles
from bayescope.models.zone import offset_text
from bayescope.scene.context import CROWD, SceneContext, ViewState
from bayescope.scene.regression.grid import answerable, asked_x
from bayescope.scene.style import level_label
from bayescope.study.adjusted import adjusts
from bayescope.study.asking import plotted_columns
from bayescope.study.fit import Fit
from bayescope.study.provenance import ADDED_WORD, MOVED_WORD
from bayescope.study.study import Study
from bayescope.words import SUPERSCRIPTS, counted, from_superscript

_MARKERS = {ADDED_WORD: "s", MOVED_WORD: "o"}
_IMPORTED = {"bayescope", "matplotlib", "numpy", "scipy", *sys.stdlib_module_names}
_LEAST_GRID = 200
_NEW_POINT_OPACITY = 0.15
_FUNCTION_OPACITY = 0.35


def script_text(fit: Fit, view_state: ViewState, path: Path) -> str:
    """Return the script for a study at its current step.

    The user's words go in only as literals and as comments, so they never run.

    Parameters
    ----------
    fit
        The study.
    view_state
        Its zoom sets the plot's ranges.
    path
        Where the script will be saved. It reads any files of `script_data.side_files` from beside itself.

    Raises
    ------
    ValueError
        If a script of that name would hide a module that it needs.
    """
    if path.stem in _IMPORTED:
        raise ValueError(f"a script named {path.name} would hide the module {path.stem}: choose another name")
    study = fit.study
    if outcomes := study.columns.outcomes:
        subject = f"The posterior of a {outcomes.quantity}"
        body = quantity_paragraphs(fit, outcomes, path)
    else:
        subject = "Bayesian regression"
        context = SceneContext(fit, ViewState(view_state.spans))
        body = [_belief_lines(study, path), _printing_lines(context), _plotting_lines(context)]
    paragraphs = [[f'"""{subject} after {counted(study.step, "point")}, from Bayescope."""']]
    if side_files(study, path):
        paragraphs.append(["from pathlib import Path"])
    paragraphs += [
        ["import bayescope as bs", "import matplotlib.pyplot as plt", "import numpy as np"],
        # The credit stays off the first two lines, where Python would obey a comment such as "coding: utf-7".
        comment(study.credit) + point_lines(study, path),
        *body,
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _belief_lines(study: Study, path: Path) -> list[str]:
    """The lines that make `belief`, in the shortest way that gives the study's numbers."""
    if not isinstance(study.model, Model):
        raise ValueError("a script can be exported only for y against x")
    if study.start:
        lines = [start_line(path)]
    elif _has_default_prior(study, study.model):
        return _default_fit_lines(study, study.model)
    elif study.model.scaled or study.columns.warped or study.columns.others:
        lines = _scaled_prior_lines(study, study.model)
    else:
        lines = _plain_prior_lines(study, study.model)
    x = "inputs" if study.columns.others else "x"
    return [*lines, f"belief = prior.update({', '.join([x, 'y', *_extra_arguments(study)])})"]


def _extra_arguments(study: Study) -> list[str]:
    """The points' third number, whose variable is named as its keyword is."""
    extra = study.engine.family.extra
    return [f"{extra}={extra}"] if extra else []


def _family_arguments(model: Model, in_doubt: bool = False) -> list[str]:
    return [f"family={model.family!r}"] if in_doubt or model.family != Model.family else []


def _has_default_prior(study: Study, model: Model) -> bool:
    """Whether `bayescope.fit` would choose this very prior for the absorbed points."""
    if not (study.step and model.weak) or study.columns.time_unit or study.columns.others:
        return False
    return model.scales_of(study.absorbed()) == study.scales


def _default_fit_lines(study: Study, model: Model) -> list[str]:
    y = study.points.table(0, study.step)[Y]
    arguments = ["x", "y", repr(model.basis), *_family_arguments(model, in_doubt=is_yes_no(y))]
    if (anchor := study.engine.basis.anchor) and anchor.origin:
        arguments.append(f"origin={anchor.origin!r}")
    arguments += _extra_arguments(study)
    if study.columns.x_as:
        arguments.append(f"x_as={study.columns.x_as.formula!r}")
    if study.columns.log_y:
        arguments.append("log_y=True")
    if model.noise and not study.columns.known_sd:
        arguments.append(f"noise_precision={source_of(model.noise)}")
    arguments += _fading_arguments(study.engine)
    return ["# The default prior is weak, and scaled to the data.", f"belief = bs.fit({', '.join(arguments)})"]


def _scaled_prior_lines(study: Study, model: Model) -> list[str]:
    # The script knows no time zone, so its origin is a date as `origin_of` writes it, with any offset from UTC.
    placed = replace(model.pinned(study.scales, study.columns), origin=origin_of(study.engine.basis, study.columns))
    placed = replace(placed, basis=with_offsets(placed.basis, study.columns))
    columns = Columns(
        x=study.columns.x if study.columns.others else Columns.x,
        others=study.columns.others,
        time_unit=study.columns.time_unit,
        known_sd=study.columns.known_sd,
        x_as=study.columns.x_as,
        log_y=study.columns.log_y,
    )
    return [
        "# The prior is on the weights of x and y after centring and scaling by these scales.",
        *folded(f"scales = {source_of(study.scales)}"),
        *folded(f"model = {source_of(placed)}"),
        *folded(f"prior = bs.prior_belief(model, scales, {source_of(columns)})"),
    ]


def _plain_prior_lines(study: Study, model: Model) -> list[str]:
    arguments = ["basis", f"prior_precision={_one_or_list(model.prior_precision)}"]
    if any(model.prior_mean):
        arguments.append(f"prior_mean={_one_or_list(model.prior_mean)}")
    if not study.columns.counts:
        noise = prior_belief(model, study.scales, study.columns).noise_precision or 1.0
        arguments.append(f"noise_precision={source_of(noise)}")
    arguments += _family_arguments(model) + _fading_arguments(study.engine)
    return folded(f"basis = {source_of(study.engine.basis)}") + folded(f"prior = bs.Belief({', '.join(arguments)})")


def _one_or_list(values: tuple[float, ...]) -> float | list[float]:
    return values[0] if len(values) == 1 else list(values)


def _fading_arguments(engine: Engine) -> list[str]:
    if engine.half_life:
        return [f"half_life={engine.half_life!r}"]
    return [f"forgetting={engine.forgetting!r}"] if engine.forgetting < 1 else []


def _printing_lines(context: SceneContext) -> list[str]:
    posterior = context.after
    if not posterior.usable:
        reason = f"There are no numbers yet: {context.trouble}."
        return [f"print({reason!r})"]
    names = [_in_ascii(title) for title in weight_titles(context.basis, context.study.columns)]
    width = max(map(len, names))
    link = context.engine.family.link
    lines = [
        *([f"# The weights are those of the {link}."] if link else []),
        *folded(f"names = {names!r}"),
        "for name, mean, variance in zip(names, belief.mean, belief.covariance.diagonal()):",
        f"    print(f'{{name:<{width}}}  mean {{mean:.10g}}  sd {{variance**0.5:.10g}}')",
    ]
    if posterior.noise_learned and not context.engine.no_evidence:
        lines.append("print('log evidence', belief.log_evidence)")
    if at := tidied(plotted_columns(context.study).own_x(answerable(context.fit, asked_x(context.fit)))).tolist():
        interval = "interval" if _shows_scatter(context) else "function_interval"
        lines += folded(f"at = {at}")
        level = context.view.level
        place = at_held(context.study, "at")
        ends = f"*belief.predict({place}).{interval}({level})"
        lines.append(f"print('at', {place}, 'mean', belief.predict({place}).mean, '{level_label(level)}', {ends})")
    return lines


def _shows_scatter(context: SceneContext) -> bool:
    return context.after.predicts_observations and context.engine.family.shows_scatter


def _in_ascii(name: str) -> str:
    """x⁴ as x^4, which any console can print."""
    plain = re.sub(f"[{SUPERSCRIPTS}]+", lambda raised: "^" + from_superscript(raised[0]), name)
    return plain.replace("−", "-").replace("°", "deg ").replace("µ", "u").encode("ascii", "replace").decode()


def _plotting_lines(context: SceneContext) -> list[str]:
    study = context.study
    columns = plotted_columns(study)
    x_label = columns.x
    x = "x"
    grid = "grid"
    lines = []
    if columns.time_unit:
        offset = columns.zone.offsets[-1] if columns.zone else None
        if offset is not None:
            x_label += f" (UTC{offset_text(offset)})"
        x = "dates(x)"
        grid = "dates(grid)"
        lines += _dates_lines(columns.time_unit, offset)
    return [
        *lines,
        *font_lines(study.title + columns.x + columns.y),
        "figure, axes = plt.subplots(layout='constrained')",
        *_prediction_lines(context, grid),
        *_scatter_lines(context, x),
        *(["axes.set_xscale('log')"] if _has_log_x(columns) else []),
        *(["axes.set_yscale('log')"] if columns.log_y else []),
        f"axes.set_ylim{tuple(columns.own_y(context.y_axis.span).tolist())}",
        f"axes.set_xlabel({x_label!r}, parse_math=False)",
        f"axes.set_ylabel({context.y_axis.label!r}, parse_math=False)",
        f"axes.set_title({study.title!r}, parse_math=False)",
        "axes.legend(loc='upper left')",
        "plt.show()",
    ]


def _has_log_x(columns: Columns) -> bool:
    return bool(columns.x_as and columns.x_as.log_base)


def _dates_lines(unit: str, offset: float | None) -> list[str]:
    """The function `dates`, which gives x on clocks that are `offset` seconds ahead of UTC."""
    milliseconds = f"x * {SECONDS[unit] * 1000:_.0f}"
    if offset is not None:
        milliseconds += f" + {offset * 1000:_.0f}"
    return ["", "def dates(x):", f"    return np.round({milliseconds}).astype('datetime64[ms]')", "", ""]


def _prediction_lines(context: SceneContext, plotted_grid: str) -> list[str]:
    level = context.view.level

    def band(interval: str, opacity: float, label: str) -> list[str]:
        return [
            f"low, high = prediction.{interval}({level})",
            f"axes.fill_between({plotted_grid}, low, high, color='C0', alpha={opacity}, lw=0, label={label!r})",
        ]

    if not context.after.usable:
        return []
    columns = plotted_columns(context.study)
    first, last = map(source_of, columns.own_x(context.grid[[0, -1]]))
    if columns.x_as and not _has_log_x(columns):
        first, last = map(source_of, columns.x_as.span)  # the formula may have no value further out
    spacing = "geomspace" if _has_log_x(columns) else "linspace"
    lines = [
        f"grid = np.{spacing}({first}, {last}, {max(_LEAST_GRID, len(context.grid))})",
        f"prediction = belief.predict({at_held(context.study, 'grid')})",
    ]
    if _shows_scatter(context):
        lines += band("interval", _NEW_POINT_OPACITY, f"{level_label(level)} new point")
    lines += band("function_interval", _FUNCTION_OPACITY, f"{level_label(level)} function")
    centre = "median" if columns.log_y and context.after.predicts_observations else "mean"
    return [*lines, f"axes.plot({plotted_grid}, prediction.{centre}, color='C0', label={centre!r})"]


def _scatter_lines(context: SceneContext, x: str) -> list[str]:
    study = context.study
    y = f"(y / {study.engine.family.extra})" if study.columns.size_name else "y"
    lines = []
    if adjusts(context.fit, study.step) and (context.after.predicts_observations or not study.columns.log_y):
        y = "moved_y"
        lines = ["# The points are moved along the fit to the held values.", adjusting_line(study)]
    if study.step > CROWD:
        lines += [f"axes.plot({x}, {y}, 'k.', ms=1, alpha=0.3, zorder=0, rasterized=True, label='points')"]
    elif study.columns.known_sd:
        lines += [f"axes.errorbar({x}, {y}, sd, fmt='k.', lw=0.8, label='points')"]
    else:
        lines += [f"axes.plot({x}, {y}, 'k.', label='points')"]
    for name in edited_indices(study):
        lines.append(f"axes.plot({x}[{name}], {y}[{name}], 'C6{_MARKERS[name]}', fillstyle='none', label={name!r})")
    return lines
