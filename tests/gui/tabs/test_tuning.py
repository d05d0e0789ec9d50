import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.svm import SVC

from marginlab.solver import Kernel
from marginlab.solver.learning.splits import stratified_folds, with_random_test_set
from marginlab.solver.scene.data import Use
from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.tabs.reading import (
    cells,
    number,
    on_cell,
    on_chart,
    on_line,
    opened,
    reached,
    reason,
)

MOONS = example_scene(Recipe("moons", 60, noise=0.7), Kernel("rbf"))
CS, GAMMAS = (1, 10, 100), (3, 0.5)


def typed(user, scene=MOONS, view="tune"):
    user.document.open(scene, "Test")
    with user.holding(user.document.study_worker):  # so that the usual grid is never finished
        page = opened(user, "lab", view)
        user.fill(page.form.fields["C"], "1, 10, 10^2")
        if page.form.fields["gamma"].isVisible():
            user.fill(page.form.fields["gamma"], "0.5, 3")
    return page


def peer(C, gamma):
    return SVC(C=C, gamma=gamma, tol=1e-9)


def mapped(page):
    return [[cell.text for cell in row] for row in page.map.table.cells]


def percent(wrong):
    return [[f"{100 * np.mean(wrong(peer(C, gamma))):.1f}" for C in CS] for gamma in GAMMAS]


def test_the_map_has_the_fold_errors_of_scikit_learn_on_the_training_rows_alone(user):
    data = with_random_test_set(MOONS.data, 12)
    page, rows = typed(user, MOONS.but(data=data)), data.rows_for(Use.TRAINING)
    X, labels = data.X[rows], data.labels[rows]
    folds = PredefinedSplit(stratified_folds(labels, 10))
    assert mapped(page) == percent(
        lambda svc: cross_val_predict(svc, X, labels, cv=folds) != labels
    )
    assert "optimistic" not in page.notes.text()

    user.choose(page.form.kind, "Leave one out")
    each = LeaveOneOut()
    assert mapped(page) == percent(lambda svc: cross_val_predict(svc, X, labels, cv=each) != labels)

    user.choose(page.form.kind, "The test set")
    tests = data.subset(data.rows_for(Use.TEST))
    assert mapped(page) == percent(lambda svc: svc.fit(X, labels).predict(tests.X) != tests.labels)
    assert "optimistic" in page.notes.text()


def test_a_click_takes_the_values_and_keeps_the_map(user):
    page = typed(user)
    results = page.result
    user.click(on_cell(user, reached(page.map), 1, 2))
    model = user.document.scene.model
    assert (model.C, model.kernel.gamma) == (100, 0.5)
    assert page.result is results
    user.keys("Up", "Left")
    assert (user.document.scene.model.C, user.document.scene.model.kernel.gamma) == (10, 3)
    user.click(on_chart(user, reached(page.curve), 100))
    assert user.document.scene.model.C == 100
    user.click(on_line(user, reached(page.ranking), 1))
    assert results.settings[results.best].matches(user.document.scene.model, MOONS.data)
    user.assert_table_is_fresh()


def test_the_best_setting_is_applied_by_a_button_and_has_its_folds_listed(user):
    page, data = typed(user, MOONS.but(C=0.3)), MOONS.data
    user.choose(page.form.gamma_or_sigma, "σ")
    user.fill(page.form.fields["sigma"], "0.5, 5")
    user.fill(page.form.folds, "5")
    assert "σ = 0.5" in page.best.text()
    user.click(page.apply_best)
    model = user.document.scene.model
    assert model.kernel.gamma == 2 and not page.apply_best.isEnabled()
    folds = PredefinedSplit(stratified_folds(data.labels, 5))
    scores = cross_val_score(peer(model.C, 2), data.X, data.labels, cv=folds)
    shown = [number(line.cells[2]) for line in page.folds.lines[1:]]
    assert shown == pytest.approx([scores.mean(), scores.std(), scores.var(), *scores], rel=1e-3)
    assert page.curve.y_axis.low == 0 and np.nanmin(page.curve.curves[0].y) >= 0


def test_repeats_count_how_often_each_value_is_picked(user):
    page = typed(user, MOONS.but(kernel=Kernel()))
    assert not page.map.isVisible()
    user.fill(page.form.folds, "3")
    user.fill(page.form.repeats, "5")
    lines = page.ranking.lines[1:]
    assert {line.cells[1].split(" of ")[1] for line in lines} == {"300"}
    assert sum(int(line.cells[-1].split()[0]) for line in lines) == 5
    user.choose(page.form.kind, "A validation set")
    user.fill(page.form.fraction, "25")
    assert page.ranking.lines[1].cells[1].endswith(" of 15")


def test_the_table_gives_each_typed_value_its_machine(user):
    page, data = typed(user, MOONS.but(kernel=Kernel()), "table"), MOONS.data
    svc = SVC(kernel="linear", C=10, tol=1e-9).fit(data.X, data.labels)
    wanted = [
        np.sum(svc.predict(data.X) != data.labels),
        len(svc.support_),
        np.abs(svc.dual_coef_).sum(),
        np.linalg.norm(svc.coef_),
    ]
    assert [*map(number, cells(page.sheet)["10"])] == pytest.approx(wanted, rel=1e-3)
    user.fill(page.form.fields["C"], "hard, 2")
    assert cells(page.sheet)["hard"] == ["–"] * 4
    assert "not separable" in page.notes.text()
    user.click(on_line(user, page.sheet, 2))
    assert user.document.scene.model.C == 2


def test_it_fills_in_and_escape_stops_it(user):
    page = typed(user)
    page.form.repeats.setValue(999)
    user.wait_until(lambda: page.partial_result is not None)
    assert page.progress_row.isVisible() and 0 < page.partial_result.progress < 1
    assert any(cell.faint and cell.text for row in page.map.table.cells for cell in row)
    user.focus(user.plot)
    user.keys("Esc")
    so_far = page.partial_result.steps
    assert page.pause_button.text() == "Go on" and not page.is_done
    with user.holding(user.document.study_worker):
        user.click(page.pause_button)
        assert page.pause_button.text() == "Stop"
        user.click(page.pause_button)
    assert page.partial_result.steps == so_far


def test_slips_and_too_many_fits_are_refused(user):
    page = typed(user)
    for text, words in (("1, ten", "ten"), ("-1", "greater than 0"), ("1, 2", "")):
        user.fill(page.form.fields["C"], text)
        assert words in reason(page) and bool(reason(page)) == bool(words)
    user.fill(page.form.folds, "61")
    assert "61 folds cannot be made" in reason(page)
    user.fill(page.form.repeats, "999")
    user.fill(page.form.folds, "60")
    assert "the limit is 100,000" in reason(page)
    user.choose(page.form.kind, "The test set")
    assert "no test set" in reason(page)


def test_a_curve_with_no_error_yet_is_drawn(user):
    page = typed(user, MOONS.but(kernel=Kernel()))
    page.result.losses[:] = np.nan
    page.reshow_result()
    page.grab()
    assert np.isnan(page.curve.curves[-1].y).all()


def test_there_are_no_more_folds_than_points_until_the_user_chooses(user):
    page = opened(user, "lab", "tune")
    assert page.result.sizes.tolist() == [1] * 4
    user.fill(page.form.folds, "2")
    user.click((1, 2))
    assert page.result.sizes.tolist() == [3, 2]
