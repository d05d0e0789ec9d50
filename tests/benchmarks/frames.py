"""Times the real window: mouse move → solved, table updated, painted.

xvfb-run -s "-screen 0 1920x1080x24" uv run python -m tests.benchmarks.frames [PART...]

The parts are `targets`, which is the default, `sizes`, `gaps` and `memory`.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import sys
import tempfile
import time

import numpy as np
import psutil
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from marginlab.gui.app import ensure_application
from marginlab.solver import Kernel
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.saved_boundaries import with_saved_boundary
from marginlab.solver.scene.scene import Scene
from tests import families
from tests.families import sample_with_signs
from tests.gui.plot.seeing import deep
from tests.gui.user import User

app = ensure_application()


class Paints(QObject):
    """Counts a widget's paint events, to prove that each timed frame was really painted."""

    def __init__(self, widget):
        super().__init__(widget)
        self.count = 0
        widget.installEventFilter(self)

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Paint
        return False


def flush(document=None):
    while document and document.solver.busy:
        app.processEvents(QEventLoop.WaitForMoreEvents)
    app.sync()  # paints, and waits for the X server


def opened(scene):
    user = User()
    user.document.solver.worker.start_process()
    user.document.open(scene, "Benchmark")
    flush(user.document)
    QTest.qWait(2000)  # the worker has started
    return user


def circle(steps):
    """Offsets in pixels, each different from the last."""
    angles = np.arange(1, steps + 1) * 2 * np.pi / 100
    return [QPoint(round(60 * np.sin(a)), round(60 - 60 * np.cos(a))) for a in angles]


def dragged(user, steps):
    """Yields each frame's milliseconds, while a free support vector goes round a circle."""
    document, best = user.document, user.document.optimum
    row = document.scene.training.rows[(best.support & ~best.bounded).argmax()]
    document.select([row])
    start = user.pixel(user.plot.frame().places[row])
    user.press(start)
    user.move(start + QPoint(0, 5))
    flush(document)
    counters = [Paints(view.viewport()) for view in (user.plot, user.window.table)]
    for offset in circle(steps):
        scene, counts = document.scene, [counter.count for counter in counters]
        began = time.perf_counter()
        user.move(start + offset)
        flush(document)
        taken = time.perf_counter() - began
        assert document.scene is not scene and document.solution.status == "optimal"
        assert all(counter.count > n for counter, n in zip(counters, counts, strict=True))
        yield 1e3 * taken
    user.release(start + offset)
    user.assert_table_is_fresh()


def bare_scatter(scene, size, steps):
    """pyqtgraph alone, with one item for each class, repainting after one point moves."""
    plot = pg.PlotWidget()
    plot.resize(size)
    classes = [scene.data.X[scene.data.labels == code, :2] for code in np.unique(scene.data.labels)]
    items = [pg.ScatterPlotItem(pos=X, size=6, pen=None, brush="r") for X in classes]
    for item in items:
        plot.addItem(item)
    plot.show()
    assert QTest.qWaitForWindowExposed(plot)
    plot.disableAutoRange()
    paints, times = Paints(plot.viewport()), []
    for _ in range(steps):
        began, count = time.perf_counter(), paints.count
        classes[0][0] += 0.001
        items[0].setData(pos=classes[0])
        flush()
        times.append(1e3 * (time.perf_counter() - began))
        assert paints.count > count
    plot.close()
    return times


def blobs(n):
    return Scene.of(*families.blobs(np.random.default_rng(1), n))


def summary(times):
    return f"median {np.median(times):.1f} ms, p95 {np.percentile(times, 95):.1f} ms"


PLAIN, BARE = "2,000 points", "bare pyqtgraph scatter"


def target_scenes():
    rbf = Kernel("rbf", gamma=1.0)
    return {
        PLAIN: blobs(2_000),
        "300 points, three classes": example_scene(Recipe("three", 300)),
        "1,000 moons, RBF": Scene.of(
            *sample_with_signs(Recipe("moons", noise=0.5), 1000), kernel=rbf
        ),
        "2,000 points, 10 features": deep(10, 2_000),
        "2,000 points, linear regression": example_scene(Recipe("trend", 2_000)).but(
            overlays=frozenset()
        ),
        "1,000 points, RBF regression": example_scene(Recipe("wave", 1_000), rbf),
    }


def main_targets(rounds=8, steps=100):
    """The scenes and the peer take turns, so that a busy moment does not fall on only one."""
    scenes = target_scenes()
    user, times = opened(scenes[PLAIN]), {name: [] for name in (BARE, *scenes)}
    user.window.resize(1280, 720)
    for _ in range(rounds):
        for name, scene in scenes.items():
            user.document.open(scene, name)
            user.activate()
            user.settle()
            times[name] += dragged(user, steps)
        times[BARE] += bare_scatter(scenes[PLAIN], user.plot.size(), steps)
    user.leave()
    print(f"{BARE}: {summary(times[BARE])}")
    for name in scenes:
        peer, target = (BARE, 2.5) if name == PLAIN else (PLAIN, 1.3)
        ratio = np.percentile(times[name], 95) / np.percentile(times[peer], 95)
        verdict = "met" if ratio <= target else "MISSED"
        print(f"{name}: {summary(times[name])}; {ratio:.2f} × {peer} (target {target}: {verdict})")


def main_sizes():
    side_by_side = with_saved_boundary(blobs(200)).but(C=0.1, side_by_side=True)
    for name, scene, size in (
        (PLAIN, blobs(2_000), (1920, 1080)),
        ("20,000 points", blobs(20_000), (1280, 720)),
        ("200,000 points", blobs(200_000), (1280, 720)),
        ("200 points, side by side", side_by_side, (1280, 720)),
    ):
        user, steps = opened(scene), 50 if len(scene.data) > 20_000 else 200
        user.window.resize(*size)
        QTest.qWait(200)
        ours, area = list(dragged(user, steps)), user.plot.size()
        user.leave()
        peer = summary(bare_scatter(scene, area, steps // 3))
        print(f"{name} at {size[0]}×{size[1]}: {summary(ours)}; {BARE} {peer}")


def longest_gap(user, until):
    """The event loop's longest pause in milliseconds, with the plot repainting throughout."""
    ticks, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.PreciseTimer)
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), user.plot.redraw()))
    timer.start()
    while not until(ticks[-1] - ticks[0]):
        app.processEvents(QEventLoop.WaitForMoreEvents)
    QTest.qWait(100)  # the answer is shown
    timer.stop()
    return 1e3 * np.diff(ticks).max(), ticks[-1] - ticks[0]


def main_gaps():
    user = opened(example_scene(Recipe("overlapping", 5000), Kernel("rbf", gamma=5)))
    document = user.document
    idle, _ = longest_gap(user, lambda seconds: seconds > 2)
    QTimer.singleShot(2, lambda: document.edit("C", lambda scene: scene.but(C=100.0)))
    gap, seconds = longest_gap(user, lambda seconds: seconds > 0.1 and not document.solver.busy)
    assert document.solution.status == "optimal"
    print(f"longest pause in a {seconds:.1f} s solve: {gap:.0f} ms; with no solve: {idle:.0f} ms")
    user.leave()


def main_memory():
    user, process = opened(blobs(2_000)), psutil.Process()
    sizes = [process.memory_info().rss / 2**20 for _ in dragged(user, 10_000)]
    print(f"memory after 500 drag steps: {sizes[499]:.1f} MB; after 10,000: {sizes[-1]:.1f} MB")
    user.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["XDG_DATA_HOME"] = os.environ["XDG_CONFIG_HOME"] = home
        for part in sys.argv[1:] or ["targets"]:
            globals()[f"main_{part}"]()
