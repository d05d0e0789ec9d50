import json
import subprocess
import sys

import pytest

from tests.program import ROOT, run_in_process


def not_a_number(name):
    raise AssertionError(f"{name} is not strict JSON")


@pytest.fixture
def marginlab(tmp_path):
    """Runs the program in a folder of its own, and checks its exit status.

    It gets a process of its own only with options for Python or for `subprocess.run`.
    """

    def run(*arguments, status=0, python=(), **options):
        if python or options:
            command = [sys.executable, *python, ROOT / "main.py", *map(str, arguments)]
            done = subprocess.run(
                command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options
            )
        else:
            done = run_in_process(arguments, tmp_path)
        assert done.returncode == status, done.stderr
        if status == 2:
            assert done.stdout == "" and len(done.stderr.splitlines()) == 1
        elif "--json" in arguments:
            done.json = json.loads(done.stdout, parse_constant=not_a_number)
        return done

    return run
