"""The plot widget that paints a `Frame` (the data, settings and solution) as a stack of layers,
such as regions, boundary and points. It also lays out the legend, and the notes under the axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QMarginsF, QRectF, Qt, QTimer
from PySide6.QtGui import QFont, QImage, QPainter

from marginlab.gui.drawing.canvas import Canvas
from marginlab.gui.drawing.label_placement import TagOffsets, paint_tags
from marginlab.gui.drawing.palette import sign_colours
from marginlab.gui.drawing.viewport import view_around
from marginlab.gui.layers.layer import Layer, LegendRow
from marginlab.gui.layers.legend import (
    COLUMN_WIDTHS,
    MOST_ROWS_ABOVE,
    ROW_HEIGHT,
    Groups,
    Legend,
    rows_for_export,
)
from marginlab.gui.layers.markers import Marker
from marginlab.gui.look.theme import Theme
from marginlab.gui.state.frame import Frame
from marginlab.solver.basics.numbers import show
from marginlab.solver.scene.display import ViewRange
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.scene import Scene

from .axes import AxesView, AxisLabels
from .initial_view import initial_view, notes_under_plot
from .side_by_side import SideBySide, panel_count

_WIDE = (740, 1.2)  # the least width and aspect at which the legend stands beside the data
_USUAL_LEGEND_WIDTH = 540  # pixels, in a row
_LEGEND_SHARE = 0.22  # of the width
_NOTE_HEIGHT = 17  # pixels
_MAX_TICK_STEPS = 1e4  # the farthest that a tick is from what it is counted from


@dataclass(frozen=True)
class _LayoutInputs:
    """What decides the layout around the plot's box. No number does, so a drag never shifts it."""

    axis_names: tuple[str, str]
    notes: tuple[str, ...]
    has_legend: bool
    panel_count: int
    legend_contents: tuple[object, ...]


class LayeredPlot(AxesView):
    """Draws a `Frame` through a list of layers. It needs no document, so exports use it too."""

    header_height = 0.0
    """The height that is left free at the top."""
    legend_beside = True
    """Whether the legend may stand beside the plot, if there is room."""

    def __init__(self, theme: Theme, layers: Sequence[Layer]) -> None:
        self._frame = Frame(Scene(), None)
        super().__init__(theme, view_around(self._frame.places))
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.layers, self.legend, self.side_by_side = list(layers), Legend(), SideBySide()
        self._inputs = self._layout_inputs(self._frame)
        self._legend_height, self._measured_for = 0.0, object()
        self._footer, self._legend_changes = QRectF(), False
        self._keys: dict[Layer, list[LegendRow]] = {}
        self._overlays: frozenset[str] | None = None
        self._drawn_layers: list[Layer] = []
        self._tag_offsets: TagOffsets = {}
        self.add_drawing(self._paint_layers, self.box)
        self.add_drawing(self._paint_outside_axes)

    def frame(self) -> Frame:
        """Returns the frame to draw. A plot that follows a document returns the current one."""
        return self._frame

    def show_frame(self, frame: Frame, view: ViewRange | None) -> None:
        self._frame = frame
        self.set_view(view or initial_view(frame))

    def set_view(self, view: ViewRange) -> None:
        if self.frame().is_number_line:  # the vertical range is then fixed
            view = replace(view, bottom=-3.0, top=3.0, equal_aspect=False)
        super().set_view(view)

    # Layout

    def _layout_inputs(self, frame: Frame) -> _LayoutInputs:
        scene = frame.scene
        panels, saved = panel_count(scene), len(scene.saved_boundaries)
        listed = (scene.display.overlays, scene.data.classes, scene.model.type, saved, panels)
        notes, has_legend = notes_under_plot(frame, self.view), frame.shows(Part.LEGEND)
        return _LayoutInputs(frame.projection.names, notes, has_legend, panels, listed)

    def refresh(self) -> None:
        """Repaint, and lay out again only if more than the box's contents have changed."""
        if self._layout_inputs(self.frame()) == self._inputs:
            self.redraw()
        else:
            self.lay_out()

    def margins(self) -> QMarginsF:
        """The room for the axes. A three-dimensional picture draws its own, inside the box."""
        margins = super().margins()
        return QMarginsF(margins.left(), 8, 8, 8) if self.frame().is_3d else margins

    def lay_out(self) -> None:
        self.setBackground(self.theme.paper)
        self._inputs, s = self._layout_inputs(self.frame()), self.theme.scale
        remarks = round(_NOTE_HEIGHT * s * len(self._inputs.notes))
        room = self.full_rect.adjusted(0, self.header_height, 0, -remarks)
        box, legend = room.marginsRemoved(self.margins()), self.legend
        wide = room.width() >= max(_WIDE[0] * s, _WIDE[1] * room.height())
        legend.is_beside = wide and self.legend_beside and not self._inputs.panel_count
        if not self._inputs.has_legend:
            legend.area = QRectF()
        elif legend.is_beside:
            least, most = COLUMN_WIDTHS
            column = round(min(max(_LEGEND_SHARE * room.width(), least * s), most * s))
            room.setRight(room.right() - column - 4)
            legend.area = QRectF(room.right() + 4, box.top(), column - 4, box.height())
        else:
            usual_rows = min(MOST_ROWS_ABOVE, _USUAL_LEGEND_WIDTH * s // max(box.width(), 1) + 1)
            rows = usual_rows if self.legend_beside else 0
            height = round(min(max(self._legend_height, rows * ROW_HEIGHT * s), 0.4 * box.height()))
            legend.area = QRectF(box.left(), room.top() + 4, box.width(), height)
            room.setTop(room.top() + height)
        inset = self.margins().left() if wide else 8
        self._footer = QRectF(inset, room.bottom() - 2, room.width() - inset - 8, remarks)
        panels = self._inputs.panel_count
        self.plot_area = self.side_by_side.lay_out(room, self.margins(), panels, s)
        super().lay_out()

    def redraw(self) -> None:
        """Repaint the box and any panels, and the legend only while it is changing."""
        super().redraw()
        if self._legend_changes:
            self._redraw_legend()
        for cell in self.side_by_side.cells:
            self.viewport().update(cell.toRect())

    def _redraw_legend(self) -> None:
        self.viewport().update(self.legend.area.toRect())

    def make_room_for_legend(self, font: QFont) -> None:
        """Size the legend of an exported figure, by a trial painting that finds its rows."""
        nowhere = QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(nowhere) as painter:
            painter.setFont(font)
            self.export(painter)
            groups = rows_for_export(self._legend_groups(), self._frame.scene.display)
            self._legend_height = self.legend.height_of(self.canvas(painter), groups)
        self.lay_out()

    def _fit_legend_height(self) -> None:
        """Grow the legend to fit. It shrinks only for other contents, so edits seldom move it."""
        wanted, height = self.legend.wanted_height, self._legend_height
        listing = (self._inputs.legend_contents, self.full_rect, self.theme)
        if wanted > height or (wanted < height and listing != self._measured_for):
            self._legend_height = wanted
            QTimer.singleShot(0, self, self.lay_out)
        self._measured_for = listing

    # Painting

    def before_paint(self) -> None:
        super().before_paint()
        self._frame, self._keys = self.frame(), {}
        if (overlays := self._frame.scene.display.overlays) != self._overlays:
            self._overlays, self.legend.page = overlays, 0
            self._drawn_layers = [each for each in self.layers if each.name in ("", *overlays)]

    def _paint_layers(self, canvas: Canvas) -> None:
        frame, scene = self._frame, self._frame.scene
        canvas.sign_colours = sign_colours(canvas.theme, scene)
        for layer in self._drawn_layers:
            if layer.is_shown(scene):
                canvas.painter.save()
                self._keys[layer] = layer.paint(canvas, frame)
                canvas.painter.restore()
            elif reason := layer.why_unavailable(scene):
                self._keys[layer] = [LegendRow(reason)]
        if canvas.tags:
            radius = 1.3 * Marker.for_count(canvas.theme, len(frame.places)).radius
            paint_tags(canvas, canvas.viewport.to_pixels(frame.places), radius, self._tag_offsets)

    def _legend_groups(self) -> Groups:
        """Returns the legend's rows in groups: the common ones, and then each overlay's."""
        groups: Groups = [[]]
        for layer, keys in reversed(self._keys.items()):
            if layer.name:
                title = layer.title.replace("&", "")
                groups.append([LegendRow(title, overlay=layer.name, is_heading=True), *keys])
            elif keys and keys[0].is_heading:
                groups.append(keys)
            else:
                groups[0] += keys
        return groups

    def _paint_outside_axes(self, canvas: Canvas) -> None:
        if self._inputs.has_legend and not self._keys:  # only what is outside the box is repainted
            self.legend.paint_cached(canvas)
        elif self._inputs.has_legend:
            changed = self.legend.paint(canvas, self._legend_groups(), self._frame.scene.display)
            if canvas.on_screen:
                if changed and not self._legend_changes:
                    QTimer.singleShot(0, self, self._redraw_legend)
                self._legend_changes = changed
        titles = self.side_by_side.paint(canvas, self._frame, self.view)
        if self._keys and canvas.on_screen and not self.gesture:
            self._fit_legend_height()
            keys = [key.text for group in self._legend_groups() for key in group]
            notes = filter(self._frame.scene.shows_ink, self._frame.scene.display.notes)
            written = [each.text for each in canvas.tags] + [each.text for each in notes]
            said = [*self._inputs.notes, *titles, *written, *keys]
            self.setAccessibleDescription("; ".join(said))
        line = QRectF(self._footer)
        line.setHeight(_NOTE_HEIGHT * canvas.scale)
        for remark in self._inputs.notes:
            canvas.fitted_text(line, remark, canvas.theme.muted, 12)
            line.translate(0, line.height())

    def axis_labels(self, canvas: Canvas, axis: int) -> AxisLabels:
        if self._frame.is_3d:
            return AxisLabels({})
        title, viewport = self._frame.projection.names[axis], canvas.viewport
        values, step = viewport.grid_lines(axis, canvas.scale)
        # Far from the origin, ticks count from a round number that the title gives.
        if origin := values[0] if values and abs(values[0]) > _MAX_TICK_STEPS * step else 0.0:
            title = f"{title}, counted from {show(origin, digits=15)}"
        ticks = {v: show(round((v - origin) / step) * step, digits=5) for v in values}
        widest = max(map(canvas.use_font(12).horizontalAdvance, ticks.values()), default=0)
        if axis == 0 and widest + 8 > step / viewport.pixel_size[0]:
            ticks = {v: text for v, text in ticks.items() if round(v / step) % 2 == 0}
        return AxisLabels(ticks, title)
