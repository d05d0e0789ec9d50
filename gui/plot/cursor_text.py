"""The status bar's text for the place under the mouse: its coordinates, f(x) and prediction."""

import math

from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show, show_fixed
from marginlab.solver.scene.parts import Part


def cursor_text(frame: Frame, place: Floats) -> str:
    if frame.is_3d:  # a place stands for a whole line of sight
        return ""
    data, projection = frame.scene.data, frame.projection
    across, up = show(place[0]), show(place[1])
    if frame.is_number_line:
        words = [f"x = {across}"]
    else:
        words = [f"x = ({across}, {up})" if projection.is_identity else f"({across}, {up})"]
    if not frame.shows(Part.PREDICTION):
        return words[0]
    if data.task.has_targets and len(data.features) == 1 and frame.drawn_answer:
        words.append(f"f(x) = {show_fixed(float(frame.drawn_answer.boundary(place[None, :1])[0]))}")
    elif frame.f and math.isfinite(f := float(frame.f(place[None])[0])):
        if frame.shows(Part.F):
            words.append(f"f(x) = {show_fixed(f)}")
        words.append(f"predicts {frame.scene.prediction_text(f)}")
    elif frame.is_overview and (trained := frame.usable_model):
        decision = trained.predict(projection.unproject(place[None]))
        name = trained.classes[decision.classes[0]]
        words.append(f"a tie, given to {name}" if decision.is_tied[0] else f"predicts {name}")
    return "    ".join(words)
