"""A Python script that rebuilds a study's result with the library, and plots it with matplotlib."""

import re
import sys
import textwrap
import unicodedata
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

import bayescope
from bayescope.arrays import Array
from bayescope.data.points import EXTRA, X, Y
from bayescope.export.delimited import Table, write_csv
from bayescope.export.files import Writer
from bayescope.inference.bases.basis import Sum
from bayescope.models.columns import SECONDS, Columns
from bayescope.models.fitting import prior_belief
from bayescope.models.model import Model, scales_of
from bayescope.models.zone import offset_text
from bayescope.progress import Progress, unwatched
from bayescope.scene.context import CROWD, SceneContext, ViewState
from bayescope.study.fit import Fit
from bayescope.study.provenance import ADDED_WORD, MOVED_WORD, edited_points, hand_edits
from bayescope.study.study import Study

MOST_INLINE = 200
_WIDTH = 100
_SIGNS = {ADDED_WORD: "s", MOVED_WORD: "o"}
_IMPORTED = {"bayescope", "matplotlib", "numpy", "scipy", *sys.stdlib_module_names}


def _code(value: Any, name: str = "") -> str:
    """Source for a number, a text, a tuple or a dataclass, without the fields that are at their defaults."""
    if isinstance(value, Sum):
        return " + ".join(map(_code, value.parts))
    if is_dataclass(value):
        kind = type(value).__name__
        given = (
            f"{field.name}={_code(getattr(value, field.name), field.name)}"
            for field in fields(value)
            if field.default is MISSING or getattr(value, field.name) != field.default
        )
        return f"{'bs.' * (kind in bayescope.__all__)}{kind}({', '.join(given)})"
    if isinstance(value, tuple):
        if name == "centres" and np.array_equal(value, np.linspace(value[0], value[-1], len(value))):
            return f"np.linspace({_code(value[0])}, {_code(value[-1])}, {len(value)})"
        return f"({', '.join(map(_code, value))}{',' * (len(value) == 1)})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def _folded(statement: str) -> list[str]:
    """A statement that has no text in it, broken after commas, which always lie within brackets."""
    whole = statement.replace(" ", "\0").replace(",\0", ", ")
    lines = textwrap.wrap(whole, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def _comment(text: str) -> list[str]:
    plain = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.wrap(plain, _WIDTH, initial_indent="# ", subsequent_indent="# ")


def _point_names(study: Study) -> dict[str, int]:
    extra = study.engine.family.extra
    return {"x": X, "y": Y, extra: EXTRA} if extra else {"x": X, "y": Y}


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f"{path.stem}-{ending}")


def side_files(study: Study, path: Path, progress: Progress = unwatched) -> dict[Path, Writer]:
    """What is too long for the script itself: many points, and a belief to start from."""
    writers: dict[Path, Writer] = {}
    if study.step > MOST_INLINE:
        rows = _point_names(study)
        writers[_beside(path, "points.csv")] = lambda stream: write_csv(
            stream, Table(list(rows), list(study.points.table(0, study.step)[: len(rows)])), progress
        )
    if start := study.start:
        writers[_beside(path, "start.json")] = lambda stream: stream.write(start.to_json())
    return writers


def _edited(study: Study) -> dict[str, Array]:
    """The indices of the points that are not as their file gave them, by the name of their variable."""
    edited = edited_points(study)
    return {name: indices for name, indices in ((ADDED_WORD, edited.added), (MOVED_WORD, edited.moved)) if indices.size}


def _points(study: Study, path: Path) -> list[str]:
    unit, rows = study.columns.time_unit, _point_names(study)
    lines = [f"# x counts {unit}s from 1970-01-01{' UTC' if study.columns.zone else ''}."] if unit else []
    if edits := hand_edits(study):
        lines.append(f"# {edits}")
    for name, indices in _edited(study).items():
        lines += _folded(f"{name} = {indices.tolist()}")
    if study.step > MOST_INLINE:
        return [
            *lines,
            f"points = Path(__file__).with_name({_beside(path, 'points.csv').name!r})",
            f"{', '.join(rows)} = np.loadtxt(points, delimiter=',', skiprows=1, unpack=True)",
        ]
    table = study.points.table(0, study.step)
    return lines + [line for name, row in rows.items() for line in _folded(f"{name} = np.array({table[row].tolist()})")]


def _has_defaults(study: Study) -> bool:
    """Whether `bayescope.fit` would choose this very prior for the absorbed points."""
    model, table = study.model, study.points.table(0, study.step)
    if not study.step or model != Model(model.basis, noise=model.noise, forgetting=model.forgetting):
        return False
    return not study.columns.time_unit and scales_of(model, study.observations(table)) == study.scales


def _belief(study: Study, path: Path) -> list[str]:
    """The lines that make `belief`."""
    model, known_sd = study.model, study.columns.known_sd
    fading = [f"forgetting={model.forgetting!r}"] * (model.forgetting < 1)
    update = f"belief = prior.update(x, y{', sd=sd' if known_sd else ''})"
    if study.start:
        name = _beside(path, "start.json").name
        return [f"prior = bs.Belief.load(Path(__file__).with_name({name!r}))", update]
    if _has_defaults(study):
        noise = ["sd=sd"] if known_sd else [f"noise_precision={_code(model.noise)}"] * bool(model.noise)
        call = f"belief = bs.fit({', '.join(['x', 'y', repr(model.basis), *noise, *fading])})"
        return ["# The default prior is weak, and scaled to the data.", call]
    if model.scaled:
        columns = Columns(time_unit=study.columns.time_unit, known_sd=known_sd)
        return [
            "# The prior is on the weights of x and y after centring and scaling by these scales.",
            *_folded(f"scales = {_code(study.scales)}"),
            f"model = {_code(model)}",
            f"prior = bs.prior_belief(model, scales, {_code(columns)})",
            update,
        ]
    precision, mean = (v[0] if len(v) == 1 else list(v) for v in (model.prior_precision, model.prior_mean))
    arguments = ["basis", f"prior_precision={precision}", *[f"prior_mean={mean}"] * any(model.prior_mean)]
    arguments += [
        f"noise_precision={_code(prior_belief(model, study.scales, study.columns).noise_precision or 1.0)}",
        *fading,
    ]
    basis = _code(study.engine.basis)
    return [*_folded(f"basis = {basis}"), *_folded(f"prior = bs.Belief({', '.join(arguments)})"), update]


def _noisy(context: SceneContext) -> bool:
    return context.after.predicts_observations


def _in_ascii(name: str) -> str:
    """x⁴ as x^4, which any console can print."""
    return re.sub(r"[^ -~]+", lambda raised: "^" + unicodedata.normalize("NFKC", raised[0]), name)


def _printing(context: SceneContext) -> list[str]:
    if not context.after.usable:
        return [f"print({f'There are no numbers yet: {context.trouble}.'!r})"]
    lines = [
        *_folded(f"names = {[_in_ascii(name) for name in context.basis.names]}"),
        "for name, mean, variance in zip(names, belief.mean, belief.covariance.diagonal()):",
        "    print(f'{name:>10}  mean {mean:.10g}  sd {variance**0.5:.10g}')",
    ]
    if context.after.noise_learned and context.engine.proper:
        lines.append("print('log evidence', belief.log_evidence)")
    if context.view.at:
        interval = "interval" if _noisy(context) else "function_interval"
        lines += _folded(f"at = {list(context.view.at)}")
        lines.append(f"print('at', at, 'mean', belief.predict(at).mean, '95%', *belief.predict(at).{interval}())")
    return lines


def _prediction(context: SceneContext, across: str) -> list[str]:
    if not context.after.usable:
        return []
    grid = context.grid
    lines = [
        f"grid = np.linspace({_code(grid[0])}, {_code(grid[-1])}, {max(200, len(grid))})",
        "prediction = belief.predict(grid)",
    ]
    bands = [("interval", 0.15, "95% new point"), ("function_interval", 0.35, "95% function")]
    for interval, opacity, label in bands if _noisy(context) else bands[1:]:
        lines.append(f"low, high = prediction.{interval}(0.95)")
        lines.append(f"axes.fill_between({across}, low, high, color='C0', alpha={opacity}, lw=0, label={label!r})")
    return [*lines, f"axes.plot({across}, prediction.mean, color='C0', label='mean')"]


def _plotting(context: SceneContext) -> list[str]:
    study, columns, lines = context.study, context.study.columns, []
    x, across = ("dates(x)", "dates(grid)") if columns.time_unit else ("x", "grid")
    x_name = columns.x
    if columns.time_unit:
        shift = ""
        if columns.zone:
            shift = f" + {columns.zone.offsets[-1] * 1000:_.0f}"
            x_name += f" (UTC{offset_text(columns.zone.offsets[-1])})"
        milliseconds = f"np.round(x * {SECONDS[columns.time_unit] * 1000:_.0f}{shift})"
        lines = ["", "def dates(x):", f"    return {milliseconds}.astype('datetime64[ms]')", "", ""]
    if study.step > CROWD:
        points = f"axes.plot({x}, y, 'k.', ms=1, alpha=0.3, zorder=0, rasterized=True, label='points')"
    elif columns.known_sd:
        points = f"axes.errorbar({x}, y, sd, fmt='k.', lw=0.8, label='points')"
    else:
        points = f"axes.plot({x}, y, 'k.', label='points')"
    return [
        *lines,
        *_font_lines(study.title + columns.x + columns.y),
        "figure, axes = plt.subplots(layout='constrained')",
        *_prediction(context, across),
        points,
        *(
            f"axes.plot({x}[{name}], y[{name}], 'C6{_SIGNS[name]}', fillstyle='none', label={name!r})"
            for name in _edited(study)
        ),
        f"axes.set_ylim{context.y_axis.span}",
        f"axes.set_xlabel({x_name!r}, parse_math=False)",
        f"axes.set_ylabel({columns.y!r}, parse_math=False)",
        f"axes.set_title({study.title!r}, parse_math=False)",
        "axes.legend(loc='upper left')",
        "plt.show()",
    ]


def _font_lines(words: str) -> list[str]:
    if words.isascii():
        return []
    from bayescope.export.fonts import fallbacks
    from bayescope.export.turns import matplotlib_turn

    with matplotlib_turn():
        families = fallbacks(words)
    return [f"plt.rcParams['font.family'] = {['sans-serif', *families]!r}"] if families else []


def script_text(fit: Fit, view_state: ViewState, path: Path) -> str:
    """The user's words go in only as literals and as comments, so they never run."""
    study, context = fit.study, SceneContext(fit, ViewState(view_state.spans))
    if path.stem in _IMPORTED:
        raise ValueError(f"a script named {path.name} would hide the module {path.stem}: choose another name")
    belief = _belief(study, path)
    # The credit stays off the first two lines, where Python would obey a comment such as "coding: utf-7".
    lines = [f'"""Bayesian regression after {study.step:,} point{"s" * (study.step != 1)}, from Bayescope."""', ""]
    lines += ["from pathlib import Path", ""] * bool(side_files(study, path))
    lines += ["import bayescope as bs", "import matplotlib.pyplot as plt", "import numpy as np", ""]
    lines += [
        *_comment(study.credit),
        *_points(study, path),
        "",
        *belief,
        "",
        *_printing(context),
        "",
        *_plotting(context),
    ]
    return "\n".join(lines) + "\n"
