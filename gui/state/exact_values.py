"""While View > Exact Values is on, computes the SVM's solution in exact form (5/18 or √2/2 in place
of a decimal), in the background if that is slow."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from marginlab.gui.jobs.background import JobRunner, Worker
from marginlab.solver.basics.numbers import ExactForms, Fractions
from marginlab.solver.scene.scene import Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.study.needs import SOLVABLE_BY_HAND, why_unmet

_DRAG_PAUSE = 250  # milliseconds for which a drag must pause


class ExactValueFinder(QObject):
    found = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self.enabled = False
        self._optimum: Optimum | None = None
        self._known: ExactForms | None = None
        self._pause = QTimer(self, singleShot=True, interval=_DRAG_PAUSE)
        self._pause.timeout.connect(self._start)
        self._runner = JobRunner(worker)
        self._runner.done.connect(self._on_done)

    @property
    def fractions(self) -> Fractions:
        """False for decimals. Otherwise the exact values, or True while they are being found."""
        return self.enabled and (self._known or True)

    def set_optimum(self, optimum: Optimum | None, scene: Scene, dragged: bool) -> None:
        """Start on this optimum if it is new. During a drag, first wait for a pause."""
        if (optimum := optimum if self.enabled else None) is not self._optimum:
            self._optimum, self._known = optimum, None
            self._runner.cancel()
            self._pause.stop()
            if optimum and (reason := why_unmet(scene, [SOLVABLE_BY_HAND])):
                self._on_done(ExactForms({}, note=f"No exact solution is given. {reason}"))
            elif dragged and optimum:
                self._pause.start()
            else:
                self._start()

    def _start(self) -> None:
        if optimum := self._optimum:
            from marginlab.solver.exact.answer import exact_values  # late, for a quick start
            from marginlab.solver.exact.exact_problem import is_quick_to_solve_exactly

            is_quick = is_quick_to_solve_exactly(optimum.problem)
            self._runner.start(partial(exact_values, optimum), is_quick)

    def _on_done(self, known: ExactForms) -> None:
        self._known = known
        self.found.emit()
