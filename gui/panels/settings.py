"""The side panel's controls for the model: the multiclass scheme, the type of SVM, its parameters,
the kernel, the solver and, under “More options”, the loss, bias and class weights."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from marginlab.gui.look.widgets import ExpandButton, SegmentedButtons, ValueField, ValueList
from marginlab.gui.state.document import Document
from marginlab.solver.basics.numbers import subscript
from marginlab.solver.kernels import FAMILIES
from marginlab.solver.kinds import KINDS, types_for
from marginlab.solver.methods import METHOD_TITLES, METHODS, NEWTON
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.model import MULTICLASS_SCHEMES, VARIANTS, Model
from marginlab.solver.scene.model_edits import with_kernel_family, with_phi_coordinate, with_setting
from marginlab.solver.scene.scene import Scene

from . import quantities
from .form import SceneForm, SceneGetter, ValueCheckBox, always
from .nu_bounds import NuBounds
from .parameter_slider import ParameterSlider

_MARGINS = {
    "hard": ("Hard", "No point may lie inside the margin or be misclassified"),
    "soft": ("Soft", "Points may violate the margin, with a penalty of C for each unit of slack"),
}
_FORMULATIONS = {
    "primal": ("Primal", "Optimise w, b and ξ; α comes from the multipliers"),
    "dual": ("Dual", "Optimise α; w and b follow from it"),
}
_LOSSES = {
    "hinge": ("Hinge", "The penalty for each point is C·ξ"),
    "squared": ("Squared", "The penalty for each point is C·ξ², so α has no upper bound"),
}
_METHODS = {None: "Automatic"} | METHODS | {"smo": "SMO (dual only)"}
_SHORT_METHOD_TITLES = METHOD_TITLES | {NEWTON: "Newton"}
_FORMULA_FIELDS = {
    "phi": ("Φ =", "Formulas in x1, x2, …, with semicolons between them"),
    "formula": ("K =", "A formula in dot, which is x·z, and dist, which is ‖x − z‖"),
}
_MAX_PHI_FIELDS = 6
"""A longer Φ is typed on one line."""


class SettingsPanel(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.form = document, SceneForm(document, self)
        self.sliders: dict[str, ParameterSlider] = {}
        self.fields: dict[str, ValueField] = {}
        """The text fields of the sliders and of the kernel's formulas, by the setting's name."""
        self._add_multiclass_scheme()
        self._add_kind()
        self._add_kernel()
        self.formulation = SegmentedButtons(_FORMULATIONS)
        self.form.add_setting("Solve", self.formulation, "formulation", "Choose the formulation")
        tip = "The optimiser. All end in the same certified answer"
        self.method = ValueList("Method", tip, _METHODS)
        self.form.add_setting("Method", self.method, "method", "Choose method")
        self.variants = VariantRows(self.form)
        self.C, self.slider = self.sliders["C"].field, self.sliders["C"].slider
        self._last_state: tuple[object, ...] = ()
        document.changed.connect(self._follow_document)
        self._follow_document()

    def _add_multiclass_scheme(self) -> None:
        """For several classes: one against one, one against the rest, or (None) only one pair."""
        tip = "How binary classifiers are combined for several classes"
        picker = ValueList("Classes", tip, {})
        schemes = {name: text.capitalize() for name, text in MULTICLASS_SCHEMES.items()}

        def show(scene: Scene) -> None:
            only = f"Only {scene.names.positive} against {scene.names.negative}"
            picker.set_items(schemes | {None: only})
            picker.show_value(None if scene.model.class_pair else scene.model.multiclass)

        def write(scene: Scene, scheme: str | None) -> Scene:
            if scheme:
                return scene.but(multiclass=scheme, class_pair=None)
            return scene.but(class_pair=scene.class_pair)

        self.form.edit_on(picker.chosen, "Choose the classes", write)
        self.form.add(None, picker, show, lambda scene: len(scene.data.classes) > 2)

    def _add_kind(self) -> None:
        # C-SVC keeps its type under "More options", so that the first screen stays small.
        _add_type_row(self.form, lambda scene: scene.model.type != Model.type)
        margin = self.margin = SegmentedButtons(_MARGINS)
        self.form.edit_on(margin.chosen, "Choose the margin", lambda s, v: s.but(hard=v == "hard"))
        self.form.add("Margin", margin, self._show_margin, _offers("hard"))
        self._add_sliders("C", "epsilon", "nu")
        self.bounds = NuBounds(self.document)
        self.form.add(None, self.bounds, lambda _: self.bounds.refresh(), _offers("nu"))

    def _show_margin(self, scene: Scene) -> None:
        self.margin.show_value("hard" if scene.model.hard else "soft")

    def _add_sliders(self, *names: str) -> None:
        for name in names:
            slider = ParameterSlider(self.document, *quantities.BY_SETTING[name])
            self.sliders[name], self.fields[name] = slider, slider.field
            self.form.add(slider.label, slider, slider.refresh, _offers(name))

    def _add_kernel(self) -> None:
        tip = "The linear kernel gives a hyperplane. The others can bend"
        self.kernel = ValueList("Kernel", tip, {name: f.title for name, f in FAMILIES.items()})
        for row, family in enumerate(FAMILIES.values()):
            self.kernel.setItemData(row, family.description, Qt.ItemDataRole.ToolTipRole)
        self.form.edit_on(self.kernel.chosen, "Change kernel", with_kernel_family)
        self.form.add("Kernel", self.kernel, lambda s: self.kernel.show_value(s.model.kernel.name))
        self._add_sliders("degree", "gamma", "coef0")
        tip = "A formula in x1 and x2, such as x1*x2. Empty it to remove this coordinate"
        for place in range(_MAX_PHI_FIELDS):
            field = self._add_formula(f"z{place + 1}", f"z{subscript(place + 1)} =", tip)
            field.setPlaceholderText("add another")
            self.form.edit_on(field.entered, "Change Φ", partial(with_phi_coordinate, place=place))
        for name, (label, tip) in _FORMULA_FIELDS.items():
            field = self._add_formula(name, label, tip)
            self.form.edit_on(field.entered, "Change kernel", partial(with_setting, name=name))

    def _add_formula(self, name: str, label: str, tip: str) -> ValueField:
        field = self.fields[name] = ValueField(label, tip)

        def show(scene: Scene) -> None:
            field.show_value(_formulas(scene)[name])

        self.form.add(label, field, show, lambda scene: name in _formulas(scene))
        return field

    def _follow_document(self) -> None:
        """Refresh the rows, but not after an edit such as a drag, which changes none of them."""
        document, scene = self.document, self.document.scene
        data = scene.data
        counts = np.bincount(data.labels[data.rows_for(Use.TRAINING)]).tolist()
        shown = (scene.model, scene.names, data.classes, counts, document.origin)
        if shown != self._last_state:
            self._last_state = shown
            self.variants.reveal_changed()
            self.form.refresh()
        if scene.model.method:
            self.method.setItemText(0, _METHODS[None])
        elif solution := document.solution:
            chosen = _SHORT_METHOD_TITLES[solution.run.method]
            if (text := f"Auto: {chosen}") != self.method.itemText(0):
                self.method.setItemText(0, text)


class VariantRows:
    """The rows under "More options". They fold away, except those not at their defaults."""

    def __init__(self, form: SceneForm) -> None:
        self._form, self._origin = form, form.document.origin
        self._revealed: set[str] = set()
        """A row that has shown itself stays, or it would vanish from under the mouse."""
        tip = "Rarer choices, such as ν-SVC, the loss, the bias and the class weights"
        fold = self.fold = ExpandButton("More options", tip)
        fold.expansion_changed.connect(self._on_toggled)
        form.add(None, fold, always, lambda s: any(map(s.model.offers, VARIANTS)))
        self.type = _add_type_row(form, lambda s: fold.is_expanded and s.model.type == Model.type)
        self.loss = SegmentedButtons(_LOSSES)
        form.edit_on(self.loss.chosen, "Choose the loss", partial(with_setting, name="loss"))
        form.add("Loss", self.loss, self._show_loss, self._visibility_test("loss"))
        tip = "Without b, the boundary passes through the origin"
        self.bias = ValueCheckBox("With b", "Bias", tip)
        form.add_setting("Bias", self.bias, "bias", "Bias", self._visibility_test("bias"))
        self._add_weights(form, self._visibility_test("balanced", "class_weights"))

    def _show_loss(self, scene: Scene) -> None:
        name = "ε-insensitive" if scene.data.task.has_targets else "Hinge"
        self.loss.buttons["hinge"].setText(name)
        self.loss.buttons["hinge"].setAccessibleName(name)
        self.loss.show_value(scene.model.loss)

    def _add_weights(self, form: SceneForm, shown: SceneGetter) -> None:
        """A slider for +1 and one for −1; or one slider, beside a list of the classes."""
        tip = "Give each class the same total weight"
        self.balanced = ValueCheckBox("Balanced", "Balanced", tip)
        form.add_setting("Weights", self.balanced, "balanced", "Balance the classes", shown)
        self.weights = [ParameterSlider(form.document, side) for side in quantities.SIDE_WEIGHTS]
        for weight in self.weights:
            form.add(weight.label, weight, weight.refresh, lambda s: shown(s) and not _per_class(s))
        classes = self.weighted_class = QComboBox(minimumContentsLength=4)
        classes.setSizeAdjustPolicy(classes.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        classes.setAccessibleName("Weighted class")
        classes.setToolTip("The class whose weight is beside this")
        quantity = quantities.class_weight(classes.currentIndex)
        self.class_weight = ParameterSlider(form.document, quantity)
        classes.currentIndexChanged.connect(lambda: self.class_weight.refresh(form.document.scene))

        def show(scene: Scene) -> None:
            if scene.data.classes != tuple(map(classes.itemText, range(classes.count()))):
                classes.clear()
                classes.addItems(scene.data.classes)
            self.class_weight.refresh(scene)

        form.add(classes, self.class_weight, show, lambda s: shown(s) and _per_class(s))

    def _visibility_test(self, *names: str) -> SceneGetter:
        """Returns the test of whether a row for these variants is shown."""
        offered, fold = _offers(names[0]), self.fold
        return lambda s: offered(s) and (fold.is_expanded or self._revealed.intersection(names))

    def reveal_changed(self) -> None:
        """Show the rows of the variants that are not at their defaults, even while folded."""
        if self._origin is not (document := self._form.document).origin:
            self._origin, self._revealed = document.origin, set()
        self._revealed.update(document.scene.model.changed_variants)

    def _on_toggled(self) -> None:
        self._revealed = set(self._form.document.scene.model.changed_variants)
        self._form.refresh()


def _add_type_row(form: SceneForm, applies: SceneGetter) -> ValueList:
    """Add a list of the kinds of SVM that do the scene's task."""
    picker = ValueList("Type", "The kind of SVM. File > New starts another task", {})

    def show(scene: Scene) -> None:
        picker.set_items({name: KINDS[name].title for name in types_for(scene.data.task)})
        picker.show_value(scene.model.type)

    form.edit_on(picker.chosen, "Change the type", Scene.with_type)
    form.add("Type", picker, show, applies)
    return picker


def _offers(name: str) -> SceneGetter:
    return lambda scene: scene.model.offers(name)


def _per_class(scene: Scene) -> bool:
    """Whether the panel offers a weight for each class, in place of one for +1 and one for −1."""
    is_unweighted = scene.model.class_weights == Model.class_weights
    return scene.model.has_weight_per_class or (is_unweighted and len(scene.class_pairs) > 1)


def _formulas(scene: Scene) -> dict[str, str]:
    """The kernel's formulas, by the names of the fields that show them."""
    kernel = scene.model.kernel
    if kernel.name == "transform" and len(kernel.phi_formulas) < _MAX_PHI_FIELDS:
        return {f"z{n}": text for n, text in enumerate((*kernel.phi_formulas, ""), 1)}
    return {name: getattr(kernel, name) for name in _FORMULA_FIELDS if scene.model.offers(name)}
