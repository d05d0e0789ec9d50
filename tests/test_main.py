import gc

from marginlab.solver.cli import commands
from tests.program import run_in_process


def test_the_garbage_collector_is_on_while_a_command_runs(monkeypatch, tmp_path):
    monkeypatch.setattr(commands, "run_solve", lambda args: 0 if gc.isenabled() else 1)
    assert run_in_process(["solve", "points.csv"], tmp_path).returncode == 0
