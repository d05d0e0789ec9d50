"""Study views on paper: legible, whole, and with nothing that asks for a mouse."""

import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QScrollBar

from marginlab.gui.files import slide_pictures
from marginlab.gui.files.handout import lesson_pdf
from marginlab.gui.tabs.text_table import TextTable
from marginlab.solver.lessons.lesson import Lesson, Slide
from marginlab.solver.lessons.printing import PrintOptions
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.tabs import TABS

LEAST_POINTS = 8


def texts_on(page):
    """Each text that the widget paints, with its size in pixels."""
    svg, file = QSvgGenerator(), QBuffer()
    svg.setOutputDevice(file)
    svg.setResolution(96)
    with QPainter(svg) as painter:
        page.render(painter, QPoint())
    nodes = ElementTree.fromstring(file.data().data()).findall(".//{*}text")
    return [(node.text.strip(), float(node.get("font-size"))) for node in nodes if node.text]


@pytest.mark.parametrize(("tab", "view"), [(t, v) for t in TABS for v in TABS[t].views])
def test_a_view_under_the_plot_in_a_handout(app, monkeypatch, tab, view):
    paint, seen, pages = slide_pictures._paint_view, [], []

    def measured(painter, page, box):
        points = 72 / painter.device().logicalDpiX() * painter.transform().m11()
        seen.extend(
            (text, size * points * box.width() / page.width()) for text, size in texts_on(page)
        )
        for sheet in page.findChildren(TextTable):
            if sheet.isVisible() and sheet.lines:
                assert not (
                    sheet.verticalScrollBar().maximum() or sheet.horizontalScrollBar().maximum()
                )
                assert sheet.mapTo(page, sheet.rect().bottomLeft()).y() < page.height()
        assert not any(bar.isVisible() for bar in page.findChildren(QScrollBar))
        pages.append(page)
        paint(painter, page, box)

    monkeypatch.setattr(slide_pictures, "_paint_view", measured)
    slide = Slide(example_scene(Recipe("separable", 16)), "T", say="Words", tab=tab, tab_view=view)
    lesson_pdf(Lesson("T", (slide,)), PrintOptions())
    assert pages and not [text for text, points in seen if points < LEAST_POINTS]
    assert not [
        text for text, _ in seen if re.search(r"(?i)\b(select|click|drag|point at|press)\b", text)
    ]
