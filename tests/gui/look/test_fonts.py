import re

import pytest
from PySide6.QtGui import QFontInfo, QRawFont
from PySide6.QtWidgets import QWidget

from marginlab.gui.look.fonts import FAMILY
from tests.program import ROOT


@pytest.mark.parametrize("file", ["MarginLabSans-Regular.ttf", "MarginLabSans-Bold.ttf"])
def test_the_font_has_every_sign_that_the_window_and_the_lessons_use(user, file):
    font = QRawFont(str(ROOT / "resources/fonts" / file), 12)
    assert QFontInfo(user.window.table.font()).family() == font.familyName()
    sources = [*ROOT.glob("gui/**/*.py"), *ROOT.glob("solver/text/*.py")]
    text = "".join(f.read_text("utf-8") for f in [*sources, *ROOT.glob("resources/lessons/*")])
    signs = set(re.findall(r"[^\x00-\x7f]", text))
    assert signs >= set("αξ₁ₙ‖")
    assert [sign for sign in signs if not font.supportsCharacter(ord(sign))] == []


def test_menus_and_lists_have_it_too(user):
    """Windows and macOS give them fonts of their own."""
    assert {QFontInfo(each.font()).family() for each in user.window.findChildren(QWidget)} == {
        FAMILY
    }
