"""The controls under a lesson's slide: a field in which a student answers its question and gets
feedback, and a slider for a value, such as C, that the slide invites them to vary."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from marginlab.gui.look.widgets import LineEdit, Slider, plain_label, with_tip
from marginlab.gui.panels.quantities import DEGREE, EPSILON, GAMMA, NU, C, SliderQuantity
from marginlab.gui.state.document import Document
from marginlab.gui.tabs.controls import in_column, in_row
from marginlab.solver.basics.numbers import show
from marginlab.solver.lessons.feedback import judge_reply
from marginlab.solver.lessons.lesson import Slide
from marginlab.solver.lessons.slide_text import SlideText
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import own_line
from marginlab.solver.study.needs import PLANE, require
from marginlab.solver.text.markup import escape_markdown

from .text_column import ItemRole, TextItem

_PROMPTS = {"number": "Your answer", "open": "In your own words"}


def _round_values(low: int, high: int) -> tuple[float, ...]:
    """Returns 1, 1.5, 2, … times each power of ten, from 10^low to 10^high."""
    leading = (1, 1.5, 2, 2.5, 3, 4, 5, 7)
    return (*(float(f"{a}e{power}") for power in range(low, high) for a in leading), 10.0**high)


def _largest_weight(scene: Scene) -> float:
    """The larger of |w₁| and |w₂|, so that round values of it make round weights."""
    if not PLANE.is_met(scene):  # the student has opened other data, which has no such line
        return 1.0
    return float(abs(own_line.current_line(scene).weights).max())


def _scale_line(scene: Scene, scale: float) -> Scene:
    require(scene, PLANE)
    k = scale / (_largest_weight(scene) or 1)
    return own_line.with_line(scene, own_line.scaled(own_line.current_line(scene), k))


_RHO = SliderQuantity(
    "ρ", "The least margin", lambda s: s.display.rho, lambda s, v: s.but(rho=v), lambda _: (0, 1)
)
_SCALE = SliderQuantity("scale", "Of your line", _largest_weight, _scale_line, lambda _: (0.1, 10))
SLIDERS: dict[str, tuple[SliderQuantity, Sequence[float]]] = {
    "C": (C, _round_values(-2, 2)),
    "gamma": (GAMMA, _round_values(-2, 2)),
    "degree": (DEGREE, range(1, 9)),
    "rho": (_RHO, [n / 20 for n in range(21)]),
    "epsilon": (EPSILON, (0, *_round_values(-2, 1))),
    "nu": (NU, [n / 20 for n in range(1, 21)]),
    "scale": (_SCALE, _round_values(-1, 1)),
}
"""What each slider changes, and its values. They are round, so that students can follow."""


class ReplyControls(QWidget):
    """Shows the controls that the slide needs. `kind` is that of its question, if it has one."""

    replied = Signal()
    answer_requested = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.kind, self._slider_name = "", ""
        self._reply: str | int | None = None
        """What the student typed, or the index of their choice."""
        self._open_reply = ""
        """What the student wrote for an open question, to set beside its answer."""
        self.field = with_tip(LineEdit(maxLength=300), "Your answer", "Type it, and press Enter")
        self.check_button = with_tip(QPushButton(), "Check", "Have your answer judged")
        self.check_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.field.returnPressed.connect(self._submit)
        self.check_button.clicked.connect(self._submit)
        self.value_label, self.slider = plain_label(), Slider("Lesson's slider", "Drag it", 0, 1)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(self._apply_slider)
        sliding = in_row(self.value_label, self.slider, stretch=(0, 1))
        typing = in_row(self.field, self.check_button, stretch=(1, 0))
        in_column(self, sliding, typing).setContentsMargins(16, 4, 16, 6)
        document.changed.connect(self._update_slider)

    def show_slide(self, slide: Slide, is_answer: bool) -> None:
        """Show the slide's controls. `is_answer` is whether it answers the slide before it."""
        self._open_reply = self.field.text().strip() if is_answer and self.kind == "open" else ""
        self.kind = slide.question.kind if slide.question else ""
        self._reply, self._slider_name = None, slide.slider
        self.field.clear()
        self.field.setPlaceholderText(_PROMPTS.get(self.kind, ""))
        self.check_button.setText("Compare" if self.kind == "open" else "Check")
        for widget in (self.value_label, self.slider):
            widget.setVisible(bool(slide.slider))
        self.field.setVisible(self.kind in _PROMPTS)
        self.check_button.setVisible(self.kind in (*_PROMPTS, "line"))
        self.setVisible(bool(slide.slider) or not self.check_button.isHidden())
        self._update_slider()

    def feedback_items(self, text: SlideText) -> Iterator[TextItem]:
        """Feedback on the reply. A point or a line is not judged while its question is dimmed."""
        replied = self._reply is not None or self.kind == "point"
        dimmed = self.kind in ("point", "line") and "question" in text.stale
        question = text.question if replied and not dimmed else None
        if question and (feedback := judge_reply(question, self._reply)):
            role = ItemRole.RIGHT if feedback.is_right else ItemRole.WRONG
            lead = "**✓ Right.**" if feedback.is_right else "**✗ Not yet.**"
            yield TextItem(role, f"{lead} {feedback.reason}")
        if self._open_reply:
            yield TextItem(ItemRole.ASIDE, f"You wrote: “{escape_markdown(self._open_reply)}”")

    def submit_choice(self, index: int) -> None:
        self._reply = index
        self.replied.emit()

    def _submit(self) -> None:
        text = self.field.text().strip()
        if self.kind == "open" or (self.kind == "number" and text == self._reply):
            self.answer_requested.emit()
        elif text or self.kind == "line":
            self._reply = text
            self.field.selectAll()  # so that the next try replaces it
            self.replied.emit()

    def _update_slider(self) -> None:
        if self._slider_name:
            quantity, stops = SLIDERS[self._slider_name]
            value = quantity.read(self.document.scene)
            distances = [abs(stop - min(value, stops[-1])) for stop in stops]
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(len(stops) - 1)
                self.slider.setValue(distances.index(min(distances)))
            self.value_label.setText(f"{quantity.symbol} = {show(value)}")
            widest = self.value_label.fontMetrics().horizontalAdvance(f"{quantity.symbol} = 0.0155")
            self.value_label.setMinimumWidth(widest)

    def _apply_slider(self, stop: int) -> None:
        (quantity, stops), gesture = SLIDERS[self._slider_name], self.slider.gesture
        label = f"Set {quantity.symbol}"
        self.document.edit(label, lambda scene: quantity.write(scene, stops[stop]), gesture)
