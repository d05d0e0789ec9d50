import pytest

from marginlab.solver import InputError, Kernel
from marginlab.solver.kinds import KINDS
from marginlab.solver.lessons.lessonfile import lesson_from_json
from marginlab.solver.scene.examples import four_points
from marginlab.solver.scene.scene import Scene
from marginlab.solver.study import needs
from marginlab.solver.study.tabs import resolve_view

FOUR = four_points()


def test_the_first_unmet_need_is_named():
    wanted = (needs.PLANE, needs.LINEAR, needs.BIAS)
    assert needs.first_unmet(FOUR, wanted) is None
    assert needs.first_unmet(FOUR.but(kernel=Kernel("rbf"), bias=False), wanted) is needs.LINEAR
    with pytest.raises(InputError, match=needs.BIAS.reason):
        needs.require(FOUR.but(bias=False), *wanted)


@pytest.mark.parametrize("kind", KINDS)
def test_what_names_no_kind_is_for_c_svc_alone(kind):
    scene = Scene.empty(KINDS[kind].task).with_type(kind)
    assert needs.first_unmet(scene, (needs.LINEAR,)) is (None if kind == "c-svc" else needs.C_SVC)
    assert needs.first_unmet(scene, (needs.ANY_KIND, needs.LINEAR)) is None
    assert (needs.first_unmet(scene, (needs.CLASSES,)) is None) == kind.endswith("svc")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("duality/routes", "duality/problems"),
        ("qp/rows", "duality/constraints"),
        ("qp/matrices", "duality/matrices"),
        ("weights/", "geometry/one_b"),
        ("weights/any_b", "geometry/any_b"),
        ("along_w/", "geometry/sum"),
        ("along_w/projection", "geometry/projection"),
        ("features/", "kernels/features"),
        ("lift/", "kernels/lift"),
        ("gram/", "kernels/gram"),
        ("shattering/four", "theory/four"),
        ("generalisation/held_out", "lab/split"),
        ("trials/", "theory/errors"),
        ("trials/contest", "theory/contest"),
    ],
)
def test_a_lesson_that_names_a_former_tab_gets_the_same_view(old, new):
    tab, view = old.split("/")
    beats = [{"picture": old.rstrip("/"), "tab": tab}, {"tab_view": view}]
    step = {"title": "T", "scene": {"points": []}, "beats": beats}
    lesson = {"format": "marginlab-lesson", "version": 2, "title": "L", "steps": [step]}
    slide = lesson_from_json(lesson).slides[1]
    assert resolve_view(*slide.picture.split("/")) == resolve_view(slide.tab, slide.tab_view)
    assert "/".join(resolve_view(slide.tab, slide.tab_view)) == new
