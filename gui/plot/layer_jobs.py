"""Runs the slow computations that the plot's drawings need, such as convex hulls, after each edit.
Each drawing is a `Layer`: its `job` is run, in the background if slow, to set its `result`."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from marginlab.gui.jobs.background import Job, JobRunner, same_job
from marginlab.gui.layers.layer import Layer
from marginlab.gui.state.document import Document

_MOST_ON_GUI_THREAD = 20_000  # points; with more, a job is never tried on the GUI thread


class LayerJobs(QObject):
    finished = Signal()

    def __init__(self, document: Document, layers: list[Layer], parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._runners = {layer: JobRunner(document.study_worker) for layer in layers}
        for layer, runner in self._runners.items():
            runner.done.connect(partial(self._on_done, layer))
            runner.failed.connect(partial(self._on_failed, layer))
        self._jobs: dict[Layer, Job | None] = {}
        self._selection = document.selection
        document.changed.connect(self.refresh)
        document.highlight_changed.connect(self._follow_selection)
        self.refresh()

    def refresh(self, selection_only: bool = False) -> None:
        frame = self._document.frame()
        self._selection = frame.selection
        for layer, runner in self._runners.items():
            if selection_only and not layer.follows_selection:
                continue
            job = layer.job(frame) if layer.is_shown(frame.scene) else None
            if same_job(job, self._jobs.get(layer)):
                continue
            layer.result, self._jobs[layer] = None, job
            if job:
                runner.start(job, try_on_gui_thread=len(frame.scene.data) <= _MOST_ON_GUI_THREAD)
            elif runner.busy:
                runner.cancel()

    def _follow_selection(self) -> None:
        if self._selection is not self._document.selection:
            self.refresh(selection_only=True)

    def _on_done(self, layer: Layer, result: object) -> None:
        layer.result = result
        self.finished.emit()

    def _on_failed(self, layer: Layer, error: Exception) -> None:
        self._document.show_error(f"{layer.title.replace('&', '') or 'Plot'}: {error}")
