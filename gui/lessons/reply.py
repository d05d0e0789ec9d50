"""The controls under a lesson's slide: a field in which a student answers its question and gets
feedback, and a slider for a value, such as C, that the slide invites them to vary."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from marginlab.gui.look.widgets import LineEdit, Slider, plain_label, with_tip
from marginlab.gui.panels.quantities import DEGREE, EPSILON, GAMMA, NU, C, SliderQuantity
from marginlab.gui.state.document import Document
from marginlab.gui.tabs.controls import in_row, stack
from marginlab.solver.basics.numbers import show
from marginlab.solver.lessons.feedback import judge_reply
from marginlab.solver.lessons.lesson import Slide
from marginlab.solver.lessons.slide_text import SlideText
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line
from marginlab.solver.study.needs import PLANE, require
from marginlab.solver.text.markup import escape_markdown

from .board import Entry, EntryRole

_PROMPTS = {"number": "Your answer", "open": "In your own words"}


def _decades(low: int, high: int) -> tuple[float, ...]:
    """Round values from 10^low to 10^high."""
    leading = (1, 1.5, 2, 2.5, 3, 4, 5, 7)
    return (*(float(f"{a}e{power}") for power in range(low, high) for a in leading), 10.0**high)


def _largest_weight(scene: Scene) -> float:
    """The larger of |w₁| and |w₂|, so that round values of it make round weights."""
    if not PLANE.is_met(scene):  # the student has opened other data, which has no such line
        return 1.0
    return float(abs(own_line.line_of(scene).weights).max())


def _rescaled(scene: Scene, scale: float) -> Scene:
    require(scene, PLANE)
    k = scale / (_largest_weight(scene) or 1)
    return own_line.with_line(scene, own_line.scaled(own_line.line_of(scene), k))


_RHO = SliderQuantity(
    "ρ", "The least margin", lambda s: s.display.rho, lambda s, v: s.but(rho=v), lambda _: (0, 1)
)
_SCALE = SliderQuantity("scale", "Of your line", _largest_weight, _rescaled, lambda _: (0.1, 10))
SLIDERS: dict[str, tuple[SliderQuantity, Sequence[float]]] = {
    "C": (C, _decades(-2, 2)),
    "gamma": (GAMMA, _decades(-2, 2)),
    "degree": (DEGREE, range(1, 9)),
    "rho": (_RHO, [n / 20 for n in range(21)]),
    "epsilon": (EPSILON, (0, *_decades(-2, 1))),
    "nu": (NU, [n / 20 for n in range(1, 21)]),
    "scale": (_SCALE, _decades(-1, 1)),
}
"""What each slider changes, and its stops. They are round, so that the class can follow by hand."""


class ReplyControls(QWidget):
    replied = Signal()
    finished = Signal()
    """The student wants to see the answer."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.kind, self._slider = "", ""
        self._reply: str | int | None = None
        self._own_words = ""
        """What the student wrote for an open question, to set beside its answer."""
        self.field = with_tip(LineEdit(maxLength=300), "Your answer", "Type it, and press Enter")
        self.check = with_tip(QPushButton(), "Check", "Have your answer judged")
        self.check.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.field.returnPressed.connect(self._check)
        self.check.clicked.connect(self._check)
        self.value, self.slider = plain_label(), Slider("Lesson's slider", "Drag it", 0, 1)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(self._slide)
        sliding = in_row(self.value, self.slider, stretch=(0, 1))
        typing = in_row(self.field, self.check, stretch=(1, 0))
        stack(self, sliding, typing).setContentsMargins(16, 4, 16, 6)
        document.changed.connect(self._show_slider)

    def show_slide(self, slide: Slide, answers: bool) -> None:
        """Show the slide's controls. `answers` says whether it answers the slide before it."""
        self._own_words = self.field.text().strip() if answers and self.kind == "open" else ""
        self.kind = slide.question.kind if slide.question else ""
        self._reply, self._slider = None, slide.slider
        self.field.clear()
        self.field.setPlaceholderText(_PROMPTS.get(self.kind, ""))
        self.check.setText("Compare" if self.kind == "open" else "Check")
        for widget in (self.value, self.slider):
            widget.setVisible(bool(slide.slider))
        self.field.setVisible(self.kind in _PROMPTS)
        self.check.setVisible(self.kind in (*_PROMPTS, "line"))
        self.setVisible(bool(slide.slider) or not self.check.isHidden())
        self._show_slider()

    def remarks(self, text: SlideText) -> Iterator[Entry]:
        """Feedback on the reply. A point or a line is not judged while its question is dimmed."""
        replied = self._reply is not None or self.kind == "point"
        dimmed = self.kind in ("point", "line") and "question" in text.stale
        question = text.question if replied and not dimmed else None
        if question and (feedback := judge_reply(question, self._reply)):
            role = EntryRole.RIGHT if feedback.is_right else EntryRole.WRONG
            lead = "**✓ Right.**" if feedback.is_right else "**✗ Not yet.**"
            yield Entry(role, f"{lead} {feedback.reason}")
        if self._own_words:
            yield Entry(EntryRole.ASIDE, f"You wrote: “{escape_markdown(self._own_words)}”")

    def choose(self, place: int) -> None:
        self._reply = place
        self.replied.emit()

    def _check(self) -> None:
        text = self.field.text().strip()
        if self.kind == "open" or (self.kind == "number" and text == self._reply):
            self.finished.emit()
        elif text or self.kind == "line":
            self._reply = text
            self.field.selectAll()  # so that the next try replaces it
            self.replied.emit()

    def _show_slider(self) -> None:
        if self._slider:
            quantity, stops = SLIDERS[self._slider]
            value = quantity.read(self.document.scene)
            distances = [abs(stop - min(value, stops[-1])) for stop in stops]
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(stops) - 1)
                self.slider.setValue(distances.index(min(distances)))
            self.value.setText(f"{quantity.symbol} = {show(value)}")
            widest = self.value.fontMetrics().horizontalAdvance(f"{quantity.symbol} = 0.0155")
            self.value.setMinimumWidth(widest)

    def _slide(self, stop: int) -> None:
        (quantity, stops), gesture = SLIDERS[self._slider], self.slider.gesture
        label = f"Set {quantity.symbol}"
        self.document.edit(label, lambda scene: quantity.write(scene, stops[stop]), gesture)
