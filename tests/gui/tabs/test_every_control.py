"""A monkey that leaves out no control of any study view, and edits the points in between."""

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSpinBox, QWidget

from marginlab.solver import Kernel
from marginlab.solver.learning.splits import with_random_test_set
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.tabs import TABS
from tests.gui.monkey.checks import check
from tests.gui.monkey.hands import TYPED
from tests.gui.monkey.moves import Monkey
from tests.gui.tabs.reading import VIEWS, opened

FEW = example_scene(Recipe("overlapping", 10))
SCENES = [
    FEW,
    FEW.but(data=with_random_test_set(FEW.data, len(FEW.data) - 7), class_weights=(2.0, 1.0)),
    FEW.but(kernel=Kernel("rbf"), loss="squared", bias=False),
    example_scene(Recipe("separable", 8)),
    example_scene(Recipe("three", 12)),
    Scene.of(np.random.default_rng(0).normal(size=(10, 3)), [1, -1] * 5),
]


def use(monkey, control):
    user = monkey.user
    if isinstance(control, QSpinBox):
        user.fill(control, monkey.pick("2345"))
    elif isinstance(control, QLineEdit):
        user.fill(control, monkey.pick(TYPED))
    elif isinstance(control, QComboBox):
        user.choose(control, control.itemText(monkey.random.randrange(control.count())))
    elif isinstance(control, QAbstractButton):
        user.click(control)
    else:
        user.click(monkey.somewhere(control))
        user.drag(monkey.somewhere(control), monkey.somewhere(control), steps=2)
        user.keys(monkey.pick(["Left", "Up", "Shift+Right", "Down", "Space"]))


@pytest.mark.parametrize("name", [name for name in TABS if name != "homework"])
def test_every_control_survives_a_monkey(user, name, seeds, tmp_path, caplog):
    for seed in seeds(1):
        monkey = Monkey(user, f"{name} {seed}", tmp_path)
        for view in (view for tab, view in VIEWS if tab == name):
            user.document.open(FEW if seed % 2 == 0 else monkey.pick(SCENES), "Monkey")
            tab = opened(user, name, view)
            for control in tab.findChildren(QWidget):
                own = control.window() is user.window
                usable = control.focusPolicy() and not control.focusProxy() and control.isEnabled()
                if own and usable and control.isVisible() and control.accessibleName():
                    use(monkey, control)
                    monkey.tidy_up()
            user.document.open(monkey.pick(SCENES), "Other")
            for move in (monkey.click, monkey.drag, monkey.edit, monkey.poke_a_panel) * 2:
                move()
                monkey.tidy_up()
                user.window.study.grab()
            check(user)
            assert not [record for record in caplog.records if record.levelname == "ERROR"]
