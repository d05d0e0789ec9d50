"""Feature space in three dimensions: two features and a height z, or three features as they are."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import Viewport
from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import Field, Picker, Slider, described, plain_label
from marginlab.gui.plot.gestures import TURN
from marginlab.gui.plot.pointing import arrow, pixel_of
from marginlab.gui.plot.surface import Gesture
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.scene.pose import Pose
from marginlab.solver.study.cloud import Cloud, cloud
from marginlab.solver.study.features import typeset
from marginlab.solver.study.lift import HEIGHTS, LIFT_NEEDS, Lift, height_formula, lift, raised_by
from marginlab.solver.study.needs import refusal

from .drawing import Drawing
from .linked_points import LinkedPoints, choose_row
from .section import MOST_HERE, Section, prose, stack, why_no_optimum
from .solids import paint_cloud, paint_lift, stage
from .tab import Tab

_MILLISECONDS = 2200


class _Turn(Gesture):
    def __init__(self, solid: "Solid", event: QMouseEvent) -> None:
        super().__init__(pixel_of(event))
        self.solid, self.pose, self.press = solid, solid.document.scene.display.pose, event.clone()

    def drag(self, to: Floats) -> None:
        self.solid.stand(self.pose.turned(*(TURN * (to - self.start))), self)

    def click(self) -> None:
        document = self.solid.document
        choose_row(document, self.solid.linked_points.row_at(document, self.start), self.press)

    def cancel(self) -> None:
        self.solid.document.abandon(self)


class Solid(Drawing):
    """The pose is the scene's, so that it is saved, undone and set by lessons."""

    def __init__(self, document: Document) -> None:
        tip = "Drag, or use the arrow keys, to turn it. Click a point to select it"
        super().__init__(document, "Three dimensions", tip, lines=17, stretch=1)
        self.shown: Lift | Cloud | None = None
        self.passing: Pose | None = None
        """While it plays, the pose that is drawn in place of the scene's."""
        self.linked_points = LinkedPoints()
        self._keyed = object()

    def mapping(self) -> Viewport:
        return stage(self.whole)

    def draw(self, canvas: Canvas) -> None:
        frame = self.document.frame()
        if self.passing:
            frame = replace(frame, scene=frame.scene.but(pose=self.passing))
        canvas.painter.fillRect(self.whole, canvas.theme.paper)
        if isinstance(self.shown, Lift):
            paint_lift(canvas, frame, self.shown, self.linked_points)
        elif self.shown and len(frame.scene.data.features) == 3:
            paint_cloud(canvas, frame, self.shown, self.linked_points)

    def stand(self, pose: Pose, gesture: object) -> None:
        self.document.edit("Turn the picture", lambda scene: scene.but(pose=pose), gesture)

    def begin(self, event: QMouseEvent) -> Gesture | None:
        return _Turn(self, event) if event.button() == Qt.MouseButton.LeftButton else None

    def hover(self, pixel: Floats | None) -> None:
        self.document.hover(row := self.linked_points.row_at(self.document, pixel))
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.OpenHandCursor if row is None else shapes.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (steps := arrow(event, with_shift=3)) is None:
            event.ignore()
            return
        if not event.isAutoRepeat():  # a held key is one undo step
            self._keyed = object()
        self.stand(self.document.scene.display.pose.turned(*(5 * steps)), self._keyed)


class SolidView(Tab):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.height_field = Field("Height", "A formula in x1 and x2. Φ becomes (x₁, x₂, z)")
        self.height_field.entered.connect(self._raise_by)
        self.heights = Picker("Usual heights", "Choose a height. Φ takes the place of the kernel")
        self.heights.setPlaceholderText("Choose…")
        for formula, about in HEIGHTS.items():
            self.heights.addItem(f"{typeset(formula)}: {about}", formula)
        self.heights.activated.connect(lambda _: self._raise_by(self.heights.currentData()))
        self.play = QPushButton(icon("play"), "Raise")
        described(self.play, "Raise", "Watch the points rise from the plane")
        self.play.clicked.connect(self._play)
        self.rise = Slider("Rise", "How far the points have risen", 0, 100)
        self.rise.valueChanged.connect(self._slide)
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.animation.setDuration(_MILLISECONDS)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.animation.valueChanged.connect(self._pass)
        self.animation.finished.connect(self.rest)

        self.choosing, self.moving = QWidget(), QWidget()
        for owner, parts in (
            (self.choosing, ((plain_label("z ="), 0), (self.height_field, 2), (self.heights, 3))),
            (self.moving, ((self.play, 0), (self.rise, 1))),
        ):
            row = QHBoxLayout(owner)
            row.setContentsMargins(0, 0, 0, 0)
            for part, stretch in parts:
                row.addWidget(part, stretch)
        self.solid, self.story = Solid(document), prose()
        self.section = Section(document, self._show, self.solid, self.moving, self.story)
        stack(self, self.choosing, self.section)

    def refresh(self) -> None:
        document = self.document
        scene, solution = document.scene, document.solution
        d, formula = len(scene.data.features), height_formula(scene.model.kernel)
        self.choosing.setVisible(d == 2)
        self.height_field.show_value(formula or "")
        self.height_field.setPlaceholderText("formula" if scene.model.kernel.linear else "")
        self.heights.setCurrentIndex(self.heights.findData(formula))
        self.rise.show_value(100 * scene.display.pose.rise)
        if document.solving.trouble:
            self.section.show_unavailable(why_no_optimum(document))
        elif d == 2 and (reason := refusal(scene, "The lift", LIFT_NEEDS)):
            self.section.show_unavailable(reason)  # the choice of z stays, as the remedy
        elif solution is None:
            self.section.wait()
        else:
            job = partial(lift if d == 2 else cloud, solution.problem, self.optimum, scene.data.X)
            self.section.ask(job, len(scene.data) <= MOST_HERE)

    def point(self) -> None:
        self.solid.redraw()

    def rest(self) -> None:
        self.animation.stop()
        self.solid.passing = None
        self.rise.show_value(100 * self.document.scene.display.pose.rise)
        self.solid.redraw()

    def _show(self, shown: Lift | Cloud) -> None:
        self.solid.shown = shown
        self.moving.setVisible(isinstance(shown, Lift))
        self.rise.setEnabled(isinstance(shown, Lift) and bool(shown.title))
        self.play.setEnabled(self.rise.isEnabled() or self.document.scene.model.kernel.linear)
        self.story.setText(self._story(shown))
        self.solid.setAccessibleDescription(self.story.text())
        self.solid.redraw()

    def _story(self, shown: Lift | Cloud) -> str:
        if isinstance(shown, Lift) and not shown.title:
            return "All the points are still in one plane. Choose or type a height z above."
        if self.withheld:
            return "The decision boundary stays hidden until you reveal the answer."
        if reason := why_no_optimum(self.document):
            return reason
        if isinstance(shown, Cloud) and shown.cage:
            return "The decision boundary is a curved surface, drawn as slices. Drag to turn it."
        if shown.plane is None:
            return "Here w = 0, so there is no decision boundary."
        if isinstance(shown, Cloud):
            return "The decision boundary is a plane. Turn it edge-on to see the margin."
        return (
            "In feature space the decision boundary is a plane. Where it cuts the surface, "
            "seen from above, is the curved boundary of the main plot. Drag to turn the picture."
        )

    def _raise_by(self, formula: str) -> None:
        was_flat = self.document.scene.model.kernel.linear
        done = self.document.edit("Change Φ", lambda scene: scene.but(kernel=raised_by(formula)))
        if done and was_flat and not self.document.scene.model.kernel.linear:
            self._play()

    def _set_rise(self, rise: float, gesture: object = None) -> None:
        pose = replace(self.document.scene.display.pose, rise=rise)
        self.document.edit("Raise the points", lambda scene: scene.but(pose=pose), gesture)

    def _slide(self, tick: int) -> None:
        self.animation.stop()
        self.solid.passing = None
        self._set_rise(tick / 100, self.rise.gesture)

    def _play(self) -> None:
        if self.document.scene.model.kernel.linear:
            self._raise_by(next(iter(HEIGHTS)))
        else:
            self._set_rise(1.0)
            self.unfold()

    def unfold(self) -> None:
        self.animation.stop()
        self.animation.start()

    def _pass(self, share: float) -> None:
        self.solid.passing = self.document.scene.display.pose.from_above(share)
        self.rise.show_value(100 * self.solid.passing.rise)
        self.solid.redraw()
