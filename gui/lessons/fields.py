"""The editor's fields: every part of a beat, on a few pages."""

from collections.abc import Mapping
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

from marginlab.gui.look.widgets import described
from marginlab.gui.state.commands import add_item
from marginlab.solver import InputError
from marginlab.solver.lessons.lesson import KINDS, LABELLINGS, MAX_CHOICES, Beat, Choice, Question
from marginlab.solver.lessons.quantities import OF_POINT, QUANTITIES
from marginlab.solver.lessons.stage import SLIDERS
from marginlab.solver.study.tabs import TABS

_LINE, _TEXT = "line", "text"
_MARKUP = "$x$ is mathematics, **this** is bold, and {{margin}} is a number from the scene"
_PICTURES = {"": "The plot", LABELLINGS: "Every labelling"} | {n: t.title for n, t in TABS.items()}
_VALUES = {each.label: name for name, each in QUANTITIES.items()}
_VALUES |= {f"{each.label} of a point": f"{name}[1]" for name, each in OF_POINT.items()}

_PAGES: dict[str, list[tuple[str, str, str | Mapping[str, str], str]]] = {
    "Words": [
        ("lesson", "&Lesson", _LINE, "The title of the whole lesson"),
        ("title", "&Step", _LINE, "A beat with a title begins a step"),
        ("say", "&Text", _TEXT, f"About 30 words. {_MARKUP}"),
        ("math", "&Formula", _LINE, r"A line of algebra in LaTeX, such as \frac{1}{2} \|w\|^2"),
        ("why", "R&eason", _LINE, "Why that line follows"),
        ("numbers", "With &numbers", _LINE, "That line with the scene's values: {{norm}}^2"),
    ],
    "Task": [
        ("task", "T&ry", _TEXT, "One thing to try"),
        ("goal", "&Done when", _LINE, "A condition, such as margin > 1"),
        ("slider", "Sl&ider", {"": "None"} | {n: s.label for n, s in SLIDERS.items()}, "To drag"),
    ],
    "Question": [
        ("kind", "&Kind", {"": "No question"} | KINDS, "The next beat gives the answer"),
        ("text", "&Question", _LINE, "What to ask"),
        ("answer", "&Answer", _LINE, "margin; for a point, alpha > 0; for a line, own_errors == 0"),
        ("hint", "&Hint", _LINE, "For whoever gets it wrong"),
    ],
    "More": [
        ("notes", "N&otes", _TEXT, "For the speaker's screen"),
        ("when", "True &when", _LINE, "Otherwise the beat is withdrawn: hard and solved"),
        ("assumes", "Step assu&mes", _LINE, "Beside a title: what all the step's numbers need"),
        ("picture", "&Picture", _PICTURES, "In the plot's place. An open tab keeps its view"),
    ],
}
"""Each field's name, its label, its kind or its choices, and its tip."""
_ASKED = ("kind", "text", "answer", "hint")
_CHOICE = {
    "text": ("Choice", "An answer to offer"),
    "right": ("Right", "yes, or a condition"),
    "why": ("Why", "For whoever picks it"),
}

Field = QLineEdit | QPlainTextEdit | QComboBox


class Fields(QTabWidget):
    edited = Signal()

    def __init__(self, lesson_title: str, beat: Beat) -> None:
        super().__init__()
        described(self.tabBar(), "Pages", "The parts of a beat")
        self._fields: dict[str, Field] = {}
        self._forms: dict[str, QFormLayout] = {}
        given = vars(beat) | {"lesson": lesson_title} | vars(beat.question or beat)
        for title, rows in _PAGES.items():
            page = QWidget()
            form = self._forms[title] = QFormLayout(page)
            for name, label, kind, tip in rows:
                form.addRow(label, self._add(name, label, kind, tip, given.get(name, "")))
            self.addTab(page, title)
        choices = beat.question.choices if beat.question else ()
        self._choices = [self._add_choice(n, choices[n : n + 1]) for n in range(MAX_CHOICES)]
        self._forms["Words"].insertRow(3, "", self._values_button())
        self._reset = QCheckBox("Undo the edits made in this step so far")
        self._reset.setChecked(beat.reset)
        described(self._reset, "Undo the edits", "Otherwise they are carried into this beat")
        self._forms["More"].addRow("", self._reset)
        self.edited.connect(self._show_what_is_needed)
        self._show_what_is_needed()

    def _add(
        self, name: str, label: str, kind: str | Mapping[str, str], tip: str, value: str
    ) -> Field:
        field: Field
        if not isinstance(kind, str):
            field = QComboBox()
            for key, text in ({value: value} | dict(kind) if value not in kind else kind).items():
                field.addItem(text, key)
            field.setCurrentIndex(field.findData(value))
            field.currentIndexChanged.connect(self.edited)
        else:
            field = (
                QLineEdit(value) if kind == _LINE else QPlainTextEdit(value, tabChangesFocus=True)
            )
            field.setPlaceholderText(tip)
            field.textChanged.connect(self.edited)
            if isinstance(field, QLineEdit):
                field.setCursorPosition(0)
        described(field, label.replace("&", ""), tip)
        self._fields[name] = field
        return field

    def _add_choice(self, place: int, given: tuple[Choice, ...]) -> QHBoxLayout:
        row = QHBoxLayout()
        for part, (label, tip) in _CHOICE.items():
            value = getattr(given[0], part) if given else ""
            value = "yes" if (part, value) == ("right", "True") else value
            field = self._add(f"{part} {place}", f"{label} {place + 1}", _LINE, tip, value)
            row.addWidget(field, 2 if part == "right" else 3)
        self._forms["Question"].addRow(chr(ord("A") + place), row)
        return row

    def _values_button(self) -> QPushButton:
        button, text = QPushButton("Insert a &Value", autoDefault=False), self._fields["say"]
        assert isinstance(text, QPlainTextEdit)
        described(button, "Insert a value", "A number that stays true when the scene is edited")
        button.setMenu(menu := QMenu(button))
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for label, name in _VALUES.items():
            add_item(menu, label, partial(text.insertPlainText, f"{{{{{name}}}}}"))
        menu.triggered.connect(lambda: text.setFocus())
        return button

    def _show_what_is_needed(self) -> None:
        form, kind = self._forms["Question"], self.entries()["kind"]
        form.setRowVisible(self._fields["answer"], kind in ("number", "point", "line"))
        form.setRowVisible(self._fields["hint"], kind != "open")
        for row in self._choices:
            form.setRowVisible(row, kind == "choice")

    def begin(self) -> None:
        """With the keyboard where the typing starts."""
        title = self._fields["title"]
        assert isinstance(title, QLineEdit)
        title.selectAll()
        (title if title.text() else self._fields["say"]).setFocus()

    def entries(self) -> dict[str, str]:
        texts = {name: _text_of(field).strip() for name, field in self._fields.items()}
        return texts | {"reset": "yes" * self._reset.isChecked()}

    def fill(self, entries: Mapping[str, str]) -> None:
        """Put back what `entries` returned."""
        self._reset.setChecked(bool(entries.get("reset")))
        for name, field in self._fields.items():
            text = entries.get(name, "")
            if isinstance(field, QComboBox):
                field.setCurrentIndex(max(0, field.findData(text)))
            elif isinstance(field, QLineEdit):
                field.setText(text)
            else:
                field.setPlainText(text)

    def read(self, beat: Beat) -> tuple[str, Beat]:
        """The lesson's title, and this beat with what was typed."""
        entries = self.entries()
        own: dict[str, Any] = {name: entries[name] for name in vars(beat) if name in entries}
        own |= {"reset": bool(entries["reset"]), "question": _question(entries)}
        return entries["lesson"], replace(beat, **own)


def _text_of(field: Field) -> str:
    if isinstance(field, QComboBox):
        return str(field.currentData())
    return field.text() if isinstance(field, QLineEdit) else field.toPlainText()


def _question(entries: Mapping[str, str]) -> Question | None:
    kind, text, answer, hint = (entries[name] for name in _ASKED)
    if not kind:
        if text:
            raise InputError("Choose the question's kind, or delete its text.")
        return None
    rows = ([entries[f"{part} {n}"] for part in _CHOICE] for n in range(MAX_CHOICES))
    choices = tuple(
        Choice(offer, {"yes": "True", "no": ""}.get(right.lower(), right), why)
        for offer, right, why in rows
        if offer and kind == "choice"
    )
    return Question(kind, text, answer * (kind not in ("choice", "open")), hint, choices)
