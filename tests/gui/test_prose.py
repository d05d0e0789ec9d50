import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from marginlab.gui.look.prose import Prose
from marginlab.solver.text.markup import escaped, latex_of, pieces, plain


def colours_of(prose, width=300):
    image = QImage(2 * width, 400, QImage.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        prose.paint(painter, QRectF(0, 0, width, prose.height(width)))
    found = {}
    for x in range(image.width()):
        for y in range(round(prose.height(width)) + 9):
            found.setdefault(image.pixelColor(x, y).name(), []).append(x)
    del found["#ffffff"]
    return found


@pytest.mark.parametrize("text", [r"a $x$ **b** \positive{c} \\ {{n}} $$y$$", "\\", "<b>&amp;"])
def test_escaped_text_stays_text(text):
    assert plain(escaped(text)) == text
    assert {(piece.kind, piece.bold) for piece in pieces(escaped(text))} == {("words", False)}


def test_prices_are_no_formula():
    assert [piece.kind for piece in pieces("$5 or $6, if $x$")] == ["words", "inline"]


def test_words_within_a_formula_take_no_colour():
    latex = latex_of(r"\text{wide} \wedge w_1", {"weight": "#00ff00"})
    assert latex == r"\text{wide} \wedge {\textcolor{#00ff00}{w_1}}"


def test_a_formula_has_room_and_its_colour_between_the_words(app):
    colours = {"positive": "#0000ff", "weight": "#00ff00"}
    found = colours_of(Prose(r"II $w + w$ \positive{II}", 40, "#000000", colours))
    assert min(found["#000000"]) < min(found["#00ff00"])
    assert max(found["#00ff00"]) < min(found["#0000ff"])


def test_a_wide_formula_shrinks_and_a_bad_one_is_named(app):
    wide = Prose("$$" + "x + " * 12 + "x$$", 30, "#000000")
    assert max(map(max, colours_of(wide).values())) <= 300 and wide.least_size < 20
    bad = Prose(r"so $\frac{$", 20, "#000000")
    assert bad.height(300) > 0 and bad.faults == [r"The formula “\frac{” cannot be typeset."]
