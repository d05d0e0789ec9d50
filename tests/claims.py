"""What the built-in lessons say of their scenes, each with the way to judge it.

A phrase is found in a slide's words. Each # stands for a number or a list, and the function gives
their values in order from the `Truth`. Without a #, it gives whether the phrase is true.
"""

import re
from dataclasses import dataclass
from math import comb

import numpy as np

from marginlab.solver.lessons.lesson import PLACEHOLDER
from marginlab.solver.lessons.slide_text import has_same_values
from marginlab.solver.text.markup import strip_markup
from tests.truth import CLOSE, separable

FOUR = [[0, 0, -1], [2, 2, -1], [2, 0, 1], [3, 0, 1]]
SPOTS = np.array([[0.3, -1.2], [0.9, 0.4], [-1.1, 0.7]])


@dataclass
class Roughly:
    value: float
    within: float


def close(a, b):
    return np.allclose(a, b, atol=10 * CLOSE)


def is_four(t):
    return t.model.hard and np.array_equal(np.column_stack([t.X, t.y]), FOUR)


def fresh(t):
    return Roughly(100 * t.fresh_error, 3)


def supporters(t):
    """An interior-point method cannot tell a very small α from 0."""
    sure, perhaps = t.support.sum(), (t.alpha > 1e-8 * t.alpha.max()).sum()
    return Roughly((sure + perhaps) / 2, (perhaps - sure) / 2)


def nearest(t):
    along = t.X @ t.w
    return along[t.y < 0].max(), along[t.y > 0].min()


def is_circle(t):
    """f less a multiple of ‖x‖² is straight."""
    places = np.vstack([SPOTS, t.X])
    terms = np.column_stack([(places**2).sum(axis=1), places, np.ones(len(places))])
    fit = np.linalg.lstsq(terms, t.f(places))[0]
    return close(terms @ fit, t.f(places)) and abs(fit[0]) > 0.01


def stays_without(row):
    return lambda t: t.N == 3 or close(t.without(row).f(SPOTS), t.f(SPOTS))


def coordinates(t):
    """The number of products of two features, up to the kernel's degree."""
    return sum(k + 1 for k in range(t.kernel.degree + 1))


def ratio(t):
    """R²/ρ², provided that it is below the dimension, as the lessons say."""
    return value if (value := (t.radius * t.norm) ** 2) < coordinates(t) else np.nan


def is_gram(*rows):
    return lambda t: close(t.K(t.X, t.X), rows)


def is_dual(formula, equality=lambda *alpha: alpha):
    """Whether the formula equals D, at multipliers that `equality` makes from any four numbers."""
    trials = np.random.default_rng(0).random((12, 4))
    return lambda t: all(close(formula(*a), t.dual_at(np.array(equality(*a)))) for a in trials)


def solves(unknowns, *equations):
    """Each equation is the coefficients of the unknowns, and then its right-hand side."""
    return lambda t: close(np.array(equations) @ [*unknowns(t), -1], 0)


def quadratic_map(X):
    (x1, x2), root = X.T, np.sqrt(2)
    return np.column_stack([x1**0, root * x1, root * x2, x1**2, root * x1 * x2, x2**2])


def confusion(t):
    right = t.m > CLOSE
    return right[t.y > 0].sum(), (~right[t.y > 0]).sum(), (~right[t.y < 0]).sum()


def nu_counts(t):
    return t.model.nu * t.N, t.libsvm.margin_errors, t.libsvm.support_vectors


def run_length(t):
    settings = t.scene.display.algorithm
    return settings.passes * (1 if settings.name == "subgradient" else t.N)


def rises_somewhere(t):
    return (np.diff([t.objective_after(n) for n in range(run_length(t))]) > 0).any()


CLAIMS = {
    # Lecture A
    "There are many right answers": lambda t: t.separable,
    "This hyperplane has the geometric margin #": lambda t: t.own_margin,
    "The largest geometric margin is #": lambda t: 1 / t.norm,
    "this hyperplane, every point can move by #": lambda t: t.own_margin,
    "maximum-margin hyperplane, every point can move by #": lambda t: 1 / t.norm,
    "Here w = # and b = #. How far is point 9, at #": lambda t: (t.w, t.b, t.X[8]),
    r"\frac{|# + #|}{ # } = #": lambda t: (t.w @ t.X[8], t.b, t.norm, abs(t.m[8]) / t.norm),
    "The smallest mₙ is #": lambda t: t.own_m.min(),
    r"1 / ‖#‖ \\ = 1 / # = #": lambda t: (
        t.scene.display.own_line[:2], np.hypot(*t.scene.display.own_line[:2]), t.own_margin,
    ),
    "Now ‖w‖ = #": lambda t: t.norm,
    "½ · #² = #": lambda t: (t.norm, t.P),
    "Point 1 is at (0, 0), with y₁": is_four,
    "−2w₁ − 2w₂ − b ≥ 1": is_four,
    "w₁ + b ≥ 1": is_four,
    "(i) + (iii)": is_four,
    "(ii) + (iii)": is_four,
    "The green region holds every w": is_four,
    r"^w = #, \quad b = #$": lambda t: (
        t.after(t.scene.display.step) if t.scene.display.algorithm.name else (t.w, t.b)
    ),
    r"1/\sqrt{ # } = #": lambda t: (t.norm**2, 1 / t.norm),
    "not active at #, where": lambda t: (np.flatnonzero(t.m > 1 + CLOSE)[:12] + 1,),
    "Select point 4, and press Delete. The hyperplane stays": stays_without(3),
    "between the hulls, here #": lambda t: 2 / t.norm,
    "Point 2 is at #, with y₂ = #.": lambda t: (t.X[1], t.y[1]),
    "p₂ = #": lambda t: (t.y[1] * np.append(1, t.X[1]),),
    "Hyperplanes produce all # here": lambda t: t.dichotomies(0),
    "So far, # are left": lambda t: t.dichotomies(t.scene.display.rho),
    "At ρ = #, only # are left": lambda t: (rho := t.scene.display.rho, t.dichotomies(rho)),
    r"at most \sqrt{3} apart": lambda t: close(np.sum((t.X[0] - t.X[1]) ** 2), 3),
    r"ρ > \sqrt{3}/2 ≈ #": lambda t: np.sqrt(3) / 2,
    "shattered only up to ρ = 3/4": lambda t: t.dichotomies(0.75) == 8 > t.dichotomies(0.751),
    "can be labelled in # ways": lambda t: 2**t.N,
    "They produce #.": lambda t: t.dichotomies(0),
    r"\min(\lceil # \rceil, 100) + 1 = #": lambda t: (1 / 0.3**2, np.ceil(1 / 0.3**2) + 1),
    "These classes are not linearly separable": lambda t: not separable(t.X, t.y),
    "a hyperplane separates the classes. The same QP": lambda t: t.separable,
    "the decision boundary is a circle": is_circle,
    "up to degree #. The feature space has d = #": lambda t: (t.kernel.degree, coordinates(t)),
    "R = # and ρ = #. So R²/ρ² = #": lambda t: (t.radius, 1 / t.norm, ratio(t)),
    "gives d_{VC} ≤ #": lambda t: np.ceil(ratio(t)) + 1,
    # Lecture B
    "margin = 1 / # = #": lambda t: (t.norm, 1 / t.norm),
    r"Σαₙyₙxₙ = # \\ = #": lambda t: (t.w, t.w),
    "Σαₙyₙ = # = 0": lambda t: 0,
    "Only # of the # points are support vectors": lambda t: (supporters(t), t.N),
    "Point 3 has α₃ = #": lambda t: t.alpha[2],
    "We solve the dual for the points (0, 0) and (2, 2)": is_four,
    r"\;8\; & \;4\; & \;6\;": is_gram((0, 0, 0, 0), (0, 8, 4, 6), (0, 4, 4, 6), (0, 6, 6, 9)),
    r"4α₂² − 2α₃² − 4.5α₄² \\ + \; 4α₂α₃ + 6α₂α₄ − 6α₃α₄": is_dual(
        lambda a, b, c, d: a + b + c + d - 4 * b**2 - 2 * c**2 - 4.5 * d**2
        + 4 * b * c + 6 * b * d - 6 * c * d
    ),
    "D = 2α₃ − 4α₂² − 2α₃² + 4α₂α₃": is_dual(
        lambda a, b, c, d: 2 * c - 4 * b**2 - 2 * c**2 + 4 * b * c,
        lambda a, b, c, d: (c - b, b, c, 0),
    ),
    r"−8α₂ + 4α₃ = 0 \\ ∂D/∂α₃ = 2 + 4α₂ − 4α₃ = 0": solves(
        lambda t: t.alpha[1:3], (-8, 4, 0), (4, -4, -2)
    ),
    "^α = #$": lambda t: (t.smo((0, 2)) if t.scene.display.algorithm.name else t.alpha,),
    r"+ (2, 0) \\ = #": lambda t: (t.w,),
    "b = 1 − w·(2, 0) = #": lambda t: t.b,
    "The functional margins are #": lambda t: (t.m,),
    "# − ½ · # = #": lambda t: (t.alpha.sum(), t.norm**2, t.D),
    "Also P = ½‖w‖² = #": lambda t: t.P,
    "Point 1 is at #, with y₁ = #": lambda t: (t.X[0], t.y[0]),
    "b = −½(# + #) = #": lambda t: (*nearest(t), t.b),
    "point 5 reduces it to #": lambda t: 1 / t.norm,
    "Point 5 has m₅ = #": lambda t: t.m[4],
    "ξ₅ = 1 − # = #": lambda t: (t.m[4], t.xi[4]),
    "These classes overlap": lambda t: not separable(t.X, t.y),
    "At C = #, the margin is # and the total slack is #": lambda t: (t.C, 1 / t.norm, t.xi.sum()),
    "It grows, and so does the slack": lambda t: t.norm < t.but(C=1.0).norm,
    "beyond its margin, like points 1 and 2": lambda t: (t.m[:2] > 1 - CLOSE).all(),
    "free support vector, like point 3": lambda t: close(t.m[2], 1),
    "bounded support vector, like point 5": lambda t: close(t.alpha[4], t.C),
    "with ξ₄ = #. With C = #": lambda t: (t.xi[3], t.C),
    "So α₄ = C": lambda t: close(t.alpha[3], t.C),
    "these points have α = #": lambda t: (t.but(hard=True).alpha,),
    "It is C = #, the largest": lambda t: t.but(hard=True).alpha.max(),
    "the optimal P = #": lambda t: t.P,
    # Kernels
    "Opposite corners have the same label": lambda t: close(t.y, -t.X.prod(axis=1)),
    r"Φ(x) = (1, \; \sqrt{2}x₁, \; \sqrt{2}x₂, \; x₁², \; \sqrt{2}x₁x₂, \; x₂²)": lambda t: close(
        quadratic_map(SPOTS) @ quadratic_map(SPOTS).T, (1 + SPOTS @ SPOTS.T) ** 2
    ),
    "is the pair of axes": lambda t: close(t.f(SPOTS), -SPOTS.prod(axis=1)),
    "Point 1 is at #, and point 2 is at #": lambda t: (t.X[0], t.X[1]),
    "(1 + #)² = #": lambda t: (t.X[0] @ t.X[1], t.K(t.X, t.X)[0, 1]),
    "Point 1 is #, with the label −1. Points 2 to 4 are #, # and #,": lambda t: tuple(t.X),
    r"\;16\; & \;4\; & \;36\;": is_gram((1, 1, 1, 1), (1, 9, 1, 16), (1, 1, 9, 4), (1, 16, 4, 36)),
    r"½(α₁² + 9α₂² + 9α₃² + 36α₄²) \\ + \; α₁α₂ + α₁α₃ + α₁α₄ "
    r"\\ − \; α₂α₃ − 16α₂α₄ − 4α₃α₄": is_dual(
        lambda a, b, c, d: a + b + c + d - (a**2 + 9 * b**2 + 9 * c**2 + 36 * d**2) / 2
        + a * (b + c + d) - b * c - 16 * b * d - 4 * c * d
    ),
    r"−α₁ + 9α₂ + α₃ + b = 1 \\ −α₁ + α₂ + 9α₃ + b = 1": solves(
        lambda t: (*t.alpha[:3], t.b),
        (-1, 1, 1, 1, -1), (-1, 9, 1, 1, 1), (-1, 1, 9, 1, 1), (-1, 1, 1, 0, 0),
    ),
    r"^α = #, \quad b = #$": lambda t: (t.alpha, t.b),
    r"(0, \; 0, \; 0, \; ½, \; \tfrac{\sqrt{2}}{2}, \; ½)": lambda t: close(
        t.alpha * t.y @ quadratic_map(t.X), (0, 0, 0, 0.5, np.sqrt(0.5), 0.5)
    ),
    r"Φ(x₃) = (1, −\sqrt{2}, −\sqrt{2}, 1, \sqrt{2}, 1)": lambda t: close(
        quadratic_map(t.X[:3]) * abs(quadratic_map(t.X[:3])),  # the squares, with their signs
        [(1, 0, 0, 0, 0, 0), (1, 2, 2, 1, 2, 1), (1, -2, -2, 1, 2, 1)],
    ),
    "= ½(x₁ + x₂)² − 1": lambda t: close(t.f(SPOTS), SPOTS.sum(axis=1) ** 2 / 2 - 1),
    r"‖w‖² = #, \quad margin = #": lambda t: (t.norm**2, 1 / t.norm),
    "yₙf(xₙ) are #": lambda t: (t.m,),
    "f = ½(−1 + 2)² − 1 = #": lambda t: t.f(np.array([[-1.0, 2]])),
    "Degree # means # coordinates": lambda t: (t.kernel.degree, coordinates(t)),
    "Here R²/ρ² = # and d = #, so the condition holds": lambda t: (ratio(t), coordinates(t)),
    "The sum is #, which is negative": lambda t: (t.K(t.X, t.X) * [[1, -1], [-1, 1]]).sum(),
    "γ = #, the classifier makes #": lambda t: (t.kernel.gamma, t.errors),
    "he test error is #%": fresh,
    "At γ = #, # of the # points are support": lambda t: (t.kernel.gamma, supporters(t), t.N),
    # Practice
    "½ · # + # · # = #": lambda t: (t.norm**2, t.C, t.xi.sum(), t.P),
    "misclassifies # of the # training points": lambda t: (t.errors, t.N),
    "It uses only the salary": lambda t: np.allclose(t.f(t.X), t.f(t.X * (0, 1)), atol=0.01),
    "Here it finds # errors": lambda t: t.fold_errors,
    "Here C = # and γ = # give a validation error of #%": lambda t: (
        t.C, t.kernel.gamma, Roughly(100 * t.fold_errors / t.N, 0.5),
    ),
    "Only # of these # points": lambda t: ((t.y > 0).sum(), t.N),
    "Its accuracy is #%": lambda t: Roughly(100 * np.mean(t.y < 0), 0.5),
    "TP = #, FN = # and FP = #": confusion,
    "The recall is higher, but there are more false": lambda t: all(
        np.subtract(confusion(t), confusion(t.but(balanced=False)))[[0, 2]] > 0
    ),
    "On these # test points, the AUC is #": lambda t: t.test_auc,
    "in # of the 6 pairs, so the AUC is #": lambda t: (
        wins := np.greater.outer((2, 0.5, -0.5), (1, -1)).sum(), wins / 6,
    ),
    "Here A = # and B = #": lambda t: t.platt,
    "Here there are #": lambda t: len(t.scene.data.classes),
    "10 · 9 / 2 = # classifiers": lambda t: comb(10, 2),
    # Regression, ν and one-class
    "Here ε = #. It is measured": lambda t: t.model.epsilon,
    "ξ^* = 2.25 − 1 − 0.5 = #": lambda t: max(0, abs(1 - 2.25) - 0.5),
    "Here C = # and ε = #. We guess": lambda t: (t.C, t.model.epsilon),
    "f(x) = 0.5x + 1": lambda t: close(t.libsvm.f, 0.5 * t.X[:, 0] + 1),
    r"1 − α₁^* − α₅^* = 0 \\ 3 − 4α₅^* = 0.5": solves(
        lambda t: -t.libsvm.coefficients[[0, 4]], (1, 1, 1), (0, 4, 2.5)
    ),
    r"α₁^* = #, \quad α₅^* = #": lambda t: tuple(-t.libsvm.coefficients[[0, 4]]),
    "At ε = #, # of the # points are support": lambda t: (
        t.model.epsilon, t.libsvm.support_vectors, t.N,
    ),
    "νN = #. There are # points outside the tube, and # support": nu_counts,
    "The optimal ε is #": lambda t: t.libsvm.epsilon,
    "νN = #, with # margin errors and # support": nu_counts,
    "Here that is C = #": lambda t: abs(t.libsvm.coefficients).max(),
    "ν = 2 · 10 / 50 = #": lambda t: 2 * min(10, 40) / (10 + 40),
    "νN = #, with # outliers and # support": nu_counts,
    # Training algorithms
    "The SVM has the geometric margin #": lambda t: 1 / t.norm,
    "so the perceptron stops": lambda t: (t.own_m > 0).all(),
    "They have Σyₙxₙ = # and Σyₙ = #": lambda t: (t.y @ t.X, t.y.sum()),
    "All four points are still violated": lambda t: (t.y * (t.X @ t.after(1)[0]) < 1).all(),
    r"w = 0.9 · # \\ = #": lambda t: (2 * t.after(1)[0], t.after(2)[0]),
    "With η = #,": lambda t: t.scene.display.algorithm.rate,
    "After # steps, P = #": lambda t: (run_length(t), t.objective_after(run_length(t))),
    "After # steps, Pegasos has P = #": lambda t: (run_length(t), t.objective_after(run_length(t))),
    "P does not always fall": rises_somewhere,
    "The optimum is #": lambda t: t.P,
    r"{0 + 4 − 0} = #": lambda t: t.smo((0, 2))[2],
    "This gives w = # and b = #": lambda t: (
        w := t.smo((0, 2)) * t.y @ t.X, t.y[2] - w @ t.X[2],
    ),
    r"{8 + 0 − 0} = #": lambda t: t.smo((0, 2), (1, 0))[0],
    "With C = #, the same first step would leave": lambda t: min(t.C, t.smo((0, 2))[2] - CLOSE),
    "α₁ = α₃ = #": lambda t: min(t.C, t.smo((0, 2))[2]),
    "At the last step, D = #, which equals": lambda t: t.P,
    # Cases that look like bugs
    "every multiplier equals C = #": lambda t: t.C if close(t.alpha, t.C) else np.nan,
    "ny b from # to # is optimal": lambda t: t.b_range,
    "The interval is now from # to #": lambda t: t.b_range,
    "Point 2 has α₂ = #": lambda t: t.alpha[1],
    "to the interval from # to #": lambda t: t.b_range,
    "Its midpoint is b = #": lambda t: t.b,
    "One is α = #": lambda t: (t.alpha,),
    "α = (1/2, 0, 1/2, 0) gives the same": lambda t: close((t.X[0] - t.X[2]) / 2, t.w),
    "The hyperplane stays, and the multipliers change": stays_without(1),
    "so the optimal f is constant": lambda t: t.norm < 1e-3,
    "So f is zero everywhere": lambda t: close(t.f(SPOTS), 0),
    "Now b = #, and its class is predicted": lambda t: t.b if t.norm < 1e-3 else np.nan,
    "Point 4 lies in both hulls": lambda t: not t.separable and t.without(3).separable,
    "but point 5 is misclassified": lambda t: t.separable and t.m[4] <= CLOSE,
    "At C = #, its slack adds less": lambda t: t.C,
    "It now makes #": lambda t: t.errors,
    "From C = # upwards": lambda t: t.but(hard=True).alpha.max(),
    "With only one class": lambda t: abs(t.y.sum()) == t.N,
}  # fmt: skip

_NUMBER = r"[-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?(?:/\d+)?"
_TERM = rf"(?:{_NUMBER}|\({_NUMBER}(?:, {_NUMBER})*\))"
_VALUE = rf"(points? \d+(?:(?:, | and )(?:\d+|…))*|{_TERM}(?: [-+] {_TERM})*)"


def _usual(text):
    text = re.sub(r"\\tfrac\{(\d+)\}\{(\d+)\}", r"\1/\2", text.replace("\xa0", " "))
    return text.replace("−", "-").replace("≈", "=")


def _pattern(phrase):
    pattern = re.escape(_usual(phrase)).replace(r"\#", _VALUE)
    return re.compile(re.sub(r"^\\\^|\\\$$", lambda found: found[0][1], pattern))


_PATTERNS = {phrase: _pattern(phrase) for phrase in CLAIMS}


def read(text):
    """A number, a list, or a sum of either."""
    total = 0
    for sign, term in re.findall(rf"(?:^| ([-+]) )(points? .*|{_TERM})", _usual(text)):
        parts = (each.partition("/") for each in re.findall(_NUMBER, term))
        value = np.array([float(top) / float(bottom or 1) for top, _, bottom in parts])
        total = total + (-value if sign == "-" else value)
    return total


def agrees(text, value):
    """To the three digits that a lesson gives at least, of each term."""
    shown, size = (
        read(text),
        read(
            _usual(text).replace(" - ", " + ").replace("(-", "(").replace(", -", ", ").lstrip("-")
        ),
    )
    within = value.within if isinstance(value, Roughly) else 10 * CLOSE
    value = np.ravel(value.value if isinstance(value, Roughly) else value)
    return len(shown) == len(value) and (abs(shown - value) <= 5.1e-3 * size + within).all()


def words_of(slide):
    """Of a slide as it is written, or as it is told."""
    texts = {name: getattr(slide, name) for name in ("say", "why", "task")}
    texts |= {
        name: f"$${getattr(slide, name)}$$" for name in ("math", "numbers") if getattr(slide, name)
    }
    return texts | {"question": slide.question.text if slide.question else ""}


def judge(slides, texts, truth):
    """Fails at anything false, and at a value that no claim judges. Returns the phrases met.

    `texts` are those of a section's slides so far, and `truth` is of the scene as it is now.
    """
    met = set()
    for slide, now in zip(slides, texts, strict=True):
        if not has_same_values(slide, slides[-1]):  # it keeps the values that were judged before
            continue
        written = words_of(slide)
        for name, markup in words_of(now).items():
            text, judged = _usual(strip_markup(markup)), False
            if name in now.stale:  # it is dimmed, and speaks of the scene as written
                continue
            for phrase, pattern in _PATTERNS.items():
                if not (found := pattern.search(text)):
                    continue
                expected = CLAIMS[phrase](truth)
                if found.groups():
                    values = expected if isinstance(expected, tuple) else (expected,)
                    pairs = zip(found.groups(), values, strict=True)
                    assert all(agrees(a, b) for a, b in pairs), (text, expected)
                else:
                    assert expected, text
                met.add(phrase)
                judged |= bool(found.groups())
            assert judged or not (text and PLACEHOLDER.search(written[name])), f"Unjudged: {text}"
    return met
