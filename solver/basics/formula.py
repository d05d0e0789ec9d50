"""Typed formulas in x₁ and x₂. They are read as arithmetic and never run as code."""

import ast
import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .arrays import Floats
from .errors import InputError

Formula = Callable[[Floats], Floats]

MAX_LENGTH = 200

_VARIABLES = {"x1": 0, "x": 0, "x2": 1}
_CONSTANTS = {"pi": np.pi, "e": np.e}
_FUNCTIONS: dict[str, np.ufunc] = {
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "ln": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
}
_OPERATORS: dict[type[ast.AST], np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_SPELLINGS = str.maketrans(
    {"₁": "1", "₂": "2", "_": "", "²": "**2", "³": "**3", "^": "**", "−": "-", "·": "*", "×": "*"}
    | {"π": "pi"}
)
# The gap in "2x1", "x1 x2" or "(x1 + 1)(x2 − 1)", where the blackboard leaves out the ×.
_IMPLIED_PRODUCT = re.compile(r"(?<=[\d)])\s*(?=(?!e[-+]?\d)[a-z(])")


def spelled(text: str) -> str:
    """The formula as Python spells it."""
    return _IMPLIED_PRODUCT.sub("*", text.strip().lower().translate(_SPELLINGS))


@lru_cache(maxsize=64)
def parse_formula(text: str) -> Formula:
    """A function from points (n, 2) to values (n,), which are NaN or ±inf where undefined."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula can have at most {MAX_LENGTH} characters.")
    try:
        tree = ast.parse(spelled(text), mode="eval")
    except (SyntaxError, ValueError):
        raise InputError(f"“{text}” is not a formula. Try something like x1^2 + x2.") from None
    formula = _build(tree.body)

    def evaluate(X: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return formula(X)

    return evaluate


def _build(node: ast.expr) -> Formula:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return lambda X: np.full(len(X), float(number))
        case ast.Name(id=name) if name in _CONSTANTS:
            return lambda X: np.full(len(X), _CONSTANTS[name])
        case ast.Name(id=name) if name in _VARIABLES:
            return lambda X: X[:, _VARIABLES[name]]
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            return _apply(_OPERATORS[type(op)], operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _apply(_OPERATORS[type(op)], left, right)
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _FUNCTIONS:
            return _apply(_FUNCTIONS[name], argument)
    raise InputError(
        f"A formula cannot use “{ast.unparse(node)}”. It can use x1, x2, numbers such as 0.5, "
        f"pi, e, + − * / ^ and {', '.join(_FUNCTIONS)}."
    )


def _apply(function: np.ufunc, *nodes: ast.expr) -> Formula:
    arguments = [_build(node) for node in nodes]
    return lambda X: function(*(argument(X) for argument in arguments))
