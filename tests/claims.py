"""What the built-in lessons say of their scenes, each with the way to judge it.

A phrase is found in a slide's words. Each # stands for a number or a list, and the function gives
their values in order from the `Truth`. Without a #, it gives whether the phrase is true.
"""

import re
from dataclasses import dataclass

import numpy as np

from marginlab.solver.lessons.lesson import BINDING
from marginlab.solver.lessons.slide_text import same_values
from marginlab.solver.text.markup import plain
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


CLAIMS = {
    # Lecture A
    "Many lines will do": lambda t: t.separable,
    "Your line has margin #": lambda t: t.own_margin,
    "The best margin is #": lambda t: 1 / t.norm,
    "a point can stray by #": lambda t: t.own_margin,
    "fattest line, it can stray by #": lambda t: 1 / t.norm,
    "Here w = # and b = #. How far is point 3, at #": lambda t: (t.w, t.b, t.X[2]),
    r"\frac{|# + #|}{ # } = #": lambda t: (
        t.w @ t.X[2], t.b, t.norm, abs(t.m[2]) / t.norm,
    ),
    "The least mₙ is #": lambda t: t.own_m.min(),
    "1 / ‖#‖": lambda t: (t.scene.display.own_line[:2],),
    "Now ‖w‖ = #": lambda t: t.norm,
    "½ · #² = #": lambda t: (t.norm, t.P),
    "Point 1 is at (0, 0)": is_four,
    "−2w₁ − 2w₂ − b ≥ 1": is_four,
    "w₁ + b ≥ 1": is_four,
    "(i) + (iii)": is_four,
    "Green is every w that obeys": is_four,
    r"w = #, \quad b = #": lambda t: (t.w, t.b),
    r"1/\sqrt{ # } = #": lambda t: (t.norm**2, 1 / t.norm),
    "does not touch #, where": lambda t: (np.flatnonzero(t.m > 1 + CLOSE)[:12] + 1,),
    "It touches #.": lambda t: (np.flatnonzero(abs(t.m - 1) < CLOSE) + 1,),
    "Select point 4, and press Delete. The line stays": stays_without(3),
    "between the hulls, here #": lambda t: 2 / t.norm,
    "Point 2 is at #, with y = #.": lambda t: (t.X[1], t.y[1]),
    "p₂ = #": lambda t: (t.y[1] * np.append(1, t.X[1]),),
    "can these # points be labelled": lambda t: t.N,
    "In # ways, and thin lines make them all": lambda t: t.labellings(0),
    "So far, # are left": lambda t: t.labellings(t.scene.display.rho),
    "At ρ = #, only # are left": lambda t: (t.scene.display.rho, t.labellings(t.scene.display.rho)),
    "Only #. However four points": lambda t: t.labellings(0),
    "No line separates these classes": lambda t: not separable(t.X, t.y),
    "a flat boundary does separate them": lambda t: t.separable,
    "that boundary is a circle": is_circle,
    "up to degree #": lambda t: t.kernel.degree,
    # Lecture B
    "1 / # = #": lambda t: (
        (np.hypot(*t.scene.display.own_line[:2]), t.own_margin)
        if t.scene.display.own_line
        else (t.norm, 1 / t.norm)
    ),
    r"Σαₙyₙxₙ = # \\ = #": lambda t: (t.w, t.w),
    "Σαₙyₙ = # = 0": lambda t: 0,
    "^α = #$": lambda t: (t.alpha,),
    "^w = #$": lambda t: (t.w,),
    "At the points, w·x is #": lambda t: (t.X @ t.w,),
    "b = −½(# + #) = #": lambda t: (*nearest(t), t.b),
    "Here Σαₙ = # and ‖w‖² = #": lambda t: (t.alpha.sum(), t.norm**2),
    "# − ½ · # = #": lambda t: (t.alpha.sum(), t.norm**2, t.D),
    "P = ½ · # = #": lambda t: (t.norm**2, t.P),
    "here # of #. They alone": lambda t: (supporters(t), t.N),
    "Point 3 has α = #": lambda t: t.alpha[2],
    "Point 2 has α = #": lambda t: t.alpha[1],
    "Point 1 has α = #": lambda t: t.alpha[0],
    "point 5 squeezes it to #": lambda t: 1 / t.norm,
    "Point 1 is at #, and point 2 at #": lambda t: (t.X[0], t.X[1]),
    "Here C = #, and the optimum has w = # and b = #": lambda t: (t.C, t.w, t.b),
    "^Here α = #.$": lambda t: (t.alpha,),
    "At C = #, every α is at its limit": lambda t: t.C if close(t.alpha, t.C) else np.nan,
    "Point 5 has m = #": lambda t: t.m[4],
    "It is #. The point lies ξ/‖w‖ = #": lambda t: (t.xi[4], t.xi[4] / t.norm),
    "classes overlap": lambda t: not separable(t.X, t.y),
    "At C = #, the slacks add up to #": lambda t: (t.C, t.xi.sum()),
    "It widens, and more points have a say": lambda t: t.norm < t.but(C=1.0).norm,
    "At C = # the margin is #, with #": lambda t: (t.C, 1 / t.norm, supporters(t)),
    "now limited to C = #": lambda t: t.C,
    "Beyond the margin, like point 1": lambda t: t.m[0] > 1 + CLOSE,
    "inside the margin, with ξ = #. With C = #": lambda t: (t.xi[3], t.C),
    "these points have α = #": lambda t: (t.but(hard=True).alpha,),
    "rom C = #": lambda t: t.but(hard=True).alpha.max(),
    "the optimal P = #": lambda t: t.P,
    "Here P = # and D = #": lambda t: (t.P, t.D),
    # Kernels
    "Opposite corners share a label": lambda t: close(t.y, -t.X.prod(axis=1)),
    "Now a flat plane separates the classes": lambda t: t.separable,
    "is the pair of axes": lambda t: close(t.f(SPOTS), -SPOTS.prod(axis=1)),
    "f(x) = −x₁x₂": lambda t: close(t.f(SPOTS), -SPOTS.prod(axis=1)),
    "Its shadow is a circle": is_circle,
    "K for point 1, at #, and point 2, at #": lambda t: (t.X[0], t.X[1]),
    "(1 + #)² = #": lambda t: (t.X[0] @ t.X[1], t.K(t.X, t.X)[0, 1]),
    "Here α = # and b = #": lambda t: (t.alpha, t.b),
    "Degree # means # coordinates": lambda t: (
        t.kernel.degree, sum(k + 1 for k in range(t.kernel.degree + 1)),
    ),
    "This one rests on #": lambda t: supporters(t),
    "It is #, which no squared length": lambda t: (t.K(t.X, t.X) * [[1, -1], [-1, 1]]).sum(),
    "At γ = # it makes #": lambda t: (t.kernel.gamma, t.errors),
    "Now it makes #": lambda t: t.errors,
    "#% of fresh points are wrong": fresh,
    "Here # of # points are support vectors": lambda t: (supporters(t), t.N),
    # Practice
    "½ · # + # · # = #": lambda t: (t.norm**2, t.C, t.xi.sum(), t.P),
    "gets # of the # training points wrong": lambda t: (t.errors, t.N),
    "Salary alone": lambda t: np.allclose(t.f(t.X), t.f(t.X * (0, 1)), atol=0.01),
    "With γ = # the machine makes #": lambda t: (t.kernel.gamma, t.errors),
    "The folds give # errors": lambda t: t.fold_errors,
    "Only # of these # points": lambda t: ((t.y > 0).sum(), t.N),
    "#%, and it is useless": lambda t: Roughly(100 * np.mean(t.y < 0), 0.5),
    "it finds # of the # rare": lambda t: ((t.m[t.y > 0] > CLOSE).sum(), (t.y > 0).sum()),
    "it finds # of them, for #": lambda t: (
        (t.m[t.y > 0] > CLOSE).sum(), (t.m[t.y < 0] <= CLOSE).sum(),
    ),
    "Here there are #": lambda t: len(t.scene.data.classes),
    # Cases that look like bugs
    "every α equals C = #": lambda t: t.C if close(t.alpha, t.C) else np.nan,
    "ny b from # to # is optimal": lambda t: t.b_range,
    "Optimal now: # to #": lambda t: t.b_range,
    "Optimal now: # alone": lambda t: t.b if close(*t.b_range) else np.nan,
    "the optimal b down to # to #": lambda t: t.b_range,
    "Now w = # and b = #": lambda t: (t.w, t.b),
    "One is α = #": lambda t: (t.alpha,),
    "α = (1/2, 0, 1/2, 0) gives the same line": lambda t: close((t.X[0] - t.X[2]) / 2, t.w),
    "The line stays, and the upper pair": stays_without(1),
    "so the optimum is flat": lambda t: t.norm < 1e-3,
    "So f is zero everywhere": lambda t: close(t.f(SPOTS), 0),
    "Now b = #, and its class wins": lambda t: t.b if t.norm < 1e-3 else np.nan,
    "Point 4 lies in both hulls": lambda t: not t.separable and t.without(3).separable,
    "yet point 5 is on the wrong side": lambda t: t.separable and t.m[4] <= CLOSE,
    "At C = #, its slack costs less": lambda t: t.C,
    "Errors now: #": lambda t: t.errors,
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
        if not same_values(slide, slides[-1]):  # it keeps the values that were judged before
            continue
        written = words_of(slide)
        for name, markup in words_of(now).items():
            text, judged = _usual(plain(markup)), False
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
            assert judged or not (text and BINDING.search(written[name])), f"Unjudged: {text}"
    return met
