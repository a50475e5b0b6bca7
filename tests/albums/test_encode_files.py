"""flacuda.encode_files does what the command does."""

from pathlib import Path

import pytest

import flacuda
from discs import IMAGE, SHEET, assert_cut_at, tracks, write_disc
from support import files_under, music, run, write_flac, write_wav


def contents(folder):
    return {name: Path(folder, name).read_bytes() for name in files_under(folder)}


@pytest.mark.parametrize(("output", "folder"), [(None, "."), ("out", "out")])
def test_a_sheet_gives_a_result_for_each_track(output, folder):
    write_disc()
    reports = []
    results = flacuda.encode_files("disc.cue", output, progress=reports.append)
    assert_cut_at(folder=folder)
    assert [(result.input, Path(result.output)) for result in results] == [
        ("disc.cue", path) for path in tracks(folder)
    ]
    assert reports[-1][:2] == (3, 3)


def test_a_wrong_sheet():
    write_disc(SHEET.replace("00:01:05", "99:00:00"))
    with pytest.raises(flacuda.Error, match="line 15"):
        flacuda.encode_files("disc.cue")
    (result,) = flacuda.encode_files("disc.cue", check=False)
    assert result.outcome == "failed" and not tracks(".")


def test_a_library_is_split_and_gets_gain():
    write_disc(folder="in/a")
    write_flac("in/b/whole.flac", IMAGE, 16, "--cuesheet=in/a/disc.cue")
    for number, name in enumerate(["c/1", "c/2", "d/1"]):
        write_wav(f"in/{name}.wav", music(20000) >> number)
    flacuda.encode_files("in", "ours", split=True, replay_gain=True)
    run("--split", "--replay-gain", "--output-dir=theirs", "in")
    assert contents("ours") == contents("theirs") and len(contents("ours")) == 9

    flacuda.encode_files([("in/c/2.wav", "x/2.flac"), ("in/d/1.wav", "x/1.flac")], replay_gain=True)
    run("--replay-gain", "--output-dir=y", "in/c/2.wav", "in/d/1.wav")
    assert contents("x") == contents("y")

    flacuda.encode_files("in/b", split=True)
    assert_cut_at(folder="in/b")


def test_a_sheet_is_stored():
    write_disc()
    flacuda.encode_files(
        "image.wav", "a/image.flac", cuesheet=Path("disc.cue"), cued_seekpoints=False
    )
    run("--cuesheet=disc.cue", "--no-cued-seekpoints", "--output-dir=b", "image.wav")
    assert contents("a") == contents("b")
