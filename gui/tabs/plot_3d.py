"""A page with a 3-D plot that can be rotated. It lifts 2-D points to a height z = g(x₁, x₂), to
show a plane separating them in feature space. Data with three features is drawn as it is."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import Slider, ValueField, ValueList
from marginlab.gui.plot.gestures import DEGREES_PER_PIXEL
from marginlab.gui.state.document import Document
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.scene.camera import CameraPose
from marginlab.solver.study import lifted_surface as lift
from marginlab.solver.study.feature_space import pretty_formula
from marginlab.solver.study.geometry_3d import PointCloud, point_cloud
from marginlab.solver.study.lifted_surface import LiftedSurface, kernel_with_height
from marginlab.solver.study.needs import require

from .controls import button, in_row, note_label
from .painting_3d import VIEW_RANGE_3D, paint_cloud, paint_lift
from .pictures import BarePicture, Drag
from .result_view import MAX_ON_GUI_THREAD, ResultView, why_no_optimum

_ANIMATION_MS = 2200


class Picture3D(BarePicture):
    """The 3-D plot. Its viewing angle is in the document, so files, Undo and lessons keep it."""

    extent, shift_step = VIEW_RANGE_3D, 3

    def __init__(self, document: Document) -> None:
        tip = "Drag, or use the arrow keys, to turn it. Click a point to select it"
        super().__init__(document, "Three dimensions", tip, lines=17, stretch=1)
        self.add_drawing(self.draw)
        document.highlight_changed.connect(self.redraw)
        self.shown: LiftedSurface | PointCloud | None = None
        self.animated_pose: CameraPose | None = None
        """While it plays, the pose that is drawn in place of the scene's."""

    def draw(self, canvas: Canvas) -> None:
        frame = self.document.frame()
        if self.animated_pose:
            frame = replace(frame, scene=frame.scene.but(pose=self.animated_pose))
        canvas.painter.fillRect(self.full_rect, canvas.theme.paper)
        if isinstance(self.shown, LiftedSurface):
            paint_lift(canvas, frame, self.shown, self.linked_points)
        elif self.shown and len(frame.scene.data.features) == 3:
            paint_cloud(canvas, frame, self.shown, self.linked_points)

    def _turn_to(self, pose: CameraPose) -> None:
        self.document.edit("Turn the picture", lambda scene: scene.but(pose=pose), self.edit_token)

    def begin_drag(self, pixel: Floats, event: QMouseEvent) -> Drag:
        pose = self.document.scene.display.pose

        def turn(to: Floats) -> None:
            self._turn_to(pose.rotated_by(*(DEGREES_PER_PIXEL * (to - pixel))))

        return Drag(self, pixel, turn, partial(self.select_at, pixel, event.clone()))

    def hover(self, pixel: Floats | None) -> None:
        self.document.hover(row := self.row_at(pixel))
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.OpenHandCursor if row is None else shapes.ArrowCursor)

    def arrow_step(self, by: Rows) -> None:
        self._turn_to(self.document.scene.display.pose.rotated_by(*(5 * by)))


class View3D(ResultView[LiftedSurface | PointCloud]):
    """The 3-D view, with the controls that choose the height z and raise the points to it."""

    def build(self) -> None:
        self.height_field = ValueField("Height", "A formula in x1 and x2. Φ becomes (x₁, x₂, z)")
        self.height_field.entered.connect(self._set_height)
        texts = {z: f"{pretty_formula(z)}: {about}" for z, about in lift.PRESET_HEIGHTS.items()}
        tip = "Choose a height. Φ takes the place of the kernel"
        self.heights = ValueList("Usual heights", tip, texts, self._set_height)
        self.heights.setPlaceholderText("Choose…")
        self.play = button("Raise", "Watch the points rise from the plane", self._play)
        self.play.setIcon(icon("play"))
        self.play.setMinimumWidth(0)  # so that Qt makes room for the icon
        self.rise = Slider("Rise", "How far the points have risen", 0, 100)
        self.rise.valueChanged.connect(self._slide)
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.animation.setDuration(_ANIMATION_MS)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.animation.valueChanged.connect(self._animate)
        self.animation.finished.connect(self._end_animation)

        self.height_row, self.rise_row = QWidget(), QWidget()
        self.height_row.setLayout(in_row("z =", self.height_field, self.heights, stretch=(0, 2, 3)))
        self.rise_row.setLayout(in_row(self.play, self.rise, stretch=(0, 1)))
        self.picture, self.notes = Picture3D(self.document), note_label()
        self.arrange(self.picture, self.rise_row, self.notes, above=[self.height_row])

    def refresh(self) -> None:
        scene = self.scene
        d, formula = len(scene.data.features), lift.height_formula(scene.model.kernel)
        self.height_row.setVisible(d == 2)
        self.height_field.show_value(formula or "")
        self.height_field.setPlaceholderText("formula" if scene.model.kernel.is_linear else "")
        self.heights.show_value(formula)
        self.rise.show_value(100 * scene.display.pose.rise)
        if d == 2:
            require(scene, *lift.LIFT_NEEDS)  # the choice of z stays, as the remedy
        problem, X = self.require_solution().problem, scene.data.X
        job = LiftedSurface if d == 2 else point_cloud
        self.request(job, problem, self.optimum, X, inline=len(X) <= MAX_ON_GUI_THREAD)

    def stop_work(self) -> None:
        super().stop_work()
        self._end_animation()

    def _end_animation(self) -> None:
        self.animation.stop()
        self.picture.animated_pose = None
        self.rise.show_value(100 * self.scene.display.pose.rise)
        self.picture.redraw()

    def show_result(self, shown: LiftedSurface | PointCloud) -> None:
        self.picture.shown = shown
        self.rise_row.setVisible(isinstance(shown, LiftedSurface))
        self.rise.setEnabled(isinstance(shown, LiftedSurface) and bool(shown.z_title))
        self.play.setEnabled(self.rise.isEnabled() or self.scene.model.kernel.is_linear)
        self.notes.setText(self._explanation(shown))
        self.picture.setAccessibleDescription(self.notes.text())
        self.picture.redraw()

    def _explanation(self, shown: LiftedSurface | PointCloud) -> str:
        if isinstance(shown, LiftedSurface) and not shown.z_title:
            return "All the points are still in one plane. Choose or type a height z above."
        if self.is_answer_hidden:
            return "The decision boundary stays hidden until you reveal the answer."
        if reason := why_no_optimum(self.document):
            return reason
        if isinstance(shown, PointCloud) and shown.wire_frame:
            return "The decision boundary is a curved surface, drawn as slices. Drag to turn it."
        if shown.plane is None:
            return "Here w = 0, so there is no decision boundary."
        if isinstance(shown, PointCloud):
            return "The decision boundary is a plane. Turn it edge-on to see the margin."
        return (
            "In feature space the decision boundary is a plane. Where it cuts the surface, "
            "seen from above, is the curved boundary of the main plot. Drag to turn the picture."
        )

    def _set_height(self, z: str) -> None:
        was_flat = self.scene.model.kernel.is_linear
        done = self.document.edit("Change Φ", lambda s: s.but(kernel=kernel_with_height(z)))
        if done and was_flat and not self.scene.model.kernel.is_linear:
            self._play()

    def _set_rise(self, rise: float, gesture: object = None) -> None:
        pose = replace(self.scene.display.pose, rise=rise)
        self.edit_scene("Raise the points", gesture, pose=pose)

    def _slide(self, tick: int) -> None:
        self._set_rise(tick / 100, self.rise.gesture)
        self._end_animation()

    def _play(self) -> None:
        if self.scene.model.kernel.is_linear:
            self._set_height(next(iter(lift.PRESET_HEIGHTS)))
        else:
            self._set_rise(1.0)
            self.play_animation()

    def play_animation(self) -> None:
        self.animation.stop()
        self.animation.start()

    def _animate(self, share: float) -> None:
        self.picture.animated_pose = self.scene.display.pose.blend_from_above(share)
        self.rise.show_value(100 * self.picture.animated_pose.rise)
        self.picture.redraw()
