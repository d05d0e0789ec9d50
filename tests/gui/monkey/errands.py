"""Jobs of several steps. Each checks, from whatever state it meets, that two features agree."""

import io
import json
import warnings
from contextlib import redirect_stdout

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox, QTabWidget

from marginlab.gui.files.marking_dialog import MarkingDialog
from marginlab.solver.basics.numbers import parse_number
from marginlab.solver.lessons.lessonfile import load_lesson
from marginlab.solver.scene.data import Use
from tests.gui.files import dialogs
from tests.gui.monkey.checks import Sight
from tests.gui.monkey.hands import WRITTEN
from tests.gui.monkey.tables import TABLES, rows_by_schema, write_rows

FEW_POINTS = 45
"""A script for more would take too long to run."""


def stand_still(monkey):
    """Hand over what is half typed, and pause what is playing. Returns the scene."""
    monkey.user.focus(monkey.user.plot)
    for button in monkey.window.findChildren(QAbstractButton):
        if button.isVisible() and button.text() == "Pause":
            monkey.press(button)
    monkey.user.settle()
    return monkey.scene


def complained(monkey):
    return monkey.user.notice.startswith("⚠")


# There and back


def undo_and_redo(monkey):
    scene, sight = stand_still(monkey), Sight(monkey.user)
    steps = min(monkey.random.randint(1, 4), len(monkey.user.document.history.past) - 1)
    for name in ("edit.undo", "edit.redo"):
        for _ in range(steps):
            assert monkey.command(name)
    assert monkey.scene.same_as(scene)
    sight.assert_unchanged()


def save_and_reopen(monkey):
    scene, sight = stand_still(monkey), Sight(monkey.user)
    dialogs.save_as(monkey.user, path := monkey.folder / f"{monkey.pick('abc')}.marginlab")
    assert not complained(monkey)
    if monkey.chance(0.5):  # so that no view can simply keep what it shows
        monkey.small_example()
    dialogs.open_file(monkey.user, path)
    assert monkey.user.document.origin.path == path
    assert monkey.scene.but(view=None).same_as(scene.but(view=None))
    sight.assert_unchanged()


def standardise(monkey):
    scene, sight = stand_still(monkey), Sight(monkey.user)
    monkey.command("data.standardise")
    before, data = scene.data, monkey.scene.data
    assert np.array_equal(data.in_file_units, before.in_file_units)
    if data.scaling and not before.scaling:
        assert_scaled_by_training_set(data)
        # A γ that happens to equal `scale` now will follow `scale` from here on.
        by_chance = np.isclose(scene.model.kernel.gamma, scene.model.scale_gamma(data))
        if monkey.chance(0.4) and not by_chance:
            monkey.command("data.standardise")
            assert monkey.scene.data.same_as(before)
            sight.assert_unchanged()


def assert_scaled_by_training_set(data):
    X = data.X[data.uses == Use.TRAINING]
    assert np.allclose(X.mean(axis=0), 0, atol=1e-6)
    assert all(np.isclose(std, 1) or np.isclose(std, 0) for std in X.std(axis=0))


def hide_and_reveal(monkey):
    scene, sight = stand_still(monkey), Sight(monkey.user)
    monkey.command("answer.hide")
    monkey.user.watch(True)
    monkey.check()
    monkey.user.watch(False)
    if not scene.display.hidden and monkey.chance(0.6):
        while monkey.command("answer.next"):
            monkey.check()
        assert monkey.scene.same_as(scene)
        sight.assert_unchanged()


# A lab


def hold_out(monkey):
    before = stand_still(monkey).data
    view = monkey.open_view("lab", "split")
    if field := monkey.named(view, "Size of the test set"):
        monkey.enter(field, monkey.pick(["30%", "0.5", "2"]))
    data = monkey.scene.data
    assert np.array_equal(data.in_file_units, before.in_file_units)
    assert np.array_equal(data.labels, before.labels)
    assert bool(data.scaling) == bool(before.scaling)
    if data.scaling and not np.array_equal(data.uses, before.uses):
        assert_scaled_by_training_set(data)


def tune(monkey):
    """The best setting, once applied, is the model's, and the search still calls it the best."""
    before, user = stand_still(monkey), monkey.user
    tab = monkey.open_view("lab", "tune")
    names = (f"Values of {symbol}" for symbol in ("C", "ν", "ε", "γ"))
    for field in filter(None, (monkey.named(tab, name) for name in names)):
        monkey.enter(field, monkey.pick(["0.3", "0.2, 0.6", "1/2, 0.1"]))
    if user.document.scene.data.X.size > 200:
        return
    with user.waiting_for_long_work():
        if go_on := monkey.named(tab, "Go on"):
            monkey.press(go_on)
        if apply := monkey.named(tab, "Apply the best"):
            results = tab.view.result
            monkey.use(apply)
            assert results.settings[results.best].matches(monkey.scene.model, monkey.scene.data)
            assert monkey.scene.data is before.data
            assert np.array_equal(tab.view.result.mean_losses, results.mean_losses, equal_nan=True)
            assert not apply.isEnabled()


def import_a_table(monkey):
    path, before = monkey.folder / monkey.pick(TABLES), stand_still(monkey)
    dialogs.open_file(monkey.user, path)
    if dialogs.dialog() and not answer_import_dialog(monkey, path):
        assert monkey.scene is before
    else:
        assert_rows_come_from(monkey.scene.data, path)


def choose_columns(monkey):
    before = stand_still(monkey)
    if not (path := table_of(monkey)):
        import_a_table(monkey)
    elif monkey.command("file.columns"):
        monkey.name_file(path.name)
        if not (dialogs.dialog() and answer_import_dialog(monkey, path)):
            assert monkey.scene is before
        elif monkey.scene.data.schema != before.data.schema:
            assert_rows_come_from(monkey.scene.data, path)


def table_of(monkey):
    """The one of `TABLES` that the scene was imported from, if any."""
    schema = monkey.scene.data.schema
    heading = ",".join(column.name for column in schema.columns) + "\n" if schema else None
    paths = (monkey.folder / name for name in TABLES)
    return next((path for path in paths if heading and path.read_text().startswith(heading)), None)


def file_for_testing(path):
    return path.with_stem(f"{path.stem}-test")


def answer_import_dialog(monkey, path):
    """Change a few choices. Returns whether the table was then opened."""
    form = dialogs.dialog()
    for _ in range(monkey.random.randrange(4)):
        if monkey.chance(0.4):
            column = monkey.random.randrange(len(dialogs.roles())) + 1
            print("   ", column, role := monkey.pick(["Feature", "Label", "Unused", "ID"]))
            dialogs.set_role(monkey.user, role, column)
            while popup := QApplication.activePopupWidget():
                QTest.keyClick(popup, Qt.Key_Escape)
        else:
            controls = [c for c in monkey.controls(form) if c.accessibleName() != "Labels file"]
            monkey.use(monkey.pick(controls), texts=["median", "1", "", "<b>"])
            monkey.name_file(file_for_testing(path).name)
    opened = monkey.chance(0.9) and monkey.accept()
    monkey.close_dialogs()
    return opened


def assert_rows_come_from(data, path):
    known = [rows_by_schema(each, data.schema) for each in (path, file_for_testing(path))]
    assert len(data)
    for row, use in zip(data.in_file_units.tolist(), data.uses, strict=True):
        assert row in known[0] or row in known[1] or use == Use.NEW_POINT


def open_test_file(monkey):
    before, path = stand_still(monkey).data, table_of(monkey)
    monkey.command("file.test")
    monkey.name_file(file_for_testing(path).name if path else monkey.pick([*TABLES, "data.txt"]))
    data = monkey.scene.data
    assert data.scaling == before.scaling
    assert np.array_equal(data.X[data.uses == Use.TRAINING], before.X[before.uses == Use.TRAINING])
    if path and data is not before:
        known = rows_by_schema(file_for_testing(path), data.schema)
        old = before.in_file_units[before.uses == Use.TEST].tolist()
        assert all(row in known + old for row in data.in_file_units[data.uses == Use.TEST].tolist())


def predict_a_file(monkey):
    """The saved f is the model's, for rows in the file's own units."""
    data, trained = stand_still(monkey).data, monkey.user.document.frame().usable_model
    if path := table_of(monkey):
        path = file_for_testing(path)
        X = np.array(rows_by_schema(path, data.schema))
    elif data.schema:
        return
    else:
        X = data.in_file_units[:5] + 0.25
        write_rows(path := monkey.folder / "new.csv", [quoted(data.features), *X.tolist()])
    monkey.command("file.predict")
    if not monkey.name_file(path.name):
        assert trained is None
        return
    monkey.use_some(dialogs.dialog(), monkey.random.randrange(2))
    if monkey.accept() and (saved := monkey.name_file("predicted.csv")):
        assert not complained(monkey)
        heading, *rows = (line.split(",") for line in saved.read_text("utf-8-sig").splitlines())
        assert len(rows) == len(X)
        if not trained.is_multiclass:
            place = heading[::-1].index("f")
            f = [float(row[::-1][place] or "nan") for row in rows]
            wanted = trained.predict(data.scaling(X) if data.scaling else X).f[:, 0]
            assert np.allclose(f, np.where(np.isfinite(wanted), wanted, np.nan), equal_nan=True)


def quoted(names):
    return [f'"{name}"' for name in names]


# Exports


def exported(monkey, command, name):
    """The file's text. It is None if the export was refused, with a reason."""
    (path := monkey.folder / name).unlink(missing_ok=True)
    monkey.command(command)
    if dialogs.dialog() and not monkey.name_file(name) and monkey.accept():
        monkey.name_file(name)
    assert path.exists() or complained(monkey)
    return path.read_text("utf-8", "replace") if path.exists() else None


def run(function, *arguments):
    with redirect_stdout(io.StringIO()) as output, warnings.catch_warnings(action="ignore"):
        function(*arguments)
    return output.getvalue()


def is_tame(monkey):
    """Whether a general optimiser can be expected to solve it quickly and well."""
    data, model, optimum = monkey.scene.data, monkey.scene.model, monkey.user.document.optimum
    return (
        optimum is not None
        and len(data) <= FEW_POINTS
        and model.kernel.name in ("linear", "rbf")
        and np.abs(data.X).max() < 20
        and 1e-3 < optimum.alpha.max() <= 100
    )


def export_scipy_script(monkey):
    stand_still(monkey)
    if script := exported(monkey, "export.code.py", "scipy_script.py"):
        code = compile(script, "script", "exec")
        if is_tame(monkey):
            output = run(exec, code, {})
            assert "agrees with the certified" in output and "WARNING" not in output, output


def export_sklearn_script(monkey):
    """scikit-learn's f is the same, but for b, which need not be unique."""
    data = stand_still(monkey).data
    if not (script := exported(monkey, "export.code.sklearn", "sklearn_script.py")):
        return
    code, trained = compile(script, "script", "exec"), monkey.user.document.frame().usable_model
    if is_tame(monkey) and not trained.is_multiclass:
        names, models = {"__name__": "script"}, []
        exec(code, names)
        names["report"] = lambda model, *_: models.append(model)
        run(names["main"])
        f = getattr(models[0], "decision_function", models[0].predict)(data.in_file_units)
        ours = trained.predictions.f[:, 0]
        assert np.ptp(f - ours) <= 0.01 * max(np.ptp(ours), 1)


def export_something(monkey):
    stand_still(monkey)
    exports = [
        ("export.table.csv", "table.csv"),
        ("export.table.tex", "table.tex"),
        ("export.code.libsvm", "points.libsvm"),
        ("export.figure.chart", "chart.svg"),
        ("export.paper.worked", "worked.pdf"),
    ]
    exported(monkey, *monkey.pick(exports))


# Homework


def set_and_mark_homework(monkey):
    """The key's own answers get full marks, and a student's exercise opens with that answer."""
    user = monkey.user
    monkey.command("export.paper.worksheets")
    monkey.choose(dialogs.control("Kind"))
    monkey.enter(dialogs.control("Seed"), str(monkey.random.randrange(1000)))
    if monkey.chance(0.5):
        monkey.enter(dialogs.control("Roster file"), str(monkey.folder / "roster.csv"))
    dialogs.pick(user, "Format", "JSON")
    assert monkey.accept()
    key = json.loads(monkey.name_file("key.json").read_text("utf-8"))
    rows = []
    for each in key:
        exact = each["exact"]
        alpha = ", ".join(exact["alpha"] + exact.get("alpha_star", []))
        rows.append([each["id"], *quoted([exact["b"], alpha])])
    write_rows(monkey.folder / "answers.csv", [["id", "b", "alpha"], *rows])

    monkey.command("homework.mark")
    [form] = [each for each in monkey.window.findChildren(MarkingDialog) if each.isVisible()]
    for name, file in (("Key file", "key.json"), ("Answers file", "answers.csv")):
        monkey.enter(monkey.named(form, name), str(monkey.folder / file))
    QTest.keyClick(form, Qt.Key_Return)
    user.settle()
    assert [student.score for student in form.marks.students] == [1] * len(key)
    place = form.table.visualRect(form.table.model().index(len(key) - 1, 0)).center()
    QTest.mouseClick(form.table.viewport(), Qt.LeftButton, pos=place)
    user.settle()
    assert np.isclose(user.document.optimum.b, parse_number(key[-1]["exact"]["b"]))
    QTest.keyClick(form, Qt.Key_Escape)


# Lessons


def write_a_slide(monkey):
    stand_still(monkey)
    monkey.command("author.add", "author.add_slide", "author.edit")
    editor = dialogs.dialog()
    pages = editor.findChild(QTabWidget)
    for _ in range(monkey.random.randrange(3)):
        monkey.use_some(editor, 2, texts=WRITTEN)
        if dialogs.dialog() is not editor:  # it asks for an image
            QTest.keyClick(dialogs.dialog(), Qt.Key_Escape)
        at = pages.tabBar().tabRect(monkey.random.randrange(pages.count())).center()
        QTest.mouseClick(pages.tabBar(), Qt.LeftButton, pos=at)
    if monkey.accept() and monkey.chance(0.5):
        monkey.command("arrange.*")


def save_the_lesson(monkey):
    """Each slide comes back from the file with its text and its scene."""
    stand_still(monkey)
    player = monkey.window.lessons
    if not (player.is_own_lesson and monkey.command("author.save_as")):
        return
    if isinstance(dialogs.dialog(), QMessageBox):
        dialogs.answer(monkey.user, monkey.pick(["Save", "Leave"]))
    path = monkey.name_file("own.marginlesson")
    assert not complained(monkey)
    for saved, slide in zip(load_lesson(path).slides, player.lesson.slides, strict=True):
        assert (saved.title, saved.texts) == (slide.title, slide.texts)
        assert saved.scene.same_as(slide.scene)


WEIGHTS = {
    undo_and_redo: 2,
    save_and_reopen: 1.5,
    standardise: 2,
    hide_and_reveal: 1,
    hold_out: 2,
    tune: 0.5,
    import_a_table: 1,
    choose_columns: 0.6,
    open_test_file: 1,
    predict_a_file: 0.7,
    export_scipy_script: 0.7,
    export_sklearn_script: 0.7,
    export_something: 0.7,
    set_and_mark_homework: 0.3,
    write_a_slide: 0.5,
    save_the_lesson: 1,
}
