"""Above the plot: which plane to see, and which classes. Plain data need neither, and see none."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QWidget

from marginlab.gui.look.widgets import Picker, hand_back, plain_label
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import is_overview
from marginlab.solver.scene.scene import THE_REST, Scene


class Choices(QWidget):
    def __init__(self, document: Document, plot: QWidget) -> None:
        super().__init__(plot)
        self.document = document
        self.across = Picker("Across", "Look along w, or at a slice through two of the features")
        self.up = Picker("Up", "The feature on the upright axis")
        self.pair = Picker("Classes", "All the classes’ regions, or one pair’s margin, α and ξ")
        self._labels = {
            self.across: plain_label("View"),
            self.up: plain_label("against"),
            self.pair: plain_label("Classes"),
        }
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 4, 0, 0)
        for box, label in self._labels.items():
            label.setBuddy(box)
            box.setMaxVisibleItems(20)
            box.activated.connect(lambda _: hand_back(self))
            row.addWidget(label)
            row.addWidget(box, 10)
        row.addStretch(1)
        self.across.activated.connect(lambda index: self._choose_feature(0, index - 1))
        self.up.activated.connect(lambda index: self._choose_feature(1, index))
        self.pair.activated.connect(self._choose_pair)
        self._shown: object = None

    def _choose_feature(self, side: int, feature: int) -> None:
        """Picking what the other axis has swaps the two."""
        axes = list(self.document.scene.display.axes or (0, 1))
        if feature == axes[1 - side]:
            axes.reverse()
        axes[side] = feature
        chosen = None if feature < 0 else (axes[0], axes[1])
        self.document.edit("Choose the view", lambda scene: scene.but(axes=chosen))

    def _choose_pair(self, index: int) -> None:
        pair = [None, *self.document.scene.contrasts][index]
        self.document.edit("Choose the classes", lambda scene: scene.but(shown=pair))

    def follow(self, scene: Scene) -> bool:
        """Returns whether there is anything to choose."""
        data, axes, contrasts = scene.data, scene.display.axes, scene.contrasts
        deep, several, overview = len(data.features) > 2, len(contrasts) > 1, is_overview(scene)
        shown = (data.features, data.classes, axes, contrasts, scene.display.shown, self.font())
        if shown != self._shown:
            self._shown = shown
            first = "Widest spread" if overview else "Along w"
            self._fill(self.across, deep, [first, *data.features], axes[0] + 1 if axes else 0)
            self._fill(self.up, deep and bool(axes), list(data.features), axes[1] if axes else 0)
            names = dict[int | None, str](enumerate(data.classes)) | {None: THE_REST}
            pairs = [f"{names[each.positive]} against {names[each.negative]}" for each in contrasts]
            index = 0 if overview else contrasts.index(scene.contrast) + 1
            self._fill(self.pair, several, ["All", *pairs], index)
            self.setVisible(deep or several)
        return deep or several

    def _fill(self, box: Picker, wanted: bool, items: list[str], index: int) -> None:
        with QSignalBlocker(box):
            box.clear()
            box.addItems([" ".join(item.split()) for item in items] if wanted else [])
            box.setCurrentIndex(index)
        box.setMaximumWidth(30 * self.fontMetrics().horizontalAdvance("0"))
        box.setVisible(wanted)
        self._labels[box].setVisible(wanted)
