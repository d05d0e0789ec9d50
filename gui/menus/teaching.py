"""Commands that hide and reveal the answer, predict a typed point, and erase the pen."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from marginlab.gui.desktop.dialogs import Form
from marginlab.gui.look.widgets import plain_label
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver import InputError
from marginlab.solver.files.rows import parse_point
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.parts import ANSWER, PICTURE, VALUES, Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.tasks import UNLABELLED

_TITLES = {
    Part.BOUNDARY: "Decision Boundary",
    Part.MARGINS: "Margins",
    Part.SHADING: "Decision Regions",
    Part.RINGS: "Rings on Support Vectors",
    Part.SLACK: "Slack Segments",
    Part.CROSSES: "Crosses on Errors",
    Part.STATUS: "Whether It Is Solvable",
    Part.W: "w",
    Part.B: "b",
    Part.WIDTH: "Margin and Width",
    Part.OBJECTIVE: "Objective",
    Part.SUPPORT: "Which Are Support Vectors",
    Part.ERRORS: "Which Are Errors",
    Part.F: "f(x)",
    Part.ALPHA: "α",
    Part.XI: "ξ",
    Part.ROLE: "Roles",
    Part.PREDICTION: "Predicted Class",
    Part.KEY_NUMBERS: "Overlays’ Numbers",
    Part.COORDINATES: "Coordinates in the Table",
    Part.Y: "Labels in the Table",
    Part.POINT_NUMBERS: "Point Numbers",
    Part.GRID: "Grid",
    Part.SAVED_BOUNDARIES: "Saved Boundaries",
    Part.INK: "Pen and Text",
}
_IN_TURN = (
    (Part.BOUNDARY, Part.SHADING, Part.STATUS),
    (Part.MARGINS,),
    (Part.RINGS,),
    (Part.SLACK, Part.CROSSES),
    VALUES,
)
"""The order in which an answer is explained."""


class Teaching:
    def __init__(self, workspace: Workspace, commands: Commands, plot: PlotView) -> None:
        self.window, self.document, self.plot = workspace.window, workspace.document, plot
        add = commands.add
        self.hide = add(
            "answer.hide",
            "&Hide the Answer",
            lambda on: self._show(not on, *ANSWER),
            "X",
            tip="Leave the bare points, and put “?” for every number",
            checkable=True,
        )
        tip = "Reveal the boundary, then the margins, the rings, the slack and the numbers"
        self.next = add("answer.next", "&Reveal the Next Part", self._next, "Shift+X", tip=tip)
        self.parts = {}
        for part, title in _TITLES.items():
            kind = "picture" if part in PICTURE else "value" if part in VALUES else "other"
            switch = partial(lambda part, on: self._show(on, part), part)
            self.parts[part] = add(f"show.{kind}.{part}", title, switch, checkable=True)
        tip = "Get the prediction for a point that is not used for training"
        add("points.new", "Type a &New Point to Predict…", self._ask_new_point, "Shift+Q", tip=tip)
        tip = "Erase every stroke of the pen and every text label"
        self.wipe = add("ink.erase", "&Erase Pen and Text", self._wipe, "E", tip=tip)
        self._shown: Display | None = None
        self.document.changed.connect(self._refresh)
        self._refresh()

    def _show(self, on: bool, *parts: str) -> None:
        display = self.document.scene.display
        display = display.revealing(*parts) if on else display.hiding(*parts)
        self.document.edit("Reveal" if on else "Hide", lambda scene: scene.but(display=display))

    def _next(self) -> None:
        shows = self.document.scene.display.shows
        self._show(True, *next(parts for parts in _IN_TURN if not shows(*parts)))

    def _wipe(self) -> None:
        self.document.edit("Erase", lambda scene: scene.but(strokes=(), notes=()))

    def _ask_new_point(self) -> None:
        schema = (data := self.document.scene.data).schema_or_names
        features = [*map(schema.title, schema.features)] if data.schema else data.features
        form, field, problem = Form(self.window, "New Point"), QLineEdit(), plain_label(wrap=True)
        field.setPlaceholderText(", ".join(features[:20]))
        field.setMinimumWidth(300)
        form.add("&Coordinates", field, "A value for each feature, in the file's own units")
        form.rows.addRow(problem)

        def check() -> None:
            try:
                parse_point(data, field.text())
                problem.clear()
            except InputError as error:
                problem.setText(str(error))
            form.ok.setEnabled(not problem.text())

        field.textChanged.connect(check)
        check()
        form.ask(lambda: self._add_new_point(field.text()))

    def _add_new_point(self, text: str) -> None:
        def change(scene: Scene) -> Scene:
            point = parse_point(scene.data, text)
            return scene.but(
                data=scene.data.added(point, UNLABELLED, Use.NEW_POINT, file_units=True)
            )

        if self.document.edit("Add new point", change):
            self.plot.mention_if_unseen(len(self.document.scene.data) - 1)

    def _refresh(self) -> None:
        if (display := self.document.scene.display) is self._shown:
            return
        self._shown = display
        self.hide.setChecked(display.hidden >= ANSWER)
        self.next.setEnabled(not display.shows(*ANSWER))
        self.wipe.setEnabled(bool(display.strokes or display.notes))
        for part, action in self.parts.items():
            action.setChecked(display.shows(part))
