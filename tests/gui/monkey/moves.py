"""The monkey's moves, and how often it makes each."""

from operator import is_not
from types import MethodType

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from marginlab.gui.lessons.library import BUILT_IN_LESSONS
from marginlab.gui.look.gallery import Gallery
from marginlab.solver import Kernel
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from marginlab.solver.study.tabs import TABS
from tests.gui.files import dialogs
from tests.gui.monkey import errands
from tests.gui.monkey.checks import check
from tests.gui.monkey.hands import TYPED, Hands
from tests.gui.plot.seeing import deep
from tests.gui.tabs.reading import VIEWS
from tests.gui.user import LEFT, MIDDLE, RIGHT

EDITING = [*"PNVVVBHGFJ", "Shift+J", "Del", "Esc", "Left", "Up", "Shift+Right", "Ctrl+A", "Ctrl+R"]
TEACHING = [*"KKXXEQODIVVV", "Shift+K", "Shift+X", "Shift+X", "Space", "Space"]
CLASSES = [*"CCT", "Shift+T", "Shift+C"]
VIEWING = [*"1234567890000RSL", "Ctrl+0", "Ctrl+0", "Ctrl+-", "Ctrl+=", "Ctrl+/", "Alt+Left"]
PANELS = [*(f"Alt+{n}" for n in range(1, 10)), "Ctrl+3", "Ctrl+3", "Ctrl+2", "Ctrl+1", "F5"]
SOUGHT = ["overlays", "study", "rbf", "zoom", "select", "rings", "teach", "sort", "theme", "zzz"]
PLAYING = [*["PgDown"] * 8, "PgUp", "Space", "A", "W", "Shift+PgDown", "Shift+PgUp", "Ctrl+Shift+R"]
COMMANDS = [
    "overlay.* own_line.*",
    "points.* select.*",
    "data.rename examples.size",
    "clipboard.table clipboard.paste clipboard.chart",
    "sort.* zoom.*",
]
LESSON_ITEMS = ["Smooth Motion", "Speaker's Notes", "Handout", "Print", "Edit Slide", "Add Slide"]
MOST_POINTS = 150
STARTS = ["separable", "three", "wave", "nu", "nu_wave", "clusters"]
"""Examples of each kind of SVM. The seeds take them in turn."""


class Monkey(Hands):
    _checked = None, None

    def check(self):
        """A cold solve takes time, so it is not repeated while the window shows the same."""
        shown = self.scene, self.window.table.model().table
        if any(map(is_not, shown, self._checked)):
            check(self.user)
            self._checked = shown

    def situation(self):
        """A few words on the scene, for the list of moves."""
        data, model, study = self.scene.data, self.scene.model, self.window.study
        facts = {
            "several": len(data.classes) > 2,
            "standardised": data.scaling,
            "split": data.uses.any(),
            "hidden": self.scene.display.hidden,
            "lesson": self.window.lessons.lesson,
            f"{study.current}/{study.view}": study.current,
            "watched": self.window.updatesEnabled(),
        }
        words = [fact for fact, holds in facts.items() if holds]
        return " ".join([f"{data.X.shape}", model.type, model.kernel.name, *words])

    def start_with(self, shape):
        scene = example_scene(
            Recipe(shape, self.random.randint(9, 30), seed=self.random.randrange(999))
        )
        if self.chance(0.25):
            scene = scene.but(kernel=Kernel("sigmoid"))
        self.user.document.open(scene, shape)
        self.user.settle()

    def small_example(self):
        self.start_with(self.pick(STARTS))

    def on_the_plot(self):
        X = self.user.plot.frame().places
        pixels = self.user.plot.mapping().to_pixels(X)
        seen = X[self.user.plot.mapping().in_view(pixels)]
        if len(seen) and self.random.random() < 0.6:
            return self.user.pixel(self.pick(list(seen)))
        return self.somewhere(self.user.plot)

    def click(self):
        modifier = self.pick([Qt.NoModifier] * 4 + [Qt.ShiftModifier])
        self.user.click(self.on_the_plot(), self.pick([LEFT, LEFT, RIGHT]), modifier)

    def drag(self):
        button = self.pick([LEFT] * 6 + [RIGHT, MIDDLE])
        self.user.drag(self.on_the_plot(), self.on_the_plot(), button, steps=2)

    def interrupted_drag(self):
        self.user.press(self.on_the_plot())
        self.user.move(self.somewhere(self.user.plot))
        self.user.keys(self.pick([*EDITING, *TEACHING[:7], "Ctrl+Z", "Ctrl+Z", "PgDown"]))
        self.user.move(end := self.somewhere(self.user.plot))
        self.user.release(end)

    def wheel(self):
        at, turn = QPointF(self.somewhere(self.user.plot)), QPoint(0, self.pick([-480, 120, 960]))
        QTest.wheelEvent(self.window.windowHandle(), at, turn)

    def edit(self):
        self.user.keys(self.pick(EDITING))

    def view(self):
        self.user.keys(self.pick(VIEWING))

    def teach(self):
        self.user.keys(self.pick(TEACHING))

    def classes(self):
        self.user.keys(self.pick(CLASSES))

    def write_a_label(self):
        self.user.keys("I")
        self.user.click(self.on_the_plot())
        if self.user.plot.label_field.hasFocus():
            self.user.type(self.pick(TYPED))
            self.user.keys(self.pick(["Return", "Esc", "Tab"]))
        self.user.keys("V")

    def pick_from_a_menu(self):
        """Any item that is at hand, however deep. If it asks for text, it gets some."""
        commands, menus = self.window.commands, self.window.menus
        items = [
            a
            for name in (
                "view.caption",
                "class.*",
                "points.class",
                "points.new",
                "boundaries.*",
                "answer.*",
                "ink.erase",
            )
            for a in commands.matching(name)
        ]
        items.append(menus["show"].menuAction())
        while items := [a for a in items if a.isEnabled() and a.isVisible() and a.text()]:
            if not (menu := (action := self.pick(items)).menu()):
                action.trigger()
                break
            menu.aboutToShow.emit()
            items = menu.actions()
        if (form := dialogs.dialog()) and (field := form.findChild(QLineEdit)):
            QTest.keyClicks(field, f"{self.pick(TYPED)}; {self.pick(TYPED)}")
            QTest.keyClick(field, Qt.Key_Return)

    def choose_a_view(self):
        choices = self.user.plot.view_chooser
        if boxes := [
            b for b in (choices.x_axis, choices.y_axis, choices.class_pair) if b.isVisible()
        ]:
            box = self.pick(boxes)
            self.user.choose(box, box.itemText(self.random.randrange(box.count())))
        elif self.random.random() < 0.3:
            self.user.document.open(deep(self.pick([1, 3, 3, 5]), 12), "Deep")

    def panel(self):
        self.user.keys(self.pick(PANELS))

    def travel(self):
        self.user.keys(*[self.pick(["Ctrl+Z", "Ctrl+Z", "Ctrl+Y"])] * self.random.randint(1, 3))

    def poke_a_panel(self):
        if docks := [dock for dock in self.window.area.panels.values() if dock.isVisible()]:
            start = self.somewhere(self.pick(docks))
            self.user.drag(start, start + QPoint(self.pick([0, 0, -30, 30]), 0), steps=1)

    def setting(self):
        """One of those that are used most."""
        settings = self.window.side.settings
        if not settings.isVisible():
            return
        match self.random.randrange(5):
            case 0:
                self.user.choose(settings.method, self.pick(["SLSQP"] * 3 + ["SMO", "trust"]))
            case 1:
                row = self.pick([0, 0, *range(settings.kernel.count())])
                self.user.choose(settings.kernel, settings.kernel.itemText(row))
            case 2:
                if (fold := self.named(settings, "More options")) and not fold.is_expanded:
                    self.press(fold)
                if kind := self.named(settings, "Type"):
                    self.use(kind)
            case _:
                self.use_some(settings, 1)

    def any_setting(self):
        """The rarer ones too, such as the kind of SVM and the class weights, and the remedies."""
        side = self.window.side
        if not side.isVisible():
            self.command("panel.side")
        if (fold := self.named(side, "More options")) and not fold.is_expanded:
            self.press(fold)
        self.use_some(self.pick([side.settings, side.settings, side]), 2)

    def open_view(self, tab, view):
        """Click the way to one of the study views. Returns its tab."""
        self.command(f"tab.{tab}")
        page = self.window.study.page
        for title in (TABS[tab].views[view].group, TABS[tab].views[view].title):
            for button in self.controls(page):
                if isinstance(button, QAbstractButton) and title and button.text() == title:
                    self.press(button)
        assert self.window.study.view == view
        return page

    def study(self):
        if self.chance(0.6) or not (self.window.study.page and self.window.study.isVisible()):
            print("   ", view := self.pick(VIEWS))
            self.open_view(*view)
        self.use_some(self.window.study.page.view, self.random.randint(1, 3))

    def use_a_bar(self):
        """The overlays' controls, and the button of a notice."""
        self.use_some(self.pick([self.user.plot, self.window.notices]), 1)

    def any_command(self):
        self.command(*self.pick(COMMANDS).split())
        if dialogs.dialog():
            self.use_some(dialogs.dialog(), 2)
            self.accept()

    def type_a_cell(self):
        self.user.keys("Ins")
        for key in ("Tab", "Return"):
            if QApplication.focusWidget():
                self.user.type(self.pick(TYPED))
            self.user.keys(key)
        self.user.keys("Esc")  # out of the next point

    def example(self):
        self.user.menu(
            self.pick([n for n in self.window.commands.gallery_scenes if "lesson" not in n])
        )

    def start_a_task(self):
        self.command("new.*", "file.new")
        for _ in range(self.random.randrange(6)):
            self.click()

    def tool_button(self):
        buttons = [button for button in self.window.tool_bar.buttons.values() if button.isVisible()]
        if buttons:
            self.user.click(self.pick(buttons))
        if isinstance(popup := QApplication.activePopupWidget(), Gallery):
            QTest.mouseClick(self.pick(popup.cards), LEFT)

    def search(self):
        self.user.keys("Ctrl+F")
        box = QApplication.activePopupWidget()
        QTest.keyClicks(box.field, self.pick([*SOUGHT, "<b>", "1/3"]))
        for key in [Qt.Key_Down] * self.random.randrange(3) + [Qt.Key_Return]:
            QTest.keyClick(box.field, key)

    def lesson(self):
        if not self.window.lessons.lesson:
            self.user.menu("Lessons", self.pick(list(BUILT_IN_LESSONS.values())).replace("&", ""))
            step = self.pick(self.window.lessons.lesson.sections)
            number = self.window.lessons.lesson.section_number(step.start)
            self.user.menu("Lessons", "Go to Section", f"{number}.")
        elif (chance := self.random.random()) < 0.4:
            self.user.menu("Lessons", "Leave")
            if dialogs.dialog():
                dialogs.answer(self.user, "Discard")
        elif chance < 0.5:
            self.user.menu("Lessons", self.pick(LESSON_ITEMS))
        else:
            for _ in range(self.random.randint(1, 4)):
                self.user.keys(self.pick(PLAYING))
                self.reply()

    def reply(self):
        panel = self.window.lessons.panel
        reply = panel.reply
        controls = [*panel.text_view.choice_buttons, reply.field, reply.check_button, reply.slider]
        if shown := [control for control in controls if control.isVisible()]:
            if (control := self.pick(shown)) is reply.field:
                self.user.fill(control, self.pick(TYPED))
            else:
                self.user.click(self.somewhere(control))

    def file(self):
        folder = self.folder
        match self.random.randrange(4):
            case 0:
                dialogs.save_as(self.user, folder / f"{self.random.randrange(3)}.marginlab")
            case 1:
                dialogs.export(self.user, folder / f"out{self.pick(['.csv', '.libsvm', '.svg'])}")
            case _:
                dialogs.open_file(self.user, self.pick(sorted(folder.iterdir())))

    def moves(self):
        weights = {
            self.click: 14,
            self.drag: 14,
            self.edit: 14,
            self.poke_a_panel: 7,
            self.setting: 7,
            self.any_setting: 5,
            self.study: 6,
            self.any_command: 3,
            self.use_a_bar: 2,
            self.view: 9,
            self.travel: 7,
            self.teach: 5,
            self.pick_from_a_menu: 4,
            self.choose_a_view: 4,
            self.classes: 2,
            self.write_a_label: 1,
            self.lesson: 4,
            self.interrupted_drag: 3,
            self.panel: 3,
            self.tool_button: 2,
            self.search: 1,
            self.type_a_cell: 2,
            self.wheel: 2,
            self.example: 1,
            self.small_example: 2,
            self.start_a_task: 1,
            self.file: 1,
        }
        weights |= {MethodType(errand, self): each for errand, each in errands.WEIGHTS.items()}
        while True:
            yield self.random.choices(list(weights), list(weights.values()))[0]

    def tidy_up(self):
        self.close_dialogs()
        if len(self.user.document.scene.data) > MOST_POINTS:
            self.small_example()
        if self.scene.model.method == "trust-constr" and self.chance(0.4):  # it is slow
            self.user.document.edit("Choose method", lambda scene: scene.but(method=None))
        self.user.settle()
