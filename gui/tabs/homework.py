"""The Homework tab: the working, a check of one's own answer, and exercises for practice."""

from marginlab.gui.state.document import Document

from .own_answer import Check
from .practice import Practice
from .tab import Views
from .working import WorkingView


class Page(Views):
    def __init__(self, document: Document) -> None:
        views = {
            "working": (WorkingView, "Working", "The solution for these points, a step at a time"),
            "check": (
                Check,
                "Check my answer",
                "Type α, the line or the margin, to have it judged",
            ),
            "practice": (Practice, "Practice", "A new exercise, with its answer hidden"),
        }
        super().__init__(document, views)
