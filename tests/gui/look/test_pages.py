import re

from PySide6.QtCore import QSizeF

from marginlab.gui.files.homework_pdf import printout_pdf
from marginlab.gui.look.pages import PAGE_BREAK, Gap, KeepTogether, pdf_bytes
from marginlab.solver.homework.printouts import Printout
from marginlab.solver.working.notation import paragraph


class Box:
    def __init__(self, size):
        self.size = size

    def height(self, width):
        return self.size

    def paint(self, painter, box):
        self.seen = painter.transform().mapRect(box)


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf))


def test_blocks_flow_and_a_heading_stays_with_its_text(qapp):
    first, heading, text = Box(800), Box(30), Box(300)
    assert pages(pdf_bytes([first, Gap(20), KeepTogether(heading, text)], "Title")) == 2
    assert heading.seen.top() == first.seen.top()
    assert text.seen.top() == heading.seen.bottom()


def test_breaks_leave_no_empty_page(qapp):
    blocks = [PAGE_BREAK, Box(10), PAGE_BREAK, PAGE_BREAK, Box(10), PAGE_BREAK]
    assert pages(pdf_bytes(blocks, "Title")) == 2


def test_a_last_paragraph_is_printed_however_it_ends(qapp):
    sections = [[paragraph(text)] for text in ("Find b.", "What is b?", "求 b。")]
    assert pages(printout_pdf(Printout("Title", sections))) == 3


def test_a_slide_is_filled_and_a_taller_block_is_shrunk(qapp):
    fits, tall = Box(720), Box(1440)
    pdf = pdf_bytes([fits, tall], "Title", QSizeF(1280, 720))
    assert pages(pdf) == 2 and b"/MediaBox [0 0 960.000000 540.000000]" in pdf
    assert fits.seen.topLeft().isNull() and tall.seen.height() == fits.seen.height()
