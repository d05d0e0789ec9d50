import pytest

from marginlab.solver.files.choosing import Choice, to_scene
from marginlab.solver.files.reading import read_dataset


@pytest.fixture
def read(tmp_path):
    """Imports a file with this content. Its extension misleads, as nothing may depend on it."""

    def read(content, **choice):
        path = tmp_path / "data.xlsx"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return to_scene(read_dataset(path), Choice(**choice))

    return read
