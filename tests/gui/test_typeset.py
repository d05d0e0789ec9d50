import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from ziafont.fontread import FontReader

from marginlab.gui.look.typeset import typeset


@pytest.mark.parametrize("command", ["text", "textbf", "mbox", "mathrm", "operatorname"])
@pytest.mark.parametrize(("text", "glyphs"), [("a<b", 3), (r"a\&b", 3), ("<b>a</b>", 8)])
def test_every_sign_in_text_is_drawn(command, text, glyphs):
    assert typeset(rf"\{command}{{{text}}}", "black").svg.count(b"<path") == glyphs


def test_text_with_spaces_in_cases():
    cases = r"\begin{cases} 1 & \text{if a<b} \\ 0 & a>b \end{cases}"
    assert typeset(cases, "black").svg.count(b"<path") >= 11


def test_formulas_that_are_typeset_in_several_threads_at_once_lose_no_symbol(monkeypatch):
    def seek_and_give_way(file, *place):
        BytesIO.seek(file, *place)
        time.sleep(1e-4)

    # Each thread needs glyphs that nothing has drawn yet, since those are read from the font.
    formulas = ["".join(map(chr, range(first, first + 8))) for first in (0x2250, 0x2270, 0x2290)]
    typeset("x", "black")
    monkeypatch.setattr(FontReader, "seek", seek_and_give_way, raising=False)
    with ThreadPoolExecutor(3) as threads:
        together = list(threads.map(typeset, formulas, ["black"] * 3))
    assert [each.svg.count(b"<path") for each in together] == [8] * 3
