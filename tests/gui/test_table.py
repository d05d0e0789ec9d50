import pytest
from PySide6.QtCore import QPoint, Qt

from tests.gui.user import LEFT, Column


def type_into(user, line, column, text):
    user.click(user.cell(line, column))
    user.keys("Return", "Ctrl+A")
    user.type(text)
    user.keys("Return")


def click_heading(user, column):
    header = user.window.table.horizontalHeader()
    middle = header.sectionViewportPosition(column) + header.sectionSize(column) // 2
    user.click(header.viewport().mapTo(user.window, QPoint(middle, 8)))


def test_the_columns(user):
    model = user.window.table.model()
    headings = [model.headerData(column, Qt.Horizontal).strip() for column in Column]
    assert headings == ["#", "x₁", "x₂", "y", "y·f(x)", "α", "ξ", "support vector", "role"]
    assert user.column(Column.MARGIN) == ["1.0000", "1.0000", "1.0000", "2.0000"]
    assert user.column(Column.ROLE) == ["on the margin"] * 3 + ["beyond the margin"]


@pytest.mark.parametrize(("typed", "value"), [("7/3", 7 / 3), ("2,5", 2.5), (" 25e-1 ", 2.5)])
def test_typing_a_coordinate(user, typed, value):
    type_into(user, 2, Column.X1, typed)
    assert user.document.scene.data.X[2, 0] == value
    assert user.numbers(Column.ALPHA)[2] == pytest.approx(4 / value**2, abs=1e-4)


def test_typing_a_label(user):
    type_into(user, 2, Column.Y, "-1")
    assert user.results["w"] == "(2.0000, 0.0000)"


@pytest.mark.parametrize(
    ("column", "typed", "cause"),
    [
        (Column.X1, "two", "“two”"),
        (Column.X2, "NaN", "“NaN”"),
        (Column.X2, "1/0", "1/0"),
        (Column.X1, "1e13", "1e+12"),
        (Column.Y, "2", "not a label"),
    ],
)
def test_a_bad_cell_is_named_and_changes_nothing(user, column, typed, cause):
    before = user.document.scene
    type_into(user, 0, column, typed)
    assert cause in user.notice and user.document.scene is before


def test_rows_are_added_from_the_keyboard(user):
    for cells in (("1", "1/2", "-1"), ("4", "1", "+1")):
        user.keys("Ins")
        for cell, key in zip(cells, ("Tab", "Tab", "Return"), strict=True):
            user.type(cell)
            user.keys(key)
    user.keys("Esc")
    assert user.document.scene.data.X[4:].tolist() == [[1, 0.5], [4, 1]]
    assert user.column(Column.Y)[4:] == ["−1", "+1"]
    user.assert_table_is_fresh()


def test_a_sorted_table_stays_sorted_and_edits_the_right_point(user):
    click_heading(user, Column.ALPHA)
    assert user.column(Column.NUMBER)[::3] == ["4", "3"]
    type_into(user, 3, Column.X1, "4")
    assert user.document.scene.data.X[2].tolist() == [4, 0]
    assert user.column(Column.NUMBER) == ["3", "1", "2", "4"]
    assert [index.row() for index in user.window.table.selectionModel().selectedRows()] == [0]
    user.menu("View", "Sort Table By", "α")
    assert user.column(Column.NUMBER) == ["4", "2", "1", "3"]


def test_selection_and_hover_are_linked_both_ways(user):
    user.click(user.cell(0, Column.ALPHA))
    user.click(user.cell(2, Column.ALPHA), LEFT, Qt.ControlModifier)
    assert user.document.selection.tolist() == [0, 2]
    user.move(user.cell(3, Column.XI))
    assert user.document.hovered == 3
    user.click((2, 2))
    assert [index.row() for index in user.window.table.selectionModel().selectedRows()] == [1]

    def colour_of_line_one():
        return user.window.grab().toImage().pixel(user.cell(0, Column.NUMBER))

    plain = colour_of_line_one()
    user.move((0, 0))
    assert user.document.hovered == 0 and colour_of_line_one() != plain


def test_deleting_from_the_table(user):
    user.click(user.cell(2, Column.X1))
    user.keys("Del")
    assert user.column(Column.ALPHA) == ["0.1111", "0.3333", "0.4444"]


def test_fractions_only_where_they_are_the_value(user):
    type_into(user, 2, Column.X1, "4")
    user.keys("Ctrl+/")
    assert user.column(Column.ALPHA) == ["1/9", "1/3", "0", "4/9"]
    assert user.results["Margin 1/‖w‖"] == "1.0607"
    type_into(user, 3, Column.X1, "3.000001")
    assert user.column(Column.ALPHA)[3] == "0.4444"


def test_a_point_typed_out_of_view_is_mentioned_and_the_view_stays(user):
    window, view = user.window, user.plot.mapping().view
    user.click(window.tool_bar.widgetForAction(window.commands["points.type"]))
    user.type("3")
    user.keys("Tab")
    assert not user.notice
    user.type("-40")
    user.keys("Return")
    assert user.document.scene.data.X[4].tolist() == [3, -40]
    assert "Point 5 is out of view" in user.notice and user.plot.mapping().view == view


def test_a_digit_is_not_typed_into_a_scene_that_was_just_opened(user):
    user.click(user.cell(2, Column.X1))
    user.menu("Examples", "Moons")
    user.keys("5")
    assert "hulls" in user.document.scene.display.overlays


def test_the_longest_role_fits_a_small_projector(user):
    user.keys("F5", "Ctrl+1", "Ctrl+2")
    user.window.resize(1024, 768)
    user.settle()
    table = user.window.table
    needed = table.fontMetrics().horizontalAdvance("on the margin, candidate only") + 10
    assert table.columnWidth(Column.ROLE) >= needed
    assert not table.horizontalScrollBar().isVisible()
