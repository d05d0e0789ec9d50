"""Gives every built-in lesson on a projector: each slide, question and task, interrupted."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from marginlab.gui.layers.own_boundary import YourLine
from marginlab.gui.lessons.library import BUILT_IN_LESSONS
from marginlab.gui.lessons.text_column import ItemRole
from marginlab.solver.lessons.lesson import PLACEHOLDER
from marginlab.solver.lessons.slide_text import has_same_values
from marginlab.solver.study.own_line import current_line
from marginlab.solver.text.markup import strip_markup
from tests.claims import agrees, judge, read, words_of
from tests.gui.lessons.writing import board
from tests.gui.plot_text import drawing
from tests.texts import all_spans
from tests.truth import Truth

ANSWERS = {
    "classifies every point correctly": [(0, 2.2), (2, -0.2)],
    "as large as you can": [(0.25, 2), (1.75, 0)],
    "How far is point 9": "1.8",
    "We halve both": "Every mₙ is halved",
    "smallest possible w₁": "1",
    "largest possible w₂": "-1",
    "Take the shortest w": "1, -1, -1",
    "geometric margin of this hyperplane": "0.707",
    "could be deleted": (4, 2),
    "What is p₂": "-1, -2, -2",
    "labelled in 16 ways": "14",
    "Take R = 1": "13",
    "A feasible α has D = 3": "It is between",
    "must be zero": (5, 4),
    "What is w?": "0.5, 0.5",
    "What is b?": "-2",
    "What is its slack": "1.5",
    "We lower C": "It grows",
    "what is α₄": "0.25",
    "the smallest C": "1",
    "tells the two classes apart": "x₁x₂",
    "What is K(x₁, x₂)": "1",
    "at the new point": "-0.5",
    "a larger γ do": "It becomes narrower",
    "the double sum": "-8",
    "We raise γ to 50": "The training error falls",
    "Which feature will": "Salary",
    "always predicts": "90",
    "What is the AUC": "0.667",
    "for 10 classes": "45",
    "what are its ξ": "0, 0.75",
    "We make ε smaller": "It grows",
    "largest feasible ν": "0.4",
    "after its update": "1, 2, 0",
    "after the second step": "0.38, 0.76",
    "Which algorithms add": "Only SGD",
    "after step 2": "2, 4, 2",
    "the new α₁": "0.25",
}
"""Worked by hand. A line is two places on it, and a point comes with a wrong one."""

DRAGS = {
    "point 6 towards the other class": (6, (0.85, 1.2)),
    "point 3 into the margin": (3, (1.3, 1.1)),
    "point 6 into the other hull": (6, (1.8, 1.6)),
    "point 6 to the left": (6, (0.1, 0.9)),
    "Drag it into the margin": (3, (2.4, 1.6)),
    "until it is bounded": (1, (0.3, -1)),
    "point 1 outwards": (1, (-1.4, -0.1)),
    "point 4 upwards": (4, (3, 4.9)),
    "out of the triangle": (4, (2, 1.5)),
    "a little to the left": (4, (-0.3, 0)),
}

MOST_WORDS, LEAST_TYPE = 34, 26


def entry_for(table, text):
    (found,) = (value for phrase, value in table.items() if phrase in text)
    return found


class Lecturer:
    def __init__(self, user):
        self.user, self.player, self.panel = user, user.window.lessons, user.window.lessons.panel

    @property
    def text(self):
        return self.player.live_text.texts[-1]

    def point(self, number):
        return self.user.plot.frame().places[number - 1]

    def check_words(self):
        live_text = self.player.live_text
        judge(live_text.slides, live_text.texts, Truth(self.user.document.scene))
        numbers = self.player.lesson.equation_numbers
        said = re.sub(r"\\eqref\{(.*?)\}", lambda found: f"({numbers[found[1]]})", self.text.say)
        assert strip_markup(said) in board(self.user)

    def paint(self):
        """Painting is most of the cost. So it is done for each state, and not for each event."""
        self.user.window.setUpdatesEnabled(True)
        self.user.settle()
        self.user.window.setUpdatesEnabled(False)

    def check_look(self):
        self.paint()
        text, plot, cards = self.text, self.user.plot, self.panel.text_view.column.positions
        assert not text.stale and not self.panel.text_view.column.errors
        texts = [each for name, each in words_of(text).items() if name != "numbers"]
        spoken = "".join(p.text if p.kind == "words" else "x" for p in all_spans(" ".join(texts)))
        assert len(spoken.split()) <= MOST_WORDS, spoken
        own = [(card, box) for card, box in cards if not card.item.is_past]
        assert min(card.rich_text.smallest_font_size for card, _ in own) >= LEAST_TYPE, board(
            self.user
        )
        assert all(
            box.top() >= -self.panel.text_view.y() for _, box in own[1:]
        )  # none is scrolled off
        if not self.player.slide.picture and self.player.slide.layout != "text":
            pixels, box = plot.mapping().to_pixels(plot.frame().places), plot.mapping().rect
            assert plot.mapping().in_view(pixels).all() and box.width() > 560
            assert len(pixels) < 4 or max(np.ptp(pixels, axis=0) / box.size().toTuple()) > 0.5

    def numbers_in_view(self):
        """Those that the picture states, as in “ξ = 1.5” or “0.7071”: not its ticks and names."""
        if self.player.slide.picture:
            parts = self.player.picture_stack.currentWidget().findChildren(QWidget)
            texts = [part.accessibleDescription() for part in parts if part.isVisible()]
        else:
            svg = ElementTree.fromstring(drawing(self.user))
            texts = [node.text or "" for node in svg.findall(".//{*}text")]
        stated = re.findall(r"= (−?[\d.]+)|(−?\d+\.\d{3,})", " ".join(texts))
        return [first or second for first, second in stated]

    def ask(self):
        question, user, field = self.text.question, self.user, self.panel.reply.field
        lesson, index = self.player.current_lesson, self.player.index
        assert lesson.is_answer(index + 1)
        for text in words_of(lesson.slides[index + 1]).values():
            assert not text or strip_markup(PLACEHOLDER.sub("…", text)) not in board(user).split(
                "\n"
            )
        if question.kind == "open":
            user.fill(field, "Because <b>$x$")
            assert "You wrote: “Because <b>$x$”" in board(user)
            user.keys("PgUp")
            return
        wrong, right = getattr(self, f"replies_to_{question.kind}")(
            entry_for(ANSWERS, strip_markup(question.text))
        )
        wrong()
        assert re.search(r"✗ Not yet\. \S", board(user)), "It must say why."
        right()
        assert "✓ Right." in board(user), board(user)

    def replies_to_number(self, answer):
        given = re.search(r"α = (\(.*\))", board(self.user))  # to work the answer out from
        for value in set(read(f"({answer})")) - set(read(given[1]) if given else ()):
            assert not any(agrees(seen, value) for seen in self.numbers_in_view())
        field, off = self.panel.reply.field, re.sub(r"\d+", "77", answer, count=1)
        return (lambda text=text: self.user.fill(field, text) for text in (off, answer))

    def replies_to_choice(self, answer):
        options = [each for each in self.panel.text_view.choice_buttons if each.isVisible()]
        (right,) = (each for each in options if each.accessibleName()[2:].startswith(answer))
        wrong = next(each for each in options if each is not right)
        return (lambda each=each: self.user.click(each) for each in (wrong, right))

    def replies_to_point(self, answer):
        frame = self.user.document.frame()
        assert not (len(frame.selection) or frame.shows("rings") or frame.scene.display.overlays)
        return (lambda n=n: self.user.click(self.point(n)) for n in answer[::-1])

    def replies_to_line(self, places):
        user, plot, check = self.user, self.user.plot, self.panel.reply.check_button
        assert user.document.frame().optimum is None
        layer = next(layer for layer in plot.layers if isinstance(layer, YourLine))

        def place():
            for target in np.array(places):
                knobs = layer.knobs(
                    current_line(user.document.scene), plot.frame().X, plot.mapping()
                )
                user.drag(knobs[np.hypot(*(knobs - target).T).argmin()], target, steps=12)

        return lambda: user.click(check), place

    def lines(self):
        """The lesson's own text on the board."""
        remarks = (ItemRole.RIGHT, ItemRole.WRONG, ItemRole.ASIDE)
        return [
            card.item
            for card, _ in self.panel.text_view.column.positions
            if card.item.role not in remarks
        ]

    def interrupt(self):
        """Drags a point, finds that no line was lost, and undoes the drag."""
        user, before, slide = self.user, self.lines(), self.player.slide
        scene, selection = user.document.scene, user.document.selection
        if slide.picture or slide.layout == "text" or len(scene.data.features) != 2:
            user.document.edit("Move", lambda scene: scene.but(X=1.1 * scene.data.X))
            user.settle()
        else:
            start = user.pixel(self.point(1))
            user.drag(start, start + QPoint(25, 15), steps=1)
        self.paint()
        after = self.lines()
        assert [entry.role for entry in after] == [entry.role for entry in before]
        for old, new in zip(before, after, strict=True):
            assert new.text.count("?") == old.text.count("?"), new.text  # no value went missing
        if user.document.scene is not scene:
            user.menu("edit.undo")  # Ctrl+Z would go to the field for the reply
        user.document.select(selection)
        user.settle()

    def turn(self):
        """With →. If the lesson changes the scene, no earlier line may take the new values."""
        lesson, index, before = (
            self.player.current_lesson,
            self.player.index,
            self.player.live_text.texts,
        )
        self.user.keys("Right")
        if index + 1 in lesson.section_at(index):
            kept = self.player.live_text.texts[:-1]
            assert len(kept) == len(before)
            if not has_same_values(*lesson.slides[index : index + 2]):
                assert list(map(words_of, kept)) == list(map(words_of, before))

    def attempt(self):
        user, task, slider = self.user, strip_markup(self.text.task), self.panel.reply.slider
        assert not self.text.is_done and "Try." in board(user)
        if self.player.slide.slider:
            user.focus(slider)
            for _ in range(slider.maximum()):
                user.keys("Down" if re.search("Lower|Rescale", task) else "Up")
                self.check_words()
                if self.text.is_done:
                    break
        elif deleted := re.match(r"Select point (\d), and press Delete", task):
            user.click(self.point(int(deleted[1])))
            user.keys("Del")
        else:
            number, to = entry_for(DRAGS, task)
            user.drag(self.point(number), to)
        assert self.text.is_done and "✓ Done." in board(user), task


@pytest.mark.parametrize("name", BUILT_IN_LESSONS)
def test_a_built_in_lesson_is_true_legible_and_asks_before_it_answers(user, name):
    user.menu("Lessons", "Smooth Motion")
    user.menu("Lessons", BUILT_IN_LESSONS[name].replace("&", ""))
    user.keys("F5")
    user.window.resize(1366, 768)
    user.settle()
    assert user.window.presenting.is_active and user.window.size().toTuple() == (1366, 768)
    lecturer, player = Lecturer(user), user.window.lessons
    for index, slide in enumerate(player.lesson.slides):
        assert player.index == index
        print(player.panel.slide_button.text())
        lecturer.check_look()
        lecturer.check_words()
        if slide.question:
            lecturer.ask()
        if slide.task:
            lecturer.attempt()
        if slide.question or slide.task:
            lecturer.paint()
            lecturer.check_words()
        lecturer.interrupt()
        lecturer.turn()
    user.window.presenting.leave()
