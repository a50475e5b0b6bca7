import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent.parent / "files"))  # for injection.py


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
