"""The Overlays menu, made from the layers that have a name, and the commands for your line."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from marginlab.gui.layers.layer import Layer
from marginlab.gui.layers.legend import HIDDEN
from marginlab.gui.look.widgets import add_action
from marginlab.gui.panels.overlay_bars import JitterBar, OwnLineBar
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line

if TYPE_CHECKING:
    from marginlab.gui.window import MainWindow

_KEYS = {
    "own_line": "1",
    "perceptron": "2",
    "noise": "3",
    "distance": "4",
    "hulls": "5",
    "forces": "6",
    "without": "7",
    "support_only": "S",
    "robustness": "8",
    "heat_map": "9",
}
"""In the menu's order. Any other overlay follows these, with no key."""

_TURN = math.radians(1)


class Overlays:
    def __init__(self, window: MainWindow) -> None:
        self.window, self.document, self.plot = window, window.document, window.plot
        menu = window.menus["Overlays"]
        named = {layer.name: layer for layer in self.plot.layers if layer.name}
        self.toggles = {
            named[name]: self._add_toggle(menu, named[name])
            for name in _KEYS | named
            if name in named
        }
        self.reason = menu.addAction("Greyed overlays need a straight line: use the linear kernel")
        self.reason.setEnabled(False)
        menu.addSeparator()
        self.reveal = add_action(
            menu,
            "&Reveal the Optimum",
            self._reveal,
            "R",
            tip="Show or hide the optimum beside your line",
            checkable=True,
        )
        self._own_line, self._nudging = named["own_line"], object()
        self.adjust = menu.addMenu("&Adjust Your Line")
        buttons = self._add_adjustments(self.adjust)
        menu.addSeparator()
        self.all_off = add_action(
            menu, "All &Off", self._all_off, "0", tip="Turn every overlay off"
        )

        self.document.changed.connect(self._refresh)
        self._refresh()
        self.line_bar = OwnLineBar(self.document, self._own_line, [*buttons, self.reveal])
        self.jitter_bar = JitterBar(self.document, named["robustness"])
        for bar in (self.line_bar, self.jitter_bar):
            window.addToolBarBreak()
            window.addToolBar(bar)
            bar.follow()

    def lower_bars(self) -> None:
        """Above a lesson, they would push its buttons from under the mouse."""
        bottom = Qt.ToolBarArea.BottomToolBarArea
        for bar in (self.jitter_bar, self.line_bar):
            if self.window.toolBarArea(bar) != bottom:
                self.window.addToolBarBreak(bottom)
                self.window.addToolBar(bottom, bar)

    def _add_toggle(self, menu: QMenu, layer: Layer) -> QAction:
        def toggle(on: bool) -> None:
            label = f"{'Show' if on else 'Hide'} {layer.title.replace('&', '')}"
            self.document.edit(label, lambda scene: _switched(scene, layer.name, on))

        keys = [_KEYS[layer.name]] if layer.name in _KEYS else []
        return add_action(menu, layer.title, toggle, *keys, tip=layer.tip, checkable=True)

    def _add_adjustments(self, menu: QMenu) -> list[QAction]:
        """Returns those that also get a button."""
        add = partial(add_action, menu)
        add("Turn &Anticlockwise", partial(self._turn, 1), "Alt+Left")
        add("Turn &Clockwise", partial(self._turn, -1), "Alt+Right")
        add("Move &Up or Right", partial(self._shift, 1), "Alt+Up")
        add("Move &Down or Left", partial(self._shift, -1), "Alt+Down")
        add("S&wap Sides", lambda: self._edit("Swap sides", lambda f: own_line.scaled(f, -1)))
        normalise = add(
            "&Scale to min m = 1",
            lambda: self._edit("Scale your line", self._canonical),
            tip="Choose k so that the functional margin is 1. The margin is then 1/‖w‖",
        )
        normalise.setIconText("min m = 1")
        reset = add("&Reset", self._reset, tip="Start again with a line between the classes")
        return [normalise, reset]

    def _edit(
        self, label: str, change: Callable[[Hyperplane], Hyperplane], gesture: object = None
    ) -> None:
        self.document.edit(
            label, lambda scene: own_line.with_line(scene, change(own_line.line_of(scene))), gesture
        )

    def _middle(self) -> Floats:
        middle: Floats = self.plot.mapping().corners().mean(axis=0)
        return middle

    def _turn(self, sign: int) -> None:
        turn = partial(own_line.turned, angle=sign * _TURN, near=self._middle())
        self._edit("Nudge your line", turn, self._nudging)

    def _shift(self, sign: int) -> None:
        step = self.plot.mapping().grid_steps(self.document.appearance.theme.scale) / 20
        self._edit("Nudge your line", partial(own_line.raised, step=step, sign=sign), self._nudging)

    def _canonical(self, line: Hyperplane) -> Hyperplane:
        return own_line.canonical(line, self.document.scene.problem())

    def _reset(self) -> None:
        scene = self.document.scene
        self._edit("Reset your line", lambda _: own_line.starting_line(scene.X, scene.y))

    def _reveal(self, on: bool) -> None:
        label = "Reveal the optimum" if on else "Hide the optimum"
        self.document.edit(label, lambda scene: scene.with_overlay("reveal", on))

    def _all_off(self) -> None:
        self.document.edit("Overlays off", lambda s: replace(s, overlays=s.overlays & {HIDDEN}))

    def _refresh(self) -> None:
        scene = self.document.scene
        for layer, action in self.toggles.items():
            action.setChecked(layer.name in scene.overlays)
            action.setEnabled(scene.kernel.linear or not layer.straight_only)
        self.reason.setVisible(not scene.kernel.linear)
        trying, revealed = self._own_line.shown(scene), "reveal" in scene.overlays
        self.reveal.setChecked(revealed)
        self.reveal.setIconText("Hide" if revealed else "Reveal")
        for action in (self.reveal, self.adjust.menuAction(), *self.adjust.actions()):
            action.setEnabled(trying)
        self.all_off.setEnabled(bool(scene.overlays - {HIDDEN}))


def _switched(scene: Scene, name: str, on: bool) -> Scene:
    if name == "own_line":
        # Each try starts with the optimum hidden, and with a line that the points cannot move.
        scene = own_line.with_line(scene, own_line.line_of(scene)).with_overlay("reveal", False)
    return scene.with_overlay(name, on)
