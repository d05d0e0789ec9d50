"""Commands for teaching with the plot: hide the SVM's solution and reveal it a `Part` at a time
(boundary, margins, support vectors…), predict a typed point, and erase pen annotations."""

from collections.abc import Collection
from functools import partial

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form
from marginlab.solver.files.schema_matching import parse_point
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.parts import ANSWER_PARTS, PICTURE_PARTS, VALUE_PARTS, Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.tasks import UNLABELLED

_PART_TITLES = {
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
_REVEAL_ORDER = (
    (Part.BOUNDARY, Part.SHADING, Part.STATUS),
    (Part.MARGINS,),
    (Part.RINGS,),
    (Part.SLACK, Part.CROSSES),
    VALUE_PARTS,
)
"""The groups of parts that Reveal the Next Part shows, one after another."""


def add_teaching_commands(window: BaseWindow) -> None:
    document, add = window.document, window.commands.add

    def show(parts: Collection[str], on: bool) -> None:
        change = Scene.with_revealed if on else Scene.with_hidden
        document.edit("Reveal" if on else "Hide", lambda scene: change(scene, *parts))

    def reveal_next() -> None:
        show(next(parts for parts in _REVEAL_ORDER if not _are_shown(parts, document.scene)), True)

    add(
        "answer.hide",
        "&Hide the Answer",
        lambda hidden: show(ANSWER_PARTS, not hidden),
        "X",
        tip="Leave the bare points, and put “?” for every number",
        checked=lambda scene: scene.display.hidden >= ANSWER_PARTS,
    )
    tip = "Reveal the boundary, then the margins, the rings, the slack and the numbers"
    reveal = add("answer.next", "&Reveal the Next Part", reveal_next, "Shift+X", tip=tip)
    window.commands.bind(reveal.setEnabled, lambda scene: not _are_shown(ANSWER_PARTS, scene))
    for part, title in _PART_TITLES.items():
        kind = "picture" if part in PICTURE_PARTS else "value" if part in VALUE_PARTS else "other"
        is_shown = partial(_are_shown, [part])
        add(f"show.{kind}.{part}", title, partial(show, [part]), checked=is_shown)
    ask = partial(_ask_for_new_point, window)
    tip = "Get the prediction for a point that is not used for training"
    add("points.new", "Type a &New Point to Predict…", ask, "Shift+Q", tip=tip)
    erase = window.commands.undoable("Erase", Scene.without_ink)
    tip = "Erase every stroke of the pen and every text label"
    add("ink.erase", "&Erase Pen and Text", erase, "E", tip=tip)


def _are_shown(parts: Collection[str], scene: Scene) -> bool:
    return scene.display.shows(*parts)


def _ask_for_new_point(window: BaseWindow) -> None:
    document, data = window.document, window.document.scene.data
    schema = data.schema
    features = [*map(schema.column_title, schema.features)] if schema else data.features
    form = Form(window, "New Point")
    tip = "A value for each feature, in the file's own units"
    field = form.add_text("&Coordinates", tip, placeholder=", ".join(features[:20]))

    def with_point(scene: Scene) -> Scene:
        point = parse_point(scene.data, field.text())
        extended = scene.data.with_points(point, UNLABELLED, Use.NEW_POINT, file_units=True)
        return scene.but(data=extended)

    def add_point() -> None:
        if document.edit("Add new point", with_point):
            window.plot.mention_if_unseen(len(document.scene.data) - 1)

    form.set_validator(lambda: parse_point(data, field.text()))
    form.open_then(add_point)
