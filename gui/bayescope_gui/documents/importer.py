"""Bringing tables into the window: opened, dropped or pasted, as a study or a batch, once or as they grow."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from bayescope.data import tables
from bayescope.data.tables import ReadOptions, TableError
from bayescope.models.kinds import AnyModel
from bayescope.models.model import Model
from bayescope.models.step_spec import places_of
from bayescope.models.stored import holds_belief
from bayescope.progress import Progress
from bayescope.scene.views import on_result
from bayescope.study import SUFFIX, clock_times, opening, overlap, sources
from bayescope.study.rows import Rows
from bayescope.study.study import Study, surveyed
from bayescope_gui.dialogs.files import choose_to_read
from bayescope_gui.dialogs.messages import ask
from bayescope_gui.documents.documents import BELIEFS, STUDIES, Documents
from bayescope_gui.documents.following import Following
from bayescope_gui.documents.recent import remember
from bayescope_gui.state.session import Change

_TABLES = "*.csv *.tsv *.txt *.dat *.log *.lvm *.gz *.xlsx *.xls *.ods"


@dataclass(frozen=True, eq=False)
class Origin:
    """The table that the study's last batch came from, how it was read, and what there was to say about that.

    `shift` is the seconds that were added to its times, to count them on from the earlier data.
    """

    source: Path | bytes
    name: str
    options: ReadOptions
    notes: tuple[str, ...]
    shift: float = 0.0


class _Batch(NamedTuple):
    """Rows that were read to be added. With a `doubt`, the study may have some of them already."""

    origin: Origin
    rows: Rows
    doubt: "overlap.PartlyAbsorbed | None" = None


def _suits_any_columns(model: AnyModel) -> bool:
    """Whether nothing in the model is in the units of x or y."""
    if isinstance(model, Model) and (model.half_life or places_of(model.basis)):
        return False
    spec = model.basis if isinstance(model, Model) else model.title
    return model.scaled and model.noise is None and "," not in spec


def _has_data(study: Study) -> bool:
    """Whether a batch would follow earlier points, in the study or behind its start."""
    return bool(study.points.count or study.start)


def _hints(study: Study) -> list[str]:
    if study.columns.outcomes is None and study.scales.only_x is not None and study.points.count > 1:
        return [f"Every point has the same “{study.columns.x}”: Columns… chooses another x."]
    return []


class Importer(QObject):
    """Reads tables into the study, and remembers where the last batch came from.

    A `source` is a file, or the bytes of a pasted table. With `as_batch`, its rows are added to the present study.
    """

    changed = Signal()
    """The origin, or whether and how its file is followed."""

    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._documents = documents
        self._session = documents.session
        self._origin: Origin | None = None
        self._batch = ""
        self.following = Following(self._session)
        self.following.changed.connect(self.changed)
        self._session.opened.connect(lambda: self._came_from(None))

    @property
    def origin(self) -> Origin | None:
        """Where the study's last batch came from, if it was read in this window."""
        study = self._session.study
        return self._origin if study.source == "file" and study.batches[-1].name == self._batch else None

    @property
    def can_follow(self) -> bool:
        """Whether the last batch came from a file, which could grow."""
        return self.origin is not None and isinstance(self.origin.source, Path)

    def _came_from(self, origin: Origin | None) -> None:
        self._origin = origin
        self._batch = self._session.study.batches[-1].name
        self.follow(False)
        if origin and isinstance(origin.source, Path):
            remember(origin.source)
            self._documents.data_files.add(origin.source)

    def follow(self, on: bool) -> None:
        """Begin or stop absorbing the rows that are appended to the last batch's file."""
        origin = self.origin
        if on and origin and isinstance(origin.source, Path):
            self.following.start(origin.source, origin.options, origin.shift)
        else:
            self.following.stop()

    def choose(self, as_batch: bool = False) -> None:
        """Ask for a file, and open it."""
        if as_batch:
            title = "Add a batch"
            kinds = [f"Tables ({_TABLES})"]
        else:
            title = "Open"
            kinds = [f"Tables, studies and beliefs ({_TABLES} *{SUFFIX} *.json)", STUDIES, BELIEFS]
        filters = ";;".join([*kinds, "All files (*)"])
        choose_to_read(self._documents.window, title, filters, lambda path: self.open(path, as_batch))

    def open(self, path: Path, as_batch: bool = False) -> None:
        """Open a study or a belief, or preview a table."""
        suffix = path.suffix.lower()
        if not as_batch and suffix == SUFFIX:
            self._documents.open_study(path)
        elif not as_batch and (suffix == ".json" or holds_belief(path)):
            self._documents.open_belief(path)
        else:
            self.preview(path, path.name, ReadOptions(), as_batch)

    def paste(self, as_batch: bool = False, text: str = "") -> None:
        """Preview the table in `text`, or else that on the clipboard."""
        if text := text or QApplication.clipboard().text():
            self.preview(text.encode(), "pasted table", ReadOptions(), as_batch)
        else:
            self._session.complain("The clipboard holds no table. Copy some cells first.")

    def choose_columns(self) -> None:
        """Preview the last batch's table again, so that it can be read in another way."""
        if origin := self.origin:
            model = self._session.study.model
            self.preview(origin.source, origin.name, origin.options, model=model if _suits_any_columns(model) else None)

    def preview(
        self,
        source: Path | bytes,
        name: str,
        options: ReadOptions,
        as_batch: bool = False,
        model: AnyModel | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Show the table as understood, and load it if the user agrees."""
        from bayescope_gui.dialogs.import_table import ImportDialog

        def show(options: ReadOptions) -> None:
            follows_data = as_batch and _has_data(self._session.study)
            dialog = ImportDialog(source, name, options, self._documents.window, follows_data)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            if as_batch:
                dialog.accepted.connect(lambda: self.add(source, name, dialog.options))
            else:
                dialog.accepted.connect(lambda: self.load(source, name, dialog.options, model, then))
            dialog.open()

        def match_columns() -> None:
            study = self._session.study
            if _has_data(study) or study.columns.outcomes or study.columns.counts:
                self._documents.loader.run(
                    "Reading", lambda _: opening.matching_options(source, options, study.columns), show
                )
            else:
                show(options)

        if as_batch:
            self._documents.loader.after(match_columns)  # so that the batch before is not cancelled
        else:
            show(options)

    def load(
        self,
        source: Path | bytes,
        name: str,
        options: ReadOptions,
        model: AnyModel | None = None,
        then: Callable[[], object] = lambda: None,
        ask_if_unclear: bool = False,
    ) -> None:
        """Read a table in the background, and begin on a study of it.

        Parameters
        ----------
        model
            By default, one that is scaled to the data.
        then
            Called once the study is on screen. It may refuse, with a ValueError.
        ask_if_unclear
            Whether a table that cannot be read as it is gets a preview.
        """
        found: list[Origin] = []

        def unclear(error: Exception) -> None:
            if ask_if_unclear and isinstance(error, TableError):
                self.preview(source, name, options, model=model, then=then)

        def make(progress: Progress) -> Study:
            reading = tables.read_table(source, options, progress)
            rows = Rows.of(name, reading)
            found.append(Origin(source, name, reading.options, (*rows.notes, *reading.notes)))
            return on_result(sources.from_rows(rows, model))

        def opened() -> None:
            (origin,) = found
            self._came_from(origin)
            if isinstance(source, bytes):
                self._session.history.resetClean()  # no file holds these points
            notes = " ".join([*_hints(self._session.study), *origin.notes])
            # Any change clears the message line, so the notes come last.
            if self._session.attempt(then, lambda reason: self._session.complain(f"{reason.rstrip('.')}. {notes}")):
                self._session.say(notes)

        def unedited_and_read_again() -> bool:
            same_table = self.origin is not None and self.origin.source is source
            return same_table and isinstance(source, bytes) and not self._session.history.count()

        self._documents.load("Reading", make, opened, unclear, unedited_and_read_again)

    def add(self, source: Path | bytes, name: str, options: ReadOptions, count_on: bool | None = None) -> None:
        """Add the table's rows as the next batch, without those that the study already has.

        `count_on` is as for `clock_times.shift_for`. If it is needed, the user is asked.
        """
        study = self._session.study
        earlier = study.columns if _has_data(study) else None

        def read(progress: Progress) -> "_Batch | clock_times.UnclearDay":
            reading = tables.read_table(source, options, progress)
            shift = 0.0
            if earlier and reading.clock_period:
                try:
                    shift = clock_times.shift_for(name, reading, sources.past_of(study), count_on)
                except clock_times.UnclearDay as doubt:
                    return doubt
                reading = clock_times.shifted(reading, shift)
            rows = Rows.of(name, reading, earlier)
            stand_ins = opening.stand_ins(earlier, reading, named=study.source == "file") if earlier else []
            notes = [f"“{each.now}” stands in for the earlier “{each.was}”." for each in stand_ins]
            if shift:
                notes.append(clock_times.shift_note(name, shift))
            origin = Origin(source, name, reading.options, (*notes, *reading.notes), shift)
            try:
                return _Batch(origin, rows.unseen(sources.held_batches(study)))
            except overlap.PartlyAbsorbed as doubt:
                return _Batch(origin, rows, doubt)

        def commit(origin: Origin, rows: Rows) -> None:
            before = self._session.study
            self._documents.loader.run(
                "Adding the batch",
                lambda _: surveyed(sources.add_batch(before, rows)),
                lambda added: adopt(origin, rows, lambda now: added if now is before else sources.add_batch(now, rows)),
            )

        def adopt(origin: Origin, rows: Rows, change: Change) -> None:
            if self._session.edit("Add batch", change):
                if len(rows.y):
                    self._came_from(origin)
                self._session.say(" ".join([*rows.notes, *origin.notes]))

        def done(batch: "_Batch | clock_times.UnclearDay") -> None:
            if not isinstance(batch, _Batch):
                self._ask_for_day(batch, lambda count_on: self.add(source, name, options, count_on))
                return
            origin, rows, doubt = batch
            if self._session.study.columns != study.columns:
                self._session.complain(f"{name} was not added, because the study changed meanwhile.")
            elif isinstance(doubt, overlap.MaybeAbsorbed):
                answers = {
                    "Leave those rows out": lambda: commit(origin, rows.only(doubt.rest)),
                    "Add all rows as new": lambda: commit(origin, rows),
                }
                ask(self._documents.window, f"In {name}, {doubt}.", answers)
            elif doubt:
                answers = {"Add all rows anyway": lambda: commit(origin, rows)}
                ask(self._documents.window, f"In {name}, {doubt}.", answers)
            else:
                commit(origin, rows)

        self._documents.loader.run("Reading", read, done)

    def _ask_for_day(self, doubt: "clock_times.UnclearDay", add: Callable[[bool], None]) -> None:
        answers = {"They follow": lambda: add(True), "They are among them": lambda: add(False)}
        ask(self._documents.window, f"{doubt}.", answers)
