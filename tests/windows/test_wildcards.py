"""Windows' shells leave wildcards to the program."""

import json
import os
from pathlib import Path

import pytest

from support import files_under, read_flac, run, run_failing, write_flac, write_wav

NAMES = ["b.wav", "A.WAV", "é.wav", "long name.wave", "._b.wav", "x/1.wav", "y/2.wav", "y/3.aif"]


@pytest.mark.parametrize(
    ("pattern", "inputs"),
    [
        ("*.wav", ["A.WAV", "b.wav", "é.wav"]),
        ("?.wav", ["A.WAV", "b.wav", "é.wav"]),
        ("É*", ["é.wav"]),
        ("*n*e.*e", ["long name.wave"]),
        (".*.wav", ["._b.wav"]),
        ("*\\*.wav", ["x\\1.wav", "y\\2.wav"]),
        ("?/2.wav", ["y/2.wav"]),
        ("x*", ["x/1.wav"]),
    ],
)
def test_what_matches(pattern, inputs):
    for name in NAMES:
        write_wav(name)
    lines = run("--dry-run", "--json", pattern).stdout.splitlines()
    assert sorted(json.loads(line)["input"] for line in lines) == inputs


def test_in_a_verbatim_path(audio):
    run(f"\\\\?\\{os.getcwd()}\\*.wav")
    assert files_under(".") == ["in.flac", "in.wav"]


def test_a_pattern_with_no_match_fails_alone(audio):
    assert "*.aiff: cannot open: No such file" in run_failing("*.aiff", "*.wav")
    assert files_under(".") == ["in.flac", "in.wav"]


def test_the_value_of_an_option_is_left_alone(audio):
    Path("TITLE=Whys").touch()
    run("-T", "TITLE=Why?", "in.wav")
    assert read_flac("in.flac").tags == ["TITLE=Why?"]


def test_the_second_of_two_matches_is_not_taken_for_an_output():
    write_flac("a.flac")
    write_flac("b.flac", None, 24)
    before = Path("b.flac").read_bytes()
    assert "could be an input" in run_failing("-f", "*.flac")
    assert Path("b.flac").read_bytes() == before
