"""What a file holds, given its input and the options."""

import os
import subprocess
from pathlib import Path

import pytest

from support import Block, assert_holds, files_under, music, read_flac, run, run_failing, write_wav


def test_defaults_are_those_of_flac():
    write_wav("in.wav", music(25 * 8000, channels=1), rate=8000)
    os.chmod("in.wav", 0o640)
    os.utime("in.wav", ns=(0, 1_234_567_890_000_000_000))
    run("in.wav")
    flac, status = read_flac("in.flac"), os.stat("in.flac")
    assert flac.bodies(Block.PADDING) == [bytes(8192)]
    for target, (sample, _, size) in zip((0, 80000, 160000), flac.seek_points, strict=True):
        assert sample <= target < sample + size
    assert (status.st_mode & 0o777, status.st_mtime) == (0o640, 1_234_567_890)

    os.unlink("in.flac")
    os.chmod("in.wav", 0o666)
    run("--no-preserve-modtime", "in.wav", umask=0o022)
    status = os.stat("in.flac")
    assert status.st_mode & 0o777 == 0o644 and status.st_mtime > 1_234_567_890


def test_flac_input_keeps_its_padding(audio):
    run("-P", "123", "in.wav")
    run("in.flac", "-o", "out.flac")
    assert read_flac("out.flac").bodies(Block.PADDING) == [bytes(123)]


@pytest.mark.parametrize(
    "options, samples",
    [
        ([], [0, 8192, 40960, 2**64 - 1]),
        (["--until=20000"], [0, 8192, 2**64 - 1]),
        (["--skip=1"], [0]),
        (["-S", "4096"], [4096]),
        (["--no-seektable"], []),
    ],
)
def test_flac_input_keeps_its_seek_points(audio, options, samples):
    run("-0", "-S", "0;8192;40960;X", "in.wav")
    run(*options, "in.flac", "-o", "out.flac")
    flac = read_flac("out.flac")
    assert [point[0] for point in flac.seek_points] == samples
    assert all(flac.frames[at : at + 2] == b"\xff\xf8" for _, at, _ in flac.seek_points)


def test_given_tags_replace_those_of_their_name(audio):
    run("-T", "TITLE=Old", "-T", "TITLE=Older", "-T", "DATE=1999", "in.wav")
    run("-Ttitle=New", "-TARTIST=A", "-TARTIST=B", "-TDATE=", "in.flac", "-o", "out.flac")
    assert sorted(read_flac("out.flac").tags) == ["ARTIST=A", "ARTIST=B", "DATE=1999", "title=New"]


def test_bytes_depend_on_nothing_but_input_and_settings(audio):
    run("--backend=cpu", "-j1", "in.wav", "-o", "alone.flac")
    write_wav("other.wav", music(seed=1))
    run("-V", "-j3", "--delete-input-file", "other.wav", "in.wav")
    assert Path("in.flac").read_bytes() == Path("alone.flac").read_bytes()


def encode_part(options, by_pipe, runner=run):
    if by_pipe:
        return runner(*options, "-", "-o", "out.flac", input=Path("in.wav").read_bytes())
    return runner(*options, "in.wav", "-o", "out.flac")


@pytest.mark.parametrize("by_pipe", [False, True])
@pytest.mark.parametrize(
    "options, part",
    [
        (["--skip=4097"], slice(4097, None)),
        (["--until=1"], slice(1)),
        (["--until=50000"], slice(None)),
        (["--until=-0"], slice(None)),
        (["--skip=10", "--until=-1"], slice(10, -1)),
        (["--skip=0:00.5", "--until=+0:00.25"], slice(22050, 33075)),
    ],
)
def test_range(audio, options, part, by_pipe):
    encode_part(options, by_pipe)
    assert_holds("out.flac", audio[part])


@pytest.mark.parametrize("by_pipe", [False, True])
@pytest.mark.parametrize(
    "options", [["--skip=50000"], ["--until=50001"], ["--until=-50001"], ["--skip=9", "--until=9"]]
)
def test_range_outside_the_audio(audio, options, by_pipe):
    encode_part(options, by_pipe, run_failing)
    assert files_under(".") == ["in.wav"]


def test_cue_sheet_goes_only_with_the_whole_audio():
    write_wav("in.wav", music(588 * 100))
    Path("cue").write_text('FILE "in.wav" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n')
    subprocess.run(["flac", "-s", "--cuesheet=cue", "in.wav"], check=True)
    run("in.flac", "-o", "whole.flac")
    assert read_flac("whole.flac").bodies(Block.CUESHEET)
    assert "cue sheet" in run("--skip=588", "in.flac", "-o", "part.flac").stderr
    assert not read_flac("part.flac").bodies(Block.CUESHEET)


def test_format_outside_the_subset_is_encoded_with_a_warning():
    write_wav("in.wav", rate=700_001)
    assert "subset" in run_failing("-w", "in.wav")
    assert files_under(".") == ["in.wav"]
    assert "subset" in run("in.wav").stderr
    run("-f", "-w", "--lax", "in.wav")


def test_testing_writes_nothing(audio):
    run("in.wav", "-o", "a.flac")
    run("-t", "a.flac")
    assert files_under(".") == ["a.flac", "in.wav"]


def test_testing_warns_of_a_missing_md5(audio):
    run("--no-md5-sum", "in.wav")
    assert "no MD5" in run("-t", "in.flac").stderr
