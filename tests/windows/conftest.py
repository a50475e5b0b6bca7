"""The tests in this folder run on a Python for Windows."""

import pytest

from support import write_wav


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def audio(in_empty_folder):
    """The audio of a new in.wav."""
    return write_wav("in.wav")
