"""The step of a worked solution that writes out the kernel, and its feature map if it is finite."""

import ast
import re

from marginlab.solver.basics.formula import parse_formula
from marginlab.solver.exact.printable import printable_input, sum_text
from marginlab.solver.kernels import CustomKernel, Kernel

from .notation import formula, indexed, monomial, numbered_table, vector_pieces
from .step import MAX_COORDINATES, DraftLine, StepContext, WorkedStep

_LATEX_OF_NAME = {"x": "x_{1}", "pi": r"\pi ", "dot": r"(x\cdot x')", "dist": r"\|x-x'\|"}


def feature_space_step(context: StepContext) -> WorkedStep | None:
    """The step that shows K, and Φ if it can be listed. None for the linear kernel."""
    kernel, exact = context.problem.kernel, context.exact
    if kernel.is_linear:
        return None
    K = formula(f"K(x, x') = {_kernel_formula(kernel)}")
    if not exact.coordinates:
        words = "The dual needs $Φ$ only through the kernel $K(x, x') = Φ(x)·Φ(x')$, which is"
        return context.step("The kernel", [words, K], [])
    if kernel.name == "transform":
        names = tuple(_to_latex(parse_formula(text).tree) for text in kernel.phi_formulas)
        lines: list[DraftLine] = ["Each point is replaced by $Φ(x)$, whose coordinates are"]
    else:
        scales = map(context.arithmetic.printable_root, exact.squared_scales)
        terms = zip(scales, (monomial(powers) for (powers,) in exact.coordinates), strict=True)
        names = tuple(sum_text([term], latex=True) for term in terms)
        words = (
            "Multiplied out, this is the dot product $Φ(x)·Φ(x')$, where $Φ$ has the coordinates"
        )
        lines = ["The kernel is", K, words]
    pieces = [rf"{indexed('z', j)} = {name},\quad" for j, name in enumerate(names)]
    lines.append(formula(*pieces[:-1], pieces[-1].removesuffix(r",\quad")))
    if len(names) <= MAX_COORDINATES:
        images = ["".join(vector_pieces(context.feature_vector(n))) for n in context.points]
        lines += ["So the points become", numbered_table({"Φ(xₙ)": images})]
    return context.step("The feature space", lines, context.rows)


def _kernel_formula(kernel: Kernel) -> str:
    """The LaTeX for K(x, x′), with the kernel's parameters put in."""
    gamma, coef0 = printable_input(kernel.gamma), printable_input(kernel.coef0)
    dot = r"x\cdot x'"
    match kernel.name:
        case "poly":
            return f"({sum_text([(coef0, ''), (gamma, dot)], latex=True)})^{{{kernel.degree}}}"
        case "sigmoid":
            return rf"\tanh({sum_text([(gamma, dot), (coef0, '')], latex=True)})"
        case "rbf":
            return r"\exp(" + sum_text([(-gamma, r"\|x-x'\|^2")], latex=True) + ")"
        case "custom":
            return _to_latex(parse_formula(kernel.formula, CustomKernel.variables).tree)
    return r"\Phi(x)\cdot\Phi(x')"


def _to_latex(node: ast.expr, level: int = 0) -> str:
    """The LaTeX for a parsed formula, bracketed if it binds less tightly than `level`: 1 for a
    factor, 2 for the base of a power. Only the tree is read, so no typed text reaches LaTeX."""
    match node:
        case ast.Constant(value=int() | float() as number):
            latex, precedence = printable_input(float(number)).latex, 2
        case ast.Name(id=name):
            latex, precedence = _LATEX_OF_NAME.get(name, re.sub(r"(\d+)", r"_{\1}", name)), 2
        case ast.UnaryOp(op=op, operand=operand):
            latex, precedence = ("-" if isinstance(op, ast.USub) else "") + _to_latex(operand, 1), 0
        case ast.Call(func=ast.Name(id=name), args=[argument]):
            inner, precedence = _to_latex(argument), 1
            special = {"sqrt": rf"\sqrt{{{inner}}}", "abs": f"|{inner}|"}
            latex = special.get(name, rf"\{name}({inner})")
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            latex, precedence = f"{{{_to_latex(left, 2)}}}^{{{_to_latex(right)}}}", 1
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            latex, precedence = rf"\frac{{{_to_latex(left)}}}{{{_to_latex(right)}}}", 1
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            second = _to_latex(right, 1)
            times = r"\cdot " if re.match(r"\{*\d|\\frac", second) else r"\,"
            first = _to_latex(left, 0 if isinstance(left, ast.UnaryOp) else 1)
            latex, precedence = first + times + second, 1
        case ast.BinOp(left=left, op=op, right=right):
            sign = "+" if isinstance(op, ast.Add) else "-"
            latex, precedence = f"{_to_latex(left)} {sign} {_to_latex(right, 1)}", 0
    return f"({latex})" if precedence < level else latex
