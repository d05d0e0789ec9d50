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
_SUBSCRIPTS = dict(
    zip("₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "0123456789+-aehijklmnoprstuvx", strict=True)
)
_SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵈⁱʲᵏᵐⁿᵖᵗᴺᵀ", "0123456789+-()dijkmnptNT", strict=True))

MATH_SYMBOLS = (
    {symbol: rf"\{name} " for symbol, name in _COMMANDS.items()}
    | {symbol: f"_{plain}" for symbol, plain in _SUBSCRIPTS.items()}
    | {symbol: f"^{plain}" for symbol, plain in _SUPERSCRIPTS.items()}
    | {"ο": "o", "−": "-", "′": "'", "‖": r"\|", "°": r"^\circ "}
    | {"½": r"\tfrac{1}{2}", "Σ": r"{\textstyle\sum}"}
)
"""For LaTeX's mathematics mode. Both pdflatex, with amsmath, and ziamath know all of these."""

_SCRIPT_RUN = re.compile(f"[{''.join(_SUBSCRIPTS)}]{{2,}}|[{''.join(_SUPERSCRIPTS)}]{{2,}}")
_TRANSLATION = str.maketrans(MATH_SYMBOLS)


def unicode_to_latex(formula: str) -> str:
    r"""The formula with each Unicode symbol in LaTeX: “α₁₂ ≥ 0” gives “\alpha _{12} \ge  0”."""
    return _SCRIPT_RUN.sub(_merge_scripts, formula).translate(_TRANSLATION)


def _merge_scripts(run: re.Match[str]) -> str:
    scripts = [MATH_SYMBOLS[symbol] for symbol in run[0]]
    return scripts[0][0] + "{" + "".join(script[1] for script in scripts) + "}"
