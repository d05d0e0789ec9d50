"""The drop-down lists above the plot. With more than two features they choose the projection that
is drawn, and with more than two classes the pair whose classifier is shown."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHBoxLayout, QWidget

from marginlab.gui.look.widgets import DropDown, focus_plot, plain_label
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import is_overview
from marginlab.solver.scene.class_pair import THE_REST
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.plot_projection import is_3d_plot


def _projection_titles(scene: Scene) -> list[str]:
    """The titles of the projections that are listed before the features."""
    first = "Classes apart" if is_overview(scene) else "Along w"
    return [first, "Three dimensions"] if len(scene.data.features) == 3 else [first]


class ViewChooser(QWidget):
    def __init__(self, document: Document, plot: QWidget) -> None:
        super().__init__(plot)
        self.document = document
        self.x_axis = DropDown("Across", "Look along w, or at a slice through two of the features")
        self.y_axis = DropDown("Up", "The feature on the upright axis")
        tip = "All the classes’ regions, or one pair’s margin, α and ξ"
        self.class_pair = DropDown("Classes", tip)
        self._labels = {
            self.x_axis: plain_label("View"),
            self.y_axis: plain_label("and"),
            self.class_pair: plain_label("Classes"),
        }
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 4, 0, 0)
        for box, label in self._labels.items():
            label.setBuddy(box)
            box.setMaxVisibleItems(20)
            box.activated.connect(lambda _: focus_plot(self))
            row.addWidget(label)
            row.addWidget(box, 10)
        row.addStretch(1)
        self.x_axis.activated.connect(self._choose_view)
        self.y_axis.activated.connect(lambda index: self._choose_feature(1, index))
        self.class_pair.activated.connect(self._choose_pair)
        self._shown: object = None

    def _choose_view(self, index: int) -> None:
        if (feature := index - len(_projection_titles(self.document.scene))) >= 0:
            self._choose_feature(0, feature)
        else:
            self.document.edit("Choose the view", lambda s: s.but(axes=None, solid=index > 0))

    def _choose_feature(self, side: int, feature: int) -> None:
        """Put the feature on axis `side`. Picking the other axis's feature swaps the two."""
        axes = list(self.document.scene.display.axes or (0, 1))
        if feature == axes[1 - side]:
            axes.reverse()
        axes[side] = feature
        self.document.edit("Choose the view", lambda s: s.but(axes=tuple(axes), solid=False))

    def _choose_pair(self, index: int) -> None:
        pair = [None, *self.document.scene.class_pairs][index]
        self.document.edit("Choose the classes", lambda scene: scene.but(shown=pair))

    def show_scene(self, scene: Scene) -> bool:
        """Show the scene's choices, and return whether there are any."""
        data, class_pairs = scene.data, scene.class_pairs
        solid = is_3d_plot(data, scene.display)
        axes, pair = None if solid else scene.display.axes, scene.display.shown
        deep = len(data.features) > 2 and not data.task.has_targets
        several, overview = len(class_pairs) > 1, is_overview(scene)
        shown = (data.features, data.classes, deep, axes, solid, class_pairs, pair, self.font())
        if shown != self._shown:
            self._shown = shown
            views = _projection_titles(scene)
            x, y = (len(views) + axes[0], axes[1]) if axes else (int(solid), 0)
            self._fill(self.x_axis, deep, [*views, *data.features], x)
            self._fill(self.y_axis, deep and bool(axes), list(data.features), y)
            names = dict[int | None, str](enumerate(data.classes)) | {None: THE_REST}
            pairs = [f"{names[p.positive]} against {names[p.negative]}" for p in class_pairs]
            index = 0 if overview else class_pairs.index(scene.class_pair) + 1
            self._fill(self.class_pair, several, ["All", *pairs], index)
            self.setVisible(deep or several)
        return deep or several

    def _fill(self, box: DropDown, wanted: bool, items: list[str], index: int) -> None:
        with QSignalBlocker(box):
            box.clear()
            box.addItems([" ".join(item.split()) for item in items] if wanted else [])
            box.setCurrentIndex(index)
        longest = max(items, key=len)[:45]
        box.setMaximumWidth(self.fontMetrics().horizontalAdvance(longest + "0" * 8))
        box.setVisible(wanted)
        self._labels[box].setVisible(wanted)
