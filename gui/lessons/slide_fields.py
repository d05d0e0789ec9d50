"""The input fields of the slide editor: its text, picture, question and other parts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QTabWidget,
    QWidget,
)

from marginlab.gui.look.widgets import with_tip
from marginlab.gui.tabs.controls import in_row
from marginlab.solver import InputError
from marginlab.solver.lessons import lesson
from marginlab.solver.lessons.lesson import AnswerChoice, ExpectedMistake, Question, Slide
from marginlab.solver.lessons.quantities import POINT_QUANTITIES, QUANTITIES
from marginlab.solver.scene.ink import PlotMark
from marginlab.solver.study.tabs import TABS
from marginlab.solver.text.markup import COLOURS

from .reply_controls import SLIDERS

_LINE, _TEXT, _CHECK = "QLineEdit", "QPlainTextEdit", "QCheckBox"
_SAY_TIP = "Markdown: *italic*, **bold**, lists and tables. $x$ is mathematics, {{margin}} a value"
_PICTURES = {"": "The plot", lesson.DICHOTOMIES: "Every dichotomy"}
_PICTURES |= {name: tab.title for name, tab in TABS.items()}
_KINDS = {"": "No question"} | lesson.QUESTION_KINDS
_SLIDERS = {"": "None"} | {name: quantity.symbol for name, (quantity, _) in SLIDERS.items()}
_INSERTABLE = {label: name for name, (label, _) in QUANTITIES.items()}
_INSERTABLE |= {f"{text} of a point": f"{key}[1]" for key, (text, _) in POINT_QUANTITIES.items()}

_Kind = str | Mapping[str, str]
_FieldSpec = tuple[str, str, _Kind, str]
"""A field's name, its label, its kind or its choices, and its tip."""
_PAGES: dict[str, list[_FieldSpec]] = {
    "Text": [
        ("lesson", "&Lesson", _LINE, "The title of the whole lesson"),
        ("title", "&Section", _LINE, "A slide with a title begins a section"),
        ("say", "&Text", _TEXT, _SAY_TIP),
        ("math", "&Formula", _LINE, r"A line of algebra in LaTeX, such as \|\mathbf{w}\|^2"),
        ("label", "La&bel", _LINE, r"A name numbers the formula, and \eqref{name} refers to it"),
        ("boxed", "Bo&xed", _CHECK, "The formula is a result"),
        ("why", "R&eason", _LINE, "Why that line follows"),
        ("numbers", "With &numbers", _LINE, "That line with the scene's values: {{norm}}^2"),
    ],
    "Picture": [
        ("layout", "La&yout", lesson.LAYOUTS, "A slide that has text cannot be a picture alone"),
        ("picture", "&Picture", _PICTURES, "In the plot's place. An open tab keeps its view"),
    ],
    "Task": [
        ("task", "T&ry", _TEXT, "One thing to try"),
        ("goal", "&Done when", _LINE, "A condition, such as margin > 1"),
        ("slider", "Sl&ider", _SLIDERS, "To drag"),
    ],
    "Question": [
        ("kind", "&Kind", _KINDS, "The next slide gives the answer"),
        ("text", "&Question", _LINE, "What to ask"),
        ("printed", "On paper", _LINE, "Other words for it, where nothing can be dragged"),
        ("answer", "&Answer", _LINE, "margin; for a point, alpha > 0; for a line, own_errors == 0"),
        ("hint", "&Hint", _LINE, "For a wrong reply that has no reason of its own"),
    ],
    "More": [
        ("notes", "N&otes", _TEXT, "For the speaker's screen"),
        ("when", "True &when", _LINE, "Otherwise the slide is dimmed: hard and solved"),
        ("assumes", "Section assu&mes", _LINE, "Beside a title: what the section's values need"),
        ("reset", "Restore", _CHECK, "Undo the edits made in this section so far"),
    ],
}
_LISTS: dict[str, list[_FieldSpec]] = {
    "Choice": [
        ("text", "Choice", _LINE, "An answer to offer"),
        ("right", "Right", _LINE, "yes, or a condition"),
        ("why", "Why", _LINE, "For whoever picks it"),
    ],
    "Mistake": [
        ("reply", "Mistake", _LINE, "A wrong reply, such as width"),
        ("why", "Reason", _LINE, "For whoever gives it"),
    ],
    "Mark": [
        ("at", "Mark", _LINE, "At: x[3]"),
        ("label", "Name", _LINE, "Name"),
        ("to", "Arrow", _LINE, "Arrow to"),
        ("radius", "Radius", _LINE, "Radius"),
        ("colour", "Colour", {"": "Black"} | {n: n.capitalize() for n in COLOURS}, "Its colour"),
    ],
}
"""The fields in each row of a list. A row whose first field is empty is left out."""

Field = QLineEdit | QPlainTextEdit | QComboBox | QCheckBox


class SlideFields(QTabWidget):
    """Pages of input fields for one slide. Each field has a name, and its value is text."""

    edited = Signal()
    image_requested = Signal()

    def __init__(self, lesson_title: str, slide: Slide) -> None:
        super().__init__()
        with_tip(self.tabBar(), "Pages", "The parts of a slide")
        self._fields: dict[str, Field] = {}
        self._forms: dict[str, QFormLayout] = {}
        self._rows: dict[str, list[QHBoxLayout]] = {}
        question = slide.question
        given = vars(slide) | {"lesson": lesson_title} | vars(question or slide)
        for title, rows in _PAGES.items():
            page = QWidget()
            form = self._forms[title] = QFormLayout(page)
            for name, label, kind, tip in rows:
                form.addRow(label, self._add_field(name, label, kind, tip, given.get(name, "")))
            self.addTab(page, title)
        self._add_list("Question", "Choice", question.choices if question else ())
        self._add_list("Question", "Mistake", question.mistakes if question else ())
        self._add_list("Picture", "Mark", slide.scene.display.marks)
        self._forms["Text"].insertRow(3, "", self._insert_buttons())
        self.edited.connect(self._show_question_fields)
        self._show_question_fields()

    def _add_field(self, name: str, label: str, kind: _Kind, tip: str, value: str | bool) -> Field:
        field: Field
        if not isinstance(kind, str):
            field = QComboBox()
            for key, text in kind.items():
                field.addItem(text, key)
            field.currentIndexChanged.connect(self.edited)
        elif kind == _CHECK:
            field = QCheckBox(tip)
            field.toggled.connect(self.edited)
        else:
            field = QLineEdit() if kind == _LINE else QPlainTextEdit(tabChangesFocus=True)
            field.setPlaceholderText(tip)
            field.textChanged.connect(self.edited)
        _set_text(field, "yes" if value is True else value or "")
        with_tip(field, label.replace("&", ""), tip)
        self._fields[name] = field
        return field

    def _add_list(self, page: str, name: str, items: Sequence[object]) -> None:
        self._rows[name] = [QHBoxLayout() for _ in range(max(lesson.MAX_CHOICES, len(items)))]
        for place, row in enumerate(self._rows[name]):
            for part, label, kind, tip in _LISTS[name]:
                value = getattr(items[place], part) if place < len(items) else ""
                value = "yes" if (part, value) == ("right", "True") else value
                key, label = f"{name} {part} {place}", f"{label} {place + 1}"
                row.addWidget(self._add_field(key, label, kind, tip, value))
            self._forms[page].addRow(f"{name} {place + 1}", row)

    def _insert_buttons(self) -> QHBoxLayout:
        value = QPushButton("Insert a &Value", autoDefault=False)
        with_tip(value, "Insert a value", "A number that follows the scene when it is edited")
        value.setMenu(menu := QMenu(value))
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for label, name in _INSERTABLE.items():
            menu.addAction(label, partial(self.insert_text, f"{{{{{name}}}}}"))
        image = QPushButton("Insert an Ima&ge…", autoDefault=False)
        with_tip(image, "Insert an image", "The image is stored in the lesson")
        image.clicked.connect(self.image_requested)
        return in_row(value, image)

    def insert_text(self, markdown: str) -> None:
        text = self._fields["say"]
        assert isinstance(text, QPlainTextEdit)
        text.insertPlainText(markdown)
        text.setFocus()

    def _show_question_fields(self) -> None:
        form, kind = self._forms["Question"], self.texts()["kind"]
        form.setRowVisible(self._fields["answer"], kind in lesson.KINDS_WITH_ANSWER)
        form.setRowVisible(self._fields["hint"], kind != "open")
        for name, kinds in (("Choice", ("choice",)), ("Mistake", lesson.KINDS_WITH_ANSWER)):
            for row in self._rows[name]:
                form.setRowVisible(row, kind in kinds)

    def focus_first_field(self) -> None:
        title = self._fields["title"]
        assert isinstance(title, QLineEdit)
        title.selectAll()
        (title if title.text() else self._fields["say"]).setFocus()

    def texts(self) -> dict[str, str]:
        """The text in each field, by its name."""
        return {name: _text_of(field).strip() for name, field in self._fields.items()}

    def set_texts(self, texts: Mapping[str, str]) -> None:
        for name, field in self._fields.items():
            _set_text(field, texts.get(name, ""))

    def read_slide(self, slide: Slide) -> tuple[str, Slide]:
        """Returns the lesson's title, and this slide with what was typed. Raises if not valid."""
        texts = self.texts()
        own: dict[str, Any] = {name: texts[name] for name in vars(slide) if name in texts}
        own |= {name: bool(texts[name]) for name in ("reset", "boxed")}
        marks = tuple(PlotMark(*row) for row in self._read_list(texts, "Mark"))
        if marks != slide.scene.display.marks:
            own["scene"] = slide.scene.but(marks=marks)
        return texts["lesson"], replace(slide, **own, question=self._read_question(texts))

    def _read_list(self, texts: Mapping[str, str], name: str) -> list[list[str]]:
        places = range(len(self._rows[name]))
        rows = ([texts[f"{name} {part} {n}"] for part, *_ in _LISTS[name]] for n in places)
        return [row for row in rows if row[0]]

    def _read_question(self, texts: Mapping[str, str]) -> Question | None:
        kind, text = texts["kind"], texts["text"]
        if not kind:
            if text:
                raise InputError("Choose the question's kind, or delete its text.")
            return None
        own: dict[str, Any] = {"hint": texts["hint"], "printed": texts["printed"]}
        if kind == "choice":
            own["choices"] = tuple(
                AnswerChoice(offer, {"yes": "True", "no": ""}.get(right.lower(), right), why)
                for offer, right, why in self._read_list(texts, "Choice")
            )
        elif kind in lesson.KINDS_WITH_ANSWER:
            own["answer"] = texts["answer"]
            rows = self._read_list(texts, "Mistake")
            own["mistakes"] = tuple(ExpectedMistake(*row) for row in rows)
        return Question(kind, text, **own)


def _text_of(field: Field) -> str:
    if isinstance(field, QCheckBox):
        return "yes" if field.isChecked() else ""
    if isinstance(field, QComboBox):
        return str(field.currentData())
    return field.text() if isinstance(field, QLineEdit) else field.toPlainText()


def _set_text(field: Field, text: str) -> None:
    if isinstance(field, QCheckBox):
        field.setChecked(bool(text))
    elif isinstance(field, QComboBox):
        if field.findData(text) < 0:  # such as one view of a tab
            field.addItem(text, text)
        field.setCurrentIndex(field.findData(text))
    elif isinstance(field, QLineEdit):
        field.setText(text)
        field.setCursorPosition(0)
    else:
        field.setPlainText(text)
