"""Names that a folder can hold, but that Windows takes for others in an ordinary path."""

import os
from pathlib import Path

import pytest

from support import assert_holds, music, run, run_failing, write_wav

CAUSE = "Windows takes this name for another"
ODD_NAMES = ["A.", "A ", "...", "nul"]


def exact(path):
    return Path(f"\\\\?\\{os.getcwd()}\\{path}")


def write_twins(name):
    write_wav("in/A/a.wav", music(seed=1))
    return write_wav(exact(f"in\\{name}\\a.wav"), music(seed=2))


@pytest.mark.parametrize("name", ODD_NAMES)
def test_such_a_folder_fails_the_run_but_not_the_rest(name):
    write_twins(name)
    assert f"in/{name}: {CAUSE}" in run_failing("--delete-input-file", "in")
    assert os.listdir("in/A") == ["a.flac"]
    assert os.listdir(exact(f"in\\{name}")) == ["a.wav"]


@pytest.mark.parametrize("name", ODD_NAMES)
def test_exact_paths_reach_it(name):
    audio = write_twins(name)
    assert CAUSE in run_failing("--output-dir=plain", exact("in"))
    assert os.listdir("plain") == ["A"]
    run(f"--output-dir={exact('out')}", exact("in"))
    assert_holds(exact(f"out\\{name}\\a.flac"), audio)


def test_a_wildcard_that_matches_one_is_refused():
    write_twins("A.")
    assert f"in\\A.: {CAUSE}" in run_failing("in\\*\\*.wav")
    assert os.listdir("in/A") == ["a.wav"]


@pytest.mark.parametrize("name", ["aux", "nul"])
@pytest.mark.parametrize("operand", ["in", "in\\*.wav", "{exact}\\*.wav"])
def test_a_file_with_the_name_of_a_device(name, operand):
    if not os.path.abspath(f"{name}.wav").startswith("\\\\.\\"):
        pytest.skip("this Windows takes such a name as it stands")
    write_wav(exact(f"in\\{name}.wav"))
    assert CAUSE in run_failing("--output-dir=out", operand.format(exact=exact("in")))
