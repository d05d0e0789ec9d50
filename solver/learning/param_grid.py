"""The grid of a grid search: the values of C, ν, ε, γ and the degree that are to be tried."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Final, Literal, TypeAlias

from marginlab.solver.basics.conversions import gamma_from_sigma
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number, show
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model

SCALE: Final = "scale"
Gamma: TypeAlias = float | Literal["scale"]

GRID_SYMBOLS = {"C": "C", "nu": "ν", "epsilon": "ε", "gamma": "γ", "sigma": "σ", "degree": "degree"}
"""The parameters that can be tuned. A tie goes to the smallest value of each, in this order."""
MAX_SETTINGS = 2_500
MAX_FITS = 100_000


@dataclass(frozen=True)
class GridPoint:
    """One combination of values from a grid. A parameter is None if the model does not have it."""

    C: float | None = None
    """Infinite for the hard margin."""
    gamma: Gamma | None = None
    degree: int | None = None
    nu: float | None = None
    epsilon: float | None = None
    sigma: float | None = None
    """Where γ was given as σ, the σ that was given."""

    @property
    def texts(self) -> dict[str, str]:
        """Its values for people, by name, with σ in place of γ if σ was given."""
        values = {name: getattr(self, name) for name in GRID_SYMBOLS}
        if self.sigma is not None:
            del values["gamma"]
        words: dict[object, str] = {math.inf: "hard", SCALE: SCALE}
        return {name: words.get(v) or show(v) for name, v in values.items() if v is not None}

    def __str__(self) -> str:
        return ", ".join(f"{GRID_SYMBOLS[name]} = {text}" for name, text in self.texts.items())

    def applied_to(self, model: Model, data: Data) -> Model:
        """The model with these values. γ = SCALE is worked out from this data's training rows."""
        gamma = model.scale_gamma(data) if self.gamma == SCALE else self.gamma
        kernel = replace(model.kernel, **_without_none(gamma=gamma, degree=self.degree))
        model = replace(model, kernel=kernel, **_without_none(nu=self.nu, epsilon=self.epsilon))
        return model if self.C is None else model.with_C(self.C)

    def matches(self, model: Model, data: Data) -> bool:
        """Whether the model has these values already."""
        return self.applied_to(model, data) == model


def _without_none(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


@dataclass(frozen=True)
class ParameterGrid:
    """Every combination of these values. An empty list stands for the model's own value."""

    C: Sequence[float] = ()
    gamma: Sequence[Gamma] = ()
    degree: Sequence[int] = ()
    nu: Sequence[float] = ()
    epsilon: Sequence[float] = ()
    sigma: Sequence[float] = ()
    """In place of `gamma`, which is then 1/(2σ²)."""

    def base_model(self, model: Model, data: Data) -> Model:
        """The model with each searched parameter set to 1. Applying a setting from the grid leaves
        this unchanged, so the search's results can be kept."""
        listed: dict[str, Any] = {name: 1 for name in GRID_SYMBOLS if getattr(self, name)}
        return _grid_point(listed).applied_to(with_default_method(model), data)

    def settings(self, model: Model, data: Data) -> list[GridPoint]:
        """Every combination, in the order typed, with C changing slowest. Bad values raise."""
        names = tunable_parameters(model)
        if self.sigma and "gamma" in names:
            names[names.index("gamma")] = "sigma"
        if unused := [n for n in GRID_SYMBOLS if getattr(self, n) and n not in names]:
            raise InputError(
                f"There is no {GRID_SYMBOLS[unused[0]]} to vary in {model.kind.title} with the "
                f"kernel “{model.kernel.name}”."
            )
        lists = {n: list(dict.fromkeys(getattr(self, n) or [model.setting(n)])) for n in names}
        if (count := math.prod(map(len, lists.values()))) > MAX_SETTINGS:
            raise InputError(
                f"That makes {count:,} combinations, and the limit is {MAX_SETTINGS:,}. "
                "Try fewer values first, then more around the best."
            )
        for name, values in lists.items():
            for value in values:
                _grid_point({name: value}).applied_to(model, data)
        combinations = product(*lists.values())
        return [_grid_point(dict(zip(lists, each, strict=True))) for each in combinations]


def _grid_point(values: dict[str, Any]) -> GridPoint:
    if "sigma" in values:
        values = values | {"gamma": gamma_from_sigma(values["sigma"])}
    return GridPoint(**values)


def tunable_parameters(model: Model) -> list[str]:
    """The names of the parameters that a search can vary, for this kind of SVM and kernel."""
    return list(filter(model.offers, GRID_SYMBOLS))


def parse_value_list(text: str, parameter: str) -> tuple[Any, ...]:
    """The values that are typed for one `parameter`, such as “0.1, 1, 10”, “0,1; 1; 10” or
    “2^-5 2^3”. C may be “hard”, and γ may be “scale”."""
    # Where something else sets the values apart, a comma within one is a decimal comma.
    apart = r"[;\s]+" if ";" in text or not re.search(r",\s|^\S*$", text.strip()) else r"[,\s]+"
    words = [word for word in re.split(apart, text.lower()) if word]
    named: dict[str, Any] = {"C": {"hard": math.inf}, "gamma": {SCALE: SCALE}}
    special = named.get(parameter, {})
    values = tuple(special[word] if word in special else parse_number(word) for word in words)
    if parameter == "degree":
        return tuple(int(n) if n.is_integer() else n for n in values)
    return values


def default_grid(data: Data, model: Model) -> ParameterGrid:
    """Powers of ten for C and γ, placed to suit the spread of the targets and of the points."""

    def powers(around: float, exponents: range) -> tuple[float, ...]:
        middle = min(max(round(math.log10(around)), -25), 25)
        return tuple(10.0 ** (middle + k) for k in exponents)

    names, lists = tunable_parameters(model), dict[str, Any]()
    if "C" not in names:
        lists["nu"] = (0.05, 0.1, 0.2, 0.4, 0.6)
    elif data.targets is None:
        lists["C"] = powers(1, range(-2, 4))
    else:
        targets = data.targets[data.rows_for(Use.TRAINING)]
        lists["C"] = powers((len(targets) and float(targets.std())) or 1, range(-2, 3))
    if "degree" in names:
        lists["degree"] = (1, 2, 3, 4)
    elif "gamma" in names:
        lists["gamma"] = powers(model.scale_gamma(data), range(-2, 3))
    return ParameterGrid(**lists)


def with_default_method(model: Model) -> Model:
    """The model with the default formulation and method. All of them give the same answer."""
    return replace(model, formulation="dual", method=None)


def check_fit_count(fits: int, remedy: str) -> None:
    if fits > MAX_FITS:
        raise InputError(f"That would take {fits:,} fits, and the limit is {MAX_FITS:,}. {remedy}")
