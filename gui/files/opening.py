"""Opens scenes, lessons, data files and pasted cells. Each is one step that Undo takes back."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from marginlab.gui.desktop.dialogs import ask_to_open
from marginlab.gui.jobs.background import Job, Task, Worker
from marginlab.gui.lessons.library import Library
from marginlab.gui.panels.notice import NoticeBar
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.document import Notice
from marginlab.gui.state.history import Origin
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import InputError
from marginlab.solver.basics.numbers import counted
from marginlab.solver.cli.options import (
    apply_choice,
    apply_options,
    choice_from,
    companions_from,
    idle_options,
)
from marginlab.solver.files.atomic import file_stamp
from marginlab.solver.files.choosing import Choice
from marginlab.solver.files.companions import Companions
from marginlab.solver.files.scenefile import is_scene_file, load_scene
from marginlab.solver.kernels import LINEAR
from marginlab.solver.lessons.lessonfile import is_lesson_file
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.scene import Scene

from . import recent
from .chooser import Chooser
from .figure import first_view
from .source import Reading, Source, add_test_points, is_small, read, report

_CHOOSE = "Choose Columns…"


class Opening(QObject):
    table_shown = Signal()

    def __init__(
        self, workspace: Workspace, plot: PlotView, notices: NoticeBar, library: Library
    ) -> None:
        super().__init__(workspace)
        self.workspace, self.window, self.document = workspace, workspace.window, workspace.document
        self._plot, self._notices, self._library = plot, notices, library
        self._worker = Worker(self)
        self._task = Task(self._worker)
        self._then: Callable[[Any], object] = id
        self._task.done.connect(lambda value: self._then(value))
        self._task.failed.connect(lambda error: self.document.complain(str(error)))
        self._tables: WeakKeyDictionary[Origin, tuple[Source, Reading]] = WeakKeyDictionary()
        workspace.closed.connect(self._worker.close)

    def new(self) -> None:
        self.show(_with_settings(Scene(), self.document.scene), "Untitled")

    def ask(self) -> None:
        ask_to_open(self.window, self.open_path).currentChanged.connect(self.expect)

    def expect(self, name: str) -> None:
        """For a large file, the worker can start while the user is still deciding."""
        if not is_small(Path(name)):
            self._worker.warm_up()

    def open_path(self, path: Path, args: Namespace | None = None) -> None:
        path = path.absolute()
        if is_lesson_file(path):
            self._task.cancel()
            if self._library.open(path):
                recent.remember(path)
        elif is_scene_file(path):
            show = partial(self._show_scene, path, file_stamp(path), args)
            self._read(partial(load_scene, path), path, show)
        else:
            self._read_table(
                Source(path.name, path, companions_from(args) if args else Companions()), args
            )

    def open_text(self, text: str) -> None:
        self._read_table(Source("Pasted cells", text), None)

    def apply(self, args: Namespace) -> None:
        """The command line's options, where it names no file."""
        document = self.document
        scene, remark = self._with_options(document.scene, args, table=False)
        if scene is None:
            return
        if document.history.now.unsaved:
            document.edit("Options", lambda _: scene)
        elif not scene.same_as(document.scene):
            document.open(scene, document.origin.title)
            document.forget_history()
        if remark:
            document.tell(remark)

    @property
    def can_choose_again(self) -> bool:
        return self.document.origin in self._tables

    def choose_again(self) -> None:
        """Other points from the same table, under the present settings."""
        source, before = self._tables[self.document.origin]
        now = self.document.scene

        def show(source: Source, reading: Reading) -> None:
            assert reading.imported
            scene = _with_settings(reading.imported.scene, now)
            self._show_table(source, reading, scene.but(overlays=now.display.overlays))

        self._choose(source, before, show)

    def ask_for_test_points(self) -> None:
        if len(self.document.scene.data):
            ask_to_open(self.window, self._add_test_points)
        else:
            self.document.complain("Open or place the training points first.")

    def _add_test_points(self, path: Path) -> None:
        document, before = self.document, self.document.scene.data

        def add(found: tuple[Data, list[str]]) -> None:
            data, warnings = found
            if document.scene.data is not before:
                document.tell(f"{path.name} was not added: the points changed meanwhile.")
            elif document.edit("Open test points", lambda scene: scene.but(data=data)):
                document.origin.inputs.add(path)
                if table := self._tables.get(document.origin):
                    files = replace(table[0].companions, test=path, test_labels=None)
                    self._tables[document.origin] = replace(table[0], companions=files), table[1]
                count = counted(len(data.rows_for(Use.TEST)), "test point")
                document.tell(" ".join([f"{count}, drawn hollow.", *warnings]))

        self._read(partial(add_test_points, before, path), path, add)

    def standardise(self) -> None:
        def change(scene: Scene) -> Scene:
            even = scene.standardized()
            return even.but(view=first_view(even))

        if self.document.edit("Standardise", change):
            self.document.show_view(self.document.scene.display.view)
            self.document.tell("Each feature is now in standard deviations from its mean.")

    def show(
        self,
        scene: Scene,
        title: str,
        notice: Notice | None = None,
        path: Path | None = None,
        saved: bool = True,
    ) -> None:
        self._task.cancel()
        self._plot.abandon_gesture()
        self._library.make_way()
        before, notice = self.document.history.now, notice or Notice("")
        self.document.open(scene, title, path, saved)
        way_back = f"Undo returns to your unsaved “{before.origin.title}”." * before.unsaved
        if text := f"{notice.text} {way_back}".strip():
            self.document.noticed.emit(replace(notice, text=text))

    def _read(
        self, job: Job, content: Path | str, then: Callable[[Any], object], alone: bool = True
    ) -> None:
        """`alone` is False where the content comes with other files that are not small."""
        self._then = then
        self._task.cancel()
        self._task.start(job, try_here=alone and is_small(content))
        if self._task.busy:
            text = f"Reading {content.name if isinstance(content, Path) else 'the cells'}…"
            self.document.noticed.emit(Notice(text, button="Cancel", action=self._task.cancel))

    def _show_scene(self, path: Path, stamp: str, args: Namespace | None, stored: Scene) -> None:
        scene, remark = self._with_options(stored, args, table=False)
        if scene:
            recent.remember(path)
            self.show(scene, path.name, Notice(remark), path, saved=scene.same_as(stored))
            self.workspace.stamps[self.document.origin] = stamp

    def _read_table(self, source: Source, args: Namespace | None) -> None:
        def show(source: Source, reading: Reading) -> None:
            assert reading.imported
            now, new = self.document.scene, reading.imported.scene
            if not len(now.data):  # an empty plot was set up for these points
                new = _with_settings(new, now)
            scene, remark = self._with_options(new, args, table=True)
            if scene:
                softened = now.model.hard and not scene.model.hard and args is None
                remark = "The margin is now soft." if softened else remark
                self._show_table(source, reading, scene, remark)

        def received(reading: Reading) -> None:
            choose = partial(self._choose, source, reading, show)
            if reading.imported is None:
                numeric = [is_numeric for _, is_numeric in reading.columns]
                action = choose if any(numeric) else None
                text = f"{source.title}: {reading.problem}"
                self.document.noticed.emit(Notice(text, True, _CHOOSE, action))
            elif reading.guessed:
                choose()
            else:
                show(source, reading)

        choice = choice_from(args) if args else Choice()
        self._read(partial(read, source, choice), source.content, received, source.small)

    def _choose(
        self, source: Source, reading: Reading, then: Callable[[Source, Reading], object]
    ) -> None:
        self._notices.hide()
        Chooser(self.window, self.document.appearance, self._worker, source).start(reading, then)

    def _show_table(self, source: Source, reading: Reading, scene: Scene, remark: str = "") -> None:
        imported = reading.imported
        assert imported
        notice = Notice(f"{report(imported)} {remark}".strip())
        if imported.lopsided:
            scene = scene.but(view=first_view(scene))
            text = f"{notice.text} The features' scales differ widely, so the axes are unequal."
            notice = Notice(text, button="Standardise", action=self.standardise)
        elif imported.warnings:  # a notice with a button stays until it is dismissed
            notice = Notice(notice.text, button=_CHOOSE, action=self.choose_again)
        if isinstance(source.content, Path):
            recent.remember(source.content)
        self.show(scene, source.title, notice, saved=isinstance(source.content, Path))
        self._tables[self.document.origin] = (source, reading)
        self.document.origin.inputs.update(source.files)
        self.table_shown.emit()

    def _with_options(
        self, scene: Scene, args: Namespace | None, table: bool
    ) -> tuple[Scene | None, str]:
        """With any warnings. None, after a message, if the options cannot be used. A table has
        had its `Choice`."""
        if args is None:
            return scene, ""
        try:
            scene, warnings = (scene, []) if table else apply_choice(scene, args)
            scene = apply_options(scene, args)
        except InputError as error:
            self.document.complain(str(error))
            return None, ""
        return scene, " ".join([*warnings, *idle_options(scene, args)])


def _with_settings(scene: Scene, other: Scene) -> Scene:
    """With the other's margin, kernel and method, as far as they suit these points."""
    plain = scene.but(model=other.model, class_pair=scene.model.class_pair, kernel=LINEAR)
    try:
        return plain.but(kernel=other.model.kernel)
    except InputError:  # Φ uses a feature that is not there
        return plain
