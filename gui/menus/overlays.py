"""The Overlays menu, made from the layers that have a name, and the commands for your line."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction

from marginlab.gui.layers.layer import Layer
from marginlab.gui.panels.overlay_bars import FormulaBar, JitterBar, OwnLineBar
from marginlab.gui.plot.view import PlotView
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line

_ORDER = "1234567S89L"
"""The order of the menu, by each layer's key. Other overlays follow."""

_TURN = math.radians(1)


class Overlays:
    def __init__(self, workspace: Workspace, commands: Commands, plot: PlotView) -> None:
        self.window, self.document, self.plot = workspace.window, workspace.document, plot
        named = {layer.name: layer for layer in plot.layers if layer.name}
        places = {key: place for place, key in enumerate(_ORDER)}
        self.toggles = {
            layer: self._add_toggle(commands, layer)
            for layer in sorted(named.values(), key=lambda each: places.get(each.key, len(places)))
        }
        self.reason = QAction(self.window, enabled=False)
        commands.adopt("overlays.reason", self.reason)
        self.reveal = commands.add(
            "overlays.reveal",
            "&Reveal the Optimum",
            self._reveal,
            "R",
            tip="Show or hide the optimum beside your line",
            checkable=True,
        )
        self._own_line, self._nudging = named["own_line"], object()
        buttons = self._add_adjustments(commands)
        self._adjustments = commands.matching("own_line.*")
        self.all_off = commands.add(
            "overlays.off", "All &Off", self._all_off, "0", tip="Turn every overlay off"
        )

        self._state: object = None
        self.document.changed.connect(self._refresh)
        self._refresh()
        self.line_bar = OwnLineBar(self.document, self._own_line, [*buttons, self.reveal])
        self.jitter_bar = JitterBar(self.document, named["robustness"])
        self.formula_bar = FormulaBar(self.document, named["own_formula"])
        commands["overlay.own_formula"].triggered.connect(lambda: self.formula_bar.field.setFocus())
        for bar in (self.line_bar, self.formula_bar, self.jitter_bar):
            self.window.addToolBarBreak()
            self.window.addToolBar(bar)
            bar.follow()

    def keep_bars_away(self, away: bool) -> None:
        for bar in (self.line_bar, self.formula_bar, self.jitter_bar):
            bar.away = away
            bar.follow()

    def _add_toggle(self, commands: Commands, layer: Layer) -> QAction:
        def toggle(on: bool) -> None:
            label = f"{'Show' if on else 'Hide'} {layer.title.replace('&', '')}"
            self.document.edit(label, lambda scene: _switched(scene, layer.name, on))

        keys = [layer.key] if layer.key else []
        return commands.add(
            f"overlay.{layer.name}", layer.title, toggle, *keys, tip=layer.tip, checkable=True
        )

    def _add_adjustments(self, commands: Commands) -> list[QAction]:
        """Add the commands that move your line. Returns those that also get a button."""
        add = commands.add
        add("own_line.anticlockwise", "Turn &Anticlockwise", partial(self._turn, 1), "Alt+Left")
        add("own_line.clockwise", "Turn &Clockwise", partial(self._turn, -1), "Alt+Right")
        add("own_line.up", "Move &Up or Right", partial(self._shift, 1), "Alt+Up")
        add("own_line.down", "Move &Down or Left", partial(self._shift, -1), "Alt+Down")
        add(
            "own_line.swap",
            "S&wap Sides",
            lambda: self._edit("Swap sides", lambda f: own_line.scaled(f, -1)),
        )
        normalise = add(
            "own_line.scale",
            "&Scale to min m = 1",
            lambda: self._edit("Scale your line", self._canonical),
            tip="Choose k so that the functional margin is 1. The margin is then 1/‖w‖",
        )
        normalise.setIconText("min m = 1")
        reset = add(
            "own_line.reset",
            "&Reset",
            self._reset,
            tip="Start again with a line between the classes",
        )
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
        self._edit(
            "Reset your line", lambda _: own_line.starting_line(scene.training.X, scene.training.y)
        )

    def _reveal(self, on: bool) -> None:
        label = "Reveal the optimum" if on else "Hide the optimum"
        self.document.edit(label, lambda scene: scene.but(revealed=on))

    def _all_off(self) -> None:
        self.document.edit("Overlays off", lambda s: s.but(overlays=frozenset()))

    def _refresh(self) -> None:
        scene = self.document.scene
        state = (scene.model, scene.display, scene.data.features, scene.data.classes)
        if state == self._state:  # as in a drag
            return
        self._state = state
        lacks = {layer: layer.lacks(scene) for layer in self.toggles}
        for layer, action in self.toggles.items():
            action.setChecked(layer.name in scene.display.overlays)
            action.setEnabled(action.isChecked() or not lacks[layer])
            action.setToolTip(f"Needs {lacks[layer]}" if lacks[layer] else layer.tip)
        reasons = list(dict.fromkeys(filter(None, lacks.values())))
        self.reason.setText(f"Greyed overlays need {', or '.join(reasons[:2])}"[:110])
        self.reason.setVisible(bool(reasons))
        trying, revealed = self._own_line.shown(scene), scene.display.revealed
        self.reveal.setChecked(revealed)
        self.reveal.setIconText("Hide" if revealed else "Reveal")
        for action in (self.reveal, *self._adjustments):
            action.setEnabled(trying)
        self.all_off.setEnabled(bool(scene.display.overlays))


def _switched(scene: Scene, name: str, on: bool) -> Scene:
    if name == "own_line":
        # Each try starts with the optimum hidden, and with a line that the points cannot move.
        scene = own_line.with_line(scene, own_line.line_of(scene)).but(revealed=False)
    return scene.with_overlay(name, on)
