"""The LaTeX for each mathematical symbol that we write in Unicode."""

import re

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_COMMANDS = (
    {chr(ord("α") + place): name for place, name in enumerate(_GREEK.split())}
    | {"ε": "varepsilon", "µ": "mu", "Δ": "Delta", "Φ": "Phi", "Ω": "Omega", "∞": "infty"}
    | {"·": "cdot", "×": "times", "±": "pm", "∂": "partial", "→": "to", "⇒": "Rightarrow"}
    | {"≤": "le", "≥": "ge", "≈": "approx", "≠": "ne"}
)
_SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙₛ", "0123456789ijkmns", strict=True))

MATH_SYMBOLS = (
    {symbol: rf"\{name} " for symbol, name in _COMMANDS.items()}
    | {symbol: f"_{plain}" for symbol, plain in _SUBSCRIPTS.items()}
    | {"ο": "o", "−": "-", "′": "'", "‖": r"\|", "²": "^2", "³": "^3", "°": r"^\circ "}
    | {"½": r"\tfrac{1}{2}", "Σ": r"{\textstyle\sum}"}
)
"""For LaTeX's mathematics mode. Both pdflatex, with amsmath, and ziamath know all of these."""

_SUBSCRIPT_RUN = re.compile(f"[{''.join(_SUBSCRIPTS)}]{{2,}}")
_TABLE = str.maketrans(MATH_SYMBOLS)


def math_latex(formula: str) -> str:
    r"""The formula with each Unicode symbol in LaTeX: “α₁₂ ≥ 0” gives “\alpha _{12} \ge  0”."""
    joined = _SUBSCRIPT_RUN.sub(
        lambda run: "_{" + "".join(_SUBSCRIPTS[each] for each in run[0]) + "}", formula
    )
    return joined.translate(_TABLE)
