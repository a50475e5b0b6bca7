import pytest

from builders import Encoder


@pytest.fixture(params=["path", "pipe"])
def encoder(request, tmp_path):
    return Encoder(tmp_path, piped=request.param == "pipe")


@pytest.fixture
def by_path(tmp_path):
    return Encoder(tmp_path, piped=False)


@pytest.fixture
def by_pipe(tmp_path):
    return Encoder(tmp_path, piped=True)
