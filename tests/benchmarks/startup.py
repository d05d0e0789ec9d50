"""The time to the solved first screen, beside an empty pyqtgraph window that imports scipy.

    uv run python -m tests.benchmarks.startup [PROGRAM]

Both are timed from outside, from the start of the process until their pixels are on an X server's
screen. PROGRAM, such as dist/MarginLab/marginlab, takes the place of the checkout. Needs Xvfb.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.program import FROM_CHECKOUT, environment, wait_for
from tests.screen import SOLVED, running, xvfb

TARGET, ROUNDS = 1.5, 15

EMPTY_WINDOW = f"""
import scipy.optimize, pyqtgraph as pg
app = pg.mkQApp()
window = pg.PlotWidget(background="{SOLVED}")
window.resize(1280, 720)
window.show()
app.exec()
"""


def seconds_to_show(command, screen, home):
    def shown():
        return len(screen.where(SOLVED, step=30)) > 10

    wait_for(lambda: not shown(), "the last window to go")
    # MarginLab sets this for itself, and it shortens the import of numpy.
    env = environment(home, DISPLAY=screen.display, OPENBLAS_NUM_THREADS=1)
    began = time.perf_counter()
    with running(command, env=env, stderr=subprocess.DEVNULL) as process:
        while not shown():
            if process.poll() is not None or time.perf_counter() > began + 60:
                sys.exit(f"No window came from {command}.")
            time.sleep(0.003)
        return time.perf_counter() - began


def main():
    commands = {
        "empty pyqtgraph window": [sys.executable, "-c", EMPTY_WINDOW],
        "MarginLab, solved": sys.argv[1:] or FROM_CHECKOUT,
    }
    with tempfile.TemporaryDirectory() as folder, xvfb(Path(folder)) as screen:
        rounds = [
            [
                seconds_to_show(command, screen, Path(folder, "home"))
                for command in commands.values()
            ]
            for _ in range(ROUNDS + 1)
        ][1:]  # the first fills the caches
    for name, times in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{name:24} median {statistics.median(times):.3f} s, best {min(times):.3f} s")
    ratio = statistics.median(ours / empty for empty, ours in rounds)
    print(f"median ratio of {ROUNDS} pairs: {ratio:.2f} (target {TARGET})")
    return ratio > TARGET


if __name__ == "__main__":
    sys.exit(main())
