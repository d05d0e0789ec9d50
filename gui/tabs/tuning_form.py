"""The form in which the user sets up a grid search: the hyperparameter values to try, and how each
setting is validated, such as by k-fold cross-validation."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from marginlab.gui.look.widgets import ValueField, ValueList, plain_label
from marginlab.solver.basics.conversions import sigma_from_gamma
from marginlab.solver.basics.numbers import round_to_3_digits, show
from marginlab.solver.learning.param_grid import (
    GRID_SYMBOLS,
    ParameterGrid,
    default_grid,
    parse_value_list,
    tunable_parameters,
)
from marginlab.solver.learning.tuning import Validation
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.study_settings import VALIDATIONS

from .controls import in_row, setting_spin_box
from .study_view import StudyView

_EXAMPLES = {
    "C": "0.1, 1, 10^3, hard",
    "nu": "0.1, 0.3, 0.5",
    "epsilon": "0.01, 0.1, 1",
    "gamma": "0.1, 2^3, scale",
    "sigma": "0.3, 1, 3",
    "degree": "2, 3, 4",
}


class TuningForm(QWidget):
    """The form for a grid search. An empty list stands for the usual values, shown in grey."""

    def __init__(self, view: StudyView) -> None:
        super().__init__()
        self._view = view
        self.fields = {
            name: ValueField(f"Values of {symbol}", f"The values to try, such as {_EXAMPLES[name]}")
            for name, symbol in GRID_SYMBOLS.items()
        }
        self._labels = {name: plain_label(symbol) for name, symbol in GRID_SYMBOLS.items()}
        tip, symbols = "γ = 1/(2σ²). A course may ask for either", {False: "γ", True: "σ"}
        self.gamma_or_sigma = ValueList(
            "γ or σ", tip, symbols, lambda on: view.edit_settings("γ or σ", by_sigma=on)
        )
        self.gamma_or_sigma.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        tip = "Which points each setting is scored on"
        self.kind = ValueList("Validation", tip, VALIDATIONS, self._choose_kind)
        count = partial(setting_spin_box, view)
        self.folds = count("folds", "Folds", "The number of folds, k", suffix=" folds")
        tip = "Shuffle the points and cross-validate this many times"
        self.repeats = count("repeats", "Repeats", tip, prefix="repeats ")
        tip = "The fraction of the training set that is held out for validation"
        self.fraction = count("validation_percent", "Validation set", tip, suffix=" %")
        self.seed = count("fold_seed", "Seed", "The same seed gives the same folds", prefix="seed ")
        self._method_label, grid = plain_label("Score by"), QGridLayout(self)
        for line, (name, field) in enumerate(self.fields.items()):
            field.entered.connect(partial(self._on_typed, name))
            if name in ("sigma", "degree"):  # γ and σ take turns in one line
                line -= 1
            grid.addWidget(self._labels[name], line, 0)
            grid.addWidget(field, line, 1)
            if name == "gamma":
                grid.addWidget(self.gamma_or_sigma, line, 0)
        counts = self.folds, self.repeats, self.fraction, self.seed
        grid.addWidget(self._method_label, line + 1, 0)
        grid.addWidget(self.kind, line + 1, 1)
        grid.addLayout(in_row(*counts), line + 2, 0, 1, 2)
        grid.setColumnStretch(1, 1)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)

    @property
    def validation(self) -> Validation:
        folds, repeats = self.folds.value(), self.repeats.value()
        fraction, seed = self.fraction.value() / 100, self.seed.value()
        return Validation(self.kind.value, folds, repeats, fraction, seed)

    def _default_values(self) -> dict[str, Any]:
        """The values that stand for each empty list. No values means the model's own."""
        data, model = self._view.scene.data, self._view.scene.model
        usual = default_grid(data, model)
        lists = {name: tuple(getattr(usual, name)) for name in tunable_parameters(model)}
        if model.kernel.name == "rbf" and self._view.settings.by_sigma:
            sigmas = map(sigma_from_gamma, lists.pop("gamma"))
            lists["sigma"] = tuple(map(round_to_3_digits, sigmas))
        return lists

    def grid(self) -> ParameterGrid:
        usual = self._default_values()
        lists = {name: parse_value_list(self.fields[name].text(), name) for name in usual}
        return ParameterGrid(**{name: lists[name] or usual[name] for name in usual})

    def refresh(self, validated: bool) -> None:
        """Show the lists that the model has and, if `validated`, how settings are scored."""
        scene, settings = self._view.scene, self._view.settings
        self.gamma_or_sigma.show_value(settings.by_sigma)
        self.kind.show_value(settings.validation)
        points = len(scene.data.rows_for(Use.TRAINING))  # each fold needs one
        self.folds.show_value(settings.folds or min(points, Validation.folds))
        usual, rbf = self._default_values(), scene.model.kernel.name == "rbf"
        for name, field in self.fields.items():
            field.show_value(getattr(settings.grid, name))
            field.setVisible(name in usual)
            values = ", ".join(map(show, usual.get(name, ())))
            field.setPlaceholderText(values or "the model's own value")
            named_by_picker = rbf and name in ("gamma", "sigma")
            self._labels[name].setVisible(name in usual and not named_by_picker)
        self.gamma_or_sigma.setVisible(rbf)
        kind = self.kind.value if validated else ""
        for widgets, shown in (
            ((self._method_label, self.kind), validated),
            ((self.folds, self.repeats), kind == "folds"),
            ((self.fraction,), kind == "holdout"),
            ((self.seed,), kind in ("folds", "holdout")),
        ):
            for widget in widgets:
                widget.setVisible(shown)

    def _choose_kind(self, kind: str) -> None:
        self._view.edit_settings("Set Validation", validation=kind)

    def _on_typed(self, name: str, text: str) -> None:
        """Store a typed list, even with a mistake, to be corrected. The view says what is wrong."""
        grid = replace(self._view.settings.grid, **{name: text})
        self._view.edit_settings("Set the grid", grid=grid)
