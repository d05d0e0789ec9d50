"""What must be true after every move, and what the window shows, to compare with later."""

import re

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QWidget

from marginlab.solver.basics.numbers import show, show_fixed
from marginlab.solver.scene.parts import ANSWER_PARTS, HIDDEN_NUMBER
from marginlab.solver.text.points_table import ColumnKind

_NUMBER = re.compile(r"−?\d+(?:\.\d+)?")


def check(user):
    document, model, commands = user.document, user.window.table.model(), user.window.commands
    data, display = document.scene.data, document.scene.display
    assert np.array_equal(np.sort(model.order), np.arange(len(data)))
    assert (document.selection < len(data)).all()
    if document.solution is None:  # refused, with a reason
        assert user.status.startswith("Not solved.") and all(
            c.values is None for c in model.columns if c.kind is ColumnKind.ALPHA
        )
    else:
        user.assert_table_is_fresh()
    assert np.array_equal(data.X, data.scaling(data.in_file_units) if data.scaling else data.X)
    assert commands["data.standardise"].isChecked() == bool(data.scaling)
    assert commands["answer.hide"].isChecked() == (display.hidden >= ANSWER_PARTS)
    if display.hidden >= ANSWER_PARTS:
        assert set(results(user).values()) <= {HIDDEN_NUMBER}
        given = (ColumnKind.NUMBER, ColumnKind.FEATURE, ColumnKind.Y)
        assert all(c.values is None for c in model.columns if c.kind not in given and not c.is_own)
        if hidden := secrets(document):
            for text in texts_shown(user.window):
                assert hidden.isdisjoint(re.findall(r"\d+\.\d+", text)), text


def secrets(document):
    """The answer's values, as they would be written. Round ones could appear by chance."""
    if not (best := document.solution and document.solution.optimum):
        return set()
    values = [abs(v) for v in (best.b, best.norm, best.margin, best.primal_objective) if v]
    given = {form(abs(x)) for x in document.scene.data.X.flat for form in (show, show_fixed)}
    written = {form(v) for v in values if 0.01 < v != round(v, 3) for form in (show, show_fixed)}
    return {text for text in written - given if len(text.strip("0.")) > 4}


def texts_shown(window):
    """Those that the window writes, apart from a lesson's text, which is its author's choice."""
    widgets = [
        each
        for each in window.findChildren(QWidget)
        if each.isVisible() and not window.lessons.panel.isAncestorOf(each)
    ]
    # A plot describes itself as it is painted.
    texts = [each.accessibleDescription() for each in widgets if window.updatesEnabled()]
    return texts + [each.text() for each in widgets if isinstance(each, QLabel | QLineEdit)]


def cells(user):
    return [user.column(place) for place in range(user.window.table.model().columnCount())]


def results(user):
    """The side panel's figures, apart from those that depend on how the solver got there."""
    shown = user.window.side.results.shown
    return {name: shown[name].text for name in shown if name not in ("time", "gap", "alpha_sum")}


def settings(user):
    """What each of the side panel's visible controls for the model shows."""
    panel, shown = user.window.side.settings, {}
    for kind, read in (
        (QLineEdit, QLineEdit.text),
        (QAbstractButton, QAbstractButton.isChecked),
        (QComboBox, QComboBox.currentIndex),
    ):
        shown |= {c: read(c) for c in panel.findChildren(kind) if c.isVisibleTo(panel)}
    return {(id(control), control.accessibleName()): value for control, value in shown.items()}


class Sight:
    """The table's numbers, the results and the settings, as they are shown at one moment."""

    def __init__(self, user):
        pause = user.document.exact_values.findChild(QTimer)  # from a drag to its exact values
        user.wait_until(lambda: not pause.isActive())
        user.settle()
        self.user, self.results, self.settings = user, results(user), settings(user)
        self.columns = {c.key: c for c in user.window.table.model().columns}

    def assert_unchanged(self):
        now = Sight(self.user)
        assert now.columns.keys() == self.columns.keys()
        for key, column in now.columns.items():
            before = self.columns[key]
            assert (column.heading, column.words) == (before.heading, before.words)
            assert (column.values is None) == (before.values is None)
            if column.values is not None:
                scale = (
                    np.nanmax(column.values, initial=0) if column.kind is ColumnKind.ALPHA else 1
                )
                assert np.allclose(
                    column.values, before.values, rtol=1e-6, atol=1e-6 * scale, equal_nan=True
                ), column.heading
        assert now.results.keys() == self.results.keys()
        for name, text in now.results.items():
            assert _reads_alike(text, self.results[name]), name
        for control in now.settings.keys() & self.settings.keys():  # rare ones fold away
            assert now.settings[control] == self.settings[control], control


def _reads_alike(one, other):
    """Whether two texts differ at most by rounding, in the last digit that they show."""
    numbers = [[float(n.replace("−", "-")) for n in _NUMBER.findall(t)] for t in (one, other)]
    same_words = _NUMBER.sub("", one) == _NUMBER.sub("", other)
    return same_words and np.allclose(*numbers, rtol=1e-3, atol=1.1e-4)
