"""Each study view works for a kind of SVM, or says what it needs."""

import pytest

from marginlab.solver.scene.scene import Scene
from marginlab.solver.scene.tasks import TASK_OF
from marginlab.solver.study.tabs import TABS
from tests.gui.tabs.reading import VIEWS, cells, number, opened, reason
from tests.solver.study.test_every_kind import scene_of

FOR_EVERY_KIND = {"problems", "constraints", "matrices", "lagrangian", "kkt", "loss", "gram"}
QUICK = [each for each in VIEWS if each[0] not in ("lab", "homework", "theory")]


@pytest.mark.parametrize("kind", [kind for kind in TASK_OF if kind != "c-svc"])
def test_every_view_works_or_names_its_need(user, kind):
    user.document.open(scene_of(kind), kind)
    user.document.select([3])
    for name, view in QUICK:
        shown = opened(user, name, view)
        shown.grab()
        unmet = [need for need in TABS[name].views[view].needs if not need.met(user.document.scene)]
        assert bool(reason(shown)) == (not shown.isVisible()), (view, reason(shown))
        assert shown.isVisible() or view not in FOR_EVERY_KIND
        assert not (unmet and shown.isVisible())

    P = pytest.approx(user.document.optimum.general.primal_objective, abs=1e-4)
    assert [*map(number, cells(opened(user, "duality", "problems").sheet)["P, D"])] == [P, P]
    assert number(cells(opened(user, "duality", "lagrangian").terms)["= L"][0]) == P

    user.document.open(Scene.empty(TASK_OF[kind]).with_type(kind), "Empty")
    for name, view in QUICK:
        shown = opened(user, name, view)
        shown.grab()
        assert reason(shown) or view not in FOR_EVERY_KIND


def test_a_tube_that_holds_every_point_has_an_interval_for_b(user):
    user.document.open(
        Scene.of([[0], [1], [2]], [0, 1, 0.5], type="epsilon-svr", epsilon=2), "Wide"
    )
    view = opened(user, "duality", "lagrangian")
    assert cells(view.bias)["interval"] == ["−1.0000 ≤ b ≤ 2.0000"]
    assert cells(view.weights)["sum"] == ["0.0000", "0.0000"]
    assert cells(opened(user, "loss").sheet)["sum"][1] == "0.0000"
    assert len(cells(opened(user, "duality", "kkt").points)) == 7
