import pytest
from scenetally.addon.wall.table.read import read_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as a table."""
    path = tmp_path_factory.mktemp("tables") / "wall.csv"

    def read_content(content, *units):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, *units)

    return read_content
