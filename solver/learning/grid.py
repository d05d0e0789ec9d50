"""The values of C, γ and the degree that are to be tried."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Final, Literal, TypeAlias

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.exact.conventions import gamma_from_sigma
from marginlab.solver.scene.data import UNLABELLED, Data, Use
from marginlab.solver.scene.model import Model

from .trained_model import truth_of

SCALE: Final = "scale"
Gamma: TypeAlias = float | Literal["scale"]

MAX_SETTINGS = 2_500
MAX_FITS = 100_000


@dataclass(frozen=True)
class Setting:
    """One cell of a grid. γ and the degree are None where the kernel has none."""

    C: float
    """Infinite for the hard margin."""
    gamma: Gamma | None = None
    degree: int | None = None

    def applied(self, model: Model, data: Data) -> Model:
        """The model with these values. γ = SCALE is worked out from this data's training rows."""
        kernel = model.kernel
        if self.gamma is not None:
            gamma = scale_gamma(data, model) if self.gamma == SCALE else self.gamma
            kernel = replace(kernel, gamma=gamma)
        if self.degree is not None:
            kernel = replace(kernel, degree=self.degree)
        return replace(model.with_C(self.C), kernel=kernel)

    def holds_in(self, model: Model, data: Data) -> bool:
        return (math.inf if model.hard else model.C) == self.C and self.applied(
            model, data
        ) == model


@dataclass(frozen=True)
class Grid:
    """Every combination of these values. An empty list stands for the model's own value."""

    C: Sequence[float] = ()
    gamma: Sequence[Gamma] = ()
    degree: Sequence[int] = ()

    def untuned(self, model: Model) -> Model:
        """The model less what makes no difference: its route, and the values that are listed."""
        listed: dict[str, Any] = {name: 1 for name in ("gamma", "degree") if getattr(self, name)}
        model = replace(fastest(model), kernel=replace(model.kernel, **listed))
        return model.with_C(1) if self.C else model

    def settings(self, model: Model, data: Data) -> list[Setting]:
        """In the order typed, with C changing slowest. Every value is checked first."""
        kernel = model.kernel
        for key, name in (("gamma", "γ"), ("degree", "degree")):
            if getattr(self, key) and key not in kernel.family.parameters:
                raise InputError(f"The kernel “{kernel.name}” has no {name} to vary.")
        has = kernel.family.parameters
        Cs = list(dict.fromkeys(self.C or [math.inf if model.hard else model.C]))
        gammas = list(dict.fromkeys(self.gamma or [kernel.gamma])) if "gamma" in has else [None]
        degrees = list(dict.fromkeys(self.degree or [kernel.degree])) if "degree" in has else [None]
        if (count := len(Cs) * len(gammas) * len(degrees)) > MAX_SETTINGS:
            raise InputError(
                f"That makes {count:,} combinations, and the limit is {MAX_SETTINGS:,}. "
                "Try fewer values first, then more around the best."
            )
        singly = [Setting(C) for C in Cs] + [Setting(1, gamma) for gamma in gammas]
        for setting in singly + [Setting(1, None, degree) for degree in degrees]:
            setting.applied(model, data)
        return [Setting(*values) for values in product(Cs, gammas, degrees)]


def parse_list(text: str, what: str) -> tuple[Any, ...]:
    """Typed values of "C", "gamma", "sigma" or "degree": “0.1, 1, 10”, “0,1; 1; 10” or “2^-5 2^3”.

    C may be “hard” and γ “scale”. Each σ is given as its γ.
    """
    # Where something else sets the values apart, a comma within one is a decimal comma.
    apart = r"[;\s]+" if ";" in text or not re.search(r",\s|^\S*$", text.strip()) else r"[,\s]+"
    words = [word for word in re.split(apart, text.lower()) if word]
    named: dict[str, Any] = {"C": {"hard": math.inf}, "gamma": {SCALE: SCALE}}
    special = named.get(what, {})
    values = tuple(special[word] if word in special else parse_number(word) for word in words)
    if what == "degree":
        return tuple(int(n) if n.is_integer() else n for n in values)
    return tuple(map(gamma_from_sigma, values)) if what == "sigma" else values


def usual_grid(data: Data, model: Model) -> Grid:
    """Powers of ten, with γ around the value that suits the points' spread."""
    Cs, has = [10.0**k for k in range(-2, 4)], model.kernel.family.parameters
    if "degree" in has:
        return Grid(Cs, degree=(1, 2, 3, 4))
    middle = min(max(round(math.log10(scale_gamma(data, model))), -25), 25)
    return Grid(Cs, [10.0 ** (middle + k) for k in range(-2, 3)] if "gamma" in has else ())


def scale_gamma(data: Data, model: Model) -> float:
    """scikit-learn's default: 1/(d · the variance of all the training rows' values together)."""
    X = data.X[(data.uses == Use.TRAINING) & (truth_of(data, model) != UNLABELLED)]
    variance = float(X.var()) if len(X) else 0
    return 1 / (X.shape[1] * variance) if variance > 0 else 1.0


def fastest(model: Model) -> Model:
    """Every route gives the same answer, so many fits take the default one."""
    return replace(model, formulation="dual", method=None)


def check_fits(fits: int, remedy: str) -> None:
    if fits > MAX_FITS:
        raise InputError(f"That would take {fits:,} fits, and the limit is {MAX_FITS:,}. {remedy}")
