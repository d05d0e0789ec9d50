"""The Examples menu."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QSpinBox,
)

from marginlab.gui.desktop.dialogs import Form
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver.problem import MAX_POINTS
from marginlab.solver.scene.data import Recipe
from marginlab.solver.scene.examples import SHAPES, example, four_points
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.own_line import line_of, with_line

FIRST_TITLE = "Four points"


class Examples:
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        self.window, self.document = workspace.window, workspace.document
        self.recipe = Recipe("overlapping")
        commands.add(
            "examples.first",
            FIRST_TITLE,
            lambda: self._open(four_points(), FIRST_TITLE),
            scene=four_points,
        )
        for shape, (title, _) in SHAPES.items():
            commands.add(
                f"shape.{shape}",
                title,
                partial(self._generate, shape=shape),
                scene=partial(example, Recipe(shape)),
            )
        commands.add(
            "examples.another",
            "&Another Sample",
            lambda: self._generate(seed=self.recipe.seed + 1),
            "Ctrl+R",
        )
        commands.add("examples.size", "&Size and Noise…", self._ask)

    def _generate(self, **changes: object) -> None:
        self.recipe = replace(self.recipe, **changes)  # type: ignore[arg-type]
        now = self.document.scene
        scene = example(self.recipe, now.model.kernel)
        if now.data.recipe and now.data.recipe.shape == self.recipe.shape:  # more of the same
            scene = scene.but(hard=now.model.hard, C=now.model.C, overlays=now.display.overlays)
            if "own_line" in scene.display.overlays:
                scene = with_line(scene, line_of(scene))
        self._open(scene, SHAPES[self.recipe.shape][0])

    def _open(self, scene: Scene, title: str) -> None:
        document = self.document
        now, unsaved = document.scene, document.history.now.unsaved
        document.open(scene.but(formulation=now.model.formulation, method=now.model.method), title)
        if unsaved:
            document.tell("Undo brings your own points back.")

    def _ask(self) -> None:
        form = Form(self.window, "Example")
        shape = QComboBox()
        for key, (title, _) in SHAPES.items():
            shape.addItem(title, key)
        shape.setCurrentIndex(shape.findData(self.recipe.shape))
        size = QSpinBox(minimum=2, maximum=MAX_POINTS, singleStep=10, value=self.recipe.size)
        noise = QDoubleSpinBox(maximum=3, singleStep=0.05, value=self.recipe.noise)
        seed = QSpinBox(maximum=999_999, value=self.recipe.seed)
        for name, control, tip in (
            ("Shape", shape, "The kind of data"),
            ("Points", size, "How many points, half of each class"),
            ("Noise", noise, "How far the points scatter"),
            ("Seed", seed, "The same seed gives the same points on every machine"),
        ):
            form.add(name, control, tip)
        form.ask(
            lambda: self._generate(
                shape=shape.currentData(), size=size.value(), noise=noise.value(), seed=seed.value()
            )
        )
