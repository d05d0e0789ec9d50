import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from marginlab.gui.look.rich_text import RichText
from marginlab.solver.text.lesson_latex import formula_to_latex
from marginlab.solver.text.markup import escape_markdown, strip_markup, text_blocks
from tests.texts import all_spans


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


@pytest.mark.parametrize(
    "text",
    [
        r"a $x$ **b** \positive{c} \\ {{n}} $$y$$",
        "\\",
        "<b>&amp;",
        "1. a_b_ `c`",
        "- a\n# b\n+ ![c](d)",
        "a|b\n-|-",
    ],
)
def test_escaped_text_stays_text(text):
    assert strip_markup(escape_markdown(text)) == text
    assert {(piece.kind, piece.bold) for piece in all_spans(escape_markdown(text))} == {
        ("words", False)
    }


def test_prices_are_no_formula():
    assert [piece.kind for piece in all_spans("$5 or $6, if $x$")] == ["words", "inline"]


def test_words_within_a_formula_take_no_colour():
    latex = formula_to_latex(r"\text{wide} \wedge w_1", {"weight": "#00ff00"})
    assert latex == r"\text{wide} \wedge {\textcolor{#00ff00}{w_1}}"


def test_a_formula_has_room_and_its_colour_between_the_words(app):
    colours = {"positive": "#0000ff", "weight": "#00ff00"}
    found = colours_of(RichText(r"II $w + w$ \positive{II}", 40, "#000000", colours))
    assert min(found["#000000"]) < min(found["#00ff00"])
    assert max(found["#00ff00"]) < min(found["#0000ff"])


def test_a_wide_formula_shrinks_and_a_bad_one_is_named(app):
    wide = RichText("$$" + "x + " * 12 + "x$$", 30, "#000000")
    assert max(map(max, colours_of(wide).values())) <= 300 and wide.smallest_font_size < 20
    bad = RichText(r"so $\frac{$", 20, "#000000")
    assert bad.height(300) > 0 and r"“\frac{”" in bad.faults[0]


def faults_of(text):
    prose = RichText(text, 20, "#000000")
    prose.height(300)
    return prose.faults


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("xᵢ", "x_i"),
        ("vᵀ", "v^T"),
        ("x₁₀", "x_{10}"),
        ("x⁻¹", "x^{-1}"),
        (r"\bm{x}", r"\mathbf{x}"),
    ],
)
def test_unicode_scripts_are_drawn_as_their_latex_is(app, typed, meant):
    ours, theirs = (RichText(f"${each}$", 30, "#000000") for each in (typed, meant))
    assert colours_of(ours, 60) == colours_of(theirs, 60) and not ours.faults


def test_what_would_be_drawn_wrongly_is_reported(app):
    assert r"command \alpah" in faults_of(r"$\alpah$")[0]
    assert "“中”" in faults_of(r"$\text{中文}$")[0]
    assert "“/etc/a.png”" in faults_of("![](/etc/a.png)")[0]
    assert not faults_of(r"$$\sum_{\substack{n \\ k}} \boldsymbol{α} \\ = 1$$ 中文")


def test_lists_tables_and_italics_are_read():
    first, inner, table = text_blocks("2. *a*\n   - b\n\n| $x$ | y |\n|-|-|\n| 1 | 2 |")
    assert (first.bullet, first.depth, inner.bullet, inner.depth) == ("2.", 1, "•", 2)
    assert first.rows[0][0][0].italic
    cells = [[(cell[0].text, cell[0].bold) for cell in row] for row in table.rows]
    assert cells == [[("x", True), ("y", True)], [("1", False), ("2", False)]]


def test_plain_text_can_leave_out_the_formulas_that_need_latex():
    assert strip_markup(r"$\mathbf{w}$ is $\frac{1}{2}$ {long}", latex="…") == "w is … {long}"
