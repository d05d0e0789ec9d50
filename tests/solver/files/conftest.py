import pytest

from marginlab.solver.files.import_source import ImportSource
from marginlab.solver.files.importing import ImportChoice


@pytest.fixture
def read(tmp_path):
    """Imports a file with this content. Its extension misleads, as nothing may depend on it."""

    def read(content, sheet="", encoding="", **choice):
        path = tmp_path / "data.xlsx"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        source = ImportSource(path, sheet=sheet, encoding=encoding)
        return source.import_table(source.read_table(), ImportChoice(**choice))

    return read
