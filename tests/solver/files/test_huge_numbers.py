"""JSON's whole numbers have no limit, but floats do."""

import json
import re
from pathlib import Path

import pytest

from marginlab.solver import InputError
from marginlab.solver.files.scenefile import load_scene
from marginlab.solver.lessons.lessonfile import load_lesson

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.mark.parametrize(
    "huge", ["9" * 400, "-" + "9" * 400, "9" * 400 + ".5", "9" * 5000], ids=len
)
@pytest.mark.parametrize(
    ("name", "load"),
    [("version-1.marginlab", load_scene), ("lessons/version1.marginlesson", load_lesson)],
)
def test_a_huge_number_anywhere_is_refused_in_a_short_message(name, load, huge, tmp_path):
    text = json.dumps(json.loads((FIXTURES / name).read_bytes()), indent=0)
    numbers = list(re.finditer(r"-?\d[\d.e-]*(?=,?$)", text, re.MULTILINE))
    assert len(numbers) > 20
    for number in numbers:
        (tmp_path / "f").write_text(text[: number.start()] + huge + text[number.end() :])
        with pytest.raises(InputError) as refusal:
            load(tmp_path / "f")
        assert len(str(refusal.value)) < 250
