"""The side panel's rows for the kind of SVM. Only the parameters that it has are shown."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from marginlab.gui.look.widgets import Choice, Picker, described
from marginlab.gui.state.document import Document
from marginlab.solver.kinds import KINDS, types_for
from marginlab.solver.scene.model import Model
from marginlab.solver.text.figures import nu_bounds

from . import quantities
from .parameter import Parameter

MARGINS = {
    "hard": ("Hard", "No point may lie inside the margin or be misclassified"),
    "soft": ("Soft", "Points may violate the margin, with a penalty of C for each unit of slack"),
}


class KindPicker(Picker):
    """The kinds of SVM that do the scene's task."""

    def __init__(self, document: Document) -> None:
        super().__init__("Type", "The kind of SVM. File > New starts another task")
        self.document = document
        self.activated.connect(self._choose)

    def _choose(self) -> None:
        self.document.edit("Change the type", lambda scene: scene.with_type(self.currentData()))

    def refresh(self) -> None:
        model = self.document.scene.model
        if self.findData(model.type) < 0:
            self.clear()
            for name in types_for(model.task):
                self.addItem(KINDS[name].title, name)
        self.setCurrentIndex(self.findData(model.type))


class NuBounds(QWidget):
    """ν between the two fractions that it bounds. Labels would be laid out on every drag."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.cells: list[tuple[str, str]] = []
        """From left to right, each value or sign with its caption."""
        tip = "ν is at least the fraction of points with slack, and at most that of support vectors"
        described(self, "What ν bounds", tip)
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        frame = self.document.frame()
        if "nu" in frame.scene.model.kind.parameters:
            self.cells = nu_bounds(frame.scene, frame.answer)
            self.setAccessibleDescription(" ".join(" ".join(cell) for cell in self.cells))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, round(2.3 * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = self.document.appearance.theme, self.fontMetrics().height()
        large, small = QFont(self.font()), QFont(self.font())
        large.setBold(True)
        small.setPointSizeF(0.85 * small.pointSizeF())
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        with QPainter(self) as painter:
            for share, (value, caption) in zip((20, 37, 50, 63, 80), self.cells, strict=False):
                place = QRect(self.width() * share // 100, 2, 1, line)
                painter.setFont(large)
                painter.setPen(QColor(theme.ink))
                painter.drawText(place, centred, value)
                painter.setFont(small)
                painter.setPen(QColor(theme.muted))
                painter.drawText(place.translated(0, line), centred, caption)


class KindRows:
    def __init__(self, document: Document, form: QFormLayout) -> None:
        self.document, self._form = document, form
        self.type, self.margin = KindPicker(document), Choice(MARGINS)
        self.margin.chosen.connect(
            lambda kind: document.edit(
                f"{kind.title()} margin", lambda scene: scene.but(hard=kind == "hard")
            )
        )
        self.numbers = {
            "C": Parameter(document, quantities.C, quantities.LAMBDA),
            "epsilon": Parameter(document, quantities.EPSILON),
            "nu": Parameter(document, quantities.NU),
        }
        self.bounds = NuBounds(document)
        form.addRow("Type", self.type)
        form.addRow("Margin", self.margin)
        for number in self.numbers.values():
            form.addRow(number.label, number)
        form.addRow(self.bounds)

    def refresh(self) -> None:
        model = self.document.scene.model
        has = model.kind.parameters
        # C-SVC keeps this choice under "More options", so that the first screen stays small.
        self._form.setRowVisible(self.type, model.type != Model.type)
        self._form.setRowVisible(self.margin, "hard" in has)
        self._form.setRowVisible(self.bounds, "nu" in has)
        self.margin.show_value("hard" if model.hard else "soft")
        self.type.refresh()
        self.bounds.refresh()
        usual = (quantities.C, quantities.LAMBDA) if "hard" in has else (quantities.TUBE_C,)
        self.numbers["C"].offer(*usual)
        for name, number in self.numbers.items():
            self._form.setRowVisible(number, name in has)
            if name in has:
                number.refresh()
