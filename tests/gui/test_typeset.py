import pytest

from marginlab.gui.look.typeset import formula_svg


@pytest.mark.parametrize("command", ["text", "textbf", "mbox", "mathrm", "operatorname"])
@pytest.mark.parametrize(("text", "glyphs"), [("a<b", 3), (r"a\&b", 3), ("<b>a</b>", 8)])
def test_every_sign_in_text_is_drawn(command, text, glyphs):
    assert formula_svg(rf"\{command}{{{text}}}", "black").count(b"<path") == glyphs


def test_text_with_spaces_in_cases():
    cases = r"\begin{cases} 1 & \text{if a<b} \\ 0 & a>b \end{cases}"
    assert formula_svg(cases, "black").count(b"<path") >= 11
