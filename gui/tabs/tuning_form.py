"""The values that are to be tried, and what is to judge them."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from marginlab.gui.look.widgets import Count, Field, Picker, described, plain_label
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import show
from marginlab.solver.exact.conventions import sigma_from_gamma
from marginlab.solver.learning.grid import SCALE, Grid, Setting, parse_list, usual_grid
from marginlab.solver.learning.tuning import KINDS, Validation

_SYMBOLS = {"gamma": "γ", "sigma": "σ", "degree": "degree"}


def count_field(name: str, tip: str, low: int, high: int, value: int, **words: str) -> Count:
    count = Count(minimum=low, maximum=high, value=value, **words)  # type: ignore[arg-type]
    count.setKeyboardTracking(False)
    count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    described(count, name, tip)
    return count


class TuningForm(QWidget):
    """A list that is left empty stands for the usual values, which it shows in grey."""

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._typed = dict.fromkeys(("C", *_SYMBOLS), "")
        self.C = Field("Values of C", "A list, such as 0.1, 1, 10^3, hard")
        self.other = Field("Values for the kernel", "A list, such as 0.1, 1, 2^3")
        self.C.entered.connect(lambda text: self._type("C", text))
        self.other.entered.connect(lambda text: self._type(self.varied, text))
        self.symbol = Picker("The kernel's parameter", "γ = 1/(2σ²); a course may ask for either")
        self.symbol.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.symbol.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
        self.kind = Picker("Validation", "Which points judge each value")
        for kind, text in KINDS.items():
            self.kind.addItem(text, kind)
        self.folds = count_field("Folds", "How many folds", 2, 999, 10, prefix="k = ")
        self.repeats = count_field(
            "Repeats", "Deal the folds so many times", 1, 999, 1, prefix="× "
        )
        self.share = count_field("Share", "How much is kept back", 5, 95, 30, suffix=" %")
        self.seed = count_field("Seed", "It decides who goes where", 0, 999, 0, prefix="seed ")
        self.judging, self._by = QWidget(), plain_label("Judge by")
        row, grid = QHBoxLayout(self.judging), QGridLayout(self)
        self._row = row
        row.addWidget(self.kind, 1)
        for count in (self.folds, self.repeats, self.share, self.seed):
            row.addWidget(count, 1)
            count.valueChanged.connect(self.changed)
        for picker in (self.symbol, self.kind):
            picker.activated.connect(self.changed)
        pairs = (plain_label("C"), self.C), (self.symbol, self.other), (self._by, self.judging)
        for line, (label, field) in enumerate(pairs):
            grid.addWidget(label, line, 0)
            grid.addWidget(field, line, 1)
        grid.setColumnStretch(1, 1)
        for layout in (row, grid):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(5)

    @property
    def varied(self) -> str:
        """The kernel's parameter that the second list is of; empty if it has none."""
        return self.symbol.currentData() or ""

    @property
    def symbol_text(self) -> str:
        return _SYMBOLS.get(self.varied, "")

    @property
    def validation(self) -> Validation:
        folds, repeats, share = self.folds.value(), self.repeats.value(), self.share.value() / 100
        return Validation(self.kind.currentData(), folds, repeats, share, self.seed.value())

    def grid(self) -> Grid:
        usual = usual_grid(self._document.scene.data, self._document.scene.model)
        C = parse_list(self._typed["C"], "C") or tuple(usual.C)
        other = parse_list(self._typed[self.varied], self.varied) if self.varied else ()
        if self.varied == "degree":
            return Grid(C, degree=other or tuple(usual.degree))
        return Grid(C, other or tuple(usual.gamma))

    def words(self, setting: Setting) -> tuple[str, str]:
        """Its C and its other value, as they were typed."""
        C, gamma = "hard" if math.isinf(setting.C) else show(setting.C), setting.gamma
        if self.varied == "degree" or gamma is None or gamma == SCALE:
            return C, str(setting.degree or gamma or "")
        return C, show(sigma_from_gamma(gamma) if self.varied == "sigma" else gamma)

    def refresh(self, judged: bool) -> None:
        scene = self._document.scene
        kernel, usual = scene.model.kernel, usual_grid(scene.data, scene.model)
        has = kernel.family.parameters
        offered = ["degree"] if "degree" in has else ["gamma"] * ("gamma" in has)
        offered += ["sigma"] * (kernel.name == "rbf")
        if offered != [self.symbol.itemData(n) for n in range(self.symbol.count())]:
            self.symbol.clear()
            for name in offered:
                self.symbol.addItem(_SYMBOLS[name], name)
        others = [Setting(1, gamma) for gamma in usual.gamma]
        others += [Setting(1, None, degree) for degree in usual.degree]
        self.C.setPlaceholderText(", ".join(map(show, usual.C)))
        self.other.setPlaceholderText(", ".join(self.words(each)[1] for each in others))
        self.C.show_value(self._typed["C"])
        self.other.show_value(self._typed.get(self.varied, ""))
        kind = self.kind.currentData()
        self._row.setStretch(0, 1 if kind == "folds" else 2)  # the other names are longer
        for widgets, shown in (
            ((self.symbol, self.other), bool(offered)),
            ((self._by, self.judging), judged),
            ((self.folds, self.repeats), kind == "folds"),
            ((self.share,), kind == "share"),
            ((self.seed,), kind in ("folds", "share")),
        ):
            for widget in widgets:
                widget.setVisible(shown)

    def _type(self, name: str, text: str) -> None:
        """Even a list with a slip in it stays, to be mended; the tab says what is wrong."""
        self._typed[name] = text
        self.changed.emit()
