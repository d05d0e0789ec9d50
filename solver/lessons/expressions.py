"""Evaluates the expressions in a lesson, such as `2 * margin` or `count(alpha > 0)`.

Python's parser reads an expression, and `Evaluator` walks its tree. Nothing is ever run as code.
The names come from quantities.py, and their values from the scene: the current data and model.
"""

import ast
from collections.abc import Callable
from functools import lru_cache, partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.basics.user_text import quoted
from marginlab.solver.study.algorithm_run import MeasuredStep
from marginlab.solver.study.shattering import Shattering

from .number_text import TEXT_FUNCTIONS, NumberFormatter
from .quantities import POINT_QUANTITIES, QUANTITIES, Quantity, SolvedScene, or_raise

MAX_LENGTH = 300
_RELATIVE_TOLERANCE = 1e-9  # of the terms' size: a smaller difference counts as none
_ABSOLUTE_TOLERANCE = 1e-12  # for a comparison with 0, which has no size to be relative to


def _sum(terms: Any) -> Any:
    """The sum along the first axis. Terms that cancel up to rounding leave exactly 0."""
    terms = np.asarray(terms, float)
    total, largest = terms.sum(axis=0), np.abs(terms).max(axis=0, initial=0)
    return np.where(np.abs(total) <= _RELATIVE_TOLERANCE * largest, 0.0, total)[()]


def _minus(a: Any, b: Any) -> Any:
    return _sum(np.broadcast_arrays(a, np.negative(b, dtype=float)))


def _equal(a: Any, b: Any) -> Any:
    words = any(np.asarray(side).dtype.kind == "U" for side in (a, b))
    return np.equal(a, b) if words else np.abs(_minus(a, b)) <= _ABSOLUTE_TOLERANCE


def _dot(a: Any, b: Any) -> Any:
    return _sum(np.multiply(a, b).T)


def _min_or_max(of_two: np.ufunc, first: Any, *others: Any) -> Any:
    """The minimum or maximum of several values, or of one list."""
    return reduce(of_two, others, first) if others else of_two.reduce(first)


_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: lambda a, b: _sum(np.broadcast_arrays(a, b)),
    ast.Sub: _minus,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.float_power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Not: np.logical_not,
    ast.Eq: _equal,
    ast.NotEq: lambda a, b: ~_equal(a, b),
    ast.Lt: lambda a, b: np.less(a, b) & ~_equal(a, b),
    ast.Gt: lambda a, b: np.greater(a, b) & ~_equal(a, b),
    ast.LtE: lambda a, b: np.less(a, b) | _equal(a, b),
    ast.GtE: lambda a, b: np.greater(a, b) | _equal(a, b),
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sum": _sum,
    "min": partial(_min_or_max, np.minimum),
    "max": partial(_min_or_max, np.maximum),
    # These take one argument. Given a second, numpy would take it for an axis or an output.
    "count": lambda a: np.count_nonzero(a),
    "all": lambda a: np.all(a),
    "any": lambda a: np.any(a),
    "abs": lambda a: np.abs(a),
    "sqrt": lambda a: np.sqrt(a),
    "exp": lambda a: np.exp(a),
    "ceil": lambda a: np.ceil(a - _RELATIVE_TOLERANCE * np.abs(a)),
    "dot": _dot,
    "length": lambda a: np.sqrt(_dot(a, a)),
}


def _training_step(solved: SolvedScene, steps: float) -> MeasuredStep:
    """The state of the training algorithm after so many steps, or after its last."""
    if steps < 0 or steps % 1:
        raise InputError("A number of steps must be a whole number, 0 or more.")
    return solved.training_trace.step(int(steps))


SCENE_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "K": lambda s, a, b: s.gram(np.atleast_2d(a), b[None])[:, 0].squeeze()[()],
    "projection": lambda s, x: x - (_dot(s.w, x) + s.optimum.b) / _dot(s.w, s.w) * s.w,
    "w_after": lambda s, n: or_raise(_training_step(s, n).iterate.w, "This scene has no “w”."),
    "b_after": lambda s, n: _training_step(s, n).iterate.b,
    "alpha_after": lambda s, n: _training_step(s, n).iterate.alpha,
    "objective_after": lambda s, n: _training_step(s, n).score.objective,
    "dichotomies": lambda s, rho: Shattering(s.scene.training.X, rho).reached_count,
}
"""The functions that also need the solved scene."""
SCENE_FUNCTIONS["labellings"] = SCENE_FUNCTIONS["dichotomies"]  # its name in lesson format 2

_FUNCTION_NAMES = {*FUNCTIONS, *SCENE_FUNCTIONS, *TEXT_FUNCTIONS}
_NODES = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript, ast.Tuple)
_TO_PYTHON = str.maketrans({"^": "**", "−": "-", "≤": "<=", "≥": ">=", "\n": " "})


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> ast.expr:
    """Returns the expression's syntax tree. Raises `InputError` if a lesson may not use it."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"{quoted(text)} is longer than {MAX_LENGTH} characters.")
    try:
        tree = ast.parse(text.strip().translate(_TO_PYTHON), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"{quoted(text)} cannot be read. Write it like 2 * alpha[3].") from None
    _check_allowed(tree)
    return tree


def _check_allowed(node: ast.AST) -> None:
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Constant(value=int() | float() | str()):
            pass
        case ast.Name(id=name) if name in QUANTITIES or name in POINT_QUANTITIES:
            pass
        case ast.Call(ast.Name("told"), [ast.Name(name)], []) if name in QUANTITIES:
            children = []
        case ast.Call(ast.Name("told"), [ast.Subscript(ast.Name(n))], []) if n in POINT_QUANTITIES:
            children = children[1:]
        case ast.Call(ast.Name(name), [_, *_], []) if name in _FUNCTION_NAMES:
            children = children[1:]
        case _ if not isinstance(node, (*_NODES, *_OPERATORS, ast.And, ast.Or, ast.Load)):
            what = quoted(ast.unparse(node) or type(node).__name__)
            raise InputError(f"A lesson cannot use {what}. The manual lists what it can.")
    for child in children:
        _check_allowed(child)


class Evaluator:
    """Evaluates expressions for one solved scene. One that has no value raises `InputError`."""

    def __init__(self, solved: SolvedScene, fractions: bool = False) -> None:
        self.solved, self.formatter = solved, NumberFormatter(fractions)
        self._cache: dict[str, Any] = {}

    def evaluate(self, text: str) -> Any:
        try:
            with np.errstate(all="ignore"):
                value = self._eval(parse_expression(text))
            if np.asarray(value).dtype.kind == "U" or np.isfinite(value).all():
                return value
        except (TypeError, ValueError, IndexError, ArithmeticError) as error:
            if isinstance(error, InputError):
                raise
        raise InputError(f"{quoted(text)} has no value in this scene.")

    def is_true(self, condition: str) -> bool:
        """Whether the condition is true, in every entry. One that has no value is false."""
        try:
            return not condition or bool(np.all(self.evaluate(condition)))
        except InputError:
            return False

    def _eval(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=bool() | str() as word):
                return word
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Name(id=name):
                return self._quantity(name)
            case ast.Tuple(elts=entries):
                return np.array([self._eval(entry) for entry in entries], float)
            case ast.UnaryOp(op=op, operand=operand):
                return _OPERATORS[type(op)](self._eval(operand))
            case ast.BinOp(left=left, op=op, right=right):
                a, b = self._eval(left), self._eval(right)
                if type(op) in (ast.Mult, ast.Div) and {np.ndim(a), np.ndim(b)} == {1, 2}:
                    a, b = (v if v.ndim == 2 else v[:, None] for v in (a, b))  # as in αₙxₙ
                return _OPERATORS[type(op)](a, b)
            case ast.Compare(left=left, ops=ops, comparators=others):
                sides = pairwise(map(self._eval, [left, *others]))
                truths = (_OPERATORS[type(op)](*two) for op, two in zip(ops, sides, strict=True))
                return reduce(np.logical_and, truths)
            case ast.BoolOp(op=op, values=values):
                return self._and_or(isinstance(op, ast.Or), values)
            case ast.IfExp(test=test, body=body, orelse=orelse):
                return self._eval(body if np.all(self._eval(test)) else orelse)
            case ast.Subscript(value=array, slice=index):
                return self._subscript(array, self._eval(index))
            case ast.Call(func=ast.Name(id="told"), args=[named]):
                return self._labelled_text(named)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                given = [self._eval(argument) for argument in arguments]
                if name in TEXT_FUNCTIONS:
                    return getattr(self.formatter, name)(*given)
                if name in SCENE_FUNCTIONS:
                    return SCENE_FUNCTIONS[name](self.solved, *given)
                return FUNCTIONS[name](*given)
        raise TypeError

    def _and_or(self, is_or: bool, values: list[ast.expr]) -> Any:
        """“or” if `is_or`, else “and”. It stops early, since later terms may have no value."""
        so_far: Any = not is_or
        for value in values:
            so_far = (np.logical_or if is_or else np.logical_and)(so_far, self._eval(value))
            if np.ndim(so_far) == 0 and so_far == is_or:
                break
        return so_far

    def _quantity(self, name: str) -> Any:
        """The cached value of a name. A point's quantity gives an entry for each training point."""
        if name not in self._cache:
            report_progress("Working out the lesson's numbers")
            if name in POINT_QUANTITIES:
                rows = self.solved.scene.training.rows.tolist()
                self._cache[name] = np.array([self._value_of(name, row + 1) for row in rows])
            else:
                self._cache[name] = self._value_of(name)
        return self._cache[name]

    def _subscript(self, array: ast.expr, index: Any) -> Any:
        """`array[index]`, where the index counts from 1, or is a condition on each entry."""
        if np.asarray(index).dtype.kind == "b":
            return self._eval(array)[index]
        if isinstance(array, ast.Name) and array.id in POINT_QUANTITIES:
            return self._value_of(array.id, index)
        if index < 1 or index % 1:
            raise IndexError
        return self._eval(array)[int(index) - 1]

    def _look_up(self, name: str, point: float | None) -> tuple[str, Quantity]:
        """The label and the value of the scene's quantity, or of a numbered point's."""
        if point is None:
            label, of_scene = QUANTITIES[name]
            return label, of_scene(self.solved)
        if point % 1 or not 1 <= point <= len(self.solved.scene.data):
            raise InputError(f"There is no point {point:g} any more.")
        label, of_row = POINT_QUANTITIES[name]
        return f"{label} of point {int(point)}", of_row(self.solved, int(point) - 1)

    def _value_of(self, name: str, point: float | None = None) -> Any:
        return or_raise(self._look_up(name, point)[1], f"This scene has no “{name}”.")

    def _labelled_text(self, node: ast.expr) -> str:
        """The text for `told(…)`: a quantity with its label, or the reason that it has no value."""
        try:
            if isinstance(node, ast.Subscript):
                label, value = self._look_up(ast.unparse(node.value), self._eval(node.slice))
            else:
                label, value = self._look_up(ast.unparse(node), None)
        except InputError as reason:
            return str(reason)
        if isinstance(value, str) and value.endswith("."):  # a sentence needs no label
            return value
        if value is None or isinstance(value, str | bool):
            return f"{label}: {'none' if value is None else self.formatter.format(value)}"
        parts = [show(float(part), self.formatter.fractions) for part in np.atleast_1d(value)]
        return f"{label} = " + (f"({', '.join(parts)})" if np.ndim(value) else parts[0])
