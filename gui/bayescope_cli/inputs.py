"""From what the command line names to rows, a belief or a study."""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bayescope.data import tables
from bayescope.data.tables import MAX_BYTES, Reading
from bayescope.models.belief import Belief
from bayescope.models.columns import Columns
from bayescope.models.kinds import for_tables, pinned
from bayescope.models.model import Model
from bayescope.models.questions.held import columns_along
from bayescope.models.setting import Setup
from bayescope.progress import Progress
from bayescope.study import SUFFIX, clock_times, family_change, holding, opening, overlap, sources, view
from bayescope.study.places import At, parse_place
from bayescope.study.questions import check_askable
from bayescope.study.rows import Rows
from bayescope_cli.model_options import asked_above, asked_level, check_agreement, chosen_model, table_model
from bayescope_cli.question_options import asked_holds, asked_questions, check_has_inputs
from bayescope_cli.table_options import given_table_flags, read_options

if TYPE_CHECKING:
    from bayescope.study.study import Study

Tell = Callable[[str], object]
"""Receives a note for the user."""


class NewRows(NamedTuple):
    """The rows to absorb, and how many lines of the table were skipped as unusable."""

    rows: Rows
    skipped: int


def names_study(options: Namespace) -> bool:
    """Whether FILE is a saved study."""
    return bool(options.source) and Path(options.source).suffix.lower() == SUFFIX


def start_belief(options: Namespace) -> Belief | None:
    """Load the belief of --from, if one is given, and check that the model options agree with it."""
    if options.belief is None:
        return None
    belief = Belief.load(options.belief)
    if belief.basis.input_shape and not belief.record.columns.others:
        raise ValueError("a belief over several inputs without names can be used only from Python")
    check_agreement(options, belief)
    return belief


def _clock_shift(name: str, reading: Reading, start: Belief, options: Namespace, tell: Tell) -> float:
    """The seconds to add to times alone. If in doubt, the same hours are the same x, where they have only one."""
    past = clock_times.Past.of(start)
    if options.again and options.count_on is not None:
        past = past._replace(batches=())
    try:
        return clock_times.shift_for(name, reading, past, options.count_on)
    except clock_times.UnclearDay as doubt:
        if not doubt.repeatable:
            raise ValueError(f"{doubt}. Give --count-on if they follow, or --no-count-on if not") from doubt
        tell(f"{doubt}. They are taken to be among them: give --count-on if they follow, or --no-count-on if not.")
        return clock_times.shift_for(name, reading, past, count_on=False)


def new_rows(options: Namespace, start: Belief | None, progress: Progress, tell: Tell) -> NewRows:
    """Read the table, and leave out the rows that `start` has absorbed, unless --again is given."""
    piped = options.source == "-"
    source = sys.stdin.buffer.read(MAX_BYTES + 1) if piped else Path(options.source)
    name = "standard input" if piped else Path(options.source).name
    if start:
        named = opening.named_by_table(start)
        rows, reading = opening.read_batch(source, name, read_options(options), start.record.columns, progress, named)
        if reading.clock_period and (shift := _clock_shift(name, reading, start, options, tell)):
            rows = Rows.of(name, clock_times.shifted(reading, shift), start.record.columns)
            tell(clock_times.shift_note(name, shift))
    else:
        reading = tables.read_table(source, read_options(options), progress)
        rows = Rows.of(name, reading)
    options.date_order = reading.options.date_order  # so that the dates of --at are read like the table's
    for note in reading.notes:
        tell(note)
    if start and not options.again:
        try:
            rows = rows.unseen(overlap.seen_by(start))
        except overlap.PartlyAbsorbed as error:
            raise ValueError(f"{error}. Give only the new rows, or use --again to absorb them all") from error
    for note in rows.notes:
        tell(note)
    return NewRows(rows, reading.skipped)


def asked_at(options: Namespace, columns: Columns) -> tuple[At, ...]:
    """The x of each --at, read as a number or a date as `columns` demand, with a value for each further input."""
    return tuple(parse_place(text, columns, options.date_order) for text in options.at)


def with_slice_options(study: "Study", options: Namespace) -> "Study":
    """The study along the input of --along, with the others at the values of --hold."""
    check_has_inputs(options, study.columns)
    if options.along:
        study = holding.run_along_named(study, options.along)
    for name, text in asked_holds(options).items():
        if (number := holding.input_number(study, name)) == study.slice.along:
            raise ValueError(f"the plots and the answers run along {study.x_name}, so it cannot be held")
        study = holding.hold(study, number, holding.parse_input(study, number, text, options.date_order))
    return study


def with_view_options(study: "Study", options: Namespace) -> "Study":
    """The study with the slice, predictions, questions, level and thresholds that the options ask to show."""
    check_askable(study.columns, options.at, options.above)
    if options.at and options.hold:
        raise ValueError("here --at holds the other inputs itself, for readings and limits too: leave out --hold")
    study = with_slice_options(study, options)
    if options.at:
        study = holding.asking_at(study, asked_at(options, study.columns))
    if options.along and study.slice.along != holding.input_number(study, options.along):
        raise ValueError(f"the places of --at differ in {study.x_name}, so the plots cannot run along {options.along}")
    if options.above:
        study = study.showing(
            thresholds=tuple(view.Threshold(view.QUANTITY_LINK, value) for value in asked_above(options))
        )
    if questions := asked_questions(options, columns_along(study.columns, study.slice), study.view.questions):
        study = study.showing(questions=questions)
    return study if options.level is None else study.showing(level=asked_level(options))


def _with_model_options(study: "Study", options: Namespace) -> "Study":
    """A prior that the options state is about the study's own origin, unless they give another."""
    setup = Setup(pinned(study.model, study.scales, study.columns), study.scales, study.columns)
    model = chosen_model(options, setup)
    if model == setup.model:
        return study
    if isinstance(model, Model):
        study = family_change.set_family(study, model)
    # A lesson's captions describe its own model. Those of a saved study are the user's work, and stay.
    return replace(study, model=for_tables(model, study.columns), captions=study.captions if options.source else ())


def opened_study(options: Namespace, progress: Progress, tell: Tell, to_draw: bool = False) -> "Study":
    """The lesson, study or table that the options name, under the model that they choose.

    About a distant 0 the picture of two weights is a thin line. So a table that is only `to_draw` gets the window's
    origin, unless an origin or a prior is stated.
    """
    from bayescope.study import stepping, storage
    from bayescope.study.lessons import FIRST, load_lesson
    from bayescope.study.process import settled

    if options.lesson and options.source:
        raise ValueError("give a file or --lesson, not both")
    if options.belief and (options.lesson or names_study(options)):
        raise ValueError("--from goes with a table of data, not with a lesson or a study")
    if start := start_belief(options):
        study = sources.from_belief(start, Path(options.belief).name)
        if options.source:
            study = sources.add_batch(study, new_rows(options, start, progress, tell).rows)
            study = stepping.go_to(study, study.points.count)
    elif options.source and not names_study(options):
        model = table_model(options)
        rows, _ = new_rows(options, None, progress, tell)
        tabulated = for_tables(model, rows.columns)
        study = sources.from_rows(rows, model if to_draw and model.scaled else tabulated)
    else:
        study = storage.load_study(options.source) if options.source else load_lesson(options.lesson or FIRST)
        if study.start:
            check_agreement(options, study.start)
        else:
            study = _with_model_options(study, options)
        if flags := given_table_flags(options):
            tell(f"No table is read, so there is no use for {' or '.join(flags)}.")
    return settled(study, progress)


def study_of(options: Namespace, progress: Progress, tell: Tell, to_draw: bool = False) -> "Study":
    """The `opened_study`, with the view that the options ask for."""
    return with_view_options(opened_study(options, progress, tell, to_draw), options)
