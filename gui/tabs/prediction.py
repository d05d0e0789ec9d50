"""The view that predicts new points, typed or from a file, and offers a scikit-learn script."""

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show
from marginlab.solver.learning.trained_model import TrainedModel
from marginlab.solver.scene.data import Use
from marginlab.solver.study.evaluation import new_point_probabilities
from marginlab.solver.tasks import POSITIVE

from .controls import command_button, in_row, note_label, setting_check_box
from .text_table import TextLine, TextTable, heading, percent, rows_to_list, short_name
from .trained_view import TrainedView

_MAX_LISTED = 200


class PredictionView(TrainedView[tuple[TrainedModel, Floats]]):
    shows_one_pair = False

    def build(self) -> None:
        tip = "Open a file of new rows, and save their predictions"
        self.file = command_button(self, "Predict a file…", tip, "file.predict")
        tip = "Type the features of one new point"
        self.point_button = command_button(self, "Type a new point…", tip, "points.new")
        text, tip = "Export a scikit-learn script…", "The same data and model, as code"
        self.script = command_button(self, text, tip, "export.code.sklearn")
        tip = "Of class +1, by Platt scaling"
        self.probability = setting_check_box(self, "probabilities", "Show probabilities", tip)
        self.sheet = TextTable(self.document, "New points", "The prediction for each new point", 12)
        self.notes = note_label("New points that you type, or place on the plot, are listed here.")
        buttons = in_row(self.file, self.point_button)
        self.arrange(self.sheet, self.notes, above=[buttons, self.script, self.probability])

    def refresh(self) -> None:
        scene = self.scene
        two_classes = scene.data.task.has_classes and len(scene.class_pairs) == 1
        self.probability.setVisible(two_classes and Use.NEW_POINT in scene.data.uses)
        self.request_for_model(new_point_probabilities, two_classes and self.settings.probabilities)

    def show_result(self, result: tuple[TrainedModel, Floats]) -> None:
        trained, probabilities = result
        task, decisions = trained.data.task, trained.predictions
        rows = trained.data.rows_for(Use.NEW_POINT)
        names = trained.classes if task.has_labels else ("outlier", "inlier")
        shown, rest = rows_to_list(rows, self.document.selection, _MAX_LISTED)
        columns = {"new point": [str(row + 1) for row in shown]}
        if not task.has_targets:
            columns["predicted"] = [
                "a tie" if decisions.is_tied[row] else short_name(names[decisions.classes[row]])
                for row in shown
            ]
        if not trained.is_multiclass:
            columns["f"] = [show(decisions.f[row, 0]) for row in shown]
        if len(probabilities):
            of_shown = probabilities[rows.searchsorted(shown)]
            columns[f"P({short_name(names[POSITIVE])})"] = [percent(p) for p in of_shown]
        lines = [TextLine(cells, (n,)) for n, *cells in zip(shown, *columns.values(), strict=True)]
        self.sheet.show_lines([heading(*columns), *lines, *rest] if shown else [])
        self.notes.setVisible(not shown)
