"""The plot's option “Only Support Vectors”, which hides every point with α = 0. This file declares
the option, and adds a legend entry that counts the hidden points."""

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import counted
from marginlab.solver.scene.parts import Part
from marginlab.solver.study.needs import ANY_KIND

from .helpers import why_no_optimum
from .layer import Layer, LegendRow


class SupportOnly(Layer):
    """Adds only a line to the legend. The layers that draw points leave out `Frame.hidden_rows`."""

    name = "support_only"
    title = "Only &Support Vectors"
    shortcut = "S"
    tooltip = "Hide every point with α = 0. The points stay in the scene"
    needs = (ANY_KIND,)
    needs_one_pair = False

    def paint(self, canvas: Canvas, frame: Frame) -> list[LegendRow]:
        if (hidden := frame.non_support_rows) is None:
            return why_no_optimum(frame)
        count = frame.number_text(counted(int(hidden.sum()), "point"), Part.SUPPORT)
        return [LegendRow(f"{count} with α = 0 hidden")]
