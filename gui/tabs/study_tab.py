"""One tab of the study panel, such as duality or tuning. It has a button for each of its views
(pages of tables and charts that explain the SVM), and shows the chosen one."""

from importlib import import_module

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QCheckBox, QWidget

from marginlab.gui.look.widgets import SegmentedButtons, plain_label
from marginlab.gui.plot.canvas_view import CanvasView
from marginlab.gui.state.document import Document
from marginlab.solver.study.tabs import TABS, resolve_view

from .controls import in_column, note_label
from .result_view import ResultArea
from .study_view import StudyView, reporting_exceptions
from .text_table import TextTable


class StudyTab(StudyView):
    """Shows the chosen view. If that does not apply to the model, or would reveal a solution that
    the user has hidden, it shows the reason instead."""

    view_changed = Signal()

    def __init__(self, document: Document, name: str) -> None:
        super().__init__(document)
        self.name, self.listings = name, TABS[name].views
        self._widgets: dict[str, StudyView] = {}
        """The views that have been built, by their `ViewListing.widget`."""
        groups: dict[str, dict[str, tuple[str, str]]] = {}
        for view, listing in self.listings.items():
            members = groups.setdefault(listing.group or listing.title, {})
            members[view] = listing.title, listing.about
        firsts = {title: next(iter(members)) for title, members in groups.items()}
        texts = {view: (title, self.listings[view].about) for title, view in firsts.items()}
        self.choice = SegmentedButtons(texts)
        """A button for each group, by the name of its first view."""
        self.subchoices = {firsts[t]: SegmentedButtons(g) for t, g in groups.items() if len(g) > 1}
        self._group_leader = {view: firsts[t] for t, members in groups.items() for view in members}
        self.about, self.reason = note_label(), plain_label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._heading = QWidget()
        in_column(self._heading, self.choice, *self.subchoices.values(), self.about)
        self._column = in_column(self, self._heading)
        self._column.addWidget(self.reason, 1)
        self.choice.setVisible(len(groups) > 1)
        for choice in (self.choice, *self.subchoices.values()):
            choice.chosen.connect(self.show_view)
            for button in choice.buttons.values():  # so that a narrow dock cuts no long name
                policy = button.sizePolicy()
                width = button.fontMetrics().horizontalAdvance(button.text())
                policy.setHorizontalStretch(width // 2 + 6)
                button.setSizePolicy(policy)

    @property
    def view(self) -> StudyView:
        """The widget of the chosen view."""
        if self.view_name is None:
            self.show_view(None)
        return self._widgets[self.listings[self.view_name or ""].widget]

    def show_view(self, view: str | None) -> None:
        """Turn to one of the tab's views; for any other name, to the first."""
        _, view = resolve_view(self.name, view)
        listing, first = self.listings[view], self._group_leader[view]
        if listing.widget not in self._widgets:
            self._widgets[listing.widget] = self._build(listing.widget)
        self.view_name = view
        self.choice.show_value(first)
        for name, choice in self.subchoices.items():
            choice.setVisible(name == first)
            if name == first:
                choice.show_value(view)
        self.about.setText(listing.about)
        for other in self._widgets.values():
            if other is not self.view:
                other.hide()
        self.view.listing, self.view.view_name = listing, view
        self.view.refresh_if_shown()
        self.refresh()
        self.view_changed.emit()

    def _build(self, path: str) -> StudyView:
        module, _, kind = path.partition(".")  # imported late, to keep the start quick
        made = StudyView(self.document)  # stays if the view fails to be built, so it fails once
        with reporting_exceptions():
            make: type[StudyView] = getattr(import_module(f".{module}", __package__), kind)
            made = make(self.document)
        made.command_requested.connect(self.command_requested)
        made.hide()
        self._column.addWidget(made, 1)
        return made

    def refresh(self) -> None:
        obstacle = self.view.why_unavailable()
        self.reason.setText(obstacle)
        self.reason.setVisible(bool(obstacle))
        self.view.setVisible(not obstacle)

    def play_animation(self) -> None:
        self.view.play_animation()

    def caption(self) -> str:
        return self.view.caption()

    def show_without_controls(self, view: str | None, also: tuple[type[QWidget], ...] = ()) -> None:
        """Show a view for a lesson: without settings, remarks or widgets of the kinds in `also`."""
        self.show_view(view)
        self._heading.hide()
        for part in self.view.findChildren(QWidget):
            if not part.isWindow() and part.window() is self.window():
                setting = part.parentWidget() is self.view and not _shows_answers(part)
                remark = part.foregroundRole() == QPalette.ColorRole.PlaceholderText
                if setting or remark or isinstance(part, (QCheckBox, *also)):
                    # In a window that is never shown, it stays away whatever the view does.
                    part.setParent(QWidget(self.view, Qt.WindowType.Tool))


def _shows_answers(part: QWidget) -> bool:
    """Whether the widget is, or holds, a result and not only controls."""
    kinds = (ResultArea, CanvasView, TextTable, StudyView)
    return isinstance(part, kinds) or any(part.findChild(kind) for kind in kinds)
