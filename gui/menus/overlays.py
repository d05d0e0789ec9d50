"""The Overlays menu, which switches optional drawings on the plot on and off, such as the convex
hulls. It also has the commands that move “Your Line”, a boundary that the user places by hand."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction

from marginlab.gui.desktop.base_window import BaseWindow
from marginlab.gui.layers.layer import Layer
from marginlab.gui.panels.overlay_bars import FormulaBar, JitterBar, OwnLineBar
from marginlab.gui.state.commands import Commands
from marginlab.solver.boundary import Hyperplane
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line
from marginlab.solver.study.own_line import current_line, with_line

_MENU_ORDER = "1234567S89L"
"""The overlays' shortcut keys, in the order of the menu. Other overlays follow."""

_TURN = math.radians(1)  # the angle that one key press turns the line by
_LineChange = Callable[[Hyperplane], Hyperplane]


class OverlayCommands:
    """Adds a menu command for each overlay, and the tool bars that three of the overlays have."""

    def __init__(self, window: BaseWindow) -> None:
        document, commands = window.document, window.commands
        self._document = document
        layers = {layer.name: layer for layer in window.plot.layers if layer.name}
        places = {key: place for place, key in enumerate(_MENU_ORDER)}
        ordered = sorted(layers.values(), key=lambda each: places.get(each.shortcut, len(places)))
        self.toggles = {layer: self._add_toggle(commands, layer) for layer in ordered}
        self.reason_item = QAction(window, enabled=False)  # says why some are greyed
        commands.register("overlays.reason", self.reason_item)
        clear = commands.undoable("Overlays off", lambda scene: scene.but(overlays=frozenset()))
        off = commands.add("overlays.off", "All &Off", clear, "0", tip="Turn every overlay off")
        commands.bind(off.setEnabled, lambda scene: bool(scene.display.overlays))
        self._shown_settings: object = None
        document.changed.connect(self._update_toggles)
        self._update_toggles()

        buttons = _add_own_line_commands(window, layers["own_line"])
        self.line_bar = OwnLineBar(document, layers["own_line"], buttons)
        self.jitter_bar = JitterBar(document, layers["robustness"])
        self.formula_bar = FormulaBar(document, layers["own_formula"])
        commands["overlay.own_formula"].triggered.connect(lambda: self.formula_bar.field.setFocus())
        self._bars = (self.line_bar, self.formula_bar, self.jitter_bar)
        for bar in self._bars:
            window.addToolBarBreak()
            window.addToolBar(bar)
            bar.follow_document()

    def set_bars_hidden(self, hidden: bool) -> None:
        for bar in self._bars:
            bar.is_suppressed = hidden
            bar.follow_document()

    def _add_toggle(self, commands: Commands, layer: Layer) -> QAction:
        def toggle(on: bool) -> None:
            title = layer.title.replace("&", "")
            label = f"Show {title}" if on else f"Hide {title}"
            self._document.edit(label, lambda scene: _with_overlay(scene, layer.name, on))

        name, keys = f"overlay.{layer.name}", [layer.shortcut] if layer.shortcut else []
        return commands.add(name, layer.title, toggle, *keys, tip=layer.tooltip, checkable=True)

    def _update_toggles(self) -> None:
        scene = self._document.scene
        settings = (scene.model, scene.display, scene.data.features, scene.data.classes)
        if settings == self._shown_settings:  # as in a drag, which has no time to spare
            return
        self._shown_settings = settings
        lacks = {layer: layer.why_unavailable(scene) for layer in self.toggles}
        for layer, action in self.toggles.items():
            action.setChecked(layer.name in scene.display.overlays)
            action.setEnabled(action.isChecked() or not lacks[layer])
            action.setToolTip(lacks[layer] or layer.tooltip)
        reasons = list(dict.fromkeys(filter(None, lacks.values())))
        self.reason_item.setText(f"Greyed overlays: {' '.join(reasons[:2])}"[:110])
        self.reason_item.setVisible(bool(reasons))


def _add_own_line_commands(window: BaseWindow, layer: Layer) -> list[QAction]:
    """Add the commands that move the user's line. Returns those that also get a button."""
    document, commands, plot = window.document, window.commands, window.plot
    nudges = object()  # a run of nudges is one undo step

    def move(label: str, change: _LineChange, gesture: object = None) -> None:
        document.edit(label, lambda scene: with_line(scene, change(current_line(scene))), gesture)

    def turn(angle: float) -> None:
        middle = plot.mapping().corners().mean(axis=0)
        move("Nudge your line", partial(own_line.rotated, angle=angle, near=middle), nudges)

    def shift(sign: int) -> None:
        step = plot.mapping().grid_steps(document.appearance.theme.scale) / 20
        move("Nudge your line", partial(own_line.nudged_up, step=step, sign=sign), nudges)

    def scale() -> None:
        move("Scale your line", lambda line: own_line.canonical(line, document.scene.problem()))

    def reset() -> None:
        points = document.scene.training
        move("Reset your line", lambda _: own_line.starting_line(points.X, points.y))

    def reveal(on: bool) -> None:
        label = "Reveal the optimum" if on else "Hide the optimum"
        document.edit(label, lambda scene: scene.but(revealed=on))

    def is_revealed(scene: Scene) -> bool:
        return scene.display.revealed

    add = partial(commands.add, enabled=layer.is_shown)
    add("own_line.anticlockwise", "Turn &Anticlockwise", partial(turn, _TURN), "Alt+Left")
    add("own_line.clockwise", "Turn &Clockwise", partial(turn, -_TURN), "Alt+Right")
    add("own_line.up", "Move &Up or Right", partial(shift, 1), "Alt+Up")
    add("own_line.down", "Move &Down or Left", partial(shift, -1), "Alt+Down")
    swap = partial(move, "Swap sides", lambda line: own_line.scaled(line, -1))
    add("own_line.swap", "S&wap Sides", swap)
    tip = "Choose k so that the functional margin is 1. The margin is then 1/‖w‖"
    add("own_line.scale", "&Scale to min m = 1", scale, tip=tip).setIconText("min m = 1")
    add("own_line.reset", "&Reset", reset, tip="Start again with a line between the classes")
    tip = "Show or hide the optimum beside your line"
    show = add("overlays.reveal", "&Reveal the Optimum", reveal, "R", tip=tip, checked=is_revealed)
    commands.bind(show.setIconText, lambda scene: "Hide" if is_revealed(scene) else "Reveal")
    return [commands["own_line.scale"], commands["own_line.reset"], show]


def _with_overlay(scene: Scene, name: str, on: bool) -> Scene:
    if name == "own_line":
        # Each try starts with the optimum hidden, and with a line that the points cannot move.
        scene = with_line(scene, current_line(scene)).but(revealed=False)
    return scene.with_overlay(name, on)
