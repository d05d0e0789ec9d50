import json
import subprocess
import sys
from pathlib import Path

import pytest

MAIN = Path(__file__).parents[3] / "main.py"


def not_a_number(name):
    raise AssertionError(f"{name} is not strict JSON")


@pytest.fixture
def marginlab(tmp_path):
    """Runs the program in a folder of its own, and checks its exit status."""

    def run(*arguments, status=0, python=(), **options):
        command = [sys.executable, *python, MAIN, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options
        )
        assert done.returncode == status, done.stderr
        if status == 2:
            assert done.stdout == "" and len(done.stderr.splitlines()) == 1
        elif "--json" in arguments:
            done.json = json.loads(done.stdout, parse_constant=not_a_number)
        return done

    return run
