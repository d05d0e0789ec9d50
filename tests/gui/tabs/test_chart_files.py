from xml.etree import ElementTree

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QGuiApplication, QImage

from marginlab.gui.look.theme import LIGHT
from marginlab.gui.plot.canvas_view import CanvasView
from tests.gui.files import dialogs
from tests.gui.tabs.reading import VIEWS, opened


def export(user, path):
    user.click(user.window.study.buttons["download"])
    dialogs.answer(user, "OK")
    dialogs.name_file(user, path)
    assert user.notice == f"Exported {path.name}."


def test_every_chart_is_copied_on_light_paper(user):
    user.document.appearance.set_scheme("dark")
    for name, view in VIEWS:
        if name == "homework" or view in ("errors", "contest", "support", "tune", "table"):
            continue
        tab = opened(user, name, view)
        user.document.show_notice("A notice takes its room before the picture is kept.")
        user.settle()
        before = tab.grab().toImage()
        user.window.study.buttons["copy"].click()
        if not any(chart.isVisible() for chart in tab.findChildren(CanvasView)):
            assert "no chart" in user.notice
            continue
        small = QGuiApplication.clipboard().image().scaled(60, 60, mode=Qt.SmoothTransformation)
        colours = [small.pixelColor(x, y) for x in range(60) for y in range(60)]
        assert user.notice.startswith("Copied") and colours[0].name() == LIGHT.paper
        assert len({colour.rgb() for colour in colours}) > 8, (name, view)
        assert sum(colour.lightness() < 100 for colour in colours) < 400, (name, view)
        user.settle()
        assert tab.grab().toImage() == before, (name, view)


def test_charts_are_exported_with_their_caption(user, tmp_path):
    opened(user, "path")
    user.menu("View", "Caption")
    for extension in ("png", "pdf", "svg"):
        export(user, tmp_path / f"path.{extension}")
    assert max(QImage(str(tmp_path / "path.png")).size().toTuple()) == 2000
    assert (tmp_path / "path.pdf").read_bytes().startswith(b"%PDF")
    words = " ".join("".join(ElementTree.parse(tmp_path / "path.svg").getroot().itertext()).split())
    assert all(text in words for text in ("margin 1/‖w‖", "Σξ", "4 training points"))


def test_a_curve_grows_with_its_figure(user):
    chart = opened(user, "path", "trade").trade
    user.window.study.buttons["copy"].click()
    image = QGuiApplication.clipboard().image()
    x, rows = image.width() // 4, range(image.height() // 10, 8 * image.height() // 10)
    inked = sum(image.pixelColor(x, y).lightness() < 80 for y in rows)
    assert inked >= 2 * image.width() // chart.width() - 1 > 4


def test_a_chart_follows_a_lessons_type_size(user):
    view, font = opened(user, "path", "trade"), QFont()
    before = view.trade.mapping().rect.left()
    font.setPixelSize(30)
    view.trade.setFixedHeight(300)
    view.set_lesson_font(font)
    user.document.appearance.set_scheme("dark")
    assert view.trade.theme.scale == 2 and view.trade.mapping().rect.left() == 2 * before
    view.trade.setFixedHeight(120)
    user.settle()
    assert view.trade.theme.scale == 1
