"""The study panel beside the plot, in which the user chooses a tab that explains the SVM, such as
duality or tuning. This file also adds the commands that open each tab."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QScrollArea,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from marginlab.gui.look.icons import icon
from marginlab.gui.look.widgets import DropDown, with_tip
from marginlab.gui.state.commands import Commands
from marginlab.gui.state.workspace import Workspace
from marginlab.solver.scene.class_pair import THE_REST
from marginlab.solver.study.tabs import TABS, resolve_view

from .controls import in_row
from .study_tab import StudyTab
from .study_view import reporting_exceptions


class StudyPanel(QWidget):
    """The study panel: a list to choose a tab from, above the chosen `StudyTab`."""

    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__()
        self._workspace, self._commands = workspace, commands
        self.pages: dict[str, StudyTab] = {}
        self.buttons: dict[str, QToolButton] = {}
        self.chooser = QComboBox()  # tabs in a row would not fit a narrow panel
        self.chooser.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        with_tip(self.chooser, "Study view", "Choose what to study")
        close = QToolButton(autoRaise=True)
        close.setText("✕")
        with_tip(close, "Close", "Close the study view")
        close.clicked.connect(lambda: self.open(None))
        self._stack = QStackedWidget()
        self._top, column = in_row(self.chooser, close, stretch=[1]), QVBoxLayout(self)
        self._top.setSpacing(2)
        column.setContentsMargins(2, 6, 2, 2)
        column.setSpacing(6)
        column.addLayout(self._top)
        tip = "The view shows one two-class problem at a time"
        self.pair_list = DropDown("Pair of classes", tip)
        self._pairs: object = None
        self.pair_list.activated.connect(self._choose_pair)
        self._pair_row = QWidget()
        self._pair_row.setLayout(in_row(" Two of the classes:", self.pair_list, stretch=(0, 1)))
        column.addWidget(self._pair_row)
        column.addWidget(self._stack, 1)
        workspace.document.changed.connect(self._show_pair)
        self.dock = workspace.area.add("study", "Study &View", self)
        self.dock.hide()

        for number, (name, tab) in enumerate(TABS.items(), 1):
            self.chooser.addItem(tab.title)
            key = f"Alt+{number}"
            commands.add(f"tab.{name}", tab.title, partial(self._reopen, name), key, tip=tab.about)
        commands.register("panel.study", self.dock.action, "Ctrl+3")
        self.chooser.currentIndexChanged.connect(self._show_page)

    @property
    def current(self) -> str | None:
        """The name of the open tab, or None while the panel is closed."""
        return None if self.dock.isHidden() else list(TABS)[self.chooser.currentIndex()]

    @property
    def page(self) -> StudyTab | None:
        return self.pages.get(self.current or "")

    @property
    def view(self) -> str | None:
        """The name of the view that the open tab shows. A tab can have several."""
        return self.page.view_name if self.page else None

    def add_button(self, action: QAction, picture: str) -> None:
        """Add a button with this icon, for a command that acts on whichever tab is open."""
        button = self.buttons[picture] = QToolButton(autoRaise=True)
        button.setIcon(icon(picture))
        with_tip(button, action.text().replace("&", ""), action.toolTip())
        button.clicked.connect(action.trigger)
        self._top.insertWidget(self._top.count() - 1, button)

    def open(self, name: str | None, view: str | None = None) -> None:
        """Show one of a tab's views, by default its first; or with None close the panel."""
        if name:
            name, view = resolve_view(name, view)
            self.chooser.setCurrentIndex(list(TABS).index(name))
        self.dock.setVisible(name is not None)
        if name:
            self._show_page()
            self.pages[name].show_view(view)

    def _reopen(self, name: str) -> None:
        """Open a tab as it was left, with the keyboard focus just before its controls."""
        self.chooser.setCurrentIndex(list(TABS).index(name))
        self.dock.show()
        self.chooser.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        with reporting_exceptions():
            self._show_page()

    def _show_page(self) -> None:
        if not (name := self.current):
            return
        if name not in self.pages:
            page = self.pages[name] = StudyTab(self._workspace.document, name)
            page.command_requested.connect(lambda command: self._commands[command].trigger())
            page.view_changed.connect(self._show_pair)
            page.setContentsMargins(4, 0, 4, 4)
            scroller = QScrollArea(widgetResizable=True)
            scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            scroller.setFrameShape(QFrame.Shape.NoFrame)
            scroller.setWidget(page)
            self._stack.addWidget(scroller)
        self._stack.setCurrentIndex(list(self.pages).index(name))
        self._show_pair()

    def _show_pair(self) -> None:
        """With several classes, offer the pairs to a view that shows only one of them."""
        scene, page = self._workspace.document.scene, self.page
        pairs = scene.class_pairs
        wanted = bool(page and len(pairs) > 1 and page.view.shows_one_pair)
        self._pair_row.setVisible(wanted)
        if not wanted:
            return
        if self._pairs != (scene.data.classes, pairs):
            self._pairs = scene.data.classes, pairs
            names = dict[int | None, str](enumerate(scene.data.classes)) | {None: THE_REST}
            self.pair_list.clear()
            for each in pairs:
                plus, minus = names[each.positive], names[each.negative]
                self.pair_list.addItem(f"{plus} (+1) against {minus} (−1)")
        self.pair_list.setCurrentIndex(pairs.index(scene.class_pair))

    def _choose_pair(self, place: int) -> None:
        document = self._workspace.document
        document.edit("Choose the classes", lambda scene: scene.but(shown=scene.class_pairs[place]))

    def sizeHint(self) -> QSize:
        """About a third of a large window."""
        return QSize(max(28 * self.fontMetrics().height(), self.window().width() * 31 // 100), 400)

    def minimumSizeHint(self) -> QSize:
        return QSize(25 * self.fontMetrics().height(), 120)
