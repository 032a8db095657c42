import pytest
from scenetally.addon.wall.table.read import read_table
from scenetally.addon.wall.table.reading import TableOptions


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes as a table."""
    path = tmp_path_factory.mktemp("tables") / "wall.csv"

    def read_content(content, *units, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, TableOptions(*units, **options)).bricks

    return read_content


@pytest.fixture
def in_one_process(monkeypatch):
    """Spare each command its second process, which takes a second to load bpy."""
    monkeypatch.setattr("scenetally.addon.cli.commands.wall.run_guarded", lambda command, arguments: command(arguments))
