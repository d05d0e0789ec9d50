import pytest

from marginlab.solver.scene.examples import example_scene
from marginlab.solver.scene.recipes import Recipe
from tests.gui.tabs.reading import cells, opened


def share(text):
    return float(text.removesuffix("%"))


def test_on_a_random_line_the_svm_wins_more_often_than_not(user):
    user.menu("Examples", "A random line")
    page = opened(user, "theory", "errors")
    user.fill(page.points, "100")
    lines = cells(page.sheet)
    assert "200 trials" in lines and lines["Linearly separable"][0] == "100.0%"
    assert 2.9 < float(lines["Support vectors"][0]) <= 3
    wins, ties, losses = (share(row[0]) for row in list(lines.values())[-3:])
    assert 52 < wins < 72 and ties > 0 and wins + ties + losses == pytest.approx(100)
    found = page.partial_result
    user.click(user.window.study.page.subchoices["errors"].buttons["contest"])
    assert page.partial_result is found
    assert len(page.chart.curves[-1].x) == found.wins_ties_losses[0]


def test_points_with_no_generator_are_split_afresh(user):
    user.document.open(example_scene(Recipe("overlapping", 20)).but(recipe=None, hard=True), "Mine")
    page = opened(user, "theory", "errors")
    user.fill(page.count, "30")
    separable = share(cells(page.sheet)["Linearly separable"][0])
    assert not page.points.isVisible() and 0 < separable < 100
    assert f" {round(30 * (1 - separable / 100))} of the trials" in page.notes.text()
