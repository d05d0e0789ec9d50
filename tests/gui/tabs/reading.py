"""Opens study tabs, and reads and points at what they show."""

from PySide6.QtCore import QPoint

from marginlab.solver.study.tabs import TABS

_SEVERAL = {
    "duality": "routes lagrangian kkt try",
    "qp": "rows matrices",
    "path": "alpha share trade",
    "shattering": "three four",
    "generalisation": "own fresh held_out loo",
    "weights": "one_b any_b",
    "along_w": "sum projection",
    "tuning": "search table",
    "trials": "errors contest support",
}
VIEWS = [(name, view or None) for name in TABS for view in _SEVERAL.get(name, "").split(" ")]


def opened(user, name, view=None):
    user.window.study.open(name, view)
    user.settle()
    page = user.window.study.pages[name]
    return page.views[page.view_name] if hasattr(page, "views") else page


def cells(sheet):
    """The rest of each line, by its first cell."""
    return {line.cells[0]: list(line.cells[1:]) for line in sheet.lines}


def number(text):
    return float(text.replace("−", "-"))


def on_line(user, sheet, line):
    return sheet.mapTo(user.window, QPoint(30, round((line + 0.5) * sheet.line_height)))


def on_chart(user, chart, x, y=None):
    pixel = chart.to_pixels(x, chart.up.value(0.5) if y is None else y)
    return chart.mapTo(user.window, QPoint(*map(round, pixel)))


def reason(tab):
    return tab.section.reason.text() if tab.section.reason.isVisible() else ""


def on_cell(user, table, row, column):
    return table.mapTo(user.window, table.box(row, column).center().toPoint())


def in_plane(user, plane, place):
    return plane.mapTo(user.window, QPoint(*map(round, plane.mapping().to_pixels(place))))
