"""A worksheet as Moodle XML: a category that holds one embedded-answers (cloze) question for each
variant. Every number has its own box, and the worked solution is the general feedback."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from html import escape
from xml.etree import ElementTree as xml

from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.exact.printable import PrintableNumber
from marginlab.solver.working.notation import Paragraph, WorkedLine, indexed, paragraph
from marginlab.solver.working.problem_steps import points_table
from marginlab.solver.working.worked_solution import worked_solution

from .worksheets import Exercise, exercise_statement

_INSTRUCTION = "Give each answer as a decimal, with at least two significant digits."


def moodle_xml(exercises: Sequence[Exercise], category: str) -> bytes:
    quiz, total = xml.Element("quiz"), len(exercises)
    heading = xml.SubElement(quiz, "question", type="category")
    _add_text_element(heading, "category", f"$course$/top/{category}")
    for number, exercise in enumerate(exercises, 1):
        with progress_stage(f"Writing question {number:,} of {total:,}", number, total):
            _add_question(quiz, exercise)
    xml.indent(quiz)
    return bytes(xml.tostring(quiz, "UTF-8", xml_declaration=True))


def _add_question(quiz: xml.Element, exercise: Exercise) -> None:
    question, problem = xml.SubElement(quiz, "question", type="cloze"), exercise.problem
    _add_text_element(question, "name", escape(f"{exercise.title}, ID {exercise.student.id}"))
    text = _html([exercise_statement(problem), points_table(problem), paragraph(_INSTRUCTION)])
    for name, value in _named_answers(exercise):
        text += _html([paragraph(f"${name}$ = ")], _answer_box(value))
    _add_text_element(question, "questiontext", text, format="html")
    steps = enumerate(worked_solution(exercise.optimum).steps, 1)
    feedback = (f"<h5>{number}. {step.title}</h5>{_html(step.lines)}" for number, step in steps)
    _add_text_element(question, "generalfeedback", "".join(feedback), format="html")


def _named_answers(exercise: Exercise) -> list[tuple[str, PrintableNumber]]:
    answer = exercise.answer
    return [
        *((indexed("w", j), value) for j, value in enumerate(answer.w or ())),
        ("b", answer.b),
        *((indexed("α", n), value) for n, value in enumerate(answer.alpha)),
        *((indexed("α", n) + "*", value) for n, value in enumerate(answer.alpha_star)),
        *([("1/‖w‖", answer.margin)] if answer.margin else []),
    ]


def _answer_box(value: PrintableNumber) -> str:
    """A numerical answer worth one mark. Its tolerance is half a unit in the second digit."""
    number = Decimal(f"{value.number:.12g}")
    tolerance = Decimal(5).scaleb(number.adjusted() - 2) if number else Decimal(0)
    return f"{{1:NUMERICAL:={number:f}:{tolerance:f}}}"


def _html(lines: Iterable[WorkedLine], ending: str = "") -> str:
    r"""Paragraphs, with mathematics between \( \) or \[ \] for Moodle's MathJax filter."""
    html = ""
    for line in lines:
        inline = re.sub(r"\$(.*?)\$", r"\\(\1\\)", line.latex)
        text = inline if isinstance(line, Paragraph) else rf"\[{line.latex}\]"
        html += f"<p>{escape(text, quote=False)}{ending}</p>"
    return html


def _add_text_element(parent: xml.Element, tag: str, text: str, format: str | None = None) -> None:
    element = xml.SubElement(parent, tag, {"format": format} if format else {})
    xml.SubElement(element, "text").text = text
