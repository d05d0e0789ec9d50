"""Evaluates the sigmoid kernel, or a kernel that the user typed, in arbitrary precision."""

import ast
import operator
from typing import Any

import gmpy2
import numpy as np

from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.kernels import Custom, Kernel

from .numbers import Numbers, as_typed, times

_OPERATORS: dict[type[ast.AST], Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def typed_kernel(kernel: Kernel, A: Numbers, b: Numbers) -> Numbers:
    """K(a, b) for each row of A."""
    dot = times(A, b)
    if not isinstance(kernel.family, Custom):
        return np.asarray(_function("tanh")(dot * as_typed(kernel.gamma) + as_typed(kernel.coef0)))
    values = {"dot": dot, "dist": _function("sqrt")(((A - b) ** 2).sum(axis=1))}
    values |= {"pi": gmpy2.const_pi(), "e": gmpy2.exp(1)}
    return np.asarray(
        0 * dot + _value(parse_formula(kernel.formula, Custom.variables).tree, values)
    )


def _function(name: str) -> Any:
    return (
        np.abs if name == "abs" else np.frompyfunc(getattr(gmpy2, name.replace("ln", "log")), 1, 1)
    )


def _value(node: ast.expr, values: dict[str, Any]) -> Any:
    """The value of a formula's tree, which `parse_formula` has checked to be arithmetic."""
    match node:
        case ast.Name(id=name):
            return values[name]
        case ast.UnaryOp(op=op, operand=operand):
            return _OPERATORS[type(op)](_value(operand, values))
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](_value(left, values), _value(right, values))
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            return _function(name)(_value(argument, values))
    return as_typed(ast.literal_eval(node))
