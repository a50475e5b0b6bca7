import pytest

from injection import FILE_SYSTEMS
from support import music, write_wav


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def audio(empty_folder):
    """The audio of in.wav."""
    return write_wav("in.wav", music(50000))


@pytest.fixture(params=FILE_SYSTEMS)
def file_system(request):
    """The rules that make the folder behave like each kind of file system."""
    return FILE_SYSTEMS[request.param]


@pytest.fixture
def log(tmp_path_factory):
    """A file for the events, outside the current folder."""
    path = tmp_path_factory.mktemp("log") / "events"
    path.touch()
    return path
