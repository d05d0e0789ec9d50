"""A private X server, whose pixels can be read and whose mouse and keys can be worked."""

import os
import re
import struct
import subprocess
from contextlib import contextmanager

import numpy as np
from PySide6.QtGui import QColor, QImage

from marginlab.gui.layers.boundary import TINT
from marginlab.gui.look.theme import LIGHT
from tests.program import wait_for

WIDTH, HEIGHT = 1400, 900
SOLVED = LIGHT.tint(LIGHT.positive, TINT).name()
"""The positive side has this tint only while a certified solution is up to date."""


class Screen:
    def __init__(self, display, file):
        self.display = display
        # An XWD file: a header that gives its own size, a table of colours, then the pixels.
        header = struct.unpack(">25I", file.read_bytes()[:100])
        offset = header[0] + 12 * header[19]
        self.pixels = np.memmap(file, np.uint32, "r", offset, (HEIGHT, WIDTH))

    def where(self, colour, step=1):
        """The (x, y) of the pixels of this colour, looking at every `step`th row and column."""
        found = self.pixels[::step, ::step] & 0xFFFFFF == QColor(colour).rgb() & 0xFFFFFF
        return np.argwhere(found)[:, ::-1] * step

    def positive_side(self):
        found = self.where(SOLVED, step=4).tolist()
        return found if len(found) > 200 else []  # a marker's soft edge can have this colour too

    def wait_for_window(self, title="MarginLab$"):
        wait_for(lambda: re.search(title, self.xdotool("getactivewindow", "getwindowname")), title)

    def save(self, file):
        QImage(self.pixels.data, WIDTH, HEIGHT, QImage.Format_RGB32).save(str(file))

    def xdotool(self, *words):
        env = {"PATH": os.environ["PATH"], "DISPLAY": self.display, "LANG": "C.UTF-8"}
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=env, capture_output=True, text=True).stdout.strip()


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def xvfb(folder):
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-fbdir", folder]
    command += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield Screen(f":{int(server.stdout.readline())}", folder / "Xvfb_screen0")
