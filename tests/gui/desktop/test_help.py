import re
from pathlib import Path

import pytest
from mdit_py_plugins.anchors.index import slugify
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from marginlab.gui.look.theme import DARK
from marginlab.gui.menus.help import AboutWindow, ManualWindow, ShortcutsWindow
from marginlab.solver.basics.installation import installed_path
from marginlab.solver.basics.version import VERSION

PAGES = sorted(installed_path("docs").glob("*.md"))


def opened(user, name):
    dialog = user.window.findChild({"manual": ManualWindow, "shortcuts": ShortcutsWindow}[name])
    assert dialog.isVisible() and not dialog.isModal()
    assert QTest.qWaitForWindowActive(dialog)
    return dialog


def cursor_in(viewer, text):
    found = viewer.document().find(text)
    assert not found.isNull()
    found.setPosition(found.selectionStart() + 3)
    return found


def click_link(viewer, text):
    at = viewer.cursorRect(cursor_in(viewer, text)).center()
    QTest.mouseClick(viewer.viewport(), Qt.LeftButton, pos=at)


@pytest.fixture
def manual(user, tmp_path):
    folder = tmp_path / "100% sûr #1"
    (folder / "images").mkdir(parents=True)
    picture = QImage(3000, 300, QImage.Format_RGB32)
    picture.fill(Qt.magenta)
    picture.save(str(folder / "images/wide.png"))
    filler = "More of the same.\n\n" * 80
    (folder / "tutorial.md").write_text(
        "# Using it\n\n![A picture](images/wide.png)\n\n"
        "See [the multipliers](dual.md#what-α-means) and [the code](../solver/dual.py).\n",
        "utf-8",
    )
    (folder / "dual.md").write_text(
        f"# The dual\n\n{filler}## What α means\n\nA force.\n\n{filler}Another force.\n", "utf-8"
    )
    manual = ManualWindow(user.window, folder)
    manual.show()
    assert QTest.qWaitForWindowActive(manual)
    return manual


def test_a_link_leads_to_its_heading_and_back_returns(manual):
    viewer = manual.viewer
    click_link(viewer, "the multipliers")
    assert manual.contents.currentItem().text() == "The dual"
    assert 0 <= viewer.cursorRect(cursor_in(viewer, "What α means")).top() < 60
    QTest.mouseClick(manual.back, Qt.LeftButton)
    assert manual.contents.currentItem().text() == "Using it"


def test_a_link_to_something_that_is_no_page_is_plain_text(manual):
    assert cursor_in(manual.viewer, "the multipliers").charFormat().isAnchor()
    assert not cursor_in(manual.viewer, "the code").charFormat().isAnchor()


def test_a_wide_picture_is_shown_whole(manual):
    viewer = manual.viewer
    for width in (700, 560):
        manual.resize(width, 500)
        QTest.qWait(1)
        shot = viewer.viewport().grab().toImage()
        column = [shot.pixelColor(QPoint(shot.width() - 30, y)) for y in range(shot.height())]
        assert column.count(Qt.magenta) == pytest.approx((shot.width() - 40) / 10, abs=2)
        assert viewer.horizontalScrollBar().maximum() == 0


def test_a_picture_in_a_table_leaves_the_next_cell_clear(manual):
    page = Path(manual.viewer.page_url.toLocalFile()).with_name("table.md")
    page.write_text("| A | B |\n|---|---|\n| ![A picture](images/wide.png) | Its text. |\n")
    manual.viewer.setSource(QUrl.fromLocalFile(page))
    shot = manual.viewer.viewport().grab().toImage()
    text = manual.viewer.cursorRect(cursor_in(manual.viewer, "Its text"))
    row = [x for x in range(shot.width()) if shot.pixelColor(x, text.center().y()) == Qt.magenta]
    assert shot.width() / 3 < max(row) < text.left()


def test_find_lists_the_pages_and_steps_through_them(manual):
    QTest.keyClicks(manual.search, "FORCE")
    assert [manual.contents.isRowHidden(row) for row in range(2)] == [True, False]
    lines = []
    for _ in range(3):
        lines.append(manual.viewer.textCursor().block().text())
        QTest.keyClick(manual.search, Qt.Key_Return)
    assert lines == ["A force.", "Another force.", "A force."]


def test_f1_shows_every_page_of_the_manual(user):
    user.keys("F1")
    manual = opened(user, "manual")
    assert manual.contents.count() == len(PAGES) > 0
    for row in range(len(PAGES)):
        assert manual.viewer.toPlainText().startswith(manual.contents.item(row).text())
        QTest.keyClick(manual.contents, Qt.Key_Down)
    user.keys("Esc")
    assert not manual.isVisible()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_links_and_pictures_exist(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    assert prose.startswith("# ")
    for name, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if heading:
            headings = re.findall(r"^#+ (.*)", Path(target).read_text("utf-8"), re.MULTILINE)
            assert heading in map(slugify, headings)


def test_the_sheet_shows_the_real_shortcuts_and_the_mouse(user):
    action = user.window.commands.add("bold", "<b>Bold && &New…", print, "Ctrl+Alt+J")
    user.window.menus["study"].addAction(action)
    user.keys("?")
    text = " ".join(opened(user, "shortcuts").viewer.toPlainText().split())
    for row in (
        "Flip Label F",
        "Save Boundary to Compare K",
        "Next Slide PgDown",
        "Zoom Wheel",
        "Manual F1",
    ):
        assert row in text
    assert re.search(r"<b>Bold & New…? Ctrl\+Alt\+J", text)


def test_about_gives_the_version_and_the_licences(user):
    user.menu("Help", "About")
    about = user.window.findChild(AboutWindow)
    assert f"MarginLab {VERSION}" in about.summary.text()
    assert all(name in about.viewer.toPlainText() for name in ("MIT", "LGPL-3.0"))


def test_the_links_of_an_open_manual_follow_the_theme(user):
    user.keys("F1")
    viewer = opened(user, "manual").viewer
    user.menu("View", "Theme", "Dark")
    links = [run.charFormat() for run in viewer._format_runs() if run.charFormat().anchorHref()]
    assert {link.foreground().color().name() for link in links} == {DARK.positive}
