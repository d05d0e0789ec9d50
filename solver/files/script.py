"""A short standalone script that sets up the scene's own QP with scipy, to take home."""

import ast
import re

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.formula import spelled
from marginlab.solver.basics.numbers import counted
from marginlab.solver.kernels import Kernel
from marginlab.solver.problem import Problem
from marginlab.solver.scene.data import plain_features
from marginlab.solver.scene.scene import Names, Scene
from marginlab.solver.solution import Optimum

from . import script_parts as piece
from .cells import tidy
from .importing import is_lopsided

WHOLE = 200
"""Up to this many points, the script hands scipy the QP in one piece."""

_NUMPY_NAMES = {"x": "x1", "dot": "dot", "dist": "dist", "ln": "np.log"}


def python_script(scene: Scene, optimum: Optimum | None) -> str:
    problem = scene.problem()
    kernel, n = problem.kernel, len(problem.y)
    if abs(scene.training.y.sum()) == n:
        raise InputError("A script needs points of both classes.")
    if kernel.name not in ("linear", "transform", *piece.GRAM):
        raise InputError(f"A script cannot be written for the {kernel.name} kernel.")
    if not problem.plain and n > WHOLE:
        raise InputError(
            f"With weights, squared slack or no bias, a script takes up to {WHOLE} points."
        )
    primal = scene.model.formulation == "primal" and n <= WHOLE and problem.plain
    primal &= kernel.family.always_convex  # else K may have no factor
    gram = piece.GRAM.get(kernel.name)
    centred = (primal or not gram) and problem.bias

    parts = [_points(scene, optimum, "primal" if primal else "dual")]
    if gram:
        typed = kernel.name == "custom"
        formula = f"0 * dot + {_numpy(kernel.formula)}" if typed else ""
        gram = gram.format(k=kernel, formula=formula)
        parts += [piece.KERNEL.format(pairs=piece.PAIRS * typed, gram=gram), piece.FACTOR * primal]
    elif kernel.name == "transform":
        variables = ", ".join(f"x{i}" for i in range(1, problem.d + 1)) + "," * (problem.d == 1)
        phi = (_numpy(z) for z in kernel.coordinates)
        columns = (code if re.search(r"\bx", code) else f"np.full(n, {code})" for code in phi)
        parts.append(piece.TRANSFORM.format(variables=variables, phi=", ".join(columns)))
    parts.append(piece.CENTRE * centred)
    if primal:
        parts.append(_primal(scene.model.hard))
    elif not problem.plain:
        parts.append(_variant(problem, "kernel(X, X)" if gram else "X @ X.T"))
    elif n <= WHOLE and not is_lopsided(scene):
        parts.append(piece.DUAL.format(K="kernel(X, X)" if gram else "X @ X.T"))
    else:
        parts.append(piece.DUAL_IN_ROUNDS.format(K="kernel(X, X[S])" if gram else "X @ X[S].T"))
    if not gram and not primal:
        parts.append("w = (alpha * y) @ X\n")
    parts += [
        piece.BIAS * problem.plain,
        piece.CHECK_MARGIN * (scene.model.hard and not optimum),
        "b -= w @ centre\n" * centred,
    ]
    parts += ["\n", piece.SHOW_W * (not gram), piece.SHOW_B, piece.SHOW_ALPHA * (not primal)]
    return "".join([*parts, _comparison(optimum) if optimum else piece.UNCHECKED])


def _comparison(optimum: Optimum) -> str:
    certified = f"{counted(optimum.errors, 'error')}, b = {optimum.b + 0.0:.8g}"
    if optimum.w is not None:
        certified += f", w = ({', '.join(f'{each:.8g}' for each in optimum.w + 0.0)})"
    return piece.COMPARE.format(certified=certified)


def _points(scene: Scene, optimum: Optimum | None, formulation: str) -> str:
    features, sides = scene.data.features, scene.names
    keys = [f"x{i}" for i in range(1, len(features) + 1)]
    names = zip(
        (*keys, "y = +1", "y = -1"),
        (*features, sides.positive, sides.negative),
        (*plain_features(len(features)), Names.positive, Names.negative),
        strict=True,
    )
    # repr leaves nothing in a name that could end the comment.
    remarks = "".join(f"# {key}: {tidy(name)!r}\n" for key, name, plain in names if name != plain)
    if (
        not scene.model.hard
        and not 1e-6 < scene.model.C * scene.training.X.var(axis=0).sum() < 1e10
    ):
        remarks += piece.EXTREME
    rows = [
        f"{', '.join(map(repr, x))}, {y:+.0f}"
        for *x, y in np.c_[scene.training.X, scene.training.y].tolist()
    ]
    if optimum:
        certified = (scene.training.y * optimum.margins + 0.0).tolist()
        rows = [f"{row}, {f:.8g}" for row, f in zip(rows, certified, strict=True)]
    return piece.POINTS.format(
        margin="hard" if scene.model.hard else "soft",
        formulation=formulation,
        remarks=remarks,
        features=", ".join(keys if len(keys) < 4 else [keys[0], "...", keys[-1]]),
        d=len(keys),
        fourth=", and the certified f(x)" if optimum else "",
        points="".join(f"    [{row}],\n" for row in rows),
        C="np.inf" if scene.model.hard else repr(scene.model.C),
    )


def _variant(problem: Problem, K: str) -> str:
    weights = np.ones(len(problem.y)) if problem.weights is None else problem.weights
    positive, negative = (float(weights[problem.y == sign][0]) for sign in (1, -1))
    squared = " + np.diag(1 / (2 * C)), np.full(n, np.inf)  # for squared slack"
    dual = piece.VARIANT.format(
        positive=positive,
        negative=negative,
        K=K,
        diagonal=squared if problem.squared else ", C",
        equality=piece.EQUALITY * problem.bias,
    )
    slack = " - alpha / (2 * C)" * problem.squared
    return dual + (piece.VARIANT_BIAS.format(slack=slack) if problem.bias else piece.NO_BIAS)


def _primal(hard: bool) -> str:
    if hard:
        return piece.PRIMAL.format(objective="1/2 w.w, with y (w.x + b) >= 1", xi="", slacks="0")
    objective = "1/2 w.w + C sum(xi), with y (w.x + b) >= 1 - xi and xi >= 0"
    return piece.PRIMAL.format(objective=objective, xi=", xi", slacks="n")


def _numpy(formula: str) -> str:
    """A formula as code. Its kernel has already checked that it is only arithmetic."""
    code = ast.unparse(ast.parse(spelled(formula), mode="eval"))
    return re.sub(
        r"\b(?!x\d)[a-z]\w*", lambda name: _NUMPY_NAMES.get(name[0], f"np.{name[0]}"), code
    )


def kernel_code(kernel: Kernel) -> str:
    """The source of a function `kernel(A, B)` that returns the matrix of K."""
    typed = kernel.name == "custom"
    formula = f"0 * dot + {_numpy(kernel.formula)}" if typed else ""
    gram = piece.GRAM[kernel.name].format(k=kernel, formula=formula)
    return piece.KERNEL.format(pairs=piece.PAIRS if typed else "", gram=gram)


def feature_map_code(kernel: Kernel, d: int) -> str:
    """The source of a function `phi(X)` that applies a typed Φ to points with d features."""
    variables = ", ".join(f"x{i}" for i in range(1, d + 1)) if d > 1 else "(x1,)"
    phi = (_numpy(z) for z in kernel.coordinates)
    columns = (code if re.search(r"\bx", code) else f"np.full(len(X), {code})" for code in phi)
    return piece.FEATURE_MAP.format(variables=variables, phi=", ".join(columns))
