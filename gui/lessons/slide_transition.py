"""Animates the plot from one slide of a lesson to the next. The SVM is trained again at each step
of the animation, so the boundary is always the true one."""

from PySide6.QtCore import QEasingCurve, QEvent, QObject, Qt, QVariantAnimation

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.jobs.background import time_limit
from marginlab.gui.plot.layered_plot import LayeredPlot
from marginlab.gui.state.frame import Frame
from marginlab.solver import InputError
from marginlab.solver.basics.progress import Cancelled
from marginlab.solver.lessons.transitions import interpolate
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import SolutionCache

from .picture_stack import place_over_plot

_MILLISECONDS = 600
_MAX_POINTS = 300
_MAX_SOLVE_SECONDS = 0.08  # a slower scene jumps instead
_INTERRUPTIONS = (QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.Resize)


class SlideTransition(QObject):
    """Plays the animation on a temporary plot, `overlay`, which covers the main one."""

    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window.plot)
        self.document, self._plot = window.document, window.plot
        self.overlay: LayeredPlot | None = None
        self.animation = QVariantAnimation(self)
        self.animation.setDuration(_MILLISECONDS)
        self.animation.setKeyValues([(0, 0.0), (1, 1.0)])
        self.animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.animation.valueChanged.connect(self._show_step)
        self.animation.finished.connect(self.stop)
        self._start = self._end = self._document_scene = self.document.scene
        self._cache = SolutionCache()
        self.document.changed.connect(self._stop_if_edited)

    def start(self, before: Scene) -> None:
        """Animates from this scene to the document's, unless nothing moves or it is too large."""
        self.stop()
        self._document_scene = self.document.scene
        self._start, self._end = before, self._document_scene.but(view=self._plot.view)
        if len(before.data) > _MAX_POINTS or interpolate(before, self._end, 0).same_as(self._end):
            return
        self.overlay = LayeredPlot(self._plot.theme, self._plot.layers)
        self.overlay.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.overlay.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        place_over_plot(self.overlay, self._plot)
        self.overlay.show()
        self._plot.viewport().installEventFilter(self)
        self.animation.start()
        self._show_step(0.0)

    def stop(self) -> None:
        self.animation.stop()
        if overlay := self.overlay:
            self.overlay = None
            self._plot.viewport().removeEventFilter(self)
            overlay.hide()
            overlay.deleteLater()

    def _show_step(self, t: float) -> None:
        """Trains and draws the scene that lies the fraction `t` of the way."""
        if not self.overlay:
            return
        try:
            scene = interpolate(self._start, self._end, t)
            with time_limit(_MAX_SOLVE_SECONDS):
                solved = self._cache.solve(scene.problems())
        except (Cancelled, InputError):
            self.stop()
            return
        selection = self.document.selection
        frame = Frame(scene, solved[scene.class_pair], selection=selection, solutions=solved)
        self.overlay.show_frame(frame, scene.display.view or self._plot.view)

    def _stop_if_edited(self) -> None:
        if self.document.scene is not self._document_scene:
            self.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INTERRUPTIONS:
            self.stop()
        return False
