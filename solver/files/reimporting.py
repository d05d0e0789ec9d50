"""Puts data that were read again, as with another label column, into the open document (the scene).
The model's settings, the test split and the drawings are kept wherever they still fit."""

from dataclasses import replace

import numpy as np

from marginlab.solver.basics.user_text import comma_list
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.display import Display
from marginlab.solver.scene.model_edits import with_model_of
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.schema import Schema
from marginlab.solver.scene.units import rescaled_display


def with_reimported_data(old: Scene, new: Data) -> Scene:
    """The old scene's settings with the data that were read again. Typed names of classes and
    features, the test set, unlabelled points and drawings carry over where they still fit."""
    before, after = old.data.schema, new.schema
    assert before and after
    same_table = (before.sheet, len(before.columns)) == (after.sheet, len(after.columns))
    same_classes = (before.classes, before.threshold) == (after.classes, after.threshold)
    if same_table and same_classes and len(old.data.classes) == len(new.classes):
        new = replace(new, classes=old.data.classes)
    if same_table:
        names = dict(zip(_feature_origins(before), old.data.features, strict=True))
        pairs = zip(_feature_origins(after), new.features, strict=True)
        features = tuple(names.get(key, name) if key[0] else name for key, name in pairs)
        new = replace(new, features=features)
        uses = old.data.uses[old.data.uses != Use.NEW_POINT]
        if len(uses) == len(new) and not new.uses.any():
            new = replace(new, uses=uses).standardized(new.scaling is not None)
    scene, display = with_model_of(Scene.for_data(new), old), old.display
    scene = scene.but(model=scene.model.with_updated_gamma(old.data, new))
    same_features = _feature_origins(before) == _feature_origins(after)
    if not (same_table and same_features and old.data.task is new.task):
        return scene.but(display=Display(display.overlays, display.hidden, caption=display.caption))
    if not len(new.rows_for(Use.NEW_POINT)):
        points = old.data.in_file_units[old.data.rows_for(Use.NEW_POINT)]
        new = new.with_points(points, new.task.missing_label, Use.NEW_POINT, file_units=True)
    display = rescaled_display(display, old.data, new)
    return old.but(data=new, model=scene.model, display=display, shown=None)


def lost_work_warning(old: Scene, new: Scene, as_read: Data | None) -> str:
    """A sentence that names what `with_reimported_data` could not carry over, or "" if it kept
    everything. `as_read` is the old scene's data before any edit."""

    def parts(scene: Scene) -> dict[str, object]:
        return {
            "test points": Use.TEST in scene.data.uses,
            "new points": Use.NEW_POINT in scene.data.uses,
            "saved boundaries": scene.saved_boundaries,
            "marks of the pen and text": scene.display.strokes or scene.display.notes,
        }

    lost = [name for name, part in parts(old).items() if part and not parts(new)[name]]
    if as_read and not _rows_as_in_file(old.data).has_same_rows(_rows_as_in_file(as_read)):
        lost.insert(0, "your edits to the points")
    return f"These no longer fit, and Undo brings them back: {comma_list(lost)}." if lost else ""


def _rows_as_in_file(data: Data) -> Data:
    """The rows of the table in the file's own units, with no test set."""
    rows = data.standardized(False).subset(np.flatnonzero(data.uses != Use.NEW_POINT))
    return replace(rows, uses=np.zeros_like(rows.uses))


def _feature_origins(schema: Schema) -> list[tuple[str, int, str]]:
    """Where each feature comes from: its column's name and index, and its value if that is text."""
    columns = ((i, schema.columns[i]) for i in schema.features)
    return [(column.name, i, level) for i, column in columns for level in column.levels or [""]]
