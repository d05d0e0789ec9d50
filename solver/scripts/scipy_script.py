"""Generates a standalone Python script that trains the user's SVM by solving its QP with scipy. The
code is that of templates.py, filled in from the `GeneralProblem` that the SVM reduces to."""

import ast
import re

import numpy as np

from marginlab.solver.basics.arrays import Floats
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.formula import to_python_syntax
from marginlab.solver.basics.numbers import counted
from marginlab.solver.general import GeneralProblem
from marginlab.solver.kernels import Kernel
from marginlab.solver.scene.data import default_feature_names
from marginlab.solver.scene.scene import DisplayNames, Scene
from marginlab.solver.solution import Optimum
from marginlab.solver.tasks import CLASSIFICATION, NOVELTY, REGRESSION

from . import templates

MAX_SINGLE_QP = 200
"""Up to this many multipliers, the script hands scipy the QP in one piece."""

_ORDINARY_SPREAD = (0.1, 100)  # of the targets, within which one call of scipy will do
_NUMPY_NAMES = {"x": "x1", "dot": "dot", "dist": "dist", "ln": "np.log"}
_LABEL_NAMES = {CLASSIFICATION: ["y"], REGRESSION: ["t"], NOVELTY: []}
_ACCURATE_RANGE = (1e-6, 1e10)  # of C times the points' variance, within which scipy is accurate


def require_a_classifier(optimum: Optimum) -> None:
    """Refuse a ν-SVC with ρ = 0. A script divides by ρ, and so would predict from rounding."""
    if optimum.problem.type == "nu-svc" and optimum.equivalent_C is None:
        raise InputError("Here ρ = 0, so there is no classifier to write a script for. Raise ν.")


def scipy_script(scene: Scene, optimum: Optimum | None) -> str:
    """The script's source. It prints w, b and α, and compares its f with the `optimum`'s."""
    problem, classes = scene.problem(), scene.data.task.has_classes
    kernel, n = problem.kernel, len(problem.y)
    if classes and abs(problem.y.sum()) == n:
        raise InputError("A script needs points of both classes.")
    if not n or (not optimum and problem.nu > problem.largest_nu):
        raise InputError("A script needs some training points, and a ν that is feasible for them.")
    if optimum:
        require_a_classifier(optimum)
    if kernel.name not in ("linear", "transform", *templates.KERNEL_BODIES):
        raise InputError(f"A script cannot be written for the {kernel.name} kernel.")
    general, explicit = problem.kind.reduce(problem), kernel.name in ("linear", "transform")
    primal = scene.model.formulation == "primal" and problem.is_standard_c_svc
    primal &= n <= MAX_SINGLE_QP and kernel.family.always_convex  # else K may have no factor
    centred = (primal or explicit) and general.can_be_centred

    parts = [_data_code(scene, general, optimum, primal)]
    if kernel.name == "transform":
        parts += [feature_map_code(kernel, problem.d), "\nX = phi(X)\n"]
    if primal:
        parts += [] if explicit else [kernel_code(kernel), templates.FACTORISE_GRAM]
        parts += [templates.CENTRE_POINTS, templates.PRIMAL, templates.HINGE_BIAS]
    else:
        parts += [templates.CENTRE_POINTS] if centred else []
        parts.append(templates.LINEAR_KERNEL if explicit else kernel_code(kernel))
        parts += [templates.TWO_CONSTRAINTS_PER_POINT] if problem.is_regression else []
        if general.weights is not None:
            parts.append(_class_weights_code(general.y, general.weights))
        if _suits_one_call(general) and not scene.data.has_uneven_scales:
            parts += [templates.DUAL.format(r=_margins_code(general)), templates.HINGE_BIAS]
        else:
            parts.append(_working_set_code(general))
        if classes and general.alpha_sum is not None:
            parts.append(templates.DIVIDE_BY_RHO)
        if explicit:
            parts.append("w = (alpha * y) @ X\n")
    parts.append("f = score[:n] + b\n")
    if general.is_hard_margin and not optimum:
        parts.append(templates.CHECK_MARGIN)
    if centred:
        parts.append("b -= w @ centre\n")
    parts += ["\n", templates.PRINT_W if explicit else "", templates.PRINT_B]
    parts.append("" if primal else templates.PRINT_ALPHA)
    parts.append(_comparison_code(optimum, general) if optimum else templates.NO_COMPARISON)
    return "".join(parts)


def _suits_one_call(general: GeneralProblem) -> bool:
    """Whether the dual is the textbook's and is small, and its targets are of an ordinary size."""
    variant = general.squared_loss or general.weights is not None or general.alpha_sum is not None
    ordinary = _ORDINARY_SPREAD[0] < general.f_unit < _ORDINARY_SPREAD[1]
    return len(general.y) <= MAX_SINGLE_QP and general.can_be_centred and ordinary and not variant


def kernel_code(kernel: Kernel) -> str:
    """The source of a function `kernel(A, B)` that returns the matrix of K."""
    formula = _numpy_code(kernel.formula) if kernel.name == "custom" else ""
    body = templates.KERNEL_BODIES[kernel.name].format(k=kernel, formula=formula)
    return templates.KERNEL.format(body=body)


def feature_map_code(kernel: Kernel, d: int) -> str:
    """The source of a function `phi(X)` that applies a typed Φ to points with d features."""
    variables = ", ".join(f"x{i}" for i in range(1, d + 1)) if d > 1 else "(x1,)"
    phi = (_numpy_code(z) for z in kernel.phi_formulas)
    columns = (code if re.search(r"\bx", code) else f"np.full(len(X), {code})" for code in phi)
    return templates.FEATURE_MAP.format(variables=variables, phi=", ".join(columns))


def weights_by_sign(y: Floats, weights: Floats) -> dict[int, float] | None:
    """The weight of the points with y = +1 and with y = −1. None if either side has several."""
    sides = {sign: np.unique(weights[y == sign]) for sign in (1, -1)}
    uniform = all(len(each) == 1 for each in sides.values())
    return {sign: float(each[0]) for sign, each in sides.items()} if uniform else None


def _class_weights_code(y: Floats, weights: Floats) -> str:
    sides = weights_by_sign(y, weights)
    each = f"np.where(y > 0, {sides[1]}, {sides[-1]})" if sides else weights.tolist()
    return f"C = np.multiply(C, {each})  # the class weights\n"


def _margins_code(general: GeneralProblem) -> str:
    """Code for r, the right side of each constraint y·f ≥ r − ξ."""
    if general.targets is None:
        return f"np.full(len(y), {general.rho!r})"
    return f"y * t - {abs(general.rho)!r}"


def _working_set_code(general: GeneralProblem) -> str:
    """Code that finds α a few at a time, and then b."""
    totals = general.equality_groups()[1].tolist()
    code = templates.WORKING_SET_DUAL.format(
        r=_margins_code(general),
        ridge="1 / (2 * C)" if general.squared_loss else "0.0",
        upper="np.inf" if general.squared_loss else "C",
        groups="y > 0, y < 0" if len(totals) == 2 else "y != 0",
        totals=", ".join(map(repr, totals)),
        start=templates.FEASIBLE_START if any(totals) else "",
        violation="(low - high).max()" if totals else "max(low[0], -high[0])  # b is held at 0",
        unit=general.f_unit,
        shift=templates.BIAS_GUESS if totals else "0",
        equalities=templates.EQUALITIES if totals else "",
    )
    return code + templates.BIAS_BY_EQUALITY_COUNT[len(totals)]


def _comparison_code(optimum: Optimum, general: GeneralProblem) -> str:
    facts = [counted(optimum.errors, "error")] if optimum.problem.kind.task.has_classes else []
    facts.append(f"b = {optimum.b + 0.0:.8g}")
    if optimum.w is not None:
        facts.append(f"w = ({', '.join(f'{each:.8g}' for each in optimum.w + 0.0)})")
    return templates.COMPARISON.format(certified=", ".join(facts), unit=general.f_unit)


def _data_code(scene: Scene, general: GeneralProblem, optimum: Optimum | None, primal: bool) -> str:
    """The start of the script: its imports, the points with their certified f, and C."""
    data, training, model = scene.data, scene.training, scene.model
    d, label = len(data.features), _LABEL_NAMES[data.task]
    keys = [f"x{i}" for i in range(1, d + 1)]
    names = [*zip(keys, data.features, default_feature_names(d), strict=True)]
    names.append(("y = +1", scene.names.positive, DisplayNames.positive))
    names.append(("y = -1", scene.names.negative, DisplayNames.negative))
    # repr leaves nothing in a name that could end the comment.
    remarks = "".join(f"# {key}: {name!r}\n" for key, name, plain in names if name != plain)
    size = general.C * training.X.var(axis=0).sum() / general.f_unit
    if not (general.is_hard_margin or _ACCURATE_RANGE[0] < size < _ACCURATE_RANGE[1]):
        remarks += templates.EXTREME_C
    table = np.c_[training.X, training.y][:, : d + len(label)]
    rows = [", ".join(map(repr, row)) for row in table.tolist()]
    columns = [*(keys if d < 4 else [keys[0], "...", keys[-1]]), *label]
    if optimum:
        rows = [f"{row}, {f:.8g}" for row, f in zip(rows, (optimum.f + 0.0).tolist(), strict=True)]
        columns.append("and the certified f(x)")
    return templates.HEADER_AND_POINTS.format(
        title=f"A support vector machine ({'hard margin' if model.hard else model.type})",
        formulation="primal" if primal else "dual",
        imports="minimize" if primal else "Bounds, LinearConstraint, minimize",
        remarks=remarks,
        columns=", ".join(columns),
        points="".join(f"    [{row}],\n" for row in rows),
        d=d,
        labels=f"{label[0]} = points[:, {d}]" if label else "y = np.ones(n)",
        C="np.inf" if general.is_hard_margin else repr(general.C),
    )


def _numpy_code(formula: str) -> str:
    """A formula as code. Its kernel has already checked that it is only arithmetic."""
    code = ast.unparse(ast.parse(to_python_syntax(formula), mode="eval"))
    return re.sub(r"\b(?!x\d)[a-z]\w*", lambda m: _NUMPY_NAMES.get(m[0], f"np.{m[0]}"), code)
