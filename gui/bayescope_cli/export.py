"""`bayescope export`. Every command imports this, so the work is imported only when it runs."""

import re
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

from bayescope.export.request import FORMATS, TABLES, Request
from bayescope.export.style import BACKGROUNDS, PRESETS, UNITS, FigureStyle, per_inch

if TYPE_CHECKING:
    from bayescope.progress import Progress
    from bayescope.study.study import Study


def add_export_options(parser: ArgumentParser) -> None:
    what = parser.add_argument_group("what to export")
    what.add_argument(
        "-o", "--output", required=True, metavar="OUT", help=f"the file, ending in .{', .'.join(FORMATS)}"
    )
    what.add_argument(
        "--step",
        metavar="N|all",
        help="a step, all, a list such as 0,1,2,20, or a range such as 0-10 or 0-100:10 "
        "(default: the study's step, or its last if that is 0; all for a GIF)",
    )
    shown = what.add_mutually_exclusive_group()
    shown.add_argument(
        "--views",
        "--view",
        metavar="NAMES",
        help="all, or some such as prediction,posterior; a wrong name lists them (default: the study's page)",
    )
    shown.add_argument("--page", metavar="NAME", help="the views of a page of the window, such as history")
    what.add_argument(
        "--storyboard",
        action="store_true",
        help="one figure with a row per step (default: the prior, two steps and the last)",
    )
    what.add_argument("--captions", action="store_true", help="write each step's caption under the plots")
    what.add_argument("--seconds", type=float, metavar="S", help="how long a GIF stays on each step")
    what.add_argument(
        "--table", choices=list(TABLES), help="the numbers in a CSV file (default: summary; history for several steps)"
    )
    what.add_argument(
        "--draws", type=int, default=Request.draws, metavar="N", help="rows of samples (default: %(default)s)"
    )
    style = parser.add_argument_group("the style of a figure", "Each option changes one part of the preset.")
    style.add_argument("--preset", choices=list(PRESETS), default="standard", help="default: %(default)s")
    style.add_argument(
        "--size", metavar="W[xH]", help="such as 16x9, 6in or 1200x800px; a width alone lets the height follow"
    )
    style.add_argument("--unit", choices=UNITS, default="cm", help="of a size that names none (default: cm)")
    style.add_argument("--dpi", type=float, help="the resolution, in dots per inch")
    style.add_argument("--font-size", type=float, metavar="PT", help="of an axis label; lines scale with it")
    style.add_argument("--columns", type=int, metavar="N", help="the most plots side by side")
    style.add_argument("--theme", choices=list(BACKGROUNDS), default="light", help="default: %(default)s")
    style.add_argument("--greyscale", "--grayscale", action="store_true", help="greys and dash patterns only")


def _style(options: Namespace) -> FigureStyle:
    given = {name: getattr(options, name) for name in ("dpi", "font_size", "theme", "greyscale")}
    style = replace(PRESETS[options.preset][1], **{k: value for k, value in given.items() if value is not None})
    if options.size is None:
        return style
    number = r"(\d+\.?\d*|\.\d+)"
    match = re.fullmatch(rf"{number}(?:[x×]{number})?({'|'.join(UNITS)})?", "".join(options.size.lower().split()))
    if not match:
        raise ValueError(f"“{options.size}” is not a size: write it like 16x9, 6in or 1200x800px")
    scale = per_inch(match[3] or options.unit, style.dpi)
    return replace(style, width=float(match[1]) / scale, height=float(match[2]) / scale if match[2] else None)


def _steps(study: "Study", options: Namespace, form: str) -> tuple[int, ...]:
    from bayescope.export.steps import parse_steps, steps_up_to, storyboard_steps

    if options.step is None and options.storyboard:
        return storyboard_steps(study)
    default = "all" if form == "gif" else str(study.step or study.points.count)
    steps = parse_steps(default if options.step is None else options.step, study)
    return steps_up_to(study, steps[0]) if form == "gif" and len(steps) == 1 else steps


def run_export(study: "Study", options: Namespace, progress: "Progress") -> list[Path]:
    """Returns the files written. Raises ValueError or OSError, and has then written none."""
    from bayescope.export.job import export, targets
    from bayescope.scene.context import ViewState
    from bayescope.scene.views import PAGES, VIEWS
    from bayescope.study.fit import Fit

    path = Path(options.output)
    form = path.suffix.lower().removeprefix(".")
    if options.page is not None:
        if options.page not in PAGES:
            raise ValueError(f"there is no page “{options.page}”: choose from {', '.join(PAGES)}")
        study = study.showing(page=options.page)
    names = [] if options.views is None else [name.strip() for name in options.views.lower().split(",")]
    views = tuple(VIEWS) if names == ["all"] else tuple(dict.fromkeys(names))
    steps = _steps(study, options, form)
    request = Request(
        form,
        steps,
        views or (PAGES[options.page].views if options.page else ()),
        options.columns,
        options.storyboard,
        options.captions,
        _style(options),
        options.seconds,
        options.table or ("history" if form == "csv" and len(steps) > 1 else "summary"),
        options.draws,
    )
    inputs = [Path(name) for name in (options.source, getattr(options, "belief", None)) if name]
    for target, source in product(targets(study, request, path), filter(Path.exists, inputs)):
        if target.exists() and target.samefile(source):
            raise ValueError(f"{target} is an input file: choose another name for the output")
    return export(Fit(study), ViewState(), request, path, progress)
