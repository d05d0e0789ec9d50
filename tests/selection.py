"""Chooses the tests whose result can depend on the operating system: `pytest -m system`.

Wine is slow, so `.ci/wine` runs only these. The choice goes by what a test uses, not by its name,
so it needs no upkeep. Write `@pytest.mark.system` on a test that these rules miss.
"""

import inspect
import re
from functools import cache

_SYSTEM_WORDS = re.compile(
    r"\b(subprocess|multiprocessing|threading|psutil|scripted|FROM_CHECKOUT|holding|worker|home)\b"
    r"|sys\.platform|os\.name|os\.environ|locale|clipboard|font",
    re.IGNORECASE,
)


def mark_system_tests(items):
    """Also marks the first test of each file, as a sample of Windows' numerics and drawing."""
    sampled = set()
    for item in items:
        if item.path not in sampled or _can_differ(item):
            item.add_marker("system")
        sampled.add(item.path)


def _can_differ(item):
    """Whether it is about the desktop, or uses files, processes, threads, fonts or the locale."""
    if item.path.parent.name == "desktop" or "tmp_path" in item.fixturenames:
        return True
    return any(map(_has_system_words, _with_helpers(item.function)))


def _with_helpers(test):
    """The test, and the functions and fixtures of its own file that it names, at any depth."""
    found = [inspect.unwrap(test)]
    for function in found:
        for name in (*function.__code__.co_names, *function.__code__.co_varnames):
            helper = inspect.unwrap(function.__globals__.get(name))
            own = inspect.isfunction(helper) and helper.__module__ == test.__module__
            if own and helper not in found:
                found.append(helper)
    return found


@cache
def _has_system_words(function):
    return bool(_SYSTEM_WORDS.search(inspect.getsource(function)))
