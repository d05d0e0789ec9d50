import numpy as np
import pytest

from marginlab.solver import Kernel, solve
from marginlab.solver.scene.model_edits import with_kernel, with_kernel_family
from marginlab.solver.scene.scene import Scene
from marginlab.solver.text.kernel_faults import KernelFault, kernel_fault
from marginlab.solver.text.suggested_fixes import fixes_for_solution


@pytest.fixture
def wide():
    X = np.random.default_rng(0).normal(size=(40, 30))
    return Scene.of(X, np.resize([1, -1], 40))


def test_rbf_starts_at_scale_and_a_chosen_gamma_stays(wide):
    rbf = with_kernel_family(wide, "rbf")
    assert rbf.model.kernel.gamma == pytest.approx(1 / (30 * wide.data.X.var()))
    assert kernel_fault(solve(rbf.problem())) is None
    assert with_kernel_family(rbf, "poly").model.kernel.gamma == 1
    chosen = with_kernel_family(with_kernel(rbf, gamma=0.2), "linear")
    assert with_kernel_family(chosen, "rbf").model.kernel.gamma == 0.2


@pytest.mark.parametrize(
    ("name", "spread", "fault"),
    [("rbf", 1, KernelFault.NEARLY_IDENTITY), ("sigmoid", 50, KernelFault.SATURATED)],
)
def test_a_fault_is_found_and_its_last_remedy_removes_it(wide, name, spread, fault):
    scene = wide.but(X=spread * wide.data.X, kernel=Kernel(name))
    solution = solve(scene.problem())
    assert kernel_fault(solution) is fault
    assert (
        kernel_fault(solve(fixes_for_solution(scene, solution)[-1].change(scene).problem())) is None
    )
