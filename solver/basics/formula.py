"""Parses formulas that the user enters, in x₁, x₂, … or in named variables. They are read as
arithmetic, and never run as code."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .arrays import Floats
from .errors import InputError

_Evaluator = Callable[[Floats], Floats]

MAX_LENGTH = 200

_FEATURE_NAME = re.compile(r"x([1-9][0-9]*)?")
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
OPERATORS: dict[type[ast.AST], np.ufunc] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_TO_ASCII = str.maketrans(
    {"_": "", "²": "**2", "³": "**3", "^": "**", "−": "-", "·": "*", "×": "*", "π": "pi"}
    | dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
)
_BARE_ROOT = re.compile(r"√\s*(\d+\.?\d*|x\d*)")
# The gap in "2x1", "x1 x2" or "(x1 + 1)(x2 − 1)", where the blackboard leaves out the ×.
_IMPLIED_PRODUCT = re.compile(r"(?<=[\d)])\s*(?=(?!e[-+]?\d)[a-z(])")


def to_python_syntax(text: str) -> str:
    """The typed formula in Python's syntax: “2x₁²” gives “2*x1**2”."""
    text = _BARE_ROOT.sub(r"√(\1)", text.strip().lower().translate(_TO_ASCII))
    return _IMPLIED_PRODUCT.sub("*", text.replace("√", "sqrt"))


@dataclass(frozen=True)
class Formula:
    """A function of a table with a column for each variable. It is NaN or ±inf where undefined."""

    tree: ast.expr
    columns: int
    """How many columns X must have, up to the last variable that the formula uses."""
    _evaluate: _Evaluator

    def __call__(self, X: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self._evaluate(X)


@lru_cache(maxsize=1024)
def parse_formula(text: str, variables: tuple[str, ...] | None = None) -> Formula:
    """A formula in these variables, or else in x1, x2, …, where x alone is x1."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"A formula can have at most {MAX_LENGTH} characters.")
    try:
        tree = ast.parse(to_python_syntax(text), mode="eval").body
    except (SyntaxError, ValueError):
        example = f"(1 + {variables[0]})^2" if variables else "x1^2 + x2"
        raise InputError(f"“{text}” is not a formula. Try something like {example}.") from None
    names = [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]
    places = [place for name in names if (place := _column_of(name, variables)) is not None]
    return Formula(tree, max(places, default=-1) + 1, _evaluator(tree, variables))


def _column_of(name: str, variables: tuple[str, ...] | None) -> int | None:
    if variables:
        return variables.index(name) if name in variables else None
    return int(found[1] or 1) - 1 if (found := _FEATURE_NAME.fullmatch(name)) else None


def _evaluator(node: ast.expr, variables: tuple[str, ...] | None) -> _Evaluator:
    def apply(function: np.ufunc, *nodes: ast.expr) -> _Evaluator:
        arguments = [_evaluator(each, variables) for each in nodes]
        return lambda X: function(*(argument(X) for argument in arguments))

    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return lambda X: np.full(len(X), float(number))
        case ast.Name(id=name) if name in _CONSTANTS:
            return lambda X: np.full(len(X), _CONSTANTS[name])
        case ast.Name(id=name) if (column := _column_of(name, variables)) is not None:
            return lambda X: X[:, column]
        case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
            return apply(OPERATORS[type(op)], operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return apply(OPERATORS[type(op)], left, right)
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _FUNCTIONS:
            return apply(_FUNCTIONS[name], argument)
    raise InputError(
        f"A formula cannot use “{ast.unparse(node)}”. It can use "
        f"{', '.join(variables or ('x1', 'x2', '…'))}, numbers such as 0.5, "
        f"pi, e, + − * / ^ and {', '.join(_FUNCTIONS)}."
    )
