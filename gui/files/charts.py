"""The charts of the open study tab, one under another, as a file or on the clipboard."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication, QImage, QPaintDevice, QPainter

from marginlab.gui.desktop.dialogs import ask_to_write, file_name
from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.surface import Surface
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.gui.tabs.dock import Study
from marginlab.gui.tabs.section import Section
from marginlab.solver.cli.commands import FIGURE_FORMATS

from .figure import Size, painted_bytes, real_font
from .figure_size import ask_size, sharp_size
from .writing import Writing

_EDGE = 8  # pixels around the charts


class Charts:
    def __init__(
        self, workspace: Workspace, commands: Commands, study: Study, writing: Writing
    ) -> None:
        self._writing = writing
        self.window, self.document, self._study = workspace.window, workspace.document, study
        tip = "Copy the study view's charts as a picture"
        copy = commands.add("clipboard.chart", "Copy C&hart", self.copy, "Ctrl+Shift+H", tip=tip)
        tip = "Save the study view's charts as a PNG, a PDF or an SVG"
        export = commands.add("export.figure.chart", "Study C&hart…", self.ask, tip=tip)
        study.offer(copy, "copy")
        study.offer(export, "download")

    def copy(self) -> None:
        if size := self._size_shown():
            QGuiApplication.clipboard().setImage(QImage.fromData(self._bytes(".png", size)))
            self.document.tell(f"Copied the chart, {size[0]} × {size[1]} pixels.")

    def ask(self) -> None:
        def ask_where(size: Size) -> None:
            name = file_name(self.document.origin.title, f" {self._study.current}.png")
            ask_to_write(self.window, "Export", name, FIGURE_FORMATS, partial(self.export, size))

        if size := self._size_shown():
            ask_size(self.window, size, size, ask_where)

    def export(self, size: Size, path: Path) -> None:
        if self._size_shown():
            self._writing.write({path: self._bytes(path.suffix.lower(), size)})

    def _charts(self) -> list[Surface]:
        page = self._study.page
        charts = [each for each in page.findChildren(Surface) if each.isVisible()] if page else []
        return sorted(
            charts, key=lambda chart: chart.mapTo(self.window, chart.rect().topLeft()).y()
        )

    def _size_shown(self) -> Size | None:
        """Returns the default size. If there is no chart to export, it tells the user why."""
        page, charts = self._study.page, self._charts()
        if not (page and charts):
            self.document.complain("There is no chart in view. Open one from the Study menu.")
        elif any(section.veil.isVisible() for section in page.findChildren(Section)):
            self.document.complain("The chart is out of date. Try again once it is ready.")
        else:
            return sharp_size(*_extent(charts, self._caption()))
        return None

    def _caption(self) -> str:
        page = self._study.page
        return page.caption() if page and self.document.scene.display.caption else ""

    def _bytes(self, extension: str, size: Size) -> bytes:
        charts, caption = self._charts(), self._caption()
        with self.document.appearance.for_paper():
            return painted_bytes(partial(_paint, charts, caption, size), extension, size)


def _font() -> QFont:
    font = real_font()
    font.setPixelSize(12)
    return font


def _height_of(caption: str, width: float) -> float:
    room, wrap = QRectF(0, 0, width - 2 * _EDGE, 0), Qt.TextFlag.TextWordWrap
    return QFontMetricsF(_font()).boundingRect(room, wrap, caption).height() + 4 if caption else 0


def _extent(charts: list[Surface], caption: str) -> tuple[float, float]:
    """Returns the width and height of the whole picture, with the charts at their own size."""
    width = max(chart.width() for chart in charts) + 2 * _EDGE
    return width, sum(chart.height() for chart in charts) + 2 * _EDGE + _height_of(caption, width)


def _paint(charts: list[Surface], caption: str, size: Size, device: QPaintDevice) -> None:
    """Each chart gets at least the room that it has on the screen, and all is then magnified."""
    zoom = min(wanted / own for wanted, own in zip(size, _extent(charts, caption), strict=True))
    width, height = size[0] / zoom, size[1] / zoom
    below = _height_of(caption, width)
    stretch = (height - 2 * _EDGE - below) / sum(chart.height() for chart in charts)
    with QPainter(device) as painter:
        painter.scale(zoom, zoom)
        painter.fillRect(QRectF(0, 0, width, height), LIGHT.paper)
        painter.setFont(_font())
        painter.translate(_EDGE, _EDGE)
        for chart in charts:
            room = QRectF(0, 0, width - 2 * _EDGE, stretch * chart.height())
            own, chart.whole = chart.whole, room
            painter.save()
            try:
                chart.lay_out()
                chart.export(painter)
            finally:
                chart.whole = own
                chart.lay_out()
                painter.restore()
            painter.translate(0, room.height())
        painter.setPen(LIGHT.muted)
        painter.drawText(QRectF(0, 4, width - 2 * _EDGE, below), Qt.TextFlag.TextWordWrap, caption)
