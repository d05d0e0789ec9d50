"""What a large selection costs, counted in calls and bytes."""

import gc
import tracemalloc

import numpy as np
from PySide6.QtCore import Qt

from marginlab.gui.panels.table_model import PointsModel
from marginlab.gui.state.history import History, Origin, UndoStep
from marginlab.solver.scene.scene import Scene
from tests import families
from tests.gui.user import LEFT, Column

N = 20_000


def crowd():
    return Scene.of(*families.blobs(np.random.default_rng(0), N))


def test_selecting_everything_does_not_visit_every_row(new_user, monkeypatch):
    calls, flags = [], PointsModel.flags
    monkeypatch.setattr(PointsModel, "flags", lambda *given: calls.append(1) or flags(*given))
    user = new_user()
    user.document.open(crowd(), "Crowd")
    user.settle()
    user.keys("Ctrl+A")
    user.window.grab()
    assert len(user.document.selection) == N
    user.click(user.cell(1, Column.ALPHA), LEFT, Qt.ControlModifier)
    assert len(user.document.selection) == N - 1
    user.click(user.cell(0, Column.ALPHA))
    user.window.table.scrollToBottom()
    user.click(user.cell(N - 1, Column.ALPHA), LEFT, Qt.ShiftModifier)
    user.window.grab()
    assert len(user.document.selection) == N and 0 < len(calls) < N / 10


def test_undo_is_exact_and_small():
    def shown():
        return hash(
            (history.current.scene.data.X.tobytes(), history.current.scene.training.y.tobytes())
        )

    first, everything = crowd(), np.arange(N)
    history = History([UndoStep(first, Origin("Crowd", first))])
    edits = [
        lambda s: s.with_moved(everything, s.data.X + np.array([0.1, 0])),
        lambda s: s.with_moved([7, N - 9], s.data.X[[7, N - 9]] + 1 / 3),
        lambda s: s.with_points([-0.0, 1], 1),
        lambda s: s.with_C(s.model.C + 1),
        lambda s: s.with_flipped(np.array([5])),
        lambda s: s.without_rows([N // 2]),
    ]
    seen = [shown()]
    tracemalloc.start()
    for edit in edits * 20:
        history.push(UndoStep(edit(history.current.scene), history.current.origin))
        seen.append(shown())
    for move, order in (history.undo, seen[::-1]), (history.redo, seen), (history.undo, seen[::-1]):
        for wanted in order:
            assert shown() == wanted
            move()
    gc.collect()
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert history.current.scene is first and kept < 12 * first.data.X.nbytes
