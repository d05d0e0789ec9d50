"""A page that plots the points in feature space, after the feature map Φ, where the decision
boundary is straight. The user can choose or type Φ, and drag the mapped points."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFormLayout

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.viewport import view_around
from marginlab.gui.layers.boundary import paint_lines, paint_regions
from marginlab.gui.layers.grid import GridLines
from marginlab.gui.layers.layer import Layer, LegendRow
from marginlab.gui.layers.point_numbers import PointNumbers
from marginlab.gui.layers.points import Highlights, Points
from marginlab.gui.look.theme import faded
from marginlab.gui.look.widgets import DropDown, ValueField, with_tip
from marginlab.gui.plot.canvas_view import Gesture
from marginlab.gui.plot.input_events import arrow_step, pixel_of
from marginlab.gui.plot.points_plot import PointsPlot
from marginlab.gui.state.document import Document
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show_sum
from marginlab.solver.boundary import Boundary
from marginlab.solver.kernels import LINEAR, Kernel
from marginlab.solver.scene.display import Display, ViewRange
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.feature_space import PRESET_MAPS, MappedPoints, MappedScene, preimage
from marginlab.solver.study.needs import CLASSES, INNER_PRODUCT, require

from .controls import in_row, note_label
from .result_view import ResultView, why_no_optimum
from .text_table import TextLine, TextTable

_COLLINEAR_TOL = 1e-9  # of the wider span: the points lie on one line
_MAX_POINTS = 10_000
_MAX_PROJECTED_ON_GUI_THREAD = 1500  # points; more go to the worker
_CHOICES = {"(x₁, x₂): no transform": LINEAR, **PRESET_MAPS}


class _NumbersIfFew(PointNumbers):
    def __init__(self, plot: "FeaturePlot") -> None:
        self._plot = plot

    def boundary(self, frame: Frame) -> Boundary | None:
        return self._plot.boundary  # the frame's own is a function of x, not of z

    def is_shown(self, scene: Scene) -> bool:
        return len(scene.data) <= 16  # Φ crowds points together


class _CallbackLayer(Layer):
    """A layer of the plot that paints by calling the function `draw`."""

    def __init__(self, draw: Callable[[Canvas], object]) -> None:
        self._draw = draw

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        self._draw(canvas)
        return []


class FeaturePlot(PointsPlot):
    """The plot of feature space. Its points can be selected and dragged as in the main plot."""

    mapped_scene: MappedScene | None = None
    mapped: MappedPoints | None = None
    boundary: Boundary | None = None
    """f as a function of z."""

    def __init__(self, document: Document) -> None:
        self.points, self._zoomed = Scene(), False
        """The scene's rows, with their classes and uses, at their places after Φ."""
        regions = _CallbackLayer(lambda on: self.boundary and paint_regions(on, self.boundary))
        lines = _CallbackLayer(lambda canvas: self.boundary and paint_lines(canvas, self.boundary))
        under = regions, GridLines(), _CallbackLayer(self._paint_grid_image), lines
        super().__init__(document, [*under, Points(), _NumbersIfFew(self), Highlights()])
        tip = "Drag a point, or move it with the arrow keys. Scroll to zoom; double-click to fit"
        with_tip(self, "Feature space", tip)
        self.set_height_policy(lines=13, stretch=1)
        document.highlight_changed.connect(self.redraw)

    def _paint_grid_image(self, canvas: Canvas) -> None:
        """The curve or the surface that Φ makes, which no point can leave."""
        if result := self.mapped_scene:
            strength, width = (0.5, 1.5) if result.is_one_curve else (0.16, 1)
            canvas.stroke(result.grid_image, canvas.pen(faded(canvas.theme.ink, strength), width))

    def show_mapped(self, result: MappedScene) -> None:
        scene, mapped, before = self.document.scene, result.mapped, self.mapped
        self.mapped_scene, self.mapped, self.boundary = result, mapped, mapped.line
        renamed = mapped.axis_titles != self.points.data.features
        names, display = mapped.axis_titles, scene.display
        data = replace(scene.data, X=result.places, features=names, recipe=None, scaling=None)
        display = Display(display.overlays & {"support_only"}, display.hidden | {Part.LEGEND})
        model = replace(scene.model, kernel=LINEAR)
        self.points = Scene(data, model, display).but(shown=scene.class_pair)
        (self.lay_out if renamed else self.redraw)()
        same_kernel = before and before.problem.kernel == mapped.problem.kernel
        if not (same_kernel and (self.gesture or self._view_can_stay(self._view_of_all()))):
            self._zoom_to_fit()

    def _zoom_to_fit(self) -> None:
        self._zoomed = False
        self.set_view(self._view_of_all())

    def request_view(self, view: ViewRange) -> None:
        self._zoomed = True
        self.set_view(view)

    def _view_of_all(self) -> ViewRange:
        """A view of all the points, with equal scales unless those would make a thin strip."""
        Z = self.points.data.X
        spans = np.ptp(Z, axis=0) if len(Z) else np.ones(2)
        is_thin = _COLLINEAR_TOL * spans.max() < spans.min() < spans.max() / 5
        return view_around(Z, equal_aspect=not is_thin)

    def _view_can_stay(self, wanted: ViewRange) -> bool:
        """Whether the view can stay, so that a drag in the main plot does not shake it."""
        viewport, view = self.mapping(), self.view
        seen = viewport.in_view(viewport.to_pixels(self.points.data.X))
        if self._zoomed:
            return bool(seen.any())
        wide = view.right - view.left > 1.6 * (wanted.right - wanted.left)
        tall = view.top - view.bottom > 1.6 * (wanted.top - wanted.bottom)
        return bool(seen.all()) and not (wide or tall)

    @property
    def is_editable(self) -> bool:
        """Whether the picture has the scene's rows. One that is out of date may not."""
        return self.mapped is not None and len(self.points.data) == len(self.document.scene.data)

    def frame(self) -> Frame:
        frame = Frame(self.points, self.mapped.solution if self.mapped else None)
        if not self.is_editable:
            return frame
        return replace(frame, selection=self.document.selection, hovered=self.document.hovered)

    def grab_points(self, row: int) -> tuple[Rows, Callable[[Floats], Floats]]:
        """The row to drag, and a function from the mouse's place z to the x with Φ(x) nearest."""
        mapped = self.mapped  # as it is now: a kernel's axes turn as its points move
        assert mapped

        def point_for(target: Floats) -> Floats:
            x = self.document.scene.data.X[row]
            return preimage(mapped, x, target, self.mapping().pixel_size / 2)

        return np.array([row]), point_for

    def end_gesture(self) -> Gesture | None:
        gesture = super().end_gesture()
        if gesture and not self._view_can_stay(self._view_of_all()):
            self._zoom_to_fit()
        return gesture

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.point_at(pixel_of(event)) is None:
            self._zoom_to_fit()
        super().mouseDoubleClickEvent(event)

    def nudge(self, event: QKeyEvent, gesture: object) -> None:
        steps, rows = arrow_step(event), self.document.selection
        if steps is not None and len(rows) == 1 and self.mapped:
            here = self.mapped.project(self.document.scene.data.X[rows])[0]
            _, point_for = self.grab_points(int(rows[0]))
            x = point_for(here + 5 * steps * (1, -1) * self.mapping().pixel_size)
            self.document.edit("Move point", lambda scene: scene.with_moved(rows, x), gesture)


def _formulas(kernel: Kernel, d: int = 2) -> dict[str, str] | None:
    """The formulas for z₁ and z₂, or None for a kernel whose Φ has more than two coordinates."""
    if kernel.is_linear:
        return {"z1": "x1", "z2": "x2" if d > 1 else "0"} if d <= 2 else None
    flat = kernel.name == "transform" and len(kernel.phi_formulas) <= 2
    return dict(zip(("z1", "z2"), (*kernel.phi_formulas, "0"), strict=False)) if flat else None


class FeatureSpaceView(ResultView[MappedScene]):
    max_on_gui_thread = _MAX_POINTS

    def build(self) -> None:
        self.presets = DropDown("Feature map", "Choose Φ. It takes the place of the kernel")
        self.presets.addItems(list(_CHOICES))
        self.presets.textActivated.connect(self._choose)
        self.form = QFormLayout()
        self.fields: dict[str, ValueField] = {}
        for name, label, example in (("z1", "z₁ =", "x1^2"), ("z2", "z₂ =", "sin(3 x1) − x2")):
            tip = f"A formula in x1 and x2, such as {example}"
            field = self.fields[name] = ValueField(label, tip)
            field.entered.connect(partial(self._on_typed, name))
        self.form.addRow("Φ =", self.presets)
        self.form.addRow("z₁ =", in_row(self.fields["z1"], "z₂ =", self.fields["z2"]))

        self.plot = FeaturePlot(self.document)
        self.equation = TextTable(self.document, "Equation", "In feature space, f is linear")
        self.notes = note_label()
        self.arrange(self.plot, self.equation, self.notes, above=[self.form])

    def _choose(self, title: str) -> None:
        chosen = _CHOICES[title]
        self._set_kernel(chosen.name, *chosen.phi_formulas)

    def _on_typed(self, name: str, text: str) -> None:
        scene = self.scene
        formulas = (_formulas(scene.model.kernel, len(scene.data.features)) or {}) | {name: text}
        self._set_kernel("transform", **formulas)

    def _set_kernel(self, name: str, z1: str, z2: str) -> None:
        def change(scene: Scene) -> Scene:
            return scene.but(kernel=replace(scene.model.kernel, name=name, phi=f"{z1}; {z2}"))

        self.document.edit("Change Φ", change)

    def refresh(self) -> None:
        X, n = self.scene.data.X, len(self.scene.training.y)
        self._show_controls(self.scene.model.kernel)  # they stay, as the remedy for a refusal
        if n > _MAX_POINTS:
            raise InputError(
                f"Feature space is drawn for up to {_MAX_POINTS:,} points; there are {n:,}."
            )
        require(self.scene, CLASSES, INNER_PRODUCT)
        solution = self.require_solution()
        solution = replace(solution, optimum=None) if self.is_answer_hidden else solution
        most = _MAX_POINTS if self.form.isRowVisible(1) else _MAX_PROJECTED_ON_GUI_THREAD
        self.request(MappedScene, solution, X, self.plot.mapped, inline=len(X) <= most)

    def _show_controls(self, kernel: Kernel) -> None:
        formulas = _formulas(kernel, len(self.scene.data.features))
        known = [_formulas(choice) for choice in _CHOICES.values()]
        own = "typed below" if formulas else f"as in the side panel: {kernel.family.title}"
        self.presets.setPlaceholderText(own)
        self.presets.setCurrentIndex(known.index(formulas) if formulas in known else -1)
        if self.form.isRowVisible(1) != bool(formulas):
            self.form.setRowVisible(1, bool(formulas))
        for name, text in (formulas or {}).items():
            self.fields[name].show_value(text)

    def show_result(self, result: MappedScene) -> None:
        scene, shown = self.scene, result.mapped
        if len(result.places) != len(scene.data) or len(shown.Z) != len(scene.training.y):
            return  # out of date, and of other rows
        self.plot.show_mapped(result)
        lines = []
        if (line := shown.line) and scene.display.shows(Part.W, Part.B):
            names = ("z₁", "z₂") if shown.projection is None else ("u₁", "u₂")
            terms = [*zip(line.weights.tolist(), names, strict=True), (line.b, "")]
            lines = [TextLine([f"f = {show_sum(terms, self.fractions)}"])]
        self.equation.show_lines(lines)
        notes = [self._explanation(shown)]
        if result.is_one_curve:
            notes.append("The grey curve is the image under Φ of the line that the points lie on.")
        elif len(result.grid_image.points):
            notes.append("The grey net is the image under Φ of the plot's grid.")
        self.notes.setText(" ".join(notes))

    def _explanation(self, shown: MappedPoints) -> str:
        kernel = shown.problem.kernel
        if self.is_answer_hidden:
            return "The decision boundary stays hidden until you reveal the answer."
        if reason := why_no_optimum(self.document):
            inseparable = shown.solution.hull_overlap and self.scene.display.shows(Part.STATUS)
            return f"{reason} Try another Φ." if inseparable else reason
        if shown.line is None:
            return "Here w = 0, so there is no decision boundary."
        if kernel.is_linear and shown.projection is None:
            return "Here Φ(x) = x, so the points have not moved. Choose or type a Φ above."
        if shown.projection is None:
            return "This straight line is the decision boundary of the main plot."
        size = f"Φ has {shown.dimension:,.0f} coordinates."
        size = "Φ has infinitely many coordinates." if math.isinf(shown.dimension) else size
        return (
            f"{size} They are projected onto u₁, the direction of w, "
            "and onto u₂, the direction across w in which the points spread most."
        )
