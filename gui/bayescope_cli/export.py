"""`bayescope export`. Every command imports this, so the work is imported only when it runs."""

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bayescope.export.request import FORMATS, TABLES, Request
from bayescope.export.style import BACKGROUNDS, PRESETS, UNITS, FigureStyle, per_inch

if TYPE_CHECKING:
    from bayescope.progress import Progress
    from bayescope.study.study import Study


_NUMBER = r"\d+\.?\d*|\.\d+"
_SIZE = rf"(?P<width>{_NUMBER})(?:[x×](?P<height>{_NUMBER}))?(?P<unit>{'|'.join(UNITS)})?"


def add_export_options(parser: ArgumentParser) -> None:
    """Add the options that `run_export` reads."""
    _add_content_options(parser)
    _add_style_options(parser)


def _add_content_options(parser: ArgumentParser) -> None:
    what = parser.add_argument_group("what to export")
    what.add_argument(
        "-o", "--output", required=True, metavar="OUT", help=f"the file, ending in .{', .'.join(FORMATS)}"
    )
    what.add_argument(
        "--step",
        metavar="N|all",
        help="a step, all, a list such as 0,1,2,20, or a range such as 0-10 or 0-100:10 "
        "(default: the study's step, or its last if that is 0; all for a GIF, and for the .html of a lesson)",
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
    what.add_argument(
        "--report",
        action="store_true",
        help="the whole fit as one .html page. Without this, several steps make a page to step through",
    )
    what.add_argument(
        "--captions",
        action=BooleanOptionalAction,
        help="each step's caption (default: on a page to step through, and in the storyboard of a lesson)",
    )
    what.add_argument("--no-titles", dest="titles", action="store_false", help="leave out the title of each plot")
    what.add_argument("--no-legends", dest="legends", action="store_false", help="leave out the legend of each plot")
    what.add_argument("--seconds", type=float, metavar="S", help="how long a GIF stays on each step")
    what.add_argument(
        "--table", choices=list(TABLES), help="the numbers in a CSV file (default: summary; history for several steps)"
    )
    what.add_argument(
        "--draws", type=int, default=Request.draws, metavar="N", help="rows of samples (default: %(default)s)"
    )


def _add_style_options(parser: ArgumentParser) -> None:
    style = parser.add_argument_group("the look of a figure", "Each option changes one part of the preset.")
    style.add_argument("--preset", choices=list(PRESETS), help="default: standard, or animation for a GIF")
    style.add_argument(
        "--size", metavar="W[xH]", help="such as 16x9, 6in or 1200x800px; a width alone lets the height follow"
    )
    style.add_argument("--unit", choices=UNITS, default="cm", help="of a size that names none (default: cm)")
    style.add_argument("--dpi", type=float, help="the resolution, in dots per inch")
    style.add_argument("--font-size", type=float, metavar="PT", help="of an axis label; lines scale with it")
    style.add_argument("--columns", type=int, metavar="N", help="the most plots side by side")
    style.add_argument("--theme", choices=list(BACKGROUNDS), default="light", help="default: %(default)s")
    style.add_argument("--greyscale", "--grayscale", action="store_true", help="greys and dash patterns only")


def run_export(study: "Study", options: Namespace, progress: "Progress") -> list[Path]:
    """Export a study as the options say, and return the files that were written.

    Raises
    ------
    ValueError, OSError
        If the export cannot be made, or would replace an input file. No file has then been written.
    """
    from bayescope.export.job import export, targets
    from bayescope.scene.context import ViewState
    from bayescope.scene.views import pages_for
    from bayescope.study.fit import Fit

    if options.page is not None:
        pages = pages_for(study)
        if options.page not in pages:
            raise ValueError(f"there is no page “{options.page}” for this model: choose from {', '.join(pages)}")
        study = study.showing(page=options.page)
    path = Path(options.output)
    form = path.suffix.lower().removeprefix(".")
    if options.report and form != "html":
        raise ValueError("a report is a page: its name must end in .html")
    slides = form == "html" and _asks_for_slides(study, options)
    steps = _steps(study, options, form, slides)
    usually_captioned = slides or (options.storyboard and bool(study.captions))
    usual_table = "history" if form == "csv" and len(steps) > 1 else "summary"
    request = Request(
        form,
        steps,
        views=_views(study, options),
        columns=options.columns,
        storyboard=options.storyboard,
        slides=slides,
        captions=usually_captioned if options.captions is None else options.captions,
        titles=options.titles,
        legends=options.legends,
        style=_style(options, form),
        seconds=options.seconds,
        table=options.table or usual_table,
        draws=options.draws,
    )
    _check_spares_inputs(targets(study, request, path), options)
    return export(Fit(study), ViewState(), request, path, progress)


def _asks_for_slides(study: "Study", options: Namespace) -> bool:
    """Whether a page is to step through. One step makes the report, and so does a study that tells no story."""
    if options.report:
        return False
    return bool(study.captions) if options.step is None else not options.step.strip().isdecimal()


def _steps(study: "Study", options: Namespace, form: str, slides: bool) -> tuple[int, ...]:
    from bayescope.export.steps import parse_steps, steps_up_to, storyboard_steps

    if options.step is None and options.storyboard:
        return storyboard_steps(study)
    default = "all" if slides or form == "gif" else str(study.step or study.points.count)
    steps = parse_steps(default if options.step is None else options.step, study)
    if form == "gif" and len(steps) == 1:
        return steps_up_to(study, steps[0])
    return steps


def _views(study: "Study", options: Namespace) -> tuple[str, ...]:
    from bayescope.scene.views import page_of, views_for

    if options.views is None:
        return page_of(study).views if options.page else ()
    names = [name.strip() for name in options.views.lower().split(",")]
    if names == ["all"]:
        return tuple(views_for(study))
    return tuple(dict.fromkeys(names))


def _style(options: Namespace, form: str) -> FigureStyle:
    given = {name: getattr(options, name) for name in ("dpi", "font_size", "theme", "greyscale")}
    changes = {name: value for name, value in given.items() if value is not None}
    usual = "animation" if form == "gif" and options.size is None else "standard"
    style = replace(PRESETS[options.preset or usual].style, **changes)
    if options.size is None:
        return style
    size = re.fullmatch(_SIZE, "".join(options.size.lower().split()))
    if not size:
        raise ValueError(f"“{options.size}” is not a size: write it like 16x9, 6in or 1200x800px")
    scale = per_inch(size["unit"] or options.unit, style.dpi)
    width = float(size["width"]) / scale
    height = float(size["height"]) / scale if size["height"] else None
    return replace(style, width=width, height=height)


def _check_spares_inputs(outputs: list[Path], options: Namespace) -> None:
    names = (options.source, getattr(options, "belief", None))
    inputs = [Path(name) for name in names if name and Path(name).exists()]
    for output in outputs:
        if output.exists() and any(output.samefile(source) for source in inputs):
            raise ValueError(f"{output} is an input file: choose another name for the output")
