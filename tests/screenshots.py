"""Regenerates the pictures in docs/images from the real window. It needs no display.

uv run python -m tests.screenshots [PART ...]

With no argument it makes every part of `PARTS`. The guides' pictures are taken while their steps
are followed.
"""

import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageOps
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtTest import QTest
from sklearn.datasets import load_breast_cancer

from marginlab.gui.app import ensure_application
from marginlab.gui.files.marking_dialog import MarkingDialog
from marginlab.solver import Kernel
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from tests.gui.files import dialogs
from tests.gui.lessons.writing import write
from tests.gui.tabs.reading import VIEWS, opened, reached, reason
from tests.gui.user import User
from tests.program import ROOT

IMAGES = ROOT / "docs" / "images"
WIDE, SMALL = 900, 320  # pixels: a guide's picture, and one in a table
BADGE = QColor("#c2185b")

FOUR = Scene.of([[0, 0], [2, 2], [2, 0], [3, 0]], [-1, -1, 1, 1]).but(hard=True)
SEPARABLE = example_scene(Recipe("separable", size=14)).but(hard=True)
OVERLAPPING = example_scene(Recipe("overlapping", size=24))
MOONS = example_scene(Recipe("moons", size=80), Kernel("rbf", gamma=1.5)).but(C=10.0)
RINGS = example_scene(Recipe("rings"), Kernel("transform", phi="x1^2; x2^2"))

OVERLAYS = {
    "own_line": SEPARABLE,
    "perceptron": SEPARABLE,
    "noise": SEPARABLE,
    "distance": FOUR,
    "hulls": SEPARABLE,
    "forces": FOUR,
    "without": SEPARABLE,
    "support_only": MOONS,
    "robustness": SEPARABLE,
    "heat_map": MOONS,
    "logistic": OVERLAPPING,
    "probability": OVERLAPPING,
    "own_formula": RINGS.but(own_formula="x1^2 + x2^2 = 3"),
    "least_squares": example_scene(Recipe("trend", size=20)),
}
VIEW_SCENES = {
    "loss": OVERLAPPING,
    "path": example_scene(Recipe("overlapping", size=10)),
    "kernels/features": RINGS,
    "kernels/lift": RINGS.but(kernel=Kernel("transform", phi="x1; x2; x1^2 + x2^2")),
    "kernels/gram": example_scene(Recipe("moons", size=20), Kernel("rbf")),
    "solver": OVERLAPPING,
    "theory": example_scene(Recipe("line")).but(hard=True),
    "lab": example_scene(Recipe("overlapping", size=60)),
}
"""By "tab/view" or by tab. The other views show the four points."""


def save(pixmap, name, width=WIDE):
    """Without any empty foot, at most `width` wide, and in few colours, to keep the file small."""
    image = Image.fromqpixmap(pixmap).convert("RGB")
    ground = Image.new("RGB", image.size, image.getpixel((image.width // 2, image.height - 1)))
    foot = ImageChops.difference(image, ground).getbbox()[3]
    image = ImageOps.expand(image.crop((0, 0, image.width, foot)), 8, ground.getpixel((0, 0)))
    image.thumbnail((width, 2 * width), Image.Resampling.LANCZOS)
    image = image.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    image.save(IMAGES / f"{name}.png", optimize=True)


def grab(user, widget=None):
    user.plot.repaint()  # an overlay starts its work when it is first painted
    QTest.qWait(100)
    user.settle()
    return (widget or user.window).grab()


def drag(user):
    """A support vector of the first screen goes round a loop."""
    frames, turn = [], np.linspace(0, 2 * np.pi, 30)
    user.window.resize(1000, 600)
    user.settle()
    user.press((2, 0))
    for place in np.column_stack([2 - 0.7 * np.sin(turn), 0.3 * (1 - np.cos(turn))]):
        user.move(tuple(place))
        user.settle()
        frames.append(Image.fromqpixmap(user.window.grab()).convert("RGB"))
    user.release((2, 0))
    colours = frames[10].quantize(128)
    first, *rest = (frame.quantize(palette=colours, dither=Image.Dither.NONE) for frame in frames)
    times = [900] + [110] * len(rest)
    first.save(IMAGES / "drag.gif", save_all=True, append_images=rest, duration=times, loop=0)


def tutorial(user):
    """The first screen, with the letters that the tutorial explains."""
    window, picture = user.window, grab(user)
    places = {
        "A": user.pixel(window.tool_bar) + QPoint(100, 0),
        "B": user.pixel((0, 1.75)),
        "C": user.pixel(window.side.settings.kernel) + QPoint(40, 0),
        "D": user.pixel(window.side.results) + QPoint(0, 45),
        "E": user.pixel(window.table) + QPoint(400, 0),
    }
    painter = QPainter(picture)
    painter.setRenderHint(QPainter.Antialiasing)
    font = window.font()
    font.setPixelSize(22)
    font.setBold(True)
    painter.setFont(font)
    painter.setBrush(BADGE)
    painter.setPen(QPen(Qt.white, 2))
    for letter, place in places.items():
        box = QRect(place.x() - 18, place.y() - 18, 36, 36)
        painter.drawEllipse(box)
        painter.drawText(box, Qt.AlignCenter, letter)
    painter.end()
    save(picture, "window", picture.width())


def homework(user):
    user.menu("View", "Exact Values")
    working = opened(user, "homework", "working")
    for _ in range(8):
        user.click(working.next)
    save(grab(user), "working")
    form = opened(user, "homework", "check").form
    user.fill(form.fields["alpha"], "1, 0, 1, 0")
    user.fill(form.fields["margin"], "1.414")
    save(grab(user), "check")


def lab(user):
    X, y = load_breast_cancer(return_X_y=True)
    names = load_breast_cancer().feature_names
    rows = [[*row, ("malignant", "benign")[label]] for row, label in zip(X[:, :6], y, strict=True)]
    table = Path(os.environ["MARGINLAB_HOME"], "tumours.csv")
    lines = [",".join(map(str, row)) for row in [[*names[:6], "diagnosis"], *rows[::2]]]
    table.write_text("\n".join(lines), "utf-8")
    dialogs.open_file(user, table)
    save(grab(user, dialogs.dialog()), "import", 640)
    dialogs.answer(user, "Open")
    user.menu("data.standardise")
    user.choose(user.window.side.settings.kernel, "RBF")
    user.fill(opened(user, "lab", "split").test_size, "30%")
    with user.holding(user.document.study_worker):
        tuning = opened(user, "lab", "tune")
        user.fill(tuning.form.folds, "5")
        user.fill(tuning.form.fields["C"], "0.1, 1, 10, 100")
        user.fill(tuning.form.fields["gamma"], "0.01, 0.1, 1")
    user.click(reached(tuning.apply_best))
    save(grab(user), "lab")


def lecture(user):
    user.menu("Lessons", "Lecture B")
    user.menu("Lessons", "Smooth Motion")
    user.menu("Lessons", "Go to Section", "13.")
    user.keys(*["PgDown"] * 3)
    save(grab(user), "lesson")


def authoring(user):
    user.keys("Ctrl+L")
    write(
        Lesson="Margins",
        Section="Four points",
        Text=r"The margin is {{margin}}. It grows as $\mathbf{w}$ gets **shorter**.",
        Formula=r"\text{margin} = 1/\|\mathbf{w}\|",
    )
    QTest.qWait(500)  # the preview waits for a pause in the typing
    save(grab(user, dialogs.dialog()), "editor", 640)
    dialogs.answer(user, "Cancel")


def marking(user):
    folder = Path(os.environ["MARGINLAB_HOME"])
    (folder / "class.csv").write_text("id\n101\n102\n103\n104\n")
    user.menu("export.paper.worksheets")
    dialogs.answer(user, "Choose")
    dialogs.name_file(user, folder / "class.csv")
    dialogs.answer(user, "OK")
    dialogs.name_file(user, folder / "quiz.pdf")
    user.wait_until((folder / "quiz-key.json").exists)
    lines = ["id,w,b,margin"]
    for place, variant in enumerate(json.loads((folder / "quiz-key.json").read_text())[:3]):
        exact = variant["exact"]
        b = "7" if place == 1 else exact["b"]
        margin = f"2*{exact['margin']}" if place == 2 else exact["margin"]
        lines.append(f"{variant['id']},{' '.join(exact['w'])},{b},{margin}")
    (folder / "answers.csv").write_text("\n".join(lines))
    user.menu("homework.mark")
    dialog = user.window.findChild(MarkingDialog)
    for field, name in ((dialog.key, "quiz-key.json"), (dialog.answers, "answers.csv")):
        QTest.mouseClick(field.browse, Qt.LeftButton)
        dialogs.name_file(user, folder / name)
    for field, name in ((dialog.key, "quiz-key.json"), (dialog.answers, "answers.csv")):
        field.line.setText(name)  # the temporary folder is of no interest
    dialog.resize(760, 420)
    save(grab(user, dialog), "marking", 640)


def overlays(user):
    user.keys("Ctrl+1", "Ctrl+2")
    user.plot.setFixedSize(520, 400)
    for name, scene in OVERLAYS.items():
        user.document.open(scene.with_overlay(name, True), "Example")
        save(grab(user, user.plot), f"overlay-{name}", SMALL)
    user.document.open(example_scene(Recipe("wave")), "Example")
    save(grab(user, user.plot), "regression", 520)


def views(user):
    user.window.resize(1000, 720)
    shown = None
    for tab, view in VIEWS:
        scene = VIEW_SCENES.get(f"{tab}/{view}") or VIEW_SCENES.get(tab, FOUR)
        if scene is not shown:
            user.document.open(scene, "Example")
            shown = scene
        widget = opened(user, tab, view)
        if view == "split":
            user.click(widget.generate)
        elif view == "predict":
            user.keys("Q")
            for place in ((1, 1), (-1, 0), (0.5, -1.5)):
                user.click(place)
        elif view == "working":
            for _ in range(3):
                user.click(widget.next)
        elif view == "check":
            user.fill(widget.form.fields["line"], "2, -2, -2")
        elif view == "practice":
            user.click(widget.new)
        assert not reason(widget), f"{tab}/{view}: {reason(widget)}"
        save(grab(user, widget), f"{tab}-{view}", SMALL)


PARTS = (drag, tutorial, homework, lab, lecture, authoring, marking, overlays, views)


def main(names):
    ensure_application()
    for part in PARTS:
        if part.__name__ in names or not names:
            user = User()
            part(user)
            user.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MARGINLAB_HOME"] = home
        main(sys.argv[1:])
