"""Animates the plot from one slide of a lesson to the next: the points and settings change
smoothly.

The SVM is trained again at each step of the animation, so the boundary is always the true one.
"""

import time

from PySide6.QtCore import QEasingCurve, QEvent, QObject, Qt, QVariantAnimation

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.plot.layered_plot import LayeredPlot
from marginlab.gui.state.frame import Frame
from marginlab.solver import InputError
from marginlab.solver.basics.progress import Cancelled, Progress, progress_listener
from marginlab.solver.lessons.transitions import interpolate
from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.subproblem import SolutionCache

from .cover import lay_over

_MILLISECONDS = 600
_MOST_POINTS = 300
_BUDGET = 0.08  # seconds for one solve; a slower scene jumps instead
_INTERRUPTIONS = (QEvent.Type.MouseButtonPress, QEvent.Type.Wheel, QEvent.Type.Resize)


class SlideTransition(QObject):
    def __init__(self, window: BaseWindow) -> None:
        super().__init__(window.plot)
        self.document, self._plot = window.document, window.plot
        self.picture: LayeredPlot | None = None
        self.animation = QVariantAnimation(self)
        self.animation.setDuration(_MILLISECONDS)
        self.animation.setKeyValues([(0, 0.0), (1, 1.0)])
        self.animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.animation.valueChanged.connect(self._show)
        self.animation.finished.connect(self.stop)
        self._start = self._end = self._goal = self.document.scene
        self._solutions = SolutionCache()
        self.document.changed.connect(self._follow_edit)

    def start(self, before: Scene) -> None:
        """Glide from this scene to the document's, unless nothing moves or it is too large."""
        self.stop()
        self._goal = self.document.scene
        self._start, self._end = before, self._goal.but(view=self._plot.view)
        if len(before.data) > _MOST_POINTS or interpolate(before, self._end, 0).same_as(self._end):
            return
        self.picture = LayeredPlot(self._plot.theme, self._plot.layers)
        self.picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        lay_over(self.picture, self._plot)
        self.picture.show()
        self._plot.viewport().installEventFilter(self)
        self.animation.start()
        self._show(0.0)

    def stop(self) -> None:
        self.animation.stop()
        if picture := self.picture:
            self.picture = None
            self._plot.viewport().removeEventFilter(self)
            picture.hide()
            picture.deleteLater()

    def _show(self, share: float) -> None:
        deadline = time.perf_counter() + _BUDGET

        def cancel_if_late(_: Progress) -> None:
            if time.perf_counter() > deadline:
                raise Cancelled

        if not self.picture:
            return
        try:
            scene = interpolate(self._start, self._end, share)
            with progress_listener(cancel_if_late):
                solved = self._solutions.solve(scene.problems())
        except (Cancelled, InputError):
            self.stop()
            return
        selection = self.document.selection
        frame = Frame(scene, solved[scene.class_pair], selection=selection, solutions=solved)
        self.picture.show_frame(frame, scene.display.view or self._plot.view)

    def _follow_edit(self) -> None:
        if self.document.scene is not self._goal:
            self.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _INTERRUPTIONS:
            self.stop()
        return False
