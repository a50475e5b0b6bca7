import pytest

from support import write_wav


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def audio():
    """The audio of a new in.wav."""
    return write_wav("in.wav")


@pytest.fixture
def cover(tmp_path):
    """The bytes of a new c.jpg: the headers of a JPEG that is 48 wide and 32 high."""
    jpeg = bytes.fromhex("ffd8 ffc0 0011 08 0020 0030 03 011100 021100 031100 ffd9")
    (tmp_path / "c.jpg").write_bytes(jpeg)
    return jpeg
