"""The status sentence, the way out of a dead end, and the numbers of the optimum."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QProgressBar, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from marginlab.gui.look.lettering import Lettering
from marginlab.gui.look.widgets import described, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.routes import RouteTooSlow
from marginlab.solver.scene.scene import Scene
from marginlab.solver.text import report

_Remedy = tuple[str, Callable[[Scene], Scene]]
_SOFTEN: _Remedy = ("Use a soft margin", lambda scene: scene.but(hard=False))
_USE_FASTEST: _Remedy = (
    "Solve the dual with SMO",
    lambda s: s.but(formulation="dual", method=None),
)
_REVEAL: _Remedy = ("Reveal the optimum", lambda scene: scene.but(revealed=True))


class Figures(QWidget):
    """Labelled numbers. One widget paints them all: a label each would lay out on every drag."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[str, str]] = []
        self.setAccessibleName("Results")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_rows(self, rows: list[tuple[str, str]]) -> None:
        resized, self.rows = len(rows) != len(self.rows), rows
        self.setAccessibleDescription("; ".join(f"{name}: {value}" for name, value in rows))
        if resized:
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, len(self.rows) * (self.fontMetrics().height() + 5))

    def paintEvent(self, event: QPaintEvent) -> None:
        step, palette = self.fontMetrics().height() + 5, self.palette()
        with QPainter(self) as painter:
            letters = Lettering(painter)
            painter.setPen(palette.placeholderText().color())
            for index, (name, _) in enumerate(self.rows):
                letters.write(0, index * step + 2, name)
            painter.setPen(palette.text().color())
            for index, (name, value) in enumerate(self.rows):
                room = self.width() - letters.width(name) - 6
                letters.write_up_to(self.width(), index * step + 2, value, room)


class ResultsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.status = plain_label(wrap=True)
        self.status.setAccessibleName("Status")
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        bold = QFont()  # sets only the weight, so that the size follows the window's
        bold.setBold(True)
        self.status.setFont(bold)
        self.busy = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self.busy.setAccessibleName("Solving")
        self.busy.setFixedHeight(6)
        self.remedy = QPushButton()
        self.remedy.clicked.connect(lambda: self._remedy and document.edit(*self._remedy))
        self._remedy: _Remedy | None = None
        self.figures = Figures()
        self.notes = plain_label(wrap=True)
        self.work = plain_label(wrap=True, muted=True)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (self.status, self.busy, self.remedy, self.figures, self.notes, self.work):
            column.addWidget(widget)
        for signal in (document.changed, document.solving.progressed, document.appearance.changed):
            signal.connect(self._refresh)
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._refresh()

    def _refresh(self) -> None:
        document = self.document
        solution, optimum = document.solution, document.optimum
        sentence, colour, self._remedy = self._verdict()
        # Room for three lines keeps the numbers below from jumping as the sentence changes.
        self.status.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.status.setText(sentence)
        palette = self.status.palette()
        if palette.color(QPalette.ColorRole.WindowText) != QColor(colour):
            palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
            self.status.setPalette(palette)
        self.busy.setVisible(document.solving.busy)
        self.remedy.setVisible(self._remedy is not None)
        if self._remedy:
            self.remedy.setText(self._remedy[0])
            described(self.remedy, self._remedy[0], self._remedy[0])
        shown = solution if optimum else None
        self.figures.show_rows(report.results(shown, document.fractions) if shown else [])
        notes = report.notes(shown, document.fractions) if shown else []
        self.notes.setText("\n\n".join(notes))
        self.notes.setVisible(bool(notes))
        self.work.setText(report.work_sentence(solution) if solution else "")

    def _verdict(self) -> tuple[str, str, _Remedy | None]:
        """The sentence, its colour, and the one click that leads on from here."""
        document, theme = self.document, self.document.appearance.theme
        solving, solution = document.solving, document.solution
        if solving.trouble:
            way_out = _USE_FASTEST if isinstance(solving.trouble, RouteTooSlow) else None
            return f"Not solved. {solving.trouble}", theme.bad, way_out
        if solution is None:
            return f"Solving… Esc cancels.\n{solving.progress}", theme.muted, None
        if solution.optimum and document.frame().concealed:
            return "The optimum is hidden while you try a line of your own.", theme.ink, _REVEAL
        sentence = report.status_sentence(solution, document.scene.names, document.fractions)
        if solution.status == "needs_both_classes":
            return sentence, theme.ink, None
        if solution.optimum:
            return sentence, theme.good, None
        return sentence, theme.bad, _SOFTEN if document.scene.model.hard else None
