"""Opens study tabs, and reads and points at what they show."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QScrollArea

from marginlab.gui.tabs.result_view import ResultArea
from marginlab.solver.scene.data import Use
from marginlab.solver.study.tabs import TABS

VIEWS = [(name, view) for name, tab in TABS.items() for view in tab.views]


def opened(user, name, view=None):
    """The widget of a view."""
    user.window.study.open(name, view)
    user.settle()
    return user.window.study.page.view


def cells(sheet):
    """The rest of each line, by its first cell."""
    return {line.cells[0]: list(line.cells[1:]) for line in sheet.lines}


def number(text):
    return float(text.replace("−", "-"))


def on_line(user, sheet, line):
    return sheet.mapTo(user.window, QPoint(30, round((line + 0.5) * sheet.line_height)))


def on_chart(user, chart, x, y=None):
    pixel = chart.to_pixels(x, chart.y_axis.value_at(0.5) if y is None else y)
    return chart.mapTo(user.window, QPoint(*map(round, pixel)))


def reason(view):
    """Why the view shows nothing; empty if it shows something."""
    labels = [view.parentWidget().reason] + [each.reason for each in view.findChildren(ResultArea)]
    return "".join(label.text() for label in labels if label.isVisible())


def on_cell(user, table, row, column):
    return table.mapTo(user.window, table.cell_rect(row, column).center().toPoint())


def in_plane(user, plane, place):
    return plane.mapTo(user.window, QPoint(*map(round, plane.mapping().to_pixels(place))))


def reached(widget):
    """The widget, scrolled into view."""
    QApplication.processEvents()  # so that the layout is up to date
    parent = widget
    while not isinstance(parent := parent.parentWidget(), QScrollArea):
        pass
    parent.ensureWidgetVisible(widget)
    return widget


def on_box(user, box):
    """A check box answers only on its mark and its text."""
    return reached(box).mapTo(user.window, QPoint(8, box.height() // 2))


def sets(user):
    """The training set and the test set, each as X and its class codes or targets."""
    data = user.document.scene.data
    labels = data.labels if data.targets is None else data.targets
    return [
        (data.X[data.uses == use], labels[data.uses == use]) for use in (Use.TRAINING, Use.TEST)
    ]
