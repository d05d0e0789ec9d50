"""The values of C, γ and the degree that are to be tried."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Final, Literal, TypeAlias

from marginlab.solver.basics.errors import InputError
from marginlab.solver.scene.data import UNLABELLED, Data, Use
from marginlab.solver.scene.model import Model

from .machine import truth_of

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


@dataclass(frozen=True)
class Grid:
    """Every combination of these values. An empty list stands for the model's own value."""

    C: Sequence[float] = ()
    gamma: Sequence[Gamma] = ()
    degree: Sequence[int] = ()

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


def scale_gamma(data: Data, model: Model) -> float:
    """scikit-learn's default: 1/(d · the variance of all the training rows' values together)."""
    X = data.X[(data.uses == Use.TRAINING) & (truth_of(data, model) != UNLABELLED)]
    variance = float(X.var()) if len(X) else 0
    return 1 / (X.shape[1] * variance) if variance > 0 else 1.0


def gamma_of_sigma(sigma: float) -> float:
    if not 1e-15 <= sigma <= 1e14:
        raise InputError(f"σ must be above 0, from 1e-15 to 1e14, not {sigma:g}.")
    return 1 / (2 * sigma**2)


def fastest(model: Model) -> Model:
    """Every route gives the same answer, so many fits take the default one."""
    return replace(model, formulation="dual", method=None)


def check_fits(fits: int, remedy: str) -> None:
    if fits > MAX_FITS:
        raise InputError(f"That would take {fits:,} fits, and the limit is {MAX_FITS:,}. {remedy}")
