import pytest
from scenetally import InputError
from scenetally.addon.text import open_text

TEXT = "name,x\nSüd 壁,1\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_every_unicode_encoding_gives_the_same_text(tmp_path, encoding):
    (path := tmp_path / "file").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    with open_text(path) as file:
        assert file.read() == TEXT


def test_any_other_encoding_must_be_named(tmp_path):
    (path := tmp_path / "file").write_bytes(TEXT.encode("gbk"))
    with open_text(path, "gbk") as file:
        assert file.read() == TEXT
    with open_text(path) as file, pytest.raises(UnicodeError):
        file.read()
    for name in ("klingon", "hex"):
        with pytest.raises(InputError, match=f"Unknown encoding '{name}'"):
            open_text(path, name)
