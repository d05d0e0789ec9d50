"""How much the window computes for one edit."""

from marginlab.gui.state import document
from marginlab.gui.state.frame import Frame


def test_a_drag_step_builds_the_frame_once(user, monkeypatch):
    user.press((2, 2))
    user.move((2.1, 2.1))
    user.settle()
    scenes = []

    def counted(scene, solution, *rest):
        scenes.extend([scene] if solution else [])  # a slow machine also shows "Solving…"
        return Frame(scene, solution, *rest)

    monkeypatch.setattr(document, "Frame", counted)
    user.move((2.3, 2.3))
    user.settle()
    user.window.grab()
    assert scenes == [user.document.scene]
    user.release((2.3, 2.3))
