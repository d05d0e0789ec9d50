"""Evaluates the sigmoid kernel, or a kernel that the user typed, in arbitrary precision."""

import ast
from typing import Any

import gmpy2
import numpy as np

from marginlab.solver.basics.formula import OPERATORS, parse_formula
from marginlab.solver.kernels import CustomKernel, Kernel

from .numbers import BigFloats, from_decimals, matvec


def evaluate_kernel(kernel: Kernel, A: BigFloats, b: BigFloats) -> BigFloats:
    """K(a, b) for each row of A."""
    dot = matvec(A, b)
    if not isinstance(kernel.family, CustomKernel):
        argument = dot * from_decimals(kernel.gamma) + from_decimals(kernel.coef0)
        return np.asarray(_elementwise("tanh")(argument))
    values = {"dot": dot, "dist": _elementwise("sqrt")(((A - b) ** 2).sum(axis=1))}
    values |= {"pi": gmpy2.const_pi(), "e": gmpy2.exp(1)}
    tree = parse_formula(kernel.formula, CustomKernel.variables).tree
    return np.asarray(0 * dot + _evaluate(tree, values))


def _elementwise(name: str) -> Any:
    """gmpy2's function of this name, for arrays."""
    if name == "abs":
        return np.abs
    return np.frompyfunc(getattr(gmpy2, name.replace("ln", "log")), 1, 1)


def _evaluate(node: ast.expr, values: dict[str, Any]) -> Any:
    """The value of a formula's tree, which `parse_formula` has checked to be arithmetic."""
    match node:
        case ast.Name(id=name):
            return values[name]
        case ast.UnaryOp(op=op, operand=operand):
            return OPERATORS[type(op)](_evaluate(operand, values))
        case ast.BinOp(left=left, op=op, right=right):
            return OPERATORS[type(op)](_evaluate(left, values), _evaluate(right, values))
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            return _elementwise(name)(_evaluate(argument, values))
    return from_decimals(ast.literal_eval(node))
