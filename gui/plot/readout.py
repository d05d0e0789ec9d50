"""What the status bar says of the place under the mouse."""

import math

from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show, show_fixed
from marginlab.solver.scene.parts import Part


def readout(frame: Frame, place: Floats) -> str:
    if frame.solid:  # a place stands for a whole line of sight
        return ""
    projection, line = frame.projection, len(frame.scene.data.features) == 1
    across, up = show(place[0]), show(place[1])
    words = [f"x = {across}" if line else f"{'x = ' * projection.whole}({across}, {up})"]
    if not frame.shows(Part.PREDICTION):
        return words[0]
    if frame.f and math.isfinite(f := float(frame.f(place[None])[0])):
        words += [f"f(x) = {show_fixed(f)}"] * frame.shows(Part.F)
        words.append(f"predicts {frame.scene.names.of_class(f) if f else 'neither class'}")
    elif frame.overview and (trained := frame.trained):
        verdict = trained.predict(projection.lifted(place[None]))
        name = trained.classes[verdict.classes[0]]
        words.append(f"a tie, given to {name}" if verdict.tied[0] else f"predicts {name}")
    return "    ".join(words)
