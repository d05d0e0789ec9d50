"""Shattering: the larger the margin must be, the fewer dichotomies a line can produce."""

import numpy as np

from marginlab.gui.look.typeset import FormulaLabel
from marginlab.gui.look.widgets import Slider
from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.numbers import show
from marginlab.solver.study.shattering import Shattering, into_disc, regular_polygon, shatter

from .controls import in_row, number_field, prose, stack, title, unbroken
from .disc import DichotomyGallery, Disc
from .sheet import Line, Sheet
from .study_view import StudyView

_TICKS = 100


class ShatteringView(StudyView):
    """Its points lie in the unit disc, and have nothing to do with the training points."""

    of_a_pair = False

    def build(self) -> None:
        self._shown: tuple[object, ...] = ()
        self.disc, self.gallery = Disc(self.document), DichotomyGallery(self.document)
        self.disc.moved.connect(self._move)
        self.gallery.picked.connect(self._pick)
        self.slider = Slider("ρ", "The least margin that a line must have to count", 0, _TICKS)
        self.slider.valueChanged.connect(lambda tick: self._set_rho(tick / _TICKS))
        self.field = number_field(self, "ρ", "The least margin, such as 0.8 or 3/4", self._set_rho)
        row = in_row("Least margin ρ", self.slider, self.field, stretch=(0, 3, 1))
        self.verdict = title()
        self.sheet = Sheet(self.document, "The bound", "R = 1 is the disc's radius, and d = 2")
        bound = FormulaLabel(r"d_{VC}\leq\min(\lceil R^2/\rho^2\rceil,\ d)+1")
        key = prose(
            "Each small disc is one dichotomy (a way to label the points), with the largest "
            "margin that a line can have on it. ✓ means at least ρ. Click one to enlarge it, "
            "and drag its points. The dashed lines are ρ from the best line."
        )
        note = prose(
            "The VC dimension is the largest number of points that can be shattered. "
            "The brackets in its bound round up. "
            f"Here the disc has the radius {unbroken('R = 1')}, in {unbroken('d = 2')} dimensions."
        )
        stack(self, row, self.verdict, self.gallery, self.disc, key, bound, self.sheet, note)

    @property
    def X(self) -> Floats:
        if self.view_name == "four":
            return np.array(self.settings.four_points or regular_polygon(4))
        return np.array(self.settings.three_points or regular_polygon(3))

    @property
    def rho(self) -> float:
        return self.settings.least_margin

    def caption(self) -> str:
        count, rho = len(self.X), show(self.rho)
        return f"Dichotomies of {count} points, with ρ = {rho}. {self.verdict.text()}"

    def _move(self, row: int, point: Floats) -> None:
        X, name = self.X, "four_points" if self.view_name == "four" else "three_points"
        X[row] = into_disc(point)
        points = tuple(map(tuple, X.tolist()))
        self.keep("Move point", self.disc.edit_token, **{name: points})

    def _pick(self, dichotomy: int) -> None:
        self.keep("Choose a dichotomy", self.gallery, dichotomy=int(dichotomy))

    def _set_rho(self, rho: float) -> None:
        self.keep("Set ρ", self.slider.gesture, least_margin=rho)

    def refresh(self) -> None:
        look = self.fractions, self.theme
        state = self.X.tolist(), self.rho, self.settings.dichotomy, look
        if state != self._shown:  # a drag on the main plot changes nothing here
            self._shown = state
            self._draw(shatter(self.X, self.rho))

    def _draw(self, found: Shattering) -> None:
        fractions, total = self.fractions, len(found.dichotomies)
        self.slider.show_value(self.rho * _TICKS)
        self.field.show_value(show(self.rho, fractions))
        chosen = self.settings.dichotomy % total
        for picture in (self.disc, self.gallery):
            picture.show_dichotomies(self.X, self.rho, found.dichotomies, chosen)
        self.gallery.setAccessibleDescription(", ".join(map(self.gallery.caption, range(total))))
        verdict = "The points are shattered." if found.shattered else "They are not shattered."
        self.verdict.setText(f"{found.count} of {total} dichotomies have margin ≥ ρ. {verdict}")
        bound = f"min({show(found.ceiling)}, 2) + 1 = {found.vc_bound}"
        limit = f"ρ ≤ {show(rho, fractions)}" if (rho := found.shattered_up_to) else "no ρ"
        lines = [Line(["VC dimension ≤", bound]), Line(["These are shattered for", limit])]
        self.sheet.show_lines(lines)
