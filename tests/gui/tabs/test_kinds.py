"""Each study view works for a kind of SVM, or says what it needs."""

import pytest

from marginlab.solver.kinds import KINDS
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study.tabs import TABS
from tests.gui.tabs.reading import VIEWS, cells, number, opened, reason
from tests.solver.study.test_every_kind import scene_of

FOR_EVERY_KIND = {"problems", "constraints", "matrices", "lagrangian", "kkt", "loss", "gram"}
QUICK = [each for each in VIEWS if each[0] not in ("lab", "homework", "theory")]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "c-svc"])
def test_every_view_works_or_names_its_need(user, kind):
    user.document.open(scene_of(kind), kind)
    user.document.select([3])
    for name, view in QUICK:
        shown = opened(user, name, view)
        shown.grab()
        unmet = [
            need for need in TABS[name].views[view].needs if not need.is_met(user.document.scene)
        ]
        assert bool(reason(shown)) == (not shown.isVisible()), (view, reason(shown))
        assert shown.isVisible() or view not in FOR_EVERY_KIND
        assert not (unmet and shown.isVisible())

    P = pytest.approx(user.document.optimum.candidate.primal_objective, abs=1e-4)
    assert [*map(number, cells(opened(user, "duality", "problems").sheet)["P, D"])] == [P, P]
    assert number(cells(opened(user, "duality", "lagrangian").terms)["= L"][0]) == P

    user.document.open(Scene.empty(KINDS[kind].task).with_type(kind), "Empty")
    for name, view in QUICK:
        shown = opened(user, name, view)
        shown.grab()
        assert reason(shown) or view not in FOR_EVERY_KIND


@pytest.mark.parametrize(
    ("scene", "refusing"),
    [
        (scene_of("one-class", nu=1), set()),
        (scene_of("nu-svc", nu=1), set()),
        (scene_of("nu-svr", nu=1), set()),
        (scene_of("epsilon-svr", epsilon=0), set()),
        (Scene.of([[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, -1, -1], type="nu-svc"), {"loss"}),
        (Scene.of([[0], [1], [2]], [1, 1, -1], type="nu-svc", nu=1), FOR_EVERY_KIND - {"gram"}),
    ],
    ids=["b unbounded", "ν = 1", "ε = 0 by ν", "ε = 0", "ρ = 0", "infeasible"],
)
def test_a_degenerate_problem_is_shown_or_explained(user, scene, refusing):
    user.document.open(scene, "Degenerate")
    for name, view in [each for each in QUICK if each[1] in FOR_EVERY_KIND]:
        shown = opened(user, name, view)
        shown.grab()
        assert bool(reason(shown)) == (view in refusing), (view, reason(shown))
        if view == "kkt" and not refusing - {"loss"}:
            lines = [line for line in shown.conditions.lines if not line.is_heading]
            assert max(number(line.cells[1]) for line in lines) < 1e-9


def test_a_tube_that_holds_every_point_has_an_interval_for_b(user):
    user.document.open(
        Scene.of([[0], [1], [2]], [0, 1, 0.5], type="epsilon-svr", epsilon=2), "Wide"
    )
    view = opened(user, "duality", "lagrangian")
    assert cells(view.bias)["interval"] == ["−1.0000 ≤ b ≤ 2.0000"]
    assert cells(view.weights)["sum"] == ["0.0000", "0.0000"]
    assert cells(opened(user, "loss").sheet)["sum"][1] == "0.0000"
    assert len(cells(opened(user, "duality", "kkt").points)) == 7
