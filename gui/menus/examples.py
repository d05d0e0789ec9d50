"""The File menu's commands that open a generated example data set, or an empty plot for
classification, regression or novelty detection. A `Scene` is a data set with its model settings."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.desktop.dialogs import Form
from marginlab.solver.problem import MAX_POINTS
from marginlab.solver.scene.examples import blank_scene, example_scene, four_points, task_of_shape
from marginlab.solver.scene.model_edits import with_model_of
from marginlab.solver.scene.recipes import SHAPES, Recipe
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.own_line import current_line, with_line
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION

FOUR_POINTS_TITLE = "Four points"
_TASKS = {
    CLASSIFICATION: ("&Classification", "Separate points of two or more classes", "SVC nu"),
    REGRESSION: ("&Regression", "Fit a function to real targets", "SVR epsilon tube nu"),
    NOVELTY: ("&Novelty Detection", "Enclose unlabelled points", "one-class outlier anomaly nu"),
}
"""Each task's menu item, tooltip and search words."""


class ExampleCommands:
    def __init__(self, window: BaseWindow) -> None:
        self.window, self.document, commands = window, window.document, window.commands
        self.recipe = Recipe("overlapping")
        """The shape, size, noise and seed of the last generated example."""
        first = partial(self._open_scene, four_points(), FOUR_POINTS_TITLE)
        commands.add("examples.first", FOUR_POINTS_TITLE, first, scene=four_points)
        for task, (title, tip, words) in _TASKS.items():
            run = partial(self._open_scene, blank_scene(task), "Untitled")
            commands.add(f"new.{task}", title, run, tip=tip, keywords=words)
        for shape, (title, _) in SHAPES.items():
            task = task_of_shape(shape)
            name = f"shape.{shape}" if task is CLASSIFICATION else f"{task}.{shape}"
            run = partial(self._open_generated, shape=shape)
            words, scene = f"{task.title} {_TASKS[task][2]}", partial(example_scene, Recipe(shape))
            commands.add(name, title, run, keywords=words, scene=scene)
        commands.add("examples.another", "&Another Sample", self._open_next_sample, "Ctrl+R")
        commands.add("examples.size", "&Size and Noise…", self._ask_for_size_and_noise)

    def _open_next_sample(self) -> None:
        self._open_generated(seed=self.recipe.seed + 1)

    def _open_generated(self, **changes: Any) -> None:
        """Open the last example again, with these changes to its recipe."""
        self.recipe = replace(self.recipe, **changes)
        current, scene = self.document.scene, example_scene(self.recipe)
        if current.data.task is scene.data.task:
            kept = with_model_of(scene, current)
            model = kept.model.with_updated_gamma(current.data, scene.data)
            if current.data.recipe and current.data.recipe.shape == self.recipe.shape:
                scene = scene.but(model=model, overlays=current.display.overlays)  # same example
                if "own_line" in scene.display.overlays:
                    scene = with_line(scene, current_line(scene))
            elif current.data.task is CLASSIFICATION:
                scene = scene.but(kernel=model.kernel)
        self._open_scene(scene, SHAPES[self.recipe.shape][0])

    def _open_scene(self, scene: Scene, title: str) -> None:
        """Open the scene, but keep the current formulation and method."""
        document = self.document
        model, unsaved = document.scene.model, document.history.current.is_unsaved
        document.open(scene.but(formulation=model.formulation, method=model.method), title)
        if unsaved:
            document.show_notice("Undo brings your own points back.")

    def _ask_for_size_and_noise(self) -> None:
        form, recipe = Form(self.window, "Example"), self.recipe
        shapes = {title: name for name, (title, _) in SHAPES.items()}
        shape = form.add_choice("Shape", shapes, "The kind of data", recipe.shape)
        size = QSpinBox(minimum=2, maximum=MAX_POINTS, singleStep=10, value=recipe.size)
        noise = QDoubleSpinBox(maximum=3, singleStep=0.05, value=recipe.noise)
        seed = QSpinBox(maximum=999_999, value=recipe.seed)
        form.add("Points", size, "How many points")
        form.add("Noise", noise, "How far the points scatter")
        form.add("Seed", seed, "The same seed gives the same points on every machine")
        form.open_then(
            lambda: self._open_generated(
                shape=shape.value, size=size.value(), noise=noise.value(), seed=seed.value()
            )
        )
